"""Runs `cutcard contest`, writes bots for it, and reads what they print."""

import json
import re
import shutil
import time
from textwrap import dedent, indent

import pytest

NEEDS_BUBBLEWRAP = pytest.mark.skipif(not shutil.which("bwrap"), reason="there is no bwrap on PATH")

PASSES = "def bot(turn):\n    return turn.default\n"
CALLER = "def bot(turn):\n    return 'call' if turn.can('call') else turn.default\n"

_PROBE = """
import errno, json, os
from pathlib import Path
found = {}
def probe(function):
    try:
        found[function.__name__] = function()
    except OSError as error:
        found[function.__name__] = errno.errorcode[error.errno]
    except (MemoryError, ImportError) as error:
        found[function.__name__] = type(error).__name__
"""


def contest(cutcard, *arguments, env=None):
    done = cutcard("contest", *arguments, "--json", env=env, timeout=180)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def by_name(result):
    return {each["name"]: each for each in result["standings"]}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


def probing(**probes):
    """A bot that runs these functions' bodies as it loads, and prints what each returned or the name of its error."""
    functions = "".join(f"@probe\ndef {name}():\n{indent(dedent(body), '    ')}\n" for name, body in probes.items())
    return f"{_PROBE}{functions}print(json.dumps(found))\n{CALLER}"


def printed(out, name):
    """The lines of JSON that the copies of a bot have printed so far, in all its matches."""
    text = "".join(file.read_text() for file in sorted(out.glob(f"entrants/{name}/*/output.txt")))
    return [json.loads(line) for line in re.findall(r"(?m)^table \d+, seat \d+: (.*)\n", text)]


def read_until(process, pattern):
    return next(found for line in process.stderr if (found := re.search(pattern, line)))


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
