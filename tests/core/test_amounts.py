"""An amount may be a whole number of any numeric type."""

from decimal import Decimal
from fractions import Fraction
from random import Random

import numpy
import pytest

from cutcard.errors import BadMessage, IllegalAction
from cutcard.turns import Action, Legal, checked
from tests.support.games import AT_ONCE

RAISE = [Legal("raise", 1, 1000)]
THIRTIES = [30.0, Decimal("30.00"), Fraction(60, 2), numpy.int8(30), numpy.float32(30), numpy.float64(30)]
HALVES = [30.5, Decimal("30.5"), Fraction(61, 2), numpy.float32(30.5)]


@pytest.mark.parametrize("amount", [*THIRTIES, numpy.array(30)], ids=repr)
def test_a_whole_amount_becomes_an_int(amount):
    assert repr(checked(Action("raise", amount), RAISE).amount) == "30"


@pytest.mark.parametrize(
    ("amount", "cause"),
    [
        *((half, "a whole number, not 30.5") for half in HALVES),
        (True, "a whole number, not a value of type bool"),
        (numpy.True_, "a whole number, not a value of type bool"),
        ("30", "a whole number, not a value of type str"),
        (numpy.array([30, 40]), "a whole number, not a value of type ndarray"),
        (float("nan"), "a whole number, not nan"),
        (Decimal("1e999999999"), "a whole number, not inf"),
        (1001.0, "within its bounds"),
    ],
    ids=repr,
)
def test_any_other_amount_is_refused_with_the_cause(amount, cause):
    with pytest.raises(IllegalAction, match=cause):
        checked(Action("raise", amount), RAISE)


def test_numpys_text_and_arrays_become_plain():
    assert type(checked(numpy.str_("fold"), [Legal("fold")]).action) is str
    passing = [Legal("pass", cards=["As", "Kd", "2c"], count=2)]
    assert checked(Action("pass", cards=numpy.array(["As", "2c"])), passing).cards == ["As", "2c"]


@pytest.mark.parametrize("codec", ["msgpack", "json"])
async def test_the_client_sends_any_whole_amount(venue, codec):
    client = await venue.client(codec=codec)
    table = await client.create("ada", game="blackjack", seats=numpy.int64(1), options=AT_ONCE | {"top_up": True})
    amounts = THIRTIES.copy()
    async for turn in table.turns():
        if not turn.can("bet"):
            await table.act(turn.default)
        elif amounts:
            await table.act(Action("bet", amounts.pop()))
        else:
            break
    assert [each.amount for each in await table.record() if getattr(each, "action", "") == "bet"] == [30] * 6
    for half in HALVES:
        with pytest.raises(BadMessage, match=r"whole number.*not 30\.5"):
            await table.act("bet", half)
    with pytest.raises(BadMessage, match="bool"):
        await table.act("bet", True)


def test_a_random_amount_reaches_a_most_of_zero():
    assert {Legal("bid", -2, 0).at_random(Random(seed)).amount for seed in range(50)} == {-2, -1, 0}
