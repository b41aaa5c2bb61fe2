"""What a match will play: who sits where in each rotation, with which options and seeds."""

import hashlib
import os
import secrets
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

import msgspec
from msgspec import Struct

from cutcard.errors import BadMessage, quoted
from cutcard_server.engine.plugin.registry import find_game, new_game
from cutcard_server.games.poker import Poker
from cutcard_tools.arena.match.names import named
from cutcard_tools.arena.match.output import OutputFile
from cutcard_tools.arena.match.seating import orders
from cutcard_tools.arena.processes.sandbox import Sandbox

NEW_SEEDS = 1_000_000_000
"""A generated seed is below this, so that it is short enough to type."""


class Launch(Struct, frozen=True):
    """How a bot is started."""

    spec: str
    folder: str | None = None
    """Its current folder, if that is not the command's."""
    sandbox: Sandbox | None = None


class MatchPlan(Struct, frozen=True, kw_only=True):
    """Each deal is played once in each rotation, and there are as many rotations as bots."""

    game: str
    specs: list[str]
    names: list[str]
    seats: int
    teams: int
    deals: int
    seed: int
    options: dict[str, Any]
    stake: int
    """What one hand could win a bot, if that may be far more than any hand of a match has."""
    timeout: float = 5
    clock: float | None = None
    """Each bot's seconds for the whole match."""
    local: bool = False
    keeps_hands: bool = False
    """Whether each deal is reported with its hands, which hold everyone's cards."""
    folders: list[str] = []
    """Each bot's folder of logs, if the bots have any."""
    keeps_logs: bool = False
    """Whether that folder gets what each of its seats saw."""
    launches: list[Launch] = []
    """Only a contest has these."""
    independent: bool = False
    """Whether each rotation has deals of its own."""

    @property
    def rotations(self) -> range:
        return range(len(self.specs))

    @property
    def in_contest(self) -> bool:
        """There, a bot that cannot be loaded does not stop the match, and what a bot prints goes to its folder."""
        return bool(self.launches)

    @property
    def in_turn(self) -> bool:
        """Whether a rotation's bots have ended before the next one's start.

        Copies that ran side by side could tell each other their cards, even from sandboxes: by when they answer.
        Otherwise each deal is played in every rotation before the next, so that a match that is cut short has a result.
        """
        return self.in_contest and not (self.local or self.independent)

    def orders(self) -> Iterator[list[int]]:
        return orders(self.names, self.teams, self.deals, Random(self.seed_for("seats")))

    def launch_of(self, bot: int) -> Launch:
        return self.launches[bot] if self.launches else Launch(self.specs[bot])

    def output_of(self, rotation: int, first_seat: int, bot: int) -> OutputFile | None:
        """For what a copy of a bot prints, unless that goes to standard error."""
        if not self.in_contest:
            return None
        return OutputFile(os.path.join(self.folders[bot], "output.txt"), f"table {rotation + 1}, seat {first_seat}: ")

    def deal_seed(self, rotation: int) -> int:
        return self.seed_for("deals", rotation) if self.independent else self.seed_for("deals")

    def seed_for(self, *purpose: object) -> int:
        """Derive a seed for one purpose. It reveals nothing about the seeds for other purposes."""
        return int.from_bytes(hashlib.sha256(repr((self.seed, *purpose)).encode()).digest()[:6])


def make_plan(
    game: str, bots: Sequence[str], hands: int, *, seed: int | None = None, settings: Sequence[str] = ()
) -> MatchPlan:
    """Raises `BadMessage` for a match that could not be played."""
    game = game.strip().lower()
    kind, (names, specs) = find_game(game), named(bots)
    seats, deals = _seats(game, len(specs)), -(-hands // len(specs))
    # Every hand starts at once with full stacks. The game's clock is off, because the match times the turns itself.
    fixed: dict[str, object] = {"top_up": True, "hands": deals, "players": seats, "pause_s": 0, "bot_s": 0}
    fixed |= {"clock_s": 0, "manual_start": False, "manual_rematch": False, "strong_bots": False}
    chosen = dict(map(_setting, settings))
    for name, value in kind.match_options.items():
        # A lone bot has no replays to keep alike, so it may choose otherwise.
        (fixed if len(specs) > 1 else chosen).setdefault(name, value)
    for name in sorted(fixed.keys() & chosen.keys()):
        if chosen[name] != fixed[name]:
            raise BadMessage(f"a match sets the option {name} itself; leave it out")
    if new_game(kind, chosen | fixed | {"top_up": False}).tournament_schedule():
        raise BadMessage("a match cannot be a tournament, because each of its hands starts with full stacks")
    rules = new_game(kind, chosen | fixed)
    if rules.options.chips < rules.stake():
        raise BadMessage(f"no hand could begin: chips must be {rules.stake()} or more")
    has_all_ins = isinstance(rules, Poker) and rules.options.limit != "fixed"
    return MatchPlan(
        game=game,
        specs=specs,
        names=names,
        seats=seats,
        teams=kind.about.teams,
        stake=(seats - 1) * rules.options.chips if has_all_ins else 0,
        deals=deals,
        seed=secrets.randbelow(NEW_SEEDS) if seed is None else seed,
        options=msgspec.to_builtins(rules.options),
    )


def seats_for(game: str, bots: int) -> int | None:
    """The smallest table that so many bots can share equally, or None if there is none.

    In a game of teams, a bot has one seat or a whole team.
    """
    kind = find_game(game)
    if bots in kind.seats:
        return bots
    if bots < 2 or teams_of(game) not in (0, bots):
        return None
    return next((seats for seats in kind.seats if seats % bots == 0), None)


def teams_of(game: str) -> int:
    return find_game(game).about.teams


def _seats(game: str, bots: int) -> int:
    if seats := seats_for(game, bots):
        return seats
    counts = [each for each in range(1, find_game(game).seats[-1] + 1) if seats_for(game, each)]
    in_a_row = len(counts) > 2 and counts[-1] - counts[0] == len(counts) - 1
    wanted = f"{counts[0]} to {counts[-1]}" if in_a_row else " or ".join(map(str, counts))
    raise BadMessage(f"a match of {game} takes {wanted} bots, not {bots}")


def _setting(text: str) -> tuple[str, object]:
    name, equals, value = text.partition("=")
    if not equals:
        raise BadMessage(f"--option takes NAME=VALUE, not {quoted(text)}")
    try:
        return name.strip().replace("-", "_"), msgspec.json.decode(value.lower(), type=bool | int | float)
    except (msgspec.DecodeError, UnicodeError):
        return name.strip().replace("-", "_"), value
