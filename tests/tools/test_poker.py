"""The hand evaluator and the equity estimate, against PokerKit, a plain count, and well-known figures."""

from itertools import combinations, permutations
from random import Random

import pytest
from pokerkit import OmahaHoldemHand, StandardHighHand

from cutcard import Pack, parse_cards
from cutcard_server.games import LocalTable
from cutcard_tools.poker import KINDS, equity, evaluate

CODES = [card.code for card in Pack.of().cards]


def in_pokerkit(hole, board):
    return (OmahaHoldemHand if len(hole) == 4 else StandardHighHand).from_game("".join(hole), "".join(board))


def share_in_pokerkit(hands, board):
    """The first hand's share of the pot."""
    values = [in_pokerkit(hand, board) for hand in hands]
    return (values[0] == max(values)) / values.count(max(values))


def test_each_kind_is_named_and_beats_the_one_before():
    hands = ["As Kd 9c 7h 2s", "2s 2d 9c 7h 3s", "2s 2d 3c 3h 4s", "2s 2d 2c 3h 4s", "As 2d 3c 4h 5s"]
    hands += ["2s 3s 4s 5s 7s", "2s 2d 2c 3h 3s", "2s 2d 2c 2h 3s", "As 2s 3s 4s 5s"]
    values = [evaluate(hand) for hand in hands]
    assert [value.kind for value in values] == list(KINDS) and values == sorted(values) and len(set(values)) == 9
    assert (values[4].name, values[4].best) == ("a straight, five high", parse_cards("5s 4h 3c 2d As"))


def test_hands_compare_as_in_pokerkit():
    rng, ties = Random(0), 0
    for _ in range(60):
        cards = rng.sample(CODES[:13] + CODES[16:26] + CODES[33:39], 9)
        first, second, board = cards[:2], cards[2:4], cards[4:]
        ours, theirs = [(value(first, board), value(second, board)) for value in (evaluate, in_pokerkit)]
        assert (ours[0] < ours[1], ours[0] == ours[1]) == (theirs[0] < theirs[1], theirs[0] == theirs[1])
        ties += ours[0] == ours[1]
    assert ties


def test_on_the_turn_it_is_the_count_of_pokerkits_winners():
    hands, board = [["As", "Ks"], ["Ad", "Kd"], ["Qd", "Qh"]], ["Qs", "Js", "2d", "3c"]
    shares = [share_in_pokerkit(hands, [*board, river]) for river in set(CODES).difference(board, *hands)]
    assert 0.5 in shares and equity(hands[0], board, hands[1:]) == pytest.approx(sum(shares) / len(shares))


def test_an_omaha_hand_is_two_hole_cards_and_three_of_the_board():
    value = evaluate("Ah Ks 9c 9d", "Qh Jh 7h 2h 3c", game="omaha")
    assert (value.kind, value.name, value.best) == ("pair", "a pair of nines", parse_cards("9c 9d Qh Jh 7h"))
    assert value < evaluate("4h 3h 5c 6d", "Qh Jh 7h 2h 3c", game="omaha")


def test_omaha_hands_compare_as_in_pokerkit():
    rng, ties = Random(0), 0
    for _ in range(60):
        cards = rng.sample([code for code in CODES if code[0] in "9TJQKA"], 8 + rng.randint(3, 5))
        hands, board = (cards[:4], cards[4:8]), cards[8:]
        ours = [evaluate(hand, board, game="omaha") for hand in hands]
        assert (ours[0] > ours[1]) + (ours[0] == ours[1]) / 2 == share_in_pokerkit(hands, board)
        ties += ours[0] == ours[1]
    assert ties


def test_in_omaha_on_the_turn_it_is_the_count_of_pokerkits_winners():
    hands = [hand.split() for hand in ("As Ks 9h 8h", "Ad Kd 7s 4c", "Qd Qh 5s 5c")]
    board = ["Qs", "Js", "2d", "3c"]
    shares = [share_in_pokerkit(hands, [*board, river]) for river in set(CODES).difference(board, *hands)]
    assert set(shares) == {0, 0.5, 1}
    assert equity(hands[0], board, hands[1:], game="omaha") == pytest.approx(sum(shares) / len(shares))


