"""A contest's progress on standard error: a line for each finished match, and on a terminal bars below them."""

import asyncio
import sys
from contextlib import ExitStack

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.table import Column

from cutcard_tools.arena.contest.plan import Fixture
from cutcard_tools.arena.contest.runner import Runner
from cutcard_tools.arena.contest.tally import PlayedMatch
from cutcard_tools.arena.match.summary import counted, signed
from cutcard_tools.output.messages import sanitize

REFRESH_S = 0.2
MOST_BARS = 12


class ContestProgress:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)

    def say(self, line: str) -> None:
        self._console.print(sanitize(line))

    def finished(self, fixture: Fixture, played: PlayedMatch) -> None:
        runner = self._runner
        bots = [
            f"{bot.name} {signed(bot.per_hand or 0)}"
            + (f" ({counted(bot.forfeits, 'forfeit')})" if bot.forfeits else "")
            for bot in sorted(played.bots, key=lambda bot: -bot.winnings)
        ]
        if played.missed_by:
            bots = [f"{fixture.title}, missed by {' and '.join(played.missed_by)}"]
        self.say(f"match {runner.matches_played} of {len(runner.fixtures)}: {', '.join(bots)}")

    async def follow(self) -> None:
        """Runs until it is cancelled."""
        runner, bars, awaited = self._runner, dict[str, TaskID](), list[str]()
        title = TextColumn("{task.description}", markup=False, table_column=Column(no_wrap=True, max_width=36))
        columns = title, BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
        progress = Progress(*columns, console=self._console, transient=True, auto_refresh=False, redirect_stdout=False)
        whole = progress.add_task("", completed=runner.hands[0], total=runner.hands[1])
        with ExitStack() as stack:
            if sys.stderr.isatty():
                stack.enter_context(progress)
            while True:
                if awaited != (awaited := runner.awaited) and awaited:
                    self.say(f"waiting for {', '.join(awaited)} to connect")
                done = f"{runner.matches_played} of {counted(len(runner.fixtures), 'match', 'matches')}"
                progress.update(whole, description=done, completed=runner.hands[0])
                for key in bars.keys() - runner.running.keys():
                    progress.remove_task(bars.pop(key))
                for key, (fixture, tally) in list(runner.running.items())[:MOST_BARS]:
                    if key not in bars:
                        bars[key] = progress.add_task(sanitize(f"  {fixture.title}"), total=fixture.hands)
                    progress.update(bars[key], completed=tally.hands)
                if sys.stderr.isatty():
                    progress.refresh()
                await asyncio.sleep(REFRESH_S)
