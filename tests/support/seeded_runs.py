"""Runs a comparison once for each seed, and counts what the runs met."""

from collections import Counter

from tests.support.tabletop import naming


def count_over_seeds(compare, runs):
    """Call `compare(seed, seen)` for each seed, and return the counter `seen`. A failure names its seed."""
    seen = Counter()
    for seed in range(runs):
        with naming(seed):
            compare(seed, seen)
    print(dict(seen))
    return seen
