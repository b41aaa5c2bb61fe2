"""Compares the contenders' runs with each other, as Markdown tables and as a chart."""

from dataclasses import dataclass
from statistics import median

from benchmarks.chart import Bar, bar_chart
from benchmarks.measure import machine
from benchmarks.speed_runs import CONTENDERS, NEWEST, TABLES, WORKLOAD_OF, WORKLOADS, Plan, Run, Workload, version_of


@dataclass(frozen=True)
class Row:
    """A contender's figures. `ratios` are cutcard's medians over this peer's."""

    median: Run
    kib_per_connection: float | None
    ratios: dict[str, float]
    runs: list[Run]
    memory_runs: list[float]


@dataclass(frozen=True)
class Comparison:
    machine: str
    plan: Plan
    rows: dict[str, Row]


def comparison_of(plan: Plan, runs: dict[str, list[Run]], memory: dict[str, list[float]]) -> Comparison:
    newest = f" and as the newest {version_of(plan.newest_python)}" if plan.newest_python else ""
    return Comparison(f"{machine()}{newest}, Node {version_of('node')}", plan, _rows(runs, memory))


def _rows(runs: dict[str, list[Run]], memory: dict[str, list[float]]) -> dict[str, Row]:
    kib = {name: median(slopes) for name, slopes in memory.items() if slopes}
    middle = {
        name: Run(**{key: median(vars(run)[key] for run in each) for key in vars(each[0])})
        for name, each in runs.items()
    }
    rows = {}
    for name in runs:
        ratios, own = {}, next(iter(WORKLOAD_OF[name].contenders))
        if own in runs and not name.startswith("cutcard"):
            ratios["CPU"] = middle[own].us_per_command / middle[name].us_per_command
            ours, theirs = kib.get(own, 0), kib.get(name, 0)
            if ours > 0 and theirs > 0:  # Over too few tables a slope is noise, and can be negative.
                ratios["memory"] = ours / theirs
        if own + NEWEST in runs and not name.startswith("cutcard"):
            ratios["CPU on the newest"] = middle[own + NEWEST].us_per_command / middle[name].us_per_command
        rows[name] = Row(middle[name], kib.get(name), ratios, runs[name], memory.get(name, []))
    return rows


def _table(workload: Workload, rows: dict[str, Row]) -> list[str]:
    lines = [
        f"| dealer | µs {workload.unit} (range) | bytes stored for {workload.unit} | KiB a seated connection "
        "| cutcard's CPU ÷ theirs | on the newest Python | cutcard's memory ÷ theirs |",
        "|---|" + "--:|" * 6,
    ]
    for name, row in rows.items():
        run, each = row.median, [run.us_per_command for run in row.runs]
        cpu = f"{run.us_per_command:.0f} ({min(each):.0f} to {max(each):.0f})"
        if run.us_counting_cuts != run.us_per_command:
            cpu += f"; {run.us_counting_cuts:.0f} counting the cuts"
        kib = "" if row.kib_per_connection is None else f"{row.kib_per_connection:.1f}"
        ratios = [f"{row.ratios[of]:.2f}" if of in row.ratios else "" for of in ("CPU", "CPU on the newest", "memory")]
        lines.append(f"| {' | '.join([CONTENDERS[name], cpu, f'{run.stored_bytes:.0f}', kib, *ratios])} |")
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
        run = row.median
        busy = f"the server {run.server_busy:.0%} busy and its driver {run.driver_busy:.0%}"
        lines.append(f"{CONTENDERS[name]}: {run.commands_per_s:,.0f} a second, with {busy}.")
    return "\n".join(lines)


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
