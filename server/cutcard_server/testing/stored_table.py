"""A practice table without sockets or a clock: the dealer's rules, felt and journal over a store in memory."""

import os
from collections.abc import Callable, Coroutine, Iterator, Mapping
from itertools import zip_longest
from typing import Any, TypeVar

from msgspec.structs import asdict

from cutcard import commands
from cutcard.limits import Limits
from cutcard.turns import Action
from cutcard_server.engine import upgrade
from cutcard_server.engine.context import Context
from cutcard_server.engine.facts import Fact, StateChanged
from cutcard_server.engine.play import runner, step
from cutcard_server.engine.play.live_game import LiveGame
from cutcard_server.engine.play.options import game_class
from cutcard_server.engine.progress import GameProgress
from cutcard_server.engine.rules import creating, dispatch, joining
from cutcard_server.journal import entries
from cutcard_server.store import Header, Writes
from cutcard_server.store.memory import MemoryStore

T = TypeVar("T")

_CODE = "CHECKING"


class StoredTable:
    """Every seat is taken. Each method returns the facts that it caused."""

    def __init__(self, game: str, seats: int, options: Mapping[str, Any], seed: int) -> None:
        self._context = Context(Limits(), os.urandom)
        self._store, self._position = MemoryStore(), entries.Position()
        create = commands.Create(name="seat 0", game=game, seats=seats, options=dict(options), practice=True, seed=seed)
        self.table = table = creating.create(_CODE, b"0", create, self._context)
        for seat in range(1, seats):
            for fact in joining.join(table, b"%d" % seat, commands.Join(table=_CODE), self._context):
                table.apply(fact)
        snapshot = (_CODE, table.seq, 0, entries.encode_with_checksum(table))
        _run(self._store.commit(Writes(snapshots=[snapshot], headers={_CODE: Header(0)})))

    @property
    def play(self) -> GameProgress:
        assert self.table.play
        return self.table.play

    def live(self) -> LiveGame:
        """A copy of the game as it is stored."""
        return step.resumed(self.table, self.play, step.stored_game(game_class(self.table), self.play), self._context)

    def begin(self) -> list[Fact]:
        for seat in self.play.readiness.needs_rebuy:
            self._keep(dispatch.decide(self.table, seat, commands.Rebuy(), self._context))
        if self.play.paused:
            self._keep(dispatch.decide(self.table, 0, commands.Start(), self._context))
        return self._twice(lambda: runner.proceed(self.table, self._context))

    def act(self, seat: int, action: Action) -> list[Fact]:
        act = commands.Act(action=action.action, amount=action.amount, cards=action.cards, choice=action.choice)
        return self._twice(lambda: dispatch.decide(self.table, seat, act, self._context))

    def _twice(self, decide: Callable[[], list[Fact]]) -> list[Fact]:
        """Take a step with one object all through, as a `LocalTable` does, and again from the stored state."""
        game = self.table.live.take(self.play.state) or self.live().game
        self.table.live.keep(self.play.state, game)
        first, again = decide(), decide()
        for one, other in zip_longest(_parts(first), _parts(again)):
            if one != other:
                raise AssertionError(
                    "a step came out otherwise when it was taken again, so the game depends on more than its fields "
                    f"and the felt, or two of its fields share a list:\nfirst: {one}\nagain: {other}"
                )
        self._keep(first)
        self.table.live.keep(self.play.state, game)
        return first

    def _keep(self, decided: list[Fact]) -> None:
        before = self.table.seq
        for fact in decided:
            self.table.apply(fact)
        data = self._position.advance(entries.Entry(decided), before, self.table.seq)
        _run(self._store.commit(Writes(entries=[(_CODE, self.table.seq, self._position.part, data)])))

    def restart(self) -> None:
        """Go on with the table as the store has it, as after a crash."""
        recovered = _run(entries.recover(self._store, _CODE))
        if not recovered or recovered[0] != self.table:
            raise AssertionError("the table that was read from the store differs from the one that was stored")
        upgrade.for_play(table := recovered[0], self._context.limits)
        if table != self.table:
            raise AssertionError("`upgrade_stored` changes today's fields, and it is called whenever a table is loaded")
        self.table = table
        self._position = entries.Position()
        _run(self._store.commit(Writes(snapshots=[(_CODE, table.seq, 0, entries.encode_with_checksum(table))])))


def _parts(decided: list[Fact]) -> Iterator[object]:
    """A set is stored in any order, so a game's fields are compared only by what they lead to."""
    for fact in decided:
        yield from (asdict(fact.play) | {"state": b""}).items() if isinstance(fact, StateChanged) else [fact]


def _run(call: Coroutine[Any, Any, T]) -> T:
    """A store in memory never waits, so this needs no event loop, and works inside a test that has one."""
    try:
        call.send(None)
    except StopIteration as done:
        result: T = done.value
        return result
    raise RuntimeError("the store in memory has waited")
