"""What one process does for an operator's request. Each piece is a job, so play goes on between its steps."""

import heapq
from contextlib import suppress

from cutcard.admin import Answer, NodeStatus, Request
from cutcard.errors import BadMessage, LimitReached, Unavailable
from cutcard_server.admin import summaries
from cutcard_server.dealer.dealer import Dealer
from cutcard_server.dealer.maintenance import delete_and_commit
from cutcard_server.dealer.session import Job
from cutcard_server.engine import facts
from cutcard_server.engine.play import runner
from cutcard_server.journal.writer import EXPIRED
from cutcard_server.network.blocks import MOST_BLOCKS, Blocks
from cutcard_server.network.connection import OpenConnections
from cutcard_server.store import Elsewhere, Header

CLOSED = "the dealer's operator has closed this table"


class Steps:
    """A job puts what it finds into the answer that it is given. `node` is this process's address in a cluster."""

    def __init__(self, dealer: Dealer, connections: OpenConnections, blocks: Blocks) -> None:
        self._dealer, self._connections, self._blocks = dealer, connections, blocks
        self._transaction, self._tables, self._store = dealer.transaction, dealer.tables, dealer.tables.store
        self.node: str | None = None

    def status(self) -> NodeStatus:
        in_play = halted = 0
        for loaded in self._tables.by_code.values():
            if (play := loaded.table.play) and runner.hand_is_under_way(loaded.table):
                if play.paused or not loaded.sessions:
                    halted += 1
                else:
                    in_play += 1
        connections = sum(connection.is_a_websocket for connection in self._connections)
        return NodeStatus(
            self.node, connections, len(self._tables.by_code), in_play, halted, self._dealer.timers.draining
        )

    async def list_loaded(self, request: Request, answer: Answer) -> Job:
        """The tables in this process's memory: the one that is to be shown, or the costliest."""
        by_code, now, shows_one = self._tables.by_code, self._dealer.now, request.action == "show"
        if shows_one:
            chosen = [by_code[request.target]] if request.target in by_code else []
        else:
            chosen = heapq.nlargest(request.limit, by_code.values(), key=lambda loaded: loaded.account.recent_s(now))
        answer.tables = []
        for loaded in chosen:
            answer.tables.append(summaries.of_loaded(loaded, now, self._dealer.clock.wall(), with_members=shows_one))
            answer.tables[-1].node = self.node
            yield False

    async def list_stored(self, request: Request, answer: Answer) -> Job:
        """Add the tables that no node has in memory, the latest first, as far as the answer has room."""
        tables, shows_one, wall = answer.tables, request.action == "show", self._dealer.clock.wall()
        assert tables is not None
        known = {each.table for each in tables}
        for code, touched in [(request.target, None)] if shows_one else await self._store.latest(request.limit):
            if code not in known and len(tables) < request.limit:
                if summary := await summaries.of_stored(self._store, code, wall, with_members=shows_one):
                    summary.idle_s = None if touched in (None, EXPIRED) else max(0, int(wall - (touched or 0)))
                    tables.append(summary)
                yield False
        answer.total = None if shows_one else await self._store.count()

    async def unlist(self, code: str, answer: Answer) -> Job:
        with suppress(Elsewhere):
            if loaded := await self._tables.load(code):
                answer.changed = loaded.table.listed
                if answer.changed:
                    self._transaction.apply_and_journal(loaded, [facts.Unlisted()])
                    await self._commit()
                if not self._tables.holds(loaded):
                    raise Unavailable("the table is moving between servers; try again")
        yield False

    async def close(self, code: str, answer: Answer) -> Job:
        """It is out of reach from the first step, though a long history takes many. A damaged one goes too."""
        transaction, tables = self._transaction, self._tables
        if code in tables.closing:
            raise Unavailable("that table is being closed already")
        with suppress(Elsewhere):
            if code not in tables.by_code:
                await tables.ownership.claim(code)
            if await self._store.snapshot(code) is None:
                return
            tables.closing.add(code)
            try:
                transaction.writer.writes.headers[code] = Header(EXPIRED)
                await self._commit()
                answer.disconnected = 0
                if loaded := tables.by_code.get(code):
                    answer.disconnected = len(loaded.sessions)
                    transaction.remove(loaded, CLOSED)
                    loaded.account.refund()
                await self._commit()
                async for waiting in delete_and_commit(transaction, code, lambda: True):
                    yield waiting
                await self._commit()
            finally:
                tables.closing.discard(code)
            if await self._store.snapshot(code):
                raise Unavailable("the store did not delete the table; try again")
            answer.changed = True

    async def store_block(self, network: str, answer: Answer, *, blocked: bool) -> Job:
        self._blocks.update(stored := await self._store.blocks())
        answer.changed = blocked != (network in stored)
        if answer.changed and blocked and len(stored) >= MOST_BLOCKS:
            raise LimitReached(f"{MOST_BLOCKS:,} networks are blocked, which is the most; unblock some")
        if not (blocked or answer.changed) and (wider := self._blocks.covering(network)):
            raise BadMessage(f"{network} has no block of its own, but {wider} has; unblock that")
        if answer.changed:
            self._transaction.writer.writes.blocks[network] = self._dealer.clock.wall() if blocked else None
            await self._commit()
        yield False

    async def enforce_blocks(self, answer: Answer) -> Job:
        """Read the blocks from the store, and close the connections that they cover."""
        self._blocks.update(await self._store.blocks())
        answer.disconnected = 0
        for connection in self._connections if self._blocks.since else ():
            answer.disconnected += connection.close_if_blocked()
            yield False

    async def _commit(self) -> None:
        await self._transaction.commit()
        if self._transaction.store_is_failing:
            raise Unavailable("the dealer could not store this; see its log, and try again")
