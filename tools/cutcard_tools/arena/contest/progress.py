"""A contest's progress on standard error: a line for each finished match, and on a terminal bars below them."""

import asyncio
from functools import partial

from rich.progress import BarColumn, TaskID, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.table import Column

from cutcard.text import sanitize
from cutcard_tools.arena.contest.plan import Fixture
from cutcard_tools.arena.contest.runner import Runner
from cutcard_tools.arena.contest.tally import PlayedMatch
from cutcard_tools.arena.match.summary import counted, signed
from cutcard_tools.output.messages import say
from cutcard_tools.output.progress import progress_bars

REFRESH_S = 0.2
MOST_BARS = 12


async def follow(runner: Runner) -> None:
    """Runs until it is cancelled."""
    bars, awaited = dict[str, TaskID](), list[str]()
    runner.on_finished = partial(_finished, runner)
    title = TextColumn("{task.description}", markup=False, table_column=Column(no_wrap=True, max_width=36))
    with progress_bars(title, BarColumn(), TaskProgressColumn(), TimeRemainingColumn()) as progress:
        whole = progress.add_task("", completed=runner.hands[0], total=runner.hands[1])
        while True:
            if awaited != (awaited := runner.awaited) and awaited:
                say(f"waiting for {', '.join(awaited)} to connect")
            done = f"{runner.matches_played} of {counted(runner.matches, 'match', 'matches')}"
            progress.update(whole, description=done, completed=runner.hands[0], total=runner.hands[1])
            for key in bars.keys() - runner.running.keys():
                progress.remove_task(bars.pop(key))
            for key, (fixture, tally) in list(runner.running.items())[:MOST_BARS]:
                if key not in bars:
                    bars[key] = progress.add_task(sanitize(f"  {fixture.title}"), total=fixture.hands)
                progress.update(bars[key], completed=tally.hands_played)
            await asyncio.sleep(REFRESH_S)


def _finished(runner: Runner, fixture: Fixture, played: PlayedMatch) -> None:
    bots = [
        f"{bot.name} {signed(bot.per_hand or 0)}" + (f" ({counted(bot.forfeits, 'forfeit')})" if bot.forfeits else "")
        for bot in sorted(played.bots, key=lambda bot: -bot.winnings)
    ]
    if played.missed_by:
        bots = [f"{fixture.title}, missed by {' and '.join(played.missed_by)}"]
    say(f"match {runner.matches_played} of {runner.matches}: {', '.join(bots)}")
