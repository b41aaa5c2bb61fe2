"""`/metrics` counts hands and turn timeouts by game."""

import pytest

from cutcard.errors import Unavailable
from cutcard_server.store import NotStored
from tests.support.games import AT_ONCE
from tests.support.http import metrics


async def counts(venue):
    samples = await metrics(venue.port)
    return {
        (what, key[1]): count
        for what in ("hands", "turn_timeouts")
        for key, count in samples.items()
        if key[0] == f"cutcard_{what}_total"
    }


async def test_hands_and_timeouts_are_counted_by_game_and_a_leavers_defaults_are_no_timeouts(venue):
    ada, _ = await venue.tables(2, game="holdem", options=AT_ONCE | {"hands": 3, "clock_s": 0.01})
    bo, cy = await venue.tables(2, game="cribbage", options=AT_ONCE | {"hands": 1})
    await cy.until(lambda: cy.turn)
    await cy.leave()
    async for turn in bo.turns():
        await bo.act(turn.default)
    await ada.until(lambda: ada.view.state.over)
    assert await counts(venue) == {
        ("hands", "holdem"): 3,
        ("turn_timeouts", "holdem"): 3,
        ("hands", "cribbage"): 1,
        ("turn_timeouts", "cribbage"): 0,
    }


async def test_a_hand_whose_end_was_not_stored_at_first_counts_once(venue, monkeypatch):
    tables = await venue.tables(2, game="holdem", options=AT_ONCE | {"hands": 1})
    await tables[0].until(lambda: tables[0].view.state.to_act is not None)
    actor = tables[tables[0].view.state.to_act]
    await actor.verify()

    async def refuse(writes):
        raise NotStored("the disk is full")

    with monkeypatch.context() as patch, pytest.raises(Unavailable):
        patch.setattr(venue.store, "commit", refuse)
        await actor.act("fold")
    assert await counts(venue) == {}
    await actor.act("fold")
    assert (await counts(venue))["hands", "holdem"] == 1
