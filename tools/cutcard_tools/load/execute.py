"""Sets up a load test (open files, a local dealer, Ctrl-C), runs it, prints the result and sets the exit status."""

import asyncio
import signal
from contextlib import ExitStack, nullcontext
from math import ceil
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory

import msgspec

from cutcard.limits import Limits
from cutcard_tools import process
from cutcard_tools.child_dealer import LocalServer
from cutcard_tools.load import html_report, progress, summary
from cutcard_tools.load.game_plan import fit_to_game
from cutcard_tools.load.plan import LoadPlan, Scenario
from cutcard_tools.load.result import LoadResult
from cutcard_tools.load.run import LoadRun
from cutcard_tools.output.files import CannotCreate, new_file, write
from cutcard_tools.output.messages import fail

SPARE_FILES = 80
"""Files that a process needs besides its connections."""

INTERRUPTED = 130


def execute(plan: LoadPlan, as_json: bool, page: Path | None) -> None:
    if plan.seats:
        _require_open_files(plan)
    try:
        with new_file(page) if page else nullcontext() as report:
            result = _measure(plan)
            print(msgspec.json.encode(result).decode() if as_json else summary.text(result), flush=True)
            if report:
                write(report, html_report.page(result).encode())
    except CannotCreate as error:
        fail(error, 2)
    if result.failures:
        fail("; ".join(result.failures))
    if result.stopped_early:
        raise SystemExit(INTERRUPTED)


def _measure(plan: LoadPlan) -> LoadResult:
    with ExitStack() as stack:
        has_own_dealer = not plan.urls
        if has_own_dealer:
            folder = stack.enter_context(TemporaryDirectory(prefix="cutcard-load-"))
            plan = msgspec.structs.replace(plan, urls=[stack.enter_context(_own_dealer(plan, folder)).url])
        if plan.game:
            plan = asyncio.run(fit_to_game(plan))
            _require_open_files(msgspec.structs.replace(plan, urls=[]) if has_own_dealer else plan)
        stack.enter_context(progress.live(run := LoadRun(plan)))
        try:
            return asyncio.run(_run(run))
        except asyncio.CancelledError:
            raise SystemExit(INTERRUPTED) from None


def _own_dealer(plan: LoadPlan, folder: str) -> LocalServer:
    if plan.scenario is Scenario.NEIGHBOUR:
        # This scenario tests the default limits. The log is discarded, as it warns of every dropped connection.
        return LocalServer("--data", folder, stderr=DEVNULL)
    watchers = f"watchers={max(plan.watchers, Limits().watchers)}"
    connections = f"connections={max(2 * plan.tables * plan.places, Limits().connections)}"
    return LocalServer("--data", folder, "--limits", "load", "--limit", watchers, "--limit", connections)


def _require_open_files(plan: LoadPlan) -> None:
    tables = ceil(plan.tables / plan.processes) if plan.urls else plan.tables  # A local dealer holds every table.
    needed, allowed = tables * plan.places + SPARE_FILES, process.raise_open_file_limit()
    if plan.scenario is Scenario.NEIGHBOUR:
        needed += Limits().connections_per_address
    if needed > allowed:
        other = "use more --processes" if plan.urls else "use fewer --tables"
        fail(f"the open-file limit is too low: {allowed}, where {needed} are needed; raise `ulimit -n`, or {other}")


async def _run(run: LoadRun) -> LoadResult:
    """The first Ctrl-C ends the run and reports. The second ends it at once."""
    loop, task = asyncio.get_running_loop(), asyncio.current_task()

    def interrupt(*_: object) -> None:
        if run.stopping and task and not loop.is_closed():
            loop.call_soon_threadsafe(task.cancel)
        run.stopping = True

    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, interrupt)
    return await run.result()
