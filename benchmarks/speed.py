"""CPU, stored bytes and memory, for cutcard and for the same hold'em and dealing on other game servers.

The peers' dealers and the load drivers are in peers/. They need Node and npm.
"""

import argparse
import json
import math
from dataclasses import asdict
from pathlib import Path

from benchmarks.measure import exit_on_failure
from benchmarks.speed_report import chart, comparison_of, markdown
from benchmarks.speed_runs import CONTENDERS, NEWEST_HELP, Plan, cpu_runs, memory_runs
from cutcard_tools.output.messages import fail


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    add = parser.add_argument
    add("--contenders", nargs="+", choices=CONTENDERS, metavar="NAME", help=f"any of: {', '.join(CONTENDERS)}")
    add("--runs", type=int, help="measured periods for each contender (%(default)s)")
    add("--seconds", type=float, help="length of each (%(default)s)")
    add("--warm-up", type=float, help="seconds of load before each (%(default)s)")
    add("--memory-runs", type=int, help="measurements of memory for each contender, or 0 (%(default)s)")
    add("--memory-tables", type=int, nargs=2, metavar=("FEW", "MANY"), help="ends of the slope %(default)s")
    add("--newest-python", metavar="PATH", help=NEWEST_HELP)
    add("--json", type=Path, metavar="FILE", help="also write every run's figures")
    add("--chart", type=Path, metavar="FILE.svg", help="also draw the CPU")
    parser.set_defaults(**asdict(Plan()))
    options = vars(parser.parse_args())
    json_file, chart_file = options.pop("json"), options.pop("chart")
    plan = Plan(**options)
    if not (plan.runs > 0 and 0 < plan.seconds < math.inf and 0 <= plan.warm_up < math.inf and plan.memory_runs >= 0):
        fail("--runs and --seconds take a number above 0, and --warm-up and --memory-runs one from 0 up", 2)
    if not 0 < plan.memory_tables[0] < plan.memory_tables[1]:
        fail("--memory-tables takes two rising numbers above 0, such as 100 600", 2)
    for file in (json_file, chart_file):
        if file and (file.is_dir() or not file.parent.is_dir()):
            fail(f"cannot write {file}: name a file in a folder that exists", 2)
    with exit_on_failure():
        comparison = comparison_of(plan, cpu_runs(plan), memory_runs(plan))
        print(markdown(comparison))
        if json_file:
            json_file.write_text(json.dumps(asdict(comparison), indent=2) + "\n")
        if chart_file:
            chart_file.write_text(chart(comparison), encoding="utf-8")


if __name__ == "__main__":
    main()
