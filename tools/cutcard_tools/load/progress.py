"""The live display, on standard error when that is a terminal."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext

from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Column, Table

from cutcard_tools.load.run import LoadRun
from cutcard_tools.load.summary import mebibytes, milliseconds

BAR_COLUMNS = 40

_BLOCKS = " ▁▂▃▄▅▆▇█"


def live(run: LoadRun) -> AbstractContextManager[object]:
    console = Console(stderr=True, markup=False, highlight=False)

    def drawn() -> Table:
        grid = Table.grid(Column(style="bold", min_width=17, no_wrap=True), Column(no_wrap=True), padding=(0, 2))
        grid.add_row(run.stage, ProgressBar(total=1, completed=run.progress, width=BAR_COLUMNS))
        for row in _rows(run, blocks=not console.options.ascii_only):
            grid.add_row(*row)
        return grid

    screen = Live(console=console, get_renderable=drawn, transient=True, redirect_stdout=False)
    return screen if sys.stderr.isatty() else nullcontext()


def _rows(run: LoadRun, *, blocks: bool) -> Iterator[tuple[str, str]]:
    yield "connections", f"{run.connections:,}"
    if points := run.series.points[-BAR_COLUMNS:]:
        now, top = points[-1], max(point.commands_per_s for point in points) or 1
        yield "commands", f"{now.commands_per_s:,.0f} a second"
        if blocks:
            yield "", "".join(_BLOCKS[round(point.commands_per_s / top * 8)] for point in points)
        yield "to the reply", f"p50 {milliseconds(now.p50_ms)}  p99 {milliseconds(now.p99_ms)} ms"
    yield "refusals", f"{run.errors.total():,}"
    yield "violations", f"{run.violations.total():,}"
    yield "server memory", mebibytes(run.memory)
