"""Plays a contest's unfinished matches, several at a time."""

import asyncio
import os
import sys
from collections.abc import Callable, Collection, Mapping, Set
from pathlib import Path
from time import monotonic

from msgspec.structs import replace

from cutcard_tools.arena.contest.folder import ContestFolder
from cutcard_tools.arena.contest.plan import Fixture
from cutcard_tools.arena.contest.planner import Planner
from cutcard_tools.arena.contest.remote import RemoteEntrant
from cutcard_tools.arena.contest.tally import PlayedMatch, Tally
from cutcard_tools.arena.contest.wire import LOG_NAME
from cutcard_tools.arena.match.in_child import BotBrokeProcess, play_in_child, process_link
from cutcard_tools.arena.match.plan import MatchPlan
from cutcard_tools.arena.match.playing import Match
from cutcard_tools.arena.match.seated_bot import Link
from cutcard_tools.arena.processes.launcher import Launcher

SILENCE_S = 10
"""A local match that is silent for so much longer than a turn's time is played again, with a process for each bot."""
CHECK_S = 0.2
"""How soon a remote entrant that has connected gets its match."""


class Runner:
    def __init__(
        self, planner: Planner, folder: ContestFolder, remote: Mapping[str, RemoteEntrant], launcher: Launcher
    ) -> None:
        self.remote, self._planner, self._folder, self._launcher = remote, planner, folder, launcher
        self._played: dict[str, PlayedMatch] = {}
        self.missed: dict[str, PlayedMatch] = {}
        """The matches of an earlier run that an entrant missed, which are to be played again."""
        self._waiting: list[Fixture] = []
        self._new: list[Fixture] = []
        self._free_cores: list[Collection[int]] = []
        self.running: dict[str, tuple[Fixture, Tally]] = {}
        self.on_finished: Callable[[Fixture, PlayedMatch], object] = lambda fixture, played: None
        self._take_up_fixtures()

    def _take_up_fixtures(self) -> None:
        """Wait for those that no earlier run has played. If there are none, go on to the next stage."""
        while True:
            for fixture in self._planner.fixtures[len(self._played) :]:
                if (played := self._folder.finished(fixture)) and not played.missed_by:
                    self._played[fixture.key] = played
                    self._owe_files(fixture)
                    continue
                if played:
                    self.missed[fixture.key] = played
                self._waiting.append(fixture)
            if self._waiting or not self._planner.plan_more(self.played):
                return

    def forget_matches_of(self, names: Set[str]) -> None:
        """Those of this run."""
        for fixture in self._new:
            if not names.isdisjoint(fixture.plan.names):
                self._folder.forget(fixture)
                self._played.pop(fixture.key, None)

    @property
    def matches(self) -> int:
        return self._planner.matches

    @property
    def played(self) -> list[PlayedMatch]:
        """In the order of the schedule, so that the result does not depend on which match ended first."""
        return [self._played[fixture.key] for fixture in self._planner.fixtures if fixture.key in self._played]

    @property
    def matches_played(self) -> int:
        return len(self._played)

    @property
    def hands(self) -> tuple[int, int]:
        """How many have been played, and how many there are."""
        each, in_play = self._planner.fixtures[0].hands, sum(tally.hands_played for _, tally in self.running.values())
        return len(self._played) * each + in_play, self.matches * each

    @property
    def awaited(self) -> list[str]:
        """The remote entrants that have matches to play, and are not connected."""
        absent = {name for name, entrant in self.remote.items() if not entrant.available}
        return sorted(absent & {name for fixture in self._waiting for name in fixture.plan.names}) if absent else []

    async def run(self, jobs: int, wait_s: float) -> None:
        """After `wait_s` in which no match could be played, the entrants that are still absent forfeit theirs."""
        tasks: dict[asyncio.Task[None], Fixture] = {}
        idle_since, self._free_cores = monotonic(), _shares_of_cores(jobs)
        try:
            while self._waiting or tasks:
                while fixture := self._next(list(tasks.values()), jobs):
                    self._waiting.remove(fixture)
                    tasks[asyncio.create_task(self._play(fixture))] = fixture
                if tasks:
                    done, _ = await asyncio.wait(tasks, timeout=CHECK_S, return_when=asyncio.FIRST_COMPLETED)
                    for task in done:
                        del tasks[task]
                        task.result()
                    idle_since = monotonic()
                elif monotonic() - idle_since < wait_s:
                    await asyncio.sleep(CHECK_S)
                else:
                    for name in self.awaited:
                        self.remote[name].given_up = True
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    def _next(self, running: list[Fixture], jobs: int) -> Fixture | None:
        """A remote entrant plays one match at a time. A match with no bot on this machine takes none of the jobs."""
        busy = {name for fixture in running for name in fixture.plan.names}
        free = {name for name, entrant in self.remote.items() if entrant.available and name not in busy}
        has_room = sum(not all(each.remote for each in fixture.entrants) for fixture in running) < jobs
        if not (has_room or free):
            return None
        for fixture in self._waiting:
            if all(each.name in free if each.remote else has_room for each in fixture.entrants):
                return fixture
        return None

    async def _play(self, fixture: Fixture) -> None:
        absent = {each.name for each in fixture.entrants if each.remote and not self.remote[each.name].connection}
        # Play a missed match again only if fewer might miss it, so that whoever came the first time loses nothing.
        if (played := self.missed.get(fixture.key)) is None or absent < played.missed_by.keys():
            played = await self._play_and_store(fixture)
        self._played[fixture.key] = played
        if len(self._played) == len(self._planner.fixtures):
            self._take_up_fixtures()
        self.on_finished(fixture, played)
        self._owe_files(fixture)
        await asyncio.gather(*(self.remote[each.name].deliver() for each in fixture.entrants if each.remote))

    async def _play_and_store(self, fixture: Fixture) -> PlayedMatch:
        try:
            try:
                tally = await self._play_as(fixture, fixture.plan)
            except BotBrokeProcess:  # With a process for each bot, only the one at fault suffers.
                tally = await self._play_as(fixture, replace(fixture.plan, local=False))
        except BaseException:
            self._folder.discard(fixture)
            raise
        finally:
            self.running.pop(fixture.key, None)
        self._folder.finish(fixture, played := tally.played(), tally.errors)
        self._new.append(fixture)
        return played

    async def _play_as(self, fixture: Fixture, plan: MatchPlan) -> Tally:
        self._folder.begin(fixture)
        tally = Tally(plan)
        self.running[fixture.key] = fixture, tally

        def new_link(rotation: int, seat: int, bot: int) -> Link:
            entrant = self.remote.get(plan.names[bot])
            return entrant.new_link() if entrant else process_link(self._launcher, plan, rotation, seat, bot)

        if plan.independent:  # This process holds the entrants' connections.
            await Match(plan, new_link, tally.add).play()
            return tally
        cores = self._free_cores.pop()
        try:
            own = cores if any(each.sandbox for each in plan.launches) else ()  # No bot can then slow another match.
            await play_in_child(self._launcher, plan, tally.add, silence_s=SILENCE_S, cores=own)
        finally:
            self._free_cores.append(cores)
        return tally

    def _owe_files(self, fixture: Fixture) -> None:
        for entrant, folder in zip(fixture.entrants, fixture.plan.folders, strict=True):
            if entrant.remote:
                logs = (each for each in Path(folder).glob("*") if LOG_NAME.fullmatch(each.name))
                self.remote[entrant.name].owed += sorted(logs)


def _shares_of_cores(jobs: int) -> list[Collection[int]]:
    if sys.platform != "linux":
        return [()] * jobs
    cores = sorted(os.sched_getaffinity(0))
    return [cores[job % len(cores) :: jobs] for job in range(jobs)]
