"""Loads the bot that a command line names: a function in a file, a program, or one that is built in."""

import inspect
import os
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from types import ModuleType
from typing import Any, cast

from cutcard.errors import BadMessage, CutcardError, quoted
from cutcard.hand_result import HandResult
from cutcard.turns import Bot, Turn, random_bot
from cutcard_tools.bots.faults import BadBot, raised
from cutcard_tools.bots.specs import SEARCH, command_of, split_spec

HandOver = Callable[[HandResult], object]

_numbers = count(1)
_sibling_modules: list[str] = []
"""The modules that the last file imported from its own folder."""


class _WithHandOver:
    """A file's bot together with the file's `hand_over`."""

    def __init__(self, bot: Bot, hand_over: HandOver) -> None:
        self.__wrapped__, self.hand_over = bot, hand_over

    def __call__(self, turn: Turn[Any]) -> Any:
        return self.__wrapped__(turn)


def load_bot(spec: str | os.PathLike[str], game: str) -> Bot:
    """Load `FILE.py`, `FILE.py:function`, a program, `random`, `house`, `search`, or a game's name for its own bot.

    Each call runs the file again. If the bot wants to hear how hands end, the result has the attribute `hand_over`.
    """
    if (spec := os.fspath(spec)) == "random":
        return random_bot
    if command := command_of(spec):
        from cutcard_tools.bots.program import ProgramBot

        return ProgramBot(spec, command, game)
    file, name = split_spec(spec)
    if not file.lower().endswith(".py"):
        return _house_bot(spec, game)
    module = _run(file)
    bot, hand_over = _function(module, file, name), vars(module).get("hand_over")
    if not callable(hand_over) or hand_over is bot:
        return bot
    if not _takes_one_argument(hand_over):  # It may be a function that the file has for a purpose of its own.
        print(f"cutcard: hand_over in {file} is not called, because it does not take one argument", file=sys.stderr)
        return bot
    return _WithHandOver(bot, hand_over)


def check_spec(spec: str, game: str) -> None:
    """Raise `BadBot` if the spec names nothing. This runs none of the bot's code."""
    if spec != "random" and not command_of(spec):
        file = split_spec(spec)[0]
        if file.lower().endswith(".py"):
            _source(file)
        else:
            _house_bot(spec, game)


def hand_over_of(bot: Bot) -> HandOver | None:
    found = getattr(bot, "hand_over", None)
    return found if callable(found) and _takes_one_argument(found) else None


def _house_bot(spec: str, game: str) -> Bot:
    from cutcard_server.games import find_game, game_names

    def own_names(game: str) -> Mapping[str, str]:
        with suppress(CutcardError):
            return find_game(game).bot_names
        return {}

    if spec == "house" or spec in own_names(game):
        return find_game(game).bot
    if spec.partition(":")[0] == SEARCH:
        return _search(spec, game)
    for other in game_names():
        if meaning := own_names(other).get(spec):
            built_in = "house, search and random" if find_game(game).can_be_sampled else "house and random"
            raise BadBot(f"{spec} is {other}'s {meaning}; the built-in bots of {game} are {built_in}")
    raise BadBot(
        f"there is no bot {quoted(spec, 200)}; give FILE.py, FILE.py:function, FILE.js, ./PROGRAM, "
        "a command in quotes, house, search or random"
    )


def _search(spec: str, game: str) -> Bot:
    from cutcard_server.games import find_game
    from cutcard_server.search import Search

    if not find_game(game).can_be_sampled:
        raise BadBot(
            f"search cannot play {game}, whose hands cannot be sampled; its built-in bots are house and random"
        )
    budget = spec.partition(":")[2]
    try:
        if spec == SEARCH:
            return Search()
        return Search(float(budget[:-1])) if budget.endswith("s") else Search(samples=int(budget))
    except (ValueError, BadMessage):
        raise BadBot(
            f"{quoted(budget)} is no budget for search; give seconds as in search:0.5s, or samples as in search:50"
        ) from None


def _source(file: str) -> bytes:
    try:
        return Path(file).read_bytes()  # `compile` handles a byte order mark, a coding line and CRLF in bytes.
    except (OSError, ValueError) as error:
        raise BadBot(f"cannot read {file}: {getattr(error, 'strerror', None) or error}") from None


def _run(file: str) -> ModuleType:
    source, path = _source(file), Path(file).resolve()
    if b"\0" in source:
        raise BadBot(f"{file} is not UTF-8 text; save it as UTF-8")
    module = ModuleType(f"cutcard_bot_{next(_numbers)}")  # The file's name could clash with a loaded module.
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # Dataclasses and pickle look for it there.
    sys.path[:] = [str(path.parent), *(folder for folder in sys.path if folder != str(path.parent))]
    while _sibling_modules:  # Each bot gets its own copy of the modules beside its file.
        sys.modules.pop(_sibling_modules.pop(), None)
    before = set(sys.modules)
    try:
        exec(compile(source, str(path), "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise BadBot(f"cannot load {file}: {raised(error)}") from None
    finally:
        _sibling_modules.extend(name for name in set(sys.modules) - before if _lies_in(path.parent, name))
    return module


def _lies_in(folder: Path, module: str) -> bool:
    top = module.partition(".")[0]
    found = getattr(sys.modules.get(top), "__dict__", {})
    return found.get("__file__") == str(folder / f"{top}.py") or str(folder / top) in (found.get("__path__") or ())


def _function(module: ModuleType, file: str, name: str | None) -> Bot:
    public = [
        each
        for each, value in vars(module).items()
        if inspect.isfunction(value) and value.__module__ == module.__name__ and not each.startswith("_")
    ]
    public = [each for each in public if each != "hand_over"]
    if name is None and "bot" not in vars(module):
        if not public:
            raise BadBot(f"{file} has no function; write one that starts: def bot(turn):")
        if len(public) > 1:
            raise BadBot(f"{file} has the functions {', '.join(public)}; call one bot, or give {file}:{public[-1]}")
        name = public[0]
    name = "bot" if name is None else name
    bot = vars(module).get(name)
    if not callable(bot):
        raise BadBot(f"{file} has no function {quoted(name)}; its functions are: {', '.join(public) or 'none'}")
    if not _takes_one_argument(bot):
        raise BadBot(f"{name} in {file} must take one argument, the turn")
    return cast(Bot, bot)


def _takes_one_argument(function: Callable[..., object]) -> bool:
    try:
        inspect.signature(function).bind(None)
    except TypeError:
        return False
    except ValueError:  # Compiled code may have no signature to inspect.
        pass
    return True
