"""Runs a match, with its progress on standard error, its log, Ctrl-C and the printed result."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec.structs import replace

from cutcard.errors import CutcardError
from cutcard_tools.arena.match.in_child import BotBrokeProcess, play_in_child
from cutcard_tools.arena.match.plan import MatchPlan, folder_names
from cutcard_tools.arena.match.score import Score
from cutcard_tools.arena.match.served import play_served
from cutcard_tools.arena.match.stopping import until_stopped
from cutcard_tools.arena.match.summary import summary
from cutcard_tools.arena.match.updates import Forfeit, OnUpdate, PlayedDeal
from cutcard_tools.output.files import CannotCreate, new_file, new_folder
from cutcard_tools.output.messages import fail, sanitize, say
from cutcard_tools.process import raise_open_file_limit, run


def execute(plan: MatchPlan, as_json: bool, log: Path | None, seat_logs: Path | None = None) -> None:
    plan = replace(plan, keeps_hands=log is not None)
    if seat_logs:
        folders = [str(seat_logs.absolute() / name) for name in folder_names(plan.names)]
        plan = replace(plan, folders=folders, keeps_logs=True)
    score, stopped_by, failure = Score(plan), None, None
    raise_open_file_limit()
    try:
        with _log(log) as write, _progress(plan) as (advance, tell):
            for folder in plan.folders:
                new_folder(Path(folder))

            def on_update(update: PlayedDeal | Forfeit) -> None:
                if isinstance(update, PlayedDeal):
                    score.add(update)
                    write(update)
                    advance()
                elif score.note(update):
                    what = " forfeits a turn" if update.of_turn else ""
                    tell(sanitize(f"{plan.names[update.bot]}{what}: {update.error}"))

            stopped_by = run(until_stopped(_play(plan, on_update)))
    except (CutcardError, OSError) as error:
        if not score.deals:
            fail(error, 2 if isinstance(error, CannotCreate) else 1)
        failure = error
    result = score.result()
    print(json.dumps(msgspec.to_builtins(result)) if as_json else "\n".join(summary(result)), flush=True)
    if failure:
        fail(failure)
    if stopped_by:
        raise SystemExit(128 + stopped_by)


async def _play(plan: MatchPlan, on_update: OnUpdate) -> None:
    try:
        await (play_in_child if plan.local else play_served)(plan, on_update)
    except BotBrokeProcess as error:
        raise CutcardError(
            f"{error}; without --local the match would name the cause, and go on past a faulty bot"
        ) from None


@contextmanager
def _log(path: Path | None) -> Iterator[Callable[[PlayedDeal], object]]:
    if path is None:
        yield lambda deal: None
        return
    encoder = msgspec.json.Encoder()

    def write(deal: PlayedDeal) -> None:
        try:
            file.write(encoder.encode_lines(deal.hands))
            file.flush()
        except OSError as error:
            raise CutcardError(f"cannot write {path}: {error.strerror}") from None

    with new_file(path) as file:
        yield write


@contextmanager
def _progress(plan: MatchPlan) -> Iterator[tuple[Callable[[], object], Callable[[str], object]]]:
    """Yield two functions: one counts a finished deal, and the other prints a line above the progress bar."""
    if not sys.stderr.isatty():
        yield (lambda: None), say
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    console, step = Console(stderr=True, markup=False, highlight=False, emoji=False), len(plan.rotations)
    columns = TextColumn(f"seed {plan.seed}"), BarColumn(), MofNCompleteColumn(), "hands", TimeRemainingColumn()
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as progress:
        task = progress.add_task("", total=plan.deals * step)
        yield (lambda: progress.advance(task, step)), console.print
