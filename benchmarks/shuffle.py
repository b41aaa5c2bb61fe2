"""The CPU of one checkable shuffle, against `random.SystemRandom().shuffle` of the same 52 cards."""

import os
import time
from collections.abc import Callable
from random import SystemRandom
from statistics import median

from benchmarks.measure import machine
from cutcard import commands
from cutcard.limits import Limits
from cutcard_server.engine.context import Context
from cutcard_server.engine.rules import creating, shuffles

ROUNDS = 41
SHUFFLES = 500


def _us_each(work: Callable[[], object]) -> float:
    began = time.process_time()
    for _ in range(SHUFFLES):
        work()
    return (time.process_time() - began) / SHUFFLES * 1e6


def compare() -> dict[str, float]:
    """Return medians of interleaved rounds. Ours includes four cuts, the new deck and the next commitment."""
    context = Context(Limits(), os.urandom)
    table = creating.create("", b"", commands.Create(name="ada"), context)
    table.cuts = {seat: os.urandom(16) for seat in range(4)}
    deck, plain = table.piles["deck"], SystemRandom()
    rounds = [
        (_us_each(lambda: shuffles.shuffled(table, deck, 0, "asked", context)), _us_each(lambda: plain.shuffle(deck)))
        for _ in range(ROUNDS)
    ]
    return {
        "checkable_us": median(ours for ours, _ in rounds),
        "plain_us": median(theirs for _, theirs in rounds),
        "ratio": median(ours / theirs for ours, theirs in rounds),
    }


def main() -> None:
    found = compare()
    print(f"checkable shuffle: {found['checkable_us']:.0f} µs; SystemRandom().shuffle: {found['plain_us']:.0f} µs")
    print(f"ratio {found['ratio']:.2f}\n{machine()}")


if __name__ == "__main__":
    main()
