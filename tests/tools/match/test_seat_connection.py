"""A served match's connection fails aloud, so that the match never waits for a state that will not come."""

import pytest

from cutcard.commands import Act, Create
from cutcard.errors import CutcardError, Refusal
from cutcard_tools.arena.match.seat_connection import SeatConnection


@pytest.fixture
async def seat(venue):
    await (seat := SeatConnection(keeps_history=False)).open(venue.url)
    await seat.change_place(Create(name="ada", game="holdem"))
    yield seat
    seat.close()


async def test_a_refusal_is_raised_where_the_next_state_is_awaited(seat):
    seat.send(Act(action="call"))
    with pytest.raises(Refusal):
        await seat.read_state()


async def test_the_loss_of_the_dealer_is_raised(venue, seat):
    await venue.stop()
    with pytest.raises(CutcardError, match="the match lost its dealer"):
        await seat.read_state()
