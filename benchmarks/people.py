"""How many people one core holds at a human pace, with p99 under 50 ms.

The dealer has its default settings, but for the limits on one address. It has one core, and `cutcard load` the other.
"""

import argparse

import msgspec

from benchmarks.loading import dealer, start_load
from benchmarks.measure import BenchmarkError, exit_on_failure, machine
from cutcard_tools.load import summary
from cutcard_tools.load.result import LoadResult

SEARCH = "--search --max-p99 50"
GAMES = "--game holdem --seats 6"


def measure(flags: str) -> LoadResult:
    """Refusals do not spoil a search, which may well end at the dealer's limit on connections."""
    with dealer() as server:
        printed, _ = start_load(server.url, flags).communicate()
    if not printed:
        raise BenchmarkError("cutcard load gave no result")
    result = msgspec.json.decode(printed, type=LoadResult)
    if result.failures or result.stopped_early:
        raise BenchmarkError(f"cutcard load failed: {'; '.join(result.failures) or 'it was stopped'}")
    return result


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.people",
        description=__doc__,
        epilog=f"Any other flags are for cutcard load. Unless they name a game, it is given {GAMES}.",
    )
    _, others = parser.parse_known_args()
    games = [] if any(flag.startswith("--game") for flag in others) else [GAMES]
    flags = " ".join([*games, SEARCH, *others])
    print(f"cutcard load {flags}", flush=True)
    with exit_on_failure():
        print(summary.text(measure(flags)))
    print(machine())


if __name__ == "__main__":
    main()
