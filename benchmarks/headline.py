"""The first sections of docs/performance.md from one run of under seven minutes. It also redraws docs/speed.svg."""

import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from benchmarks import speed
from benchmarks.measure import BenchmarkError
from cutcard.errors import CutcardError
from cutcard_tools.display.terminal import fail

ROOT = Path(__file__).parent.parent
PLAN = speed.Plan(runs=3, seconds=4, warm_up=7, memory_runs=1)


def main() -> None:
    abandoning: list[subprocess.Popen[str]] = []

    def start_abandoning() -> None:
        """That is mostly waiting, so it runs beside the other measurements of memory."""
        command = [sys.executable, "-m", "benchmarks.recovery", "--only", "abandoned"]
        abandoning.append(stack.enter_context(subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True)))
        stack.callback(abandoning[0].terminate)

    with ExitStack() as stack:
        try:
            comparison = speed.compare(PLAN, start_abandoning)
        except (BenchmarkError, CutcardError, OSError) as error:
            fail(error)
        (ROOT / "docs" / "speed.svg").write_text(speed.chart(comparison), encoding="utf-8")
        print(speed.markdown(comparison), end="\n\n", flush=True)
        print(abandoning[0].communicate()[0], end="")
        sys.exit(abandoning[0].returncode)


if __name__ == "__main__":
    main()
