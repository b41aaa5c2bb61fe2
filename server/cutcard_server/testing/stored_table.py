"""A real table without sockets or a clock: the dealer's rules, felt and journal over a store in memory."""

from collections.abc import Coroutine, Mapping
from random import Random
from typing import Any, TypeVar

from cutcard import commands
from cutcard.limits import Limits
from cutcard.turns import Action
from cutcard_server.engine.context import Context
from cutcard_server.engine.facts import Fact, GameProgress
from cutcard_server.engine.play import runner
from cutcard_server.engine.rules import creating, dispatch, joining
from cutcard_server.journal import entries
from cutcard_server.store import Header, Writes
from cutcard_server.store.memory import MemoryStore

T = TypeVar("T")

_CODE = "CHECKING"


class StoredTable:
    """Every seat is taken. Each method returns the facts that it caused."""

    def __init__(self, game: str, seats: int, options: Mapping[str, Any], rng: Random) -> None:
        self._context = Context(Limits(), rng.randbytes)
        self._store, self._position = MemoryStore(), entries.Position()
        create = commands.Create(name="seat 0", game=game, seats=seats, options=dict(options))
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

    def begin(self) -> list[Fact]:
        for seat in [seat for seat, chips in enumerate(self.play.chips) if chips < self.play.stake]:
            if not self.table.options["top_up"]:
                self._keep(dispatch.decide(self.table, seat, commands.Rebuy(), self._context))
        return self._keep(runner.proceed(self.table, self._context))

    def act(self, seat: int, action: Action) -> list[Fact]:
        act = commands.Act(action=action.action, amount=action.amount, cards=action.cards, choice=action.choice)
        return self._keep(dispatch.decide(self.table, seat, act, self._context))

    def _keep(self, decided: list[Fact]) -> list[Fact]:
        before = self.table.seq
        for fact in decided:
            self.table.apply(fact)
        data = self._position.advance(entries.Entry(decided), before, self.table.seq)
        _run(self._store.commit(Writes(entries=[(_CODE, self.table.seq, self._position.part, data)])))
        return decided

    def restart(self) -> None:
        """Go on with the table as the store has it, as after a crash."""
        recovered = _run(entries.recover(self._store, _CODE))
        if not recovered or recovered[0] != self.table:
            raise AssertionError("the table that was read from the store differs from the one that was stored")
        self.table = table = recovered[0]
        self._position = entries.Position()
        _run(self._store.commit(Writes(snapshots=[(_CODE, table.seq, 0, entries.encode_with_checksum(table))])))


def _run(call: Coroutine[Any, Any, T]) -> T:
    """A store in memory never waits, so this needs no event loop, and works inside a test that has one."""
    try:
        call.send(None)
    except StopIteration as done:
        result: T = done.value
        return result
    raise RuntimeError("the store in memory has waited")