def test_in_omaha_the_rest_of_the_board_and_of_a_hand_are_counted_exactly():
    hand, other, board = ["As", "Ks", "9h", "8h"], ["Qd", "Th", "5c"], ["Qs", "Js", "2d", "3c"]
    left = ["Ts", "Td", "Qh", "Ad", "Kd", "9c", "4s", "2c", "7h"]
    shares = [share_in_pokerkit([hand, [*other, last]], [*board, river]) for last, river in permutations(left, 2)]
    dead = sorted(set(CODES).difference(hand, other, board, left))
    assert 0 < sum(shares) < len(shares)
    assert equity(hand, board, [other], dead=dead, game="omaha") == pytest.approx(sum(shares) / len(shares))


@pytest.mark.parametrize("known", [[], ["9d"]])
def test_unknown_cards_are_counted_exactly_when_there_are_few_ways(known):
    hand, board, dead = ["9s", "8s"], ["9h", "Kd", "2c", "2d", "5s"], ["Ks", "Kh"]
    left = sorted(set(CODES).difference(hand, board, dead, known))
    ours, others = (
        evaluate(hand, board),
        [evaluate([*known, *rest], board) for rest in combinations(left, 2 - len(known))],
    )
    expected = sum((ours > other) + (ours == other) / 2 for other in others) / len(others)
    assert equity(hand, board, [known], dead=dead) == pytest.approx(expected)


def test_the_estimate_is_near_the_exact_figure_and_repeats_with_a_seed():
    exact = equity("9s 8s", "7s 6d Kh 2c", trials=50_000)
    estimates = [equity("9s 8s", "7s 6d Kh 2c", rng=Random(seed)) for seed in (1, 1, 2)]
    assert estimates[0] == estimates[1] != estimates[2] and estimates == pytest.approx([exact] * 3, abs=0.034)


@pytest.mark.parametrize(
    ("hand", "opponents", "figure"),
    [("As Ah", 1, 0.852), ("7s 2h", 1, 0.346), ("As Ks", 1, 0.670), ("As Ah", 8, 0.346), ("As Ks", ["Qd Qh"], 0.462)],
)
def test_it_agrees_with_well_known_figures(hand, opponents, figure):
    assert equity(hand, (), opponents, trials=6_000, rng=Random(0)) == pytest.approx(figure, abs=0.02)


def test_it_takes_the_piles_of_a_turn_as_they_are():
    table = LocalTable("holdem", 2, seed=1)
    table.begin()
    turn = table.turn()
    as_piles = equity(turn.hand, turn.pile("board"), [turn.pile(f"hand:{1 - turn.seat}")], trials=50, rng=Random(0))
    assert as_piles == equity(turn.hand, trials=50, rng=Random(0))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: evaluate("As Kd"), "5 to 7 cards, not 2"),
        (lambda: evaluate("As Kd", "As 2c 3c"), "As is given twice"),
        (lambda: evaluate("As Kd X1 2c 3c"), "jokers"),
        (lambda: equity("As"), "2 hole cards, not 1"),
        (lambda: equity("As Ks", "2c 3c 4c 5c 6c 7c"), "at most 5"),
        (lambda: equity("As Ks", (), 0), "1 to 22 opponents"),
        (lambda: equity("As Ks", (), "Qd Qh"), "a list with a hand for each"),
        (lambda: equity("As Ks", (), parse_cards("Qd Qh")), "a list with a hand for each"),
        (lambda: equity("As Ks", (), ["Qd Qh Qc"]), "at most 2"),
        (lambda: equity("As Ks", (), ["As Qh"]), "As is given twice"),
        (lambda: equity("As Ks", (), 22, dead="2c 3c"), "only 48 are left"),
        (lambda: equity("As Ks", trials=0), "trials"),
        (lambda: evaluate("As Ks Qs Js", "2c 3c 4c 5c"), 'name it, as in game="omaha"'),
        (lambda: evaluate("As Ks", "2c 3c 4c", game="omaha"), "give 4 hole cards"),
        (lambda: evaluate("As Ks Qs Js", "2c 3c", game="omaha"), "a board of 3 to 5"),
        (lambda: equity("As Ks Qs Js"), 'name it, as in game="omaha"'),
        (lambda: equity("As Ks", game="omaha"), "4 hole cards, not 2"),
        (lambda: equity("As Ks Qs Js", (), ["2c 3c 4c 5c 6c"], game="omaha"), "at most 4"),
        (lambda: equity("As Ks Qs Js", (), 11, game="omaha"), "needs 49 more cards, and only 48 are left"),
        (lambda: equity("As Ks", game="hearts"), "'hearts' is no game of poker"),
        (lambda: equity("As Ks", game="omaah"), "omaah"),
    ],
)
def test_impossible_cards_are_refused_with_the_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
