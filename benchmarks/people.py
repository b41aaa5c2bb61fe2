"""How many people one core holds at a human pace, with p99 under 50 ms.

The dealer has its default settings, but for the limits on one address. It has one core, and `cutcard load` the other.
"""

import argparse

import msgspec

from benchmarks.loading import dealer, start_load
from benchmarks.measure import BenchmarkError, exit_on_failure, machine
from cutcard_tools.load import summary
from cutcard_tools.load.result import LoadResult

DEFAULTS = {"--game": "holdem", "--seats": "6", "--max-p99": "50"}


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


def _typed(flags: dict[str, str]) -> str:
    return " ".join(f"{flag} {value}" for flag, value in flags.items())


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.people",
        description=__doc__,
        epilog=f"Any other flags are for cutcard load. They replace these: {_typed(DEFAULTS)}.",
    )
    _, others = parser.parse_known_args()
    given = {flag.partition("=")[0] for flag in others}
    if "--game" in given:
        given.add("--seats")  # Another game has its usual size.
    kept = {flag: value for flag, value in DEFAULTS.items() if flag not in given}
    flags = " ".join(["--search", *_typed(kept).split(), *others])
    print(f"cutcard load {flags}", flush=True)
    with exit_on_failure():
        print(summary.text(measure(flags)))
    print(machine())


if __name__ == "__main__":
    main()
