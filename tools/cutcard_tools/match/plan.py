"""What a match will play: who sits where in each rotation, with which options and seeds."""

import hashlib
import secrets
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

import msgspec
from msgspec import Struct

from cutcard.errors import BadMessage, quoted
from cutcard_tools.bots.loading import split_spec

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
    timeout: float
    local: bool

    @property
    def rotations(self) -> range:
        return range(len(self.specs))

    def lineup(self, rotation: int) -> list[int]:
        """The bot in each seat. With more seats than bots they alternate, which puts partners opposite."""
        return [(seat - rotation) % len(self.specs) for seat in range(self.seats)]

    def seed_for(self, *purpose: object) -> int:
        """Derive a seed for one purpose. It reveals nothing about the seeds for other purposes."""
        return int.from_bytes(hashlib.sha256(repr((self.seed, *purpose)).encode()).digest()[:6])


def make_plan(
    game: str,
    specs: Sequence[str],
    hands: int,
    *,
    seed: int | None = None,
    settings: Sequence[str] = (),
    timeout: float = 5,
    local: bool = False,
) -> MatchPlan:
    """Raises `BadMessage` for a match that could not be played."""
    from cutcard_server.games.registry import find_game, new_game  # A bot's process needs only `MatchPlan`.

    game = game.strip().lower()
    kind = find_game(game)
    seats, deals = _seats(game, kind.seats, len(specs)), -(-hands // len(specs))
    # Every hand starts at once with full stacks. The game's clock is off, because the match times the turns itself.
    fixed = {"top_up": True, "hands": deals, "players": seats, "pause_s": 0, "bot_s": 0, "clock_s": 0}
    chosen = dict(map(_setting, settings))
    if game == "blackjack":
        # Shuffle before every hand, or one extra hit would change all later deals.
        # A lone bot has no replays, so it may choose a penetration in order to count cards.
        (fixed if len(specs) > 1 else chosen).setdefault("penetration", 0)
    for name in sorted(fixed.keys() & chosen.keys()):
        if chosen[name] != fixed[name]:
            raise BadMessage(f"a match sets the option {name} itself; leave it out")
    rules = new_game(kind, chosen | fixed)
    if rules.options.chips < rules.stake():
        raise BadMessage(f"no hand could begin: chips must be {rules.stake()} or more")
    return MatchPlan(
        game=game,
        specs=list(specs),
        names=_names(specs),
        seats=seats,
        deals=deals,
        seed=secrets.randbelow(NEW_SEEDS) if seed is None else seed,
        options=msgspec.to_builtins(rules.options),
        timeout=timeout,
        local=local,
    )


def _seats(game: str, allowed: range, bots: int) -> int:
    if bots in allowed:
        return bots
    fewest, most = allowed[0], allowed[-1]
    pairs = fewest == most == 4
    if pairs and bots == 2:
        return fewest
    wanted = "2 or 4" if pairs else fewest if fewest == most else f"{fewest} to {most}"
    raise BadMessage(f"a match of {game} takes {wanted} bots, not {bots}")


def _setting(text: str) -> tuple[str, object]:
    name, equals, value = text.partition("=")
    if not equals:
        raise BadMessage(f"--option takes NAME=VALUE, not {quoted(text)}")
    try:
        return name.strip().replace("-", "_"), msgspec.json.decode(value.lower(), type=bool | int | float)
    except (msgspec.DecodeError, UnicodeError):
        return name.strip().replace("-", "_"), value


def _names(specs: Sequence[str]) -> list[str]:
    """Name each bot by its file's stem, or by its whole spec if stems clash. A repeated bot gets a number."""

    def short(spec: str) -> str:
        file, function = split_spec(spec)
        return PurePath(file).stem + (f":{function}" if function else "")

    names = [spec if any(short(spec) == short(other) for other in {*specs} - {spec}) else short(spec) for spec in specs]
    seen: Counter[str] = Counter()
    for index, name in enumerate(names.copy()):
        if specs.count(specs[index]) > 1:
            seen[name] += 1
            names[index] = f"{name}#{seen[name]}"
    return names
