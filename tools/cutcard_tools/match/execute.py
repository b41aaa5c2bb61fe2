"""Runs a match, with its progress on standard error, its log, Ctrl-C and the printed result."""

import asyncio
import json
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import msgspec
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from cutcard.errors import CutcardError
from cutcard_tools.display.terminal import fail, sanitize
from cutcard_tools.local import LocalServer
from cutcard_tools.match.ask import writable
from cutcard_tools.match.bot_process import LOAD_S, BotProcess, ProcessEnded, Simulate
from cutcard_tools.match.plan import MatchPlan
from cutcard_tools.match.score import Score
from cutcard_tools.match.served import SERVER_FLAGS, play_served
from cutcard_tools.match.summary import summary
from cutcard_tools.match.updates import Forfeit, OnUpdate, PlayedDeal
from cutcard_tools.process import raise_open_file_limit


def execute(plan: MatchPlan, as_json: bool, log: Path | None) -> None:
    plan = msgspec.structs.replace(plan, names=list(map(writable, plan.names)))
    score, stopped_by, failure = Score(plan), None, None
    raise_open_file_limit()
    try:
        with _log(log) as write, _progress(plan) as (advance, say):

            def on_update(update: PlayedDeal | Forfeit) -> None:
                if isinstance(update, PlayedDeal):
                    score.add(update)
                    write(update)
                    advance()
                elif score.note(update):
                    say(sanitize(f"{plan.names[update.bot]} forfeits a turn: {update.error}"))

            stopped_by = asyncio.run(_until_stopped(plan, log is not None, on_update))
    except (CutcardError, OSError) as error:
        if not score.deals:
            fail(error)
        failure = error
    result = score.result()
    print(json.dumps(msgspec.to_builtins(result)) if as_json else "\n".join(summary(result)), flush=True)
    if failure:
        fail(failure)
    if stopped_by:
        raise SystemExit(128 + stopped_by)


async def _until_stopped(plan: MatchPlan, keep_hands: bool, on_update: OnUpdate) -> int | None:
    """Play the match, and return the signal that cut it short."""
    loop, signals = asyncio.get_running_loop(), list[int]()
    playing = asyncio.create_task(_simulate(plan, keep_hands, on_update) if plan.local else _serve(plan, on_update))

    def stop(number: int, _: object) -> None:
        if not signals:  # A second Ctrl-C must not interrupt the clearing up, which is brief.
            loop.call_soon_threadsafe(playing.cancel)
        signals.append(number)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    await asyncio.wait([playing])
    signals.append(0)  # The loop is about to close, so a later signal has nothing to cancel.
    if playing.cancelled():
        return signals[0]
    playing.result()
    return None


async def _serve(plan: MatchPlan, on_update: OnUpdate) -> None:
    with LocalServer(*SERVER_FLAGS) as server:
        await play_served(plan, server.url, on_update)


async def _simulate(plan: MatchPlan, keep_hands: bool, on_update: OnUpdate) -> None:
    """Play a `--local` match in a child process, so that a bot cannot spoil the output or lose the result."""
    bot_process, done = await BotProcess.start(Simulate(plan, keep_hands)), False
    advice = "without --local the match would name the bot and go on"
    try:
        while not done:
            reply = await bot_process.reply(plan.timeout + LOAD_S)
            for update in reply.updates:
                on_update(update)
            if reply.fault:
                raise CutcardError(reply.fault)
            done = reply.done
    except TimeoutError:
        raise CutcardError(f"a bot hangs and cannot be interrupted; {advice}") from None
    except ProcessEnded as error:
        raise CutcardError(f"the process with the bots {error}; {advice}") from None
    finally:
        await (bot_process.stop() if done else bot_process.stop(0))


@contextmanager
def _log(path: Path | None) -> Iterator[Callable[[PlayedDeal], object]]:
    if path is None:
        yield lambda deal: None
        return
    if path.suffix.lower() == ".py":
        fail(f"--log would overwrite {path}; name a file such as hands.jsonl", 2)
    encoder = msgspec.json.Encoder()

    def write(deal: PlayedDeal) -> None:
        try:
            file.write(encoder.encode_lines(deal.hands))
        except OSError as error:
            raise CutcardError(f"cannot write {path}: {error.strerror}") from None

    with ExitStack() as stack:
        try:
            file = stack.enter_context(path.open("wb", buffering=0))
        except OSError as error:
            fail(f"cannot write {path}: {error.strerror}")
        yield write


@contextmanager
def _progress(plan: MatchPlan) -> Iterator[tuple[Callable[[], object], Callable[[str], object]]]:
    """Yield two functions: one counts a finished deal, and the other prints a line above the progress bar."""
    if not sys.stderr.isatty():
        yield (lambda: None), (lambda line: print(line, file=sys.stderr, flush=True))
        return
    console, step = Console(stderr=True, markup=False, highlight=False, emoji=False), len(plan.rotations)
    columns = TextColumn(f"seed {plan.seed}"), BarColumn(), MofNCompleteColumn(), "hands", TimeRemainingColumn()
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as progress:
        task = progress.add_task("", total=plan.deals * step)
        yield (lambda: progress.advance(task, step)), console.print
