"""Plays a contest's unfinished matches, several at a time."""

import asyncio
from collections.abc import Callable, Mapping
from pathlib import Path
from time import monotonic

from msgspec.structs import replace

from cutcard_tools.arena.contest.folder import ContestFolder
from cutcard_tools.arena.contest.plan import Fixture
from cutcard_tools.arena.contest.remote import RemoteEntrant
from cutcard_tools.arena.contest.tally import PlayedMatch, Tally
from cutcard_tools.arena.contest.wire import LOG_NAME
from cutcard_tools.arena.match.in_child import BotBrokeProcess, play_in_child
from cutcard_tools.arena.match.plan import MatchPlan
from cutcard_tools.arena.match.served import play_served

SILENCE_S = 10
"""A local match that is silent for so much longer than a turn's time is played again at a real dealer."""
CHECK_S = 0.2
"""How soon a remote entrant that has connected gets its match."""


class Runner:
    def __init__(self, fixtures: list[Fixture], folder: ContestFolder, remote: Mapping[str, RemoteEntrant]) -> None:
        self.fixtures, self.remote, self._folder = fixtures, remote, folder
        self._played = {fixture.key: played for fixture in fixtures if (played := folder.finished(fixture))}
        self.missed = {key: played for key, played in self._played.items() if played.missed_by}
        """The matches of an earlier run that an entrant missed, which are to be played again."""
        for key in self.missed:
            del self._played[key]
        self._waiting = [fixture for fixture in fixtures if fixture.key not in self._played]
        self.running: dict[str, tuple[Fixture, Tally]] = {}
        self.on_finished: Callable[[Fixture, PlayedMatch], object] = lambda fixture, played: None
        for fixture in fixtures:
            if fixture.key in self._played:
                self._owe_files(fixture)

    @property
    def played(self) -> list[PlayedMatch]:
        """In the order of the schedule, so that the result does not depend on which match ended first."""
        return [self._played[fixture.key] for fixture in self.fixtures if fixture.key in self._played]

    @property
    def matches_played(self) -> int:
        return len(self._played)

    @property
    def hands(self) -> tuple[int, int]:
        """How many have been played, and how many there are."""
        each, in_play = self.fixtures[0].hands, sum(tally.hands for _, tally in self.running.values())
        return len(self._played) * each + in_play, len(self.fixtures) * each

    @property
    def awaited(self) -> list[str]:
        """The remote entrants that have matches to play, and are not connected."""
        absent = {name for name, entrant in self.remote.items() if not entrant.available}
        return sorted(absent & {name for fixture in self._waiting for name in fixture.plan.names}) if absent else []

    async def run(self, jobs: int, wait_s: float) -> None:
        """After `wait_s` in which no match could be played, the entrants that are still absent forfeit theirs."""
        tasks: dict[asyncio.Task[None], Fixture] = {}
        idle_since = monotonic()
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
        return played

    async def _play_as(self, fixture: Fixture, plan: MatchPlan) -> Tally:
        self._folder.begin(fixture)
        tally = Tally(plan)
        self.running[fixture.key] = fixture, tally
        if links := {bot: self.remote[each.name].new_link for bot, each in enumerate(fixture.entrants) if each.remote}:
            await play_served(plan, tally.add, links)  # This process holds the entrants' connections.
        else:
            await play_in_child(plan, tally.add, SILENCE_S)
        return tally

    def _owe_files(self, fixture: Fixture) -> None:
        for entrant, folder in zip(fixture.entrants, fixture.plan.folders, strict=True):
            if entrant.remote:
                logs = (each for each in Path(folder).glob("*") if LOG_NAME.fullmatch(each.name))
                self.remote[entrant.name].owed += sorted(logs)
