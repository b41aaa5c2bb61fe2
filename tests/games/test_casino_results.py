"""What hold'em and blackjack say of a hand's result, as data and in words."""

from random import Random

import pytest

from cutcard.turns import Action
from cutcard_server.games import LocalTable
from tests.support import positions
from tests.support.holdem import dealt, play, public, random_action, random_deal
from tests.support.party import until
from tests.support.positions import announced

BOARD = "Kc 7d 9h Js 3s"


def wins(table):
    return [(seat, text) for seat, text in announced(table) if text.startswith(("wins", "loses", "breaks"))]


def test_each_pot_is_named_with_its_winner_hand_and_deciding_kicker():
    table = play(dealt([600, 300, 100], "Kh Qd, Ks Td, Jh Jd", "Kc 7d 2h Js Jc"), "raise 100, raise 600, call")
    assert public(table)["result"]["pots"] == [
        {"amount": 300, "seats": [2], "name": "main pot", "hand": "four jacks"},
        {"amount": 400, "seats": [0], "name": "side pot", "hand": "two pair, kings and jacks", "kicker": "queen"},
    ]
    assert wins(table) == [
        (2, "wins 300 from the main pot with four jacks"),
        (0, "wins 400 from the side pot with two pair, kings and jacks, queen kicker"),
    ]


def test_pots_that_one_player_takes_together_keep_their_names():
    table = dealt([400, 400, 100, 200], "Qh Qd, 2h 2d, 4h 5d, Ah Ad", BOARD)
    assert wins(play(table, "raise 100, raise 200, raise 400, call")) == [
        (3, "wins 700 from the main pot and side pot 1 with a pair of aces"),
        (0, "wins 400 from side pot 2 with a pair of queens"),
    ]


def test_a_split_pot_says_so_and_names_the_kicker_that_beat_the_third_hand():
    table = play(dealt([100] * 3, "Kh Ad, Ks Ah, Kd 2c", BOARD), "raise 100, call, call")
    assert wins(table) == [(seat, "wins 150, a share of the pot, with a pair of kings, ace kicker") for seat in (0, 1)]


def test_no_kicker_betrays_a_mucked_hand_and_no_name_a_hand_that_was_not_shown():
    table = play(dealt([100] * 2, "Kh Ad, Ks 2h", BOARD), "call" + ", check" * 7)
    assert public(table)["result"]["pots"] == [{"amount": 20, "seats": [0], "hand": "a pair of kings"}]
    table = play(dealt([100] * 2, "Kh Ad, Ks 2h", BOARD), "fold")
    assert (public(table)["result"]["pots"], wins(table)) == ([{"amount": 10, "seats": [0]}], [(0, "wins 10")])


def test_the_announced_wins_add_up_to_what_each_seat_took():
    rng = Random(1)
    for _ in range(200):
        *deal, options = random_deal(rng)
        table = dealt(*deal, **options)
        while table.game.to_act is not None:
            table.act(random_action(rng, table.legal))
        told = [0] * table.felt.seats
        for seat, text in wins(table):
            told[seat] += int(text.split()[1].replace(",", ""))
        assert told == public(table)["result"]["won"]


def test_a_call_for_the_whole_stack_is_announced_as_all_in():
    table = play(dealt([100, 300, 300]), "raise 200, call")
    assert [seat for seat, text in announced(table) if text == "is all in"] == [0]


async def test_a_showdown_adds_time_to_read_each_pot(venue):
    ada, bo = await venue.seated(2, game="holdem", seats=2, practice=True, seed=1, options={"pause_s": 0.01})
    state = await until(ada, lambda state: state["to_act"] is not None)
    first, second = (ada, bo) if state["to_act"] == 0 else (bo, ada)
    await first.ok("act", action="raise", amount=1000)
    await second.ok("act", action="call")
    assert (await until(ada, lambda state: state["winnings"]))["reading_ms"] == 2500


@pytest.mark.parametrize(
    ("cards", "actions", "insurance", "told"),
    [
        ("Ts Ah 9s Kh", ["insure"], [10], ["wins 10 on insurance", "breaks even overall"]),
        ("Ts Ah 9s 7h", ["insure", "stand"], [-5], ["loses 5 on insurance", "wins 5 overall"]),
        ("Ts Ah 9s Kh", ["decline"], None, ["loses 10"]),
    ],
)
def test_blackjack_says_what_insurance_won_or_lost(cards, actions, insurance, told):
    table = LocalTable("blackjack", 1, seed=0)
    positions.stack(table, cards)
    table.begin()
    for action in (Action("bet", 10), *actions):
        assert "insurance_won" not in public(table)
        table.act(action)
    assert (public(table).get("insurance_won"), [text for _, text in wins(table)]) == (insurance, told)
