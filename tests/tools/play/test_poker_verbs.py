"""Poker in the terminal: showing, straddling, `hand`, the limits' shortcuts, and the time bank."""

import asyncio

import pytest

from cutcard_tools.output.style import Style
from tests.support.games import AT_ONCE
from tests.support.session import PATIENCE_S, panel_of, seating  # noqa: F401


@pytest.fixture(autouse=True)
def time_stands_still(venue):
    with venue.time_stopped():
        yield


async def until(table, condition):
    await asyncio.wait_for(table.until(condition), PATIENCE_S)


async def heads_up(sit, game="holdem", **options):
    """One hand, in which ada is to act first."""
    ada = await sit("ada", game=game, options=AT_ONCE | {"hands": 1} | options)
    bo = await sit("bo")
    await until(ada.table, lambda: ada.table.turn)
    await until(bo.table, lambda: bo.table.hand)
    return ada, bo


async def does(person, line):
    """Type an action at the person's turn, and return the action and the amount that the table lists for it."""
    table = person.table
    await until(table, lambda: table.turn)
    count = len(table.view.state.public["actions"])
    person.types(line)
    await until(table, lambda: len(table.view.state.public["actions"]) > count)
    return tuple(table.view.state.public["actions"][count][2:])


async def refusal(person, line):
    person.types(line)
    return await person.skips_to(f"'{line}' is not legal now")


def codes(table, pile):
    return {card.code for card in table.pile(pile) if card}


@pytest.mark.parametrize("game", ["holdem", "omaha"])
async def test_a_person_shows_one_card_and_then_the_rest(sit, game):
    ada, bo = await heads_up(sit, game)
    own, other = [card.code for card in ada.table.hand], bo.table.hand[0].code
    await does(ada, "fold")
    ada.types(f"show {other}")
    await ada.skips_to("That is not legal. You may: show")
    ada.types(f"show {own[-1]}")
    await until(bo.table, lambda: codes(bo.table, "hand:0"))
    assert codes(bo.table, "hand:0") == {own[-1]}
    assert (await bo.skips_to("ada shows")) == f"ada shows {Style().cards(own[-1:])}."
    ada.types("show")
    await until(bo.table, lambda: len(codes(bo.table, "hand:0")) > 1)
    assert codes(bo.table, "hand:0") == set(own)


async def test_show_during_the_hand_shows_nothing(sit):
    ada, bo = await heads_up(sit)
    assert "You may: fold, call 5" in await refusal(ada, "show")
    assert (await bo.table.look()).piles["hand:0"] == [None, None]


async def test_hand_says_what_the_cards_amount_to_and_what_may_be_done_out_of_turn(sit):
    ada, _ = await heads_up(sit, straddle="optional")
    hint, _ = await ada.table.hint()
    cards = Style().cards([card.code for card in ada.table.hand])
    ada.types("hand")
    assert await ada.skips_to("You have ") == f"{hint.text}: {Style().cards(hint.cards)}"
    await ada.reads("You may: straddle")
    await does(ada, "fold")
    ada.types("hand")
    offers = await ada.skips_to("You may: show")
    assert all(card in offers for card in cards.split())


@pytest.mark.parametrize("no", ["no straddle", "No_Straddle"])
async def test_a_person_asks_to_straddle_and_takes_it_back_in_and_out_of_turn(sit, no):
    ada, bo = await heads_up(sit, straddle="optional")
    for person in (ada, bo):
        person.types("straddle", no)
        await person.skips_to("You will straddle after the big blind")
        await person.skips_to("You will not straddle")
    assert await does(ada, "call") == ("call", 5)


@pytest.mark.parametrize(
    ("options", "offered", "raises"),
    [
        ({}, "raise 20 to 1000, all in", {"all in": 1000}),
        ({"limit": "pot"}, "raise 20 to 30, pot", {"pot": 30}),
        ({"limit": "pot", "chips": 31}, "raise 20 to 30, pot", {"pot": 30}),
        ({"limit": "pot", "chips": 30}, "raise 20 to 30, all in, pot", {"all in": 30, "pot": 30}),
        ({"limit": "fixed"}, "raise 20", {"raise": 20}),
        ({"limit": "fixed", "chips": 20}, "raise 20", {"all in": 20}),
    ],
)
async def test_all_in_and_pot_are_taken_only_where_they_mean_what_they_say(sit, options, offered, raises):
    ada, _ = await heads_up(sit, **options)
    assert panel_of(ada.table).rstrip().endswith(f"Your turn: fold, call 5, {offered}")
    for line in sorted({"all in", "pot"} - raises.keys()):
        assert (await refusal(ada, line)).endswith(f"You may: fold, call 5, {offered}.")
    line, amount = next(iter(raises.items()))
    assert await does(ada, line) == ("raise", amount)


async def test_pot_bets_the_pot_and_raises_by_it_after_the_call(sit):
    ada, bo = await heads_up(sit, "omaha")
    lines = [(ada, "call"), (bo, "check"), (bo, "pot"), (ada, "POT")]
    assert [await does(*each) for each in lines][2:] == [("bet", 20), ("raise", 80)]


@pytest.mark.parametrize(("chips", "is_all_in"), [(41, False), (40, True)])
async def test_once_the_betting_is_capped_all_in_calls_only_with_the_last_chip(sit, chips, is_all_in):
    ada, bo = await heads_up(sit, limit="fixed", chips=chips)
    for person in (ada, bo, ada):
        await does(person, "raise")
    await until(bo.table, lambda: bo.table.turn)
    if is_all_in:
        assert await does(bo, "all in") == ("call", 10)
    else:
        assert (await refusal(bo, "all in")).endswith("You may: fold, call 10.")


async def test_the_turn_line_counts_down_the_clock_and_then_the_time_bank(sit):
    ada, bo = await heads_up(sit, clock_s=10, time_bank_s=20)
    for seconds, words in [
        (30, "10 s, then 20 of time bank"),
        (20.5, "1 s, then 20 of time bank"),
        (20, "time bank 20 s"),
        (0.5, "time bank 1 s"),
    ]:
        assert f"Your turn ({words})" in panel_of(ada.table, seconds=seconds)
        assert f"Waiting for ada ({words})" in panel_of(bo.table, seconds=seconds)


async def test_the_host_sets_a_time_bank_and_without_one_the_line_has_only_the_clock(sit):
    ada, bo = await heads_up(sit, clock_s=10)
    assert "Your turn (7 s)" in panel_of(ada.table, seconds=7)
    ada.types("set time_bank_s=30")
    await until(bo.table, lambda: bo.table.view.state.next_options)
    assert bo.table.view.state.next_options == {"time_bank_s": 30}


async def test_several_cards_are_shown_by_one_line_and_raise_pot_is_the_pot(sit):
    ada, bo = await heads_up(sit, "omaha")
    assert await does(ada, "raise pot") == ("raise", 30)
    hole = [card.code for card in bo.table.hand]
    await does(bo, "fold")
    bo.types("show 2x")
    await bo.skips_to("That is not legal. You may: show all, show any of ")
    bo.types(f"show {hole[0]} {hole[2]}")
    await until(ada.table, lambda: ada.table.view.piles["hand:1"] == [hole[0], hole[2]])
    bo.types("show all")
    await until(ada.table, lambda: sorted(ada.table.view.piles["hand:1"]) == sorted(hole))
