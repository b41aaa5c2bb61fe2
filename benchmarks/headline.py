"""The first sections of docs/performance.md from one run of under seven minutes. It also redraws docs/speed.svg."""

from pathlib import Path

from benchmarks import recovery, speed
from benchmarks.measure import BenchmarkError
from cutcard.errors import CutcardError
from cutcard_tools import process
from cutcard_tools.display.terminal import fail

CHART = Path(__file__).parent.parent / "docs" / "speed.svg"
PLAN = speed.Plan(runs=3, seconds=4, warm_up=7, memory_runs=1)


def main() -> None:
    try:
        runs = speed.cpu_runs(PLAN)

        def finish_the_comparison() -> None:
            comparison = speed.comparison_of(PLAN, runs, speed.memory_runs(PLAN))
            CHART.write_text(speed.chart(comparison), encoding="utf-8")
            print(speed.markdown(comparison), end="\n\n", flush=True)

        print(process.run(recovery.abandoned_tables(meanwhile=finish_the_comparison)))
    except (BenchmarkError, CutcardError, OSError) as error:
        fail(error)


if __name__ == "__main__":
    main()
