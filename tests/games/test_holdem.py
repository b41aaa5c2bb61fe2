"""Hold'em's rules, its state and its house bot."""

import json
from random import Random
from statistics import mean, stdev

import msgspec
import pytest

from cutcard import parse_cards
from cutcard.errors import BadMessage, IllegalAction
from cutcard.turns import random_bot
from cutcard_server.games import LocalTable
from cutcard_server.games.holdem import Holdem, HoldemPublic
from cutcard_server.games.poker.game import MOST_ACTIONS_LISTED
from cutcard_server.games.poker.strength import strength
from tests.support.holdem import dealt, offered, play, public, random_action, random_deal
from tests.support.positions import announced, pile

BOARD = "2c 7d 9h Js 3s"
TO_THE_RIVER = "call, call, check" + ", check" * 6


def test_heads_up_the_button_posts_the_small_blind_and_acts_first_only_before_the_flop():
    table = dealt([100, 100])
    assert (table.felt.button, public(table)["bets"], table.game.to_act) == (1, [10, 5], 1)
    assert play(table, "call, check").game.to_act == 0


def test_a_raise_must_equal_the_last_one_and_the_default_is_check_or_else_fold():
    table = play(dealt([100, 100, 100]), "raise 35")
    assert (offered(table), table.turn().default.action) == ("fold, call 30, raise 60 to 100", "fold")
    with pytest.raises(IllegalAction, match="60 to 100"):
        play(table, "raise 59")
    play(table, "call, call")
    assert (offered(table), table.turn().default.action) == ("check, bet 10 to 65", "check")


@pytest.mark.parametrize(("second", "choices"), [(49, "fold, call 19"), (50, "fold, call 20, raise 70 to 200")])
def test_short_all_ins_reopen_the_betting_only_when_they_add_up_to_a_full_raise(second, choices):
    table = play(dealt([200, 200, 200, 42, second]), f"raise 30, raise 42, raise {second}, call, fold")
    assert offered(table) == choices


def test_side_pots_go_to_the_best_hand_that_paid_for_each_and_an_uncalled_bet_goes_back():
    table = play(dealt([20, 50, 200, 80], "As Ad, Ks Kd, 4c 5d, Qs Qd", BOARD), "raise 200, call, call, call")
    assert table.felt.chips == [80, 90, 120, 60]
    assert [(pot["amount"], pot["seats"]) for pot in public(table)["result"]["pots"]] == [
        (80, [0]),
        (90, [1]),
        (60, [3]),
    ]
    assert (2, "takes back 120, uncalled") in announced(table)
    assert (public(table)["all_in"], pile(table, "hand:2")) == ([True, True, False, True], "4c 5d")
    assert (pile(table, "board"), pile(table, "muck")) == (BOARD, "?? ?? ??")


def test_announced_amounts_have_commas():
    table = play(dealt([9000, 6000], small_blind=1000, big_blind=2000, ante=500), "fold")
    assert [text for _, text in announced(table)] == [
        "Antes put 1,000 in the pot",
        "posts the small blind, 1,000",
        "posts the big blind, 2,000",
        "takes back 1,000, uncalled",
        "wins 3,000",
    ]


def test_side_pots_are_public_while_the_hand_goes_on():
    state = public(play(dealt([20, 100, 100]), "raise 30, call, call, bet 10"))
    assert state["pots"] == [{"amount": 60, "seats": [0, 1, 2]}, {"amount": 20, "seats": [1, 2]}]
    assert (state["pot"], state["bets"], state["actions"][-1]) == (90, [0, 10, 0], ["flop", 1, "bet", 10])


@pytest.mark.parametrize(("options", "won"), [({"ante": 3}, 6), ({"big_blind_ante": 9}, 13)])
def test_a_short_stack_wins_the_antes_that_it_matched_and_all_of_the_big_blinds(options, won):
    table = play(dealt([2, 100, 100], "As Ad, Ks Kd, Qs Qd", BOARD, **options), "fold, check")
    assert table.felt.chips[0] == won


def test_the_last_aggressor_shows_first_and_a_beaten_hand_is_mucked_unseen():
    table = play(dealt([100] * 3, "As Ad, Ks Kd, Qs Qd", BOARD), f"{TO_THE_RIVER}, check, bet 10, call, call")
    assert [action[1:3] for action in public(table)["actions"][-3:]] == [[1, "show"], [2, "muck"], [0, "show"]]
    assert [hand["name"] for hand in public(table)["result"]["hands"]] == ["a pair of kings", "a pair of aces"]
    assert [pile(table, f"hand:{seat}") for seat in range(3)] == ["As Ad", "Ks Kd", ""]


def test_without_auto_muck_a_beaten_hand_chooses():
    table = play(dealt([100] * 3, "As Ad, Ks Kd, Qs Qd", BOARD, auto_muck=False), TO_THE_RIVER + ", check" * 3)
    assert (table.game.to_act, offered(table), table.turn().default.action) == (1, "muck, show", "muck")
    play(table, "muck, show")
    assert [pile(table, f"hand:{seat}") for seat in range(3)] == ["As Ad", "", "Qs Qd"]
    assert table.game.winnings == {0: 20, 1: -10, 2: -10}


def test_a_hand_that_wins_unopposed_is_not_shown():
    table = play(dealt([100] * 3), "raise 30, fold, fold")
    assert (pile(table, "hand:2"), table.game.winnings) == ("?? ??", {0: -5, 1: -10, 2: 15})


