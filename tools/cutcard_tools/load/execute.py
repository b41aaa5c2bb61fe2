"""Sets up a load test (its size, a local dealer, Ctrl-C), runs it, prints the result and sets the exit status."""

import asyncio
import signal
from contextlib import ExitStack, nullcontext
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory

import msgspec

from cutcard.limits import Limits
from cutcard_tools import process
from cutcard_tools.child_dealer import LocalServer
from cutcard_tools.load import html_report, progress, summary
from cutcard_tools.load.capacity import sized
from cutcard_tools.load.game_plan import fit_to_games
from cutcard_tools.load.plan import LoadPlan, Scenario
from cutcard_tools.load.result import LoadResult
from cutcard_tools.load.run import LoadRun
from cutcard_tools.output.files import CannotCreate, new_file, write
from cutcard_tools.output.messages import fail

INTERRUPTED = 130


def execute(plan: LoadPlan, as_json: bool, page: Path | None) -> None:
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
        if not plan.games:  # Its size is known without a dealer, so none is started for a test that is too large.
            plan = sized(plan, has_own_dealer=has_own_dealer)
        if has_own_dealer:
            folder = stack.enter_context(TemporaryDirectory(prefix="cutcard-load-"))
            plan = msgspec.structs.replace(plan, urls=[stack.enter_context(_own_dealer(plan, folder)).url])
        if plan.games:
            plan = sized(asyncio.run(fit_to_games(plan)), has_own_dealer=has_own_dealer)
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
    connections = f"connections={process.OPEN_FILES}"  # `sized` keeps the test within the open-file limit.
    return LocalServer("--data", folder, "--limits", "load", "--limit", watchers, "--limit", connections)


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
