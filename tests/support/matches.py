"""Runs `cutcard match`, and reads its logs."""

import json

import pytest

BOTH_WAYS = pytest.mark.parametrize("way", [[], ["--local"]], ids=["served", "local"])


def match(cutcard, *arguments):
    done = cutcard("match", *arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def lines_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]