def test_hands_are_named_and_ranked():
    named = {
        "As Ks Qs Js Ts 9s 2d": "a royal flush: As Ks Qs Js Ts",
        "Ad 2d 3d 4d 5d 6c Kd": "a straight flush, five high: 5d 4d 3d 2d Ad",
        "6c 6d 6h 6s Kd Qc Qd": "four sixes: 6c 6d 6h 6s Kd",
        "Kd Kc 3c 3d 3h 2c 2d": "a full house, threes full of kings: 3c 3d 3h Kd Kc",
        "2h 4h 7h 9h Jh Qh As": "a flush, queen high: Qh Jh 9h 7h 4h",
        "Ac 2d 3h 4s 5c Kd Kc": "a straight, five high: 5c 4s 3h 2d Ac",
        "9c 9d 9h 2s 4c Jd Kc": "three nines: 9c 9d 9h Kc Jd",
        "Kc Kd 5h 5s 2c 2d Ac": "two pair, kings and fives: Kc Kd 5h 5s Ac",
        "Tc Td 2h 4s 7c Jd Ac": "a pair of tens: Tc Td Ac Jd 7c",
        "2c 4d 6h 8s Tc Jd Kc": "king high: Kc Jd Tc 8s 6h",
    }
    for cards, expected in named.items():
        name, best = Holdem.evaluator.describe(parse_cards(cards), [])
        assert f"{name}: {' '.join(card.code for card in best)}" == expected
    assert sorted(named, key=lambda cards: -strength(parse_cards(cards))) == list(named)


def fold_round(table, players):
    """The public state at the start of a hand that everyone then folds."""
    table.begin(players)
    state = public(table)
    while table.game.to_act is not None:
        table.act(table.turn().default)
    return state


def test_nobody_skips_or_repeats_the_big_blind_as_seats_come_and_go():
    for seed in range(10):
        rng, table = Random(seed), LocalTable("holdem", 6, {"top_up": True})
        players, last, known, owing = {0, 2, 3}, None, set(), set()
        for _ in range(60):
            changed = players ^ set(rng.sample(range(6), rng.choice([0, 1, 1, 2])))
            players = changed if len(changed) > 1 else players
            state = fold_round(table, players)
            big, small, order = state["big_blind_seat"], state["small_blind_seat"], state["players"]
            if last is not None:
                passed = {(last + step) % 6 for step in range(1, (big - last) % 6)}
                assert big != last and not passed & players, seed
                assert small == (order[1] if len(players) == 2 else last if last in players else None), seed
                owing |= passed & known
            assert order[-1] == table.felt.button, seed
            assert order[: order.index(big)] == ([] if small is None or len(players) == 2 else [small]), seed
            posted = {seat for _, seat, action, amount in state["actions"] if (action, amount) == ("missed_blind", 10)}
            assert posted == owing & players - {big, small}, seed
            last, known, owing = big, known | players, owing - players


def test_a_seat_that_sat_out_its_big_blind_posts_it_on_coming_back():
    table = LocalTable("holdem", 4)
    assert [fold_round(table, players)["big_blind_seat"] for players in ([0, 1, 2, 3], [0, 1, 2])] == [2, 0]
    table.begin([0, 1, 2, 3])
    assert public(table)["bets"] == [5, 10, 0, 10]
    assert offered(play(table, "fold")) == "check, raise 20 to 1000"


def test_the_state_survives_storage_keeps_every_chip_and_tells_no_hidden_card():
    for seed in range(40):
        rng = Random(seed)
        stacks, holes, board, options = random_deal(rng)
        table = dealt(stacks, holes, board, auto_muck=seed % 2 == 0, **options)
        while True:
            stored = msgspec.msgpack.decode(msgspec.msgpack.encode(table.game), type=Holdem)
            assert stored == table.game, seed
            table.game, state = stored, public(table)
            assert json.loads(told := json.dumps(state)) == state == msgspec.convert(state, HoldemPublic), seed
            assert sum(table.felt.chips) + state["pot"] == sum(stacks), seed
            shown = [pile(table, f"hand:{seat}") for seat in range(len(stacks))]
            hidden = set(holes.replace(",", " ").split()) - set(" ".join(shown).split())
            assert not any(f'"{code}"' in told for code in hidden), seed
            if table.game.to_act is None:
                break
            table.act(random_action(rng, table.legal))


def test_an_endless_raising_war_does_not_swell_the_public_state():
    table = dealt([10**6] * 2)
    for _ in range(MOST_ACTIONS_LISTED + 50):
        table.act(table.legal[-1].least())
    listed = public(table)["actions"]
    assert (len(listed), listed[-1][3]) == (MOST_ACTIONS_LISTED, max(public(table)["bets"]))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"small_blind": 20}, "more than big_blind"),
        ({"big_blind": 0}, "big_blind"),
        ({"chips": 0}, "chips"),
        ({"ante": 1, "big_blind_ante": 1}, "not both"),
    ],
)
def test_options_that_make_no_game_are_refused(options, cause):
    with pytest.raises(BadMessage, match=cause):
        LocalTable("holdem", 2, options)


def test_the_house_bot_beats_the_random_one():
    table = LocalTable("holdem", 2, {"top_up": True}, seed=1)
    winnings = [table.play([Holdem.bot, random_bot])[0] for _ in range(2000)]
    assert mean(winnings) > 3 * stdev(winnings) / len(winnings) ** 0.5


def test_the_house_bot_acts_legally_whatever_the_stacks():
    for seed in range(15):
        stacks, holes, board, options = random_deal(Random(seed))
        table = dealt(stacks, holes, board, auto_muck=False, **options)
        while table.game.to_act is not None:
            table.act(Holdem.bot(table.turn()))
        assert sum(table.felt.chips) == sum(stacks), seed
