"""One table's players, from sitting down to leaving."""

import asyncio
from collections.abc import Callable
from time import perf_counter

from cutcard_tools.load.generator.game_audit import GameAudit
from cutcard_tools.load.generator.player import LoadPlayer
from cutcard_tools.load.generator.stats import WorkerStats, micros
from cutcard_tools.load.generator.table_audit import TableAudit

JOINING = 16
"""How many players of one table may be joining at once."""

SITTING_PATIENCE = 1.2
"""A table waits a little longer than a connection or the watchdog, since those can say what is wrong."""


class Play:
    """What a table sends. This one, that of a table that is not seated, sends nothing."""

    is_started = False
    head_start = 0
    """The moves that it has yet to make before it is ready to be measured."""
    on_ready: Callable[[float], None] = staticmethod(lambda now: None)
    """Unless it is started, this is called with the time whenever `send` may have become possible."""

    def start(self) -> None:
        """Play at its own pace."""

    def send(self, due: float) -> bool:
        """Send the next command for a timetable, if that is possible yet."""
        return False


class LoadTable:
    def __init__(self, stats: WorkerStats, number: int, kind: int) -> None:
        self.stats = stats
        self.number, self.kind, self.plan = number, kind, stats.plan.kinds[kind]
        self.code = ""
        self.audit = (GameAudit if self.plan.game else TableAudit)(stats, number, kind)
        self.players = [LoadPlayer(self, index) for index in range(self.plan.seats + stats.plan.watchers)]
        self.play = Play()
        self.playing = self.is_departing = False
        self._over = False
        self._seated = self._invited = 0
        self._decided = asyncio.Event()

    async def sit(self) -> bool:
        """Create the table and fill it. Return False on a timeout. Otherwise `playing` says whether it succeeded."""
        self._invite(1)
        try:
            while not self._decided.is_set():
                before = self._seated
                try:
                    await asyncio.wait_for(self._decided.wait(), self.stats.plan.patience_s * SITTING_PATIENCE)
                except TimeoutError:
                    if self._seated == before:
                        return False
            return True
        finally:
            if not self.playing:
                self.give_up()

    def sat(self, code: str) -> None:
        self.code = self.code or code
        self._seated += 1
        if self._seated < len(self.players):
            self._invite(self._seated + JOINING)
        elif not self._over:
            self.audit.opened_at = max(player.checker.seq for player in self.players if player.checker)
            self.playing = True
            self._decided.set()

    def give_up(self, *, replies_follow: bool = False) -> None:
        """Stop playing at this table, because a player could not join or has lost its place, or the game has ended."""
        if self.playing:
            self.stats.count("abandoned")
            if not replies_follow:
                self._count_unanswered_commands(perf_counter())
        self.leave()

    def leave(self) -> None:
        if not self._over:
            self._over, self.playing = True, False
            self._decided.set()
            for player in self.players:
                player.leave()

    def may_send(self, due: float) -> bool:
        return due < self.stats.end and self.playing and not self.is_departing

    @property
    def quiet(self) -> bool:
        """Whether every player is connected, has all its replies and has received every event."""
        return all(player.present and not player.pending for player in self.players) and self.audit.all_told

    def count_unanswered(self, now: float) -> None:
        if self.playing:
            self._count_unanswered_commands(now)
            for player in self.players:
                if player.away_since:
                    self.stats.report.outages.append(micros(now - player.away_since))
                    self.stats.count("not_back")

    def _count_unanswered_commands(self, now: float) -> None:
        self.audit.count_unanswered(now)
        for player in self.players:
            for sent in player.pending:
                if sent.event:
                    self.audit.tally(sent.due).unanswered.append((micros(now - sent.due), 1))

    def _invite(self, up_to: int) -> None:
        if not self._over:
            for player in self.players[self._invited : up_to]:
                player.connect()
            self._invited = up_to
