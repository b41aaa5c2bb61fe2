"""What a contest will play: its settings, its entrants, and a plan for each match."""

import hashlib
import secrets
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from cutcard.errors import BadMessage, quoted
from cutcard_server.engine.plugin.registry import find_game
from cutcard_tools.arena.contest.schedule import schedule
from cutcard_tools.arena.match.plan import MatchPlan, bot_names, folder_names, seats_for, teams_of
from cutcard_tools.bots.faults import BadBot
from cutcard_tools.bots.loading import check_spec
from cutcard_tools.bots.parts import parts_of

REMOTE = "remote:"
MOST_ENTRANTS = 200
NAME_CHARS = 40
MATCH_FOLDER_CHARS = 80


class Settings(Struct, frozen=True, kw_only=True):
    """All that must be the same for two matches to count in one contest."""

    game: str
    hands: int
    seed: int
    options: dict[str, Any]
    timeout: float
    local: bool
    table_size: int
    logs: bool


class Entrant(Struct, frozen=True):
    name: str
    spec: str
    folder: str
    version: str
    """Changes when any of the bot's files does."""

    @property
    def remote(self) -> bool:
        return self.spec.startswith(REMOTE)


class Fixture(Struct, frozen=True):
    """One match of the contest."""

    key: str
    """The same in every run that would play this match with these very bots."""
    entrants: list[Entrant]
    plan: MatchPlan

    @property
    def title(self) -> str:
        return " v ".join(self.plan.names)

    @property
    def hands(self) -> int:
        return self.plan.deals * len(self.entrants)


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def entrants_of(game: str, specs: Sequence[str]) -> list[Entrant]:
    """Raises `BadMessage` for a bot that does not exist. One that exists and cannot be loaded only forfeits."""
    if not 2 <= len(specs) <= MOST_ENTRANTS:
        raise BadMessage(f"a contest takes 2 to {MOST_ENTRANTS} bots, not {len(specs)}")
    local_names = iter(bot_names([spec for spec in specs if not spec.startswith(REMOTE)]))
    names = [_remote_name(spec) if spec.startswith(REMOTE) else next(local_names) for spec in specs]
    if twice := [name for name, uses in Counter(names).items() if uses > 1]:
        raise BadMessage(f"two entrants have the name {quoted(twice[0])}")
    versions = ["" if spec.startswith(REMOTE) else _version(spec, game) for spec in specs]
    return list(map(Entrant, names, specs, folder_names(names), versions))


def _remote_name(spec: str) -> str:
    name = spec.removeprefix(REMOTE).strip()
    if not (0 < len(name) <= NAME_CHARS and name.isprintable()):
        raise BadMessage(f"{REMOTE}NAME takes a name of 1 to {NAME_CHARS} printable characters, not {quoted(name)}")
    return name


def _version(spec: str, game: str) -> str:
    try:
        check_spec(spec, game)
        return digest([hashlib.sha256(file.read_bytes()).digest() for file in parts_of(spec)])
    except BadBot as error:
        raise BadMessage(str(error)) from None
    except OSError as error:
        raise BadMessage(f"cannot read {error.filename}: {error.strerror}") from None


def table_size(game: str, entrants: int, wanted: int | None) -> int:
    """How many entrants play each match: two, unless the game needs more. An entrant is a whole team."""
    kind, teams = find_game(game), teams_of(game)
    sizes = [teams] if teams else [size for size in range(2, kind.seats[-1] + 1) if seats_for(game, size)]
    if not (possible := [size for size in sizes if 2 <= size <= entrants]):
        if not sizes or sizes[0] < 2:
            raise BadMessage(f"{game} has no sides that could play each other")
        raise BadMessage(f"a contest of {game} takes at least {sizes[0]} bots; add house or random to fill a table")
    if wanted is not None and wanted not in possible:
        raise BadMessage(f"with {entrants} bots at {game}, --table-size takes {' or '.join(map(str, possible))}")
    usual = [] if 2 in kind.seats else [kind.about.usual_seats]
    return wanted or next(size for size in (*usual, *kind.seats, *possible) if size in possible)


def fixtures(
    settings: Settings, template: MatchPlan, entrants: list[Entrant], matches_each: int | None, folder: Path
) -> list[Fixture]:
    rng, repeats, planned = Random(f"tables {settings.seed}"), Counter[frozenset[str]](), []
    entrants = sorted(entrants, key=lambda entrant: entrant.name)  # The order on the command line does not matter.
    for table in schedule(len(entrants), settings.table_size, matches_each, rng):
        playing = [entrants[each] for each in table]
        names, remote = [each.name for each in playing], any(each.remote for each in playing)
        repeats[frozenset(names)] += 1
        repeat = repeats[frozenset(names)]
        plan = replace(
            template,
            specs=[each.spec for each in playing],
            names=names,
            # A bot on another machine has the time to search for a seed that a person chose, or that it can be told.
            seed=secrets.randbits(128) if remote else int(digest(settings.seed, names, repeat)[:12], 16),
            timeout=settings.timeout,
            local=settings.local and not remote,
            folders=[str(folder / each.folder / _match_folder(each, playing, repeat)) for each in playing],
            keeps_logs=settings.logs,
            keeps_output=True,
            benches_unloadable=True,
            independent=remote,
        )
        key = digest(settings, [(each.name, each.spec, each.version) for each in playing], repeat)[:24]
        planned.append(Fixture(key, playing, plan))
    return planned


def _match_folder(entrant: Entrant, playing: list[Entrant], repeat: int) -> str:
    name = "vs-" + "+".join(sorted(each.folder for each in playing if each is not entrant))
    if len(name.encode()) > MATCH_FOLDER_CHARS:
        name = f"{name[: MATCH_FOLDER_CHARS // 2]}-{digest(name)[:8]}"
    return name if repeat == 1 else f"{name}+{repeat}"
