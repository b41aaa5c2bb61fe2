"""The facts that proofs are made from, read once for all who ask. When a hand ends, everyone at the table does."""

from collections import OrderedDict
from collections.abc import AsyncGenerator
from contextlib import aclosing

from cutcard_server.engine import facts, openings
from cutcard_server.engine.state import Table
from cutcard_server.journal import entries
from cutcard_server.store import Store

KEPT_EVENTS = 1_500
"""About 30 hands of hold'em, which a busy dealer ends in half a second."""

_NEEDED = openings.FOLLOWED | {facts.Gathered}


class ProofFacts:
    """What is committed never changes within a generation. A free table's facts are not kept: they can be huge."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._kept: OrderedDict[tuple[str, str, int], facts.Fact | None] = OrderedDict()

    async def between(
        self, table: Table, after: int, until: int
    ) -> AsyncGenerator[tuple[int, facts.Fact | None, int | None], None]:
        """As `entries.facts_between`, without the times. A fact that no proof needs may be None."""
        kept, code, generation = self._kept, table.code, table.generation
        while after < until and (key := (code, generation, after + 1)) in kept:
            after += 1
            yield after, kept[key], None
        async with aclosing(entries.facts_between(self.store, code, after, until)) as rest:
            async for seq, fact, _ in rest:
                if table.game:
                    kept[code, generation, seq] = fact if type(fact) in _NEEDED else None
                    if len(kept) > KEPT_EVENTS:
                        kept.popitem(last=False)
                yield seq, fact, None
