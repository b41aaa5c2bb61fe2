"""Reads the text that names a bot on a command line: a Python file, a program, or a built-in bot."""

import os
import shlex
import shutil
import sys
from pathlib import PurePath

SEARCH = "search"

_NODE_SUFFIXES = (".js", ".mjs", ".cjs")


def split_spec(spec: str) -> tuple[str, str | None]:
    """Split a spec into the file and the function's name. The path itself may contain a colon."""
    file, _, name = spec.rpartition(":")
    return (file, name) if file.lower().endswith(".py") and not name.lower().endswith(".py") else (spec, None)


def command_of(spec: str) -> list[str] | None:
    """The command that runs a bot that is a program, or None if the spec names another kind of bot."""
    file = split_spec(spec)[0]
    if not os.path.isfile(file) and len(words := _words(spec)) > 1 and (program := shutil.which(words[0])):
        return [program, *words[1:]]
    if spec.lower().endswith(_NODE_SUFFIXES) and os.path.isfile(spec):
        return ["node", os.path.abspath(spec)]
    # A bare word is never run, so that a file named `house` or `random` cannot take the place of a built-in bot.
    if not file.lower().endswith(".py") and os.path.isfile(spec) and (os.path.dirname(spec) or PurePath(spec).suffix):
        return [os.path.abspath(spec)]
    return None


def paths_of(spec: str) -> list[str]:
    """The existing files and folders that a spec names."""
    file = split_spec(spec)[0]
    return [each for each in ([file] if os.path.isfile(file) else _words(spec)) if os.path.exists(each)]


def files_of(spec: str) -> list[str]:
    return list(filter(os.path.isfile, paths_of(spec)))


def script_of(spec: str) -> str | None:
    """The file that is the bot itself, and not its interpreter, as the spec gives it."""
    if not command_of(spec):
        return file if (file := split_spec(spec)[0]).lower().endswith(".py") else None
    program, *arguments = [spec] if os.path.isfile(spec) else _words(spec)
    return next(filter(os.path.isfile, [*arguments, program]), None)


def seen_from(folder: str, spec: str) -> str:
    """The same bot, for a process whose current folder is another."""

    def moved(path: str) -> str:
        real = os.path.normpath(os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path)))
        if os.path.dirname(real) != folder:
            return PurePath(real).as_posix()
        return ("" if path.lower().endswith(".py") else "./") + os.path.basename(real)

    file, function = split_spec(spec)
    if os.path.isfile(file):
        return moved(file) + (f":{function}" if function else "")
    program, *arguments = _words(spec)
    words = [moved(program) if os.path.dirname(program) else program]
    return shlex.join(words + [moved(word) if os.path.exists(word) else word for word in arguments])


def bot_name(spec: str) -> str:
    """A short name for a bot: its file's stem, with the function if one is given.

    >>> bot_name("bots/tight.py"), bot_name("tight.py:wild"), bot_name("house")
    ('tight', 'tight:wild', 'house')
    """
    if command := command_of(spec):
        return PurePath(script_of(spec) or command[-1]).stem or spec
    file, function = split_spec(spec)
    if spec.startswith(f"{SEARCH}:"):
        return spec
    return PurePath(file).stem + (f":{function}" if function else "")


def _words(spec: str) -> list[str]:
    try:
        return shlex.split(spec.replace("\\", "\\\\") if sys.platform == "win32" else spec)
    except ValueError:
        return []
