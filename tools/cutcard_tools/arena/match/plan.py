"""What a match will play: who sits where in each rotation, with which options and seeds."""

import hashlib
import os
import re
import secrets
from collections import Counter
from collections.abc import Sequence
from itertools import count
from typing import Any

import msgspec
from msgspec import Struct

from cutcard.errors import BadMessage, quoted
from cutcard_server.engine.plugin.registry import find_game, new_game
from cutcard_tools.arena.match.ask import writable
from cutcard_tools.bots.specs import bot_name

FOLDER_CHARS = 50
NEW_SEEDS = 1_000_000_000
"""A generated seed is below this, so that it is short enough to type."""


class MatchPlan(Struct, frozen=True, kw_only=True):
    """Each deal is played once in each rotation, and there are as many rotations as bots."""

    game: str
    specs: list[str]
    names: list[str]
    seats: int
    deals: int
    seed: int
    options: dict[str, Any]
    timeout: float = 5
    local: bool = False
    keeps_hands: bool = False
    """Whether each deal is reported with its hands, which hold everyone's cards."""
    folders: list[str] = []
    """Each bot's own folder, if the bots have any."""
    keeps_logs: bool = False
    """Whether a bot's folder gets what each of its seats saw."""
    keeps_output: bool = False
    """Whether a bot's folder gets what it prints."""
    benches_unloadable: bool = False
    """Whether a bot that cannot be loaded forfeits its turns. Otherwise it stops the match."""
    independent: bool = False
    """Whether each rotation has deals of its own."""

    @property
    def rotations(self) -> range:
        return range(len(self.specs))

    def lineup(self, rotation: int) -> list[int]:
        """The bot in each seat. With more seats than bots they alternate, which puts partners opposite."""
        return [(seat - rotation) % len(self.specs) for seat in range(self.seats)]

    def output_of(self, rotation: int, seat: int) -> tuple[str, str] | None:
        """The file for what a seat's bot prints and the label of its lines, or None for standard error."""
        if not self.keeps_output:
            return None
        folder = self.folders[self.lineup(rotation)[seat]]
        return os.path.join(folder, "output.txt"), f"table {rotation + 1}, seat {seat}: "

    def deal_seed(self, rotation: int, first_deal: int) -> int:
        """The seed of a table that is opened for this deal."""
        if self.independent:
            return self.seed_for("deals", first_deal, rotation)
        return self.seed_for("deals") if first_deal == 1 else self.seed_for("deals", first_deal)

    def seed_for(self, *purpose: object) -> int:
        """Derive a seed for one purpose. It reveals nothing about the seeds for other purposes."""
        return int.from_bytes(hashlib.sha256(repr((self.seed, *purpose)).encode()).digest()[:6])


def make_plan(
    game: str, specs: Sequence[str], hands: int, *, seed: int | None = None, settings: Sequence[str] = ()
) -> MatchPlan:
    """Raises `BadMessage` for a match that could not be played."""
    game = game.strip().lower()
    kind = find_game(game)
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
    return MatchPlan(
        game=game,
        specs=list(specs),
        names=bot_names(specs),
        seats=seats,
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


def bot_names(specs: Sequence[str]) -> list[str]:
    """Name each bot by its file's stem, or by its whole spec if stems clash. A repeated bot gets a number."""
    short = {spec: bot_name(spec) for spec in specs}
    uses = Counter(short.values())
    names = [writable(spec if uses[short[spec]] > 1 else short[spec]) for spec in specs]
    seen: Counter[str] = Counter()
    for index, name in enumerate(names.copy()):
        if specs.count(specs[index]) > 1:
            seen[name] += 1
            names[index] = f"{name}#{seen[name]}"
    return names


def folder_names(names: Sequence[str]) -> list[str]:
    """A different folder name for each bot, which every system allows."""
    folders: list[str] = []
    for name in names:
        stem = folder = re.sub(r"[^\w#+-]+", "_", name).strip("_")[-FOLDER_CHARS:] or "bot"
        for number in count(2):
            if folder.casefold() not in map(str.casefold, folders):
                break
            folder = f"{stem}-{number}"
        folders.append(folder)
    return folders
