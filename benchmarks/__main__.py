"""`python -m benchmarks` runs the benchmarks below, each in a process of its own, and redraws the chart."""

import subprocess
import sys
from pathlib import Path

CHART = Path(__file__).parent.parent / "docs" / "speed.svg"
BENCHMARKS = {
    "speed": ["--chart", str(CHART)],
    "shuffle": [],
    "scale": [],
    "people": [],
    "recovery": [],
    "cluster": [],
    "neighbours": [],
    "classroom": [],
    "holdem": [],
    "showdown": [],
    "served_hands": [],
    "one_table": [],
    "contest": [],
    "odds": [],
}

failed = []
for name, flags in BENCHMARKS.items():
    print(f"\n## {name}\n", flush=True)
    if subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *flags]).returncode:
        failed.append(name)
sys.exit(f"failed: {', '.join(failed)}" if failed else 0)
