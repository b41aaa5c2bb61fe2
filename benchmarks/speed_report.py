"""Compares the contenders' runs with each other and with the targets, as Markdown tables and as a chart."""

from dataclasses import dataclass
from statistics import median

from benchmarks.chart import Bar, bar_chart
from benchmarks.measure import machine
from benchmarks.speed_runs import CONTENDERS, TABLES, WORKLOAD_OF, WORKLOADS, Plan, Run, Workload, node_version

# The most that cutcard may use, as a share of what the peer uses.
TARGETS = {
    "colyseus-holdem": {"CPU": 1.2},
    "boardgame": {"CPU": 1 / 3},
    "colyseus-schema": {"CPU": 0.75, "memory": 0.25},
}
TARGET_STORED_BYTES = {"cutcard-holdem": 500}


@dataclass(frozen=True)
class Row:
    """A contender's figures. `ratios` are cutcard's medians over this peer's, and `met` judges them by `TARGETS`."""

    median: Run
    kib_per_connection: float | None
    ratios: dict[str, float]
    met: dict[str, bool]
    runs: list[Run]
    memory_runs: list[float]


@dataclass(frozen=True)
class Comparison:
    machine: str
    plan: Plan
    rows: dict[str, Row]


def comparison_of(plan: Plan, runs: dict[str, list[Run]], memory: dict[str, list[float]]) -> Comparison:
    return Comparison(f"{machine()}, Node {node_version()}", plan, _rows(runs, memory))


def _rows(runs: dict[str, list[Run]], memory: dict[str, list[float]]) -> dict[str, Row]:
    kib = {name: median(slopes) if slopes else None for name, slopes in memory.items()}
    middle = {
        name: Run(**{key: median(vars(run)[key] for run in each) for key in vars(each[0])})
        for name, each in runs.items()
    }
    rows = {}
    for name in runs:
        ratios, own = {}, next(iter(WORKLOAD_OF[name].contenders))
        if own in runs and not name.startswith("cutcard"):
            ratios["CPU"] = middle[own].us_per_command / middle[name].us_per_command
            ours, theirs = kib[own] or 0, kib[name] or 0
            if ours > 0 and theirs > 0:  # Over too few tables a slope is noise, and can be negative.
                ratios["memory"] = ours / theirs
        met = {what: ratios[what] <= most for what, most in TARGETS.get(name, {}).items() if what in ratios}
        rows[name] = Row(middle[name], kib[name], ratios, met, runs[name], memory[name])
    return rows


def _table(workload: Workload, rows: dict[str, Row]) -> list[str]:
    lines = [
        f"| {workload.title}, {workload.seats} seats | µs {workload.unit} (range) | bytes stored | a second "
        "| server busy | driver busy | KiB a connection (range) | cutcard's CPU ÷ theirs | cutcard's memory ÷ theirs |",
        "|---|" + "--:|" * 8,
    ]
    for name, row in rows.items():
        run = row.median
        cpu, stored = _spread([each.us_per_command for each in row.runs], 0), f"{run.stored_bytes:.0f}"
        if run.us_counting_cuts != run.us_per_command:
            cpu += f"; {run.us_counting_cuts:.0f} counting the cuts"
        if most := TARGET_STORED_BYTES.get(name):
            stored += _target(most, met=run.stored_bytes <= most)
        cells = [CONTENDERS[name], cpu, stored, f"{run.commands_per_s:,.0f}"]
        cells += [f"{run.server_busy:.0%}", f"{run.driver_busy:.0%}"]
        cells += [_spread(row.memory_runs, 1), _verdict(name, row, "CPU"), _verdict(name, row, "memory")]
        lines.append(f"| {' | '.join(cells)} |")
    return lines


def markdown(comparison: Comparison) -> str:
    lines = []
    for workload in WORKLOADS:
        if rows := {name: row for name, row in comparison.rows.items() if name in workload.contenders}:
            lines += [*_table(workload, rows), ""]
    plan = comparison.plan
    method = f"CPU: {TABLES} tables, median of {plan.runs} × {plan.seconds:g} s. Peers warm up for {plan.warm_up:g} s."
    if plan.memory_runs:
        few, many = plan.memory_tables
        method += f" Memory: the slope from {few} to {many} tables, median of {plan.memory_runs}."
    lines += [method, f"{comparison.machine}."]
    for name, row in comparison.rows.items():
        if row.median.driver_busy > row.median.server_busy:
            lines.append(f"{CONTENDERS[name]}: the driver was busier than the server, so the rate is not its limit.")
    return "\n".join(lines)


def _spread(values: list[float], digits: int) -> str:
    return f"{median(values):.{digits}f} ({min(values):.{digits}f} to {max(values):.{digits}f})" if values else ""


def _verdict(name: str, row: Row, what: str) -> str:
    ratio = f"{row.ratios[what]:.2f}" if what in row.ratios else ""
    if what not in row.met:
        return ratio
    return ratio + _target(TARGETS[name][what], met=row.met[what])


def _target(most: float, *, met: bool) -> str:
    return f", target {round(most, 2):g} **{'met' if met else 'missed'}**"


def chart(comparison: Comparison) -> str:
    rows = sorted(comparison.rows.items(), key=lambda item: item[1].median.us_per_command)
    groups = {
        f"{workload.title}: server CPU for {workload.unit}": [
            Bar(CONTENDERS[name], row.median.us_per_command, name.startswith("cutcard"))
            for name, row in rows
            if name in workload.contenders
        ]
        for workload in WORKLOADS
    }
    return bar_chart({title: bars for title, bars in groups.items() if bars})
