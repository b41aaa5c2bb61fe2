"""The fast path for telling a deal says exactly what the general one does."""

import os

from hypothesis import given
from hypothesis import strategies as st

from cutcard import commands, events
from cutcard.limits import Limits
from cutcard_server.engine import visibility
from cutcard_server.engine.context import Context
from cutcard_server.engine.rules import creating, dispatch


@given(
    hands=st.permutations(range(5)).flatmap(lambda seats: st.integers(1, 5).map(lambda count: seats[:count])),
    before=st.integers(1, 10),
    count=st.none() | st.integers(1, 8),
    packet=st.integers(1, 60),
)
def test_both_ways_of_telling_a_deal_agree(hands, before, count, packet):
    context = Context(Limits(), os.urandom)
    table = creating.create("CODE", b"", commands.Create(name="ada", practice=True), context)
    table.apply(*dispatch.decide(table, 0, commands.Deal(count=before, to=["hand:1"]), context))
    deal = commands.Deal(count=count, all=count is None, packet=packet, to=[f"hand:{seat}" for seat in hands])
    (fact,) = dispatch.decide(table, 0, deal, context)
    fast = visibility._plain_deal_events(fact, 7, table.codes)
    general = visibility._card_move_events(events.Dealt, fact.card_moves, table.codes, seq=7, by=0)
    for viewer in range(-1, 6):
        assert fast[1].get(viewer, fast[0]) == general[1].get(viewer, general[0])
