"""The first sections of docs/performance.md from one run of under seven minutes. It also redraws docs/speed.svg."""

from pathlib import Path

from benchmarks import recovery
from benchmarks.measure import exit_on_failure
from benchmarks.speed_report import chart, comparison_of, markdown
from benchmarks.speed_runs import Plan, cpu_runs, memory_runs
from cutcard_tools import process

CHART = Path(__file__).parent.parent / "docs" / "speed.svg"
PLAN = Plan(runs=3, seconds=4, warm_up=7, memory_runs=1)


def main() -> None:
    with exit_on_failure():
        runs = cpu_runs(PLAN)

        def finish_the_comparison() -> None:
            comparison = comparison_of(PLAN, runs, memory_runs(PLAN))
            CHART.write_text(chart(comparison), encoding="utf-8")
            print(markdown(comparison), end="\n\n", flush=True)

        print(process.run(recovery.abandoned_tables(meanwhile=finish_the_comparison)))


if __name__ == "__main__":
    main()
