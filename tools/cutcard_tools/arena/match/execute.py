"""Runs a match, with its progress on standard error, its log, Ctrl-C and the printed result."""

import json
from contextlib import nullcontext
from pathlib import Path

import msgspec
from msgspec.structs import replace
from rich.progress import BarColumn, MofNCompleteColumn, TextColumn, TimeRemainingColumn

from cutcard.errors import CutcardError
from cutcard_tools.arena.match.flags import MatchFlags
from cutcard_tools.arena.match.in_child import BotBrokeProcess, open_launcher, play_in_child
from cutcard_tools.arena.match.names import folder_names
from cutcard_tools.arena.match.plan import MatchPlan, make_plan
from cutcard_tools.arena.match.score import Score
from cutcard_tools.arena.match.summary import summary
from cutcard_tools.arena.match.updates import Forfeit, OnUpdate, PlayedDeal, Update
from cutcard_tools.output.files import CannotCreate, new_file, new_folder, write
from cutcard_tools.output.messages import fail, say
from cutcard_tools.output.progress import progress_bars
from cutcard_tools.process import raise_open_file_limit, run, until_stopped


def execute(flags: MatchFlags) -> None:
    """Raises `BadMessage` for a wrong command line."""
    plan = make_plan(flags.game, flags.bots, flags.hands, seed=flags.seed, settings=flags.option or ())
    plan = replace(plan, timeout=flags.turn_s, clock=flags.clock, local=flags.local, keeps_hands=flags.log is not None)
    if flags.seat_logs:
        folders = [str(flags.seat_logs.absolute() / name) for name in folder_names(plan.names)]
        plan = replace(plan, folders=folders, keeps_logs=True)
    score, stopped_by, failure = Score(plan), None, None
    raise_open_file_limit()
    columns = TextColumn(f"seed {plan.seed}"), BarColumn(), MofNCompleteColumn(), "hands", TimeRemainingColumn()
    try:
        with new_file(flags.log) if flags.log else nullcontext() as file, progress_bars(*columns) as progress:
            bar, encoder = progress.add_task("", total=plan.deals * len(plan.rotations)), msgspec.json.Encoder()
            for folder in plan.folders:
                new_folder(Path(folder))

            def on_update(update: Update) -> None:
                if isinstance(update, PlayedDeal):
                    score.add(update)
                    progress.update(bar, completed=score.hands)
                    if file:
                        write(file, encoder.encode_lines(update.hands))
                elif isinstance(update, Forfeit) and score.note(update):
                    what = " forfeits a turn" if update.of_turn else ""
                    say(f"{plan.names[update.bot]}{what}: {update.error}")

            stopped_by = run(until_stopped(_play(plan, on_update)))
    except (CutcardError, OSError) as error:
        if not score.hands:
            fail(error, 2 if isinstance(error, CannotCreate) else 1)
        failure = error
    result = score.result()
    print(json.dumps(msgspec.to_builtins(result)) if flags.json else "\n".join(summary(result)), flush=True)
    if failure:
        fail(failure)
    if stopped_by:
        raise SystemExit(128 + stopped_by)


async def _play(plan: MatchPlan, on_update: OnUpdate) -> None:
    try:
        with open_launcher(plan.game) as launcher:
            await play_in_child(launcher, plan, on_update)
    except BotBrokeProcess as error:
        raise CutcardError(
            f"{error}; without --local the match would name the cause, and go on past a faulty bot"
        ) from None
