"""Runs `cutcard match`, and reads its logs."""

import json
from itertools import groupby
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples/bots"
TIGHT = EXAMPLES / "tight.py"

BOTH_WAYS = pytest.mark.parametrize("way", [[], ["--local"]], ids=["processes", "local"])


def match(cutcard, *arguments):
    done = cutcard("match", *arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def lines_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def deals_of(path):
    """The hands of a log, in a list for each deal."""
    return [[*hands] for _, hands in groupby(lines_of(path), lambda hand: hand["deal"])]
