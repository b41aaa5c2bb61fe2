"""Finds the bot that a command line names: a function in a file, or one that is built in."""

import inspect
import sys
from itertools import count
from pathlib import Path
from types import ModuleType
from typing import cast

from cutcard.errors import CutcardError, quoted
from cutcard.turns import Bot, random_bot
from cutcard_tools.bots.faults import raised

_numbers = count(1)
_sibling_modules: list[str] = []
"""The modules that the last file imported from its own folder."""


class BadBot(CutcardError):
    """The bot cannot be loaded. The message is one line."""


def load_bot(spec: str, game: str) -> Bot:
    """Load `FILE.py`, `FILE.py:function`, `random`, `house` or, in blackjack, `basic`.

    Each call runs the file again.
    """
    if spec == "random":
        return random_bot
    if spec == "house" or (spec, game) == ("basic", "blackjack"):
        from cutcard_server.games import find_game

        return find_game(game).bot
    if spec == "basic":
        raise BadBot(f"basic is blackjack's basic strategy; the built-in bots of {game} are house and random")
    file, name = split_spec(spec)
    if not file.lower().endswith(".py"):
        raise BadBot(f"there is no bot {quoted(spec, 200)}; give FILE.py, FILE.py:function, house or random")
    return _function(_run(file), file, name)


def split_spec(spec: str) -> tuple[str, str | None]:
    """Split a spec into the file and the function's name. The path itself may contain a colon."""
    file, _, name = spec.rpartition(":")
    return (file, name) if file.lower().endswith(".py") and not name.lower().endswith(".py") else (spec, None)


def _run(file: str) -> ModuleType:
    try:
        path = Path(file).resolve()
        source = path.read_bytes()  # `compile` handles a byte order mark, a coding line and CRLF in bytes.
    except (OSError, ValueError) as error:
        raise BadBot(f"cannot read {file}: {getattr(error, 'strerror', None) or error}") from None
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
    try:
        inspect.signature(bot).bind(None)
    except TypeError:
        raise BadBot(f"{name} in {file} must take one argument, the turn") from None
    except ValueError:  # Compiled code may have no signature to inspect.
        pass
    return cast(Bot, bot)
