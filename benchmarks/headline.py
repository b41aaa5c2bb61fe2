"""The first sections of docs/performance.md from one run of about eight minutes. It also redraws docs/speed.svg."""

import argparse
from pathlib import Path

from benchmarks import recovery
from benchmarks.measure import exit_on_failure
from benchmarks.speed_report import chart, comparison_of, markdown
from benchmarks.speed_runs import NEWEST_HELP, Plan, cpu_runs, memory_runs
from cutcard_tools import process

CHART = Path(__file__).parent.parent / "docs" / "speed.svg"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.headline", description=__doc__)
    parser.add_argument("--newest-python", metavar="PATH", help=NEWEST_HELP)
    plan = Plan(runs=3, seconds=4, warm_up=7, memory_runs=1, newest_python=parser.parse_args().newest_python)
    with exit_on_failure():
        runs = cpu_runs(plan)

        def finish_the_comparison() -> None:
            comparison = comparison_of(plan, runs, memory_runs(plan))
            CHART.write_text(chart(comparison), encoding="utf-8")
            print(markdown(comparison), end="\n\n", flush=True)

        print(process.run(recovery.abandoned_tables(meanwhile=finish_the_comparison)))


if __name__ == "__main__":
    main()
