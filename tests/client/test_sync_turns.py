"""The sync client's loop over its turns."""

import asyncio

import pytest

from cutcard_client import sync
from tests.support.games import AT_ONCE


def wait_for_an_opponent_who_left(url):
    with sync.connect(url) as first, sync.connect(url) as second:
        ada, results = first.create("ada", game="holdem", seats=2, options=AT_ONCE), []
        bo = second.join(ada.code, "bo")
        ada.until(lambda: ada.view.state.hand == 1)
        bo.leave()
        with pytest.raises(TimeoutError):
            for turn in ada.turns(1, hand_over=results.append):
                ada.act("call" if turn.can("call") else turn.default)
        return [result.hand_number for result in results]


async def test_a_finished_hand_is_handed_over_though_no_turn_follows_it(venue):
    assert await asyncio.to_thread(wait_for_an_opponent_who_left, venue.url) == [1]
