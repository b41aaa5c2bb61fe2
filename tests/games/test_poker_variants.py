"""A subclass of `Poker` says what differs and gets the rest. Evaluators agree with PokerKit and a plain count."""

from collections import Counter
from itertools import combinations, product
from random import Random
from statistics import mean, stdev
from typing import ClassVar, Literal

import pytest
from msgspec.structs import replace
from pokerkit import OmahaHoldemHand, ShortDeckHoldemHand

from cutcard import Pack, parse_cards
from cutcard.about import About, ActionText, OptionText
from cutcard.errors import IllegalAction, Refusal
from cutcard.turns import Action, random_bot
from cutcard_server.games import LocalTable
from cutcard_server.games.holdem import Holdem
from cutcard_server.games.omaha import Omaha
from cutcard_server.games.poker import KINDS, Evaluator, Poker, PokerOptions
from cutcard_server.testing import check_game
from tests.support.holdem import dealt, offered, play, public

LIMITS = ["no", "pot", "fixed"]


def swapped(first, second):
    return tuple({first: second, second: first}.get(kind, kind) for kind in KINDS)


class ShortDeck(Poker, kw_only=True):
    title: ClassVar[str] = "Short deck"
    evaluator: ClassVar[Evaluator] = Evaluator(pack="short36", kinds=swapped("flush", "full house"))
    about: ClassVar[About] = About(
        summary="Poker without the low cards",
        rules=["The pack runs from six to ace."],
        options={"ante": OptionText("Stake")},
        actions={"fold": ActionText("Pass", "passes", "You pass")},
    )


class SixCardOmaha(Omaha, kw_only=True):
    title: ClassVar[str] = "Six-card Omaha"
    hole_cards: ClassVar[int] = 6


class HalfPotOptions(PokerOptions, frozen=True, kw_only=True):
    limit: Literal["half-pot"] = "half-pot"


class HalfPot(Poker, kw_only=True):
    title: ClassVar[str] = "Half pot"
    options: HalfPotOptions

    def most_to_bet(self, high, least, pot):
        return pot // 2


ORACLES = pytest.mark.parametrize(
    ("game", "oracle"), [(Omaha, OmahaHoldemHand), (ShortDeck, ShortDeckHoldemHand)], ids=["omaha", "short deck"]
)


def random_hands(evaluator, hole_cards, board_cards, count):
    """Hole cards and boards. Some come from few suits, or from an ace and a few ranks, so that every kind occurs."""
    rng, pack = Random(board_cards), Pack.of(evaluator.pack).cards
    ranks, suits = sorted({card.rank for card in pack}), sorted({card.suit for card in pack}, key=str)
    for _ in range(count):
        low = rng.choice([0, rng.randrange(len(ranks) - 4)])
        some_ranks = rng.choice([ranks, [*ranks[low : low + 4], ranks[-1]], ranks[low : low + 5], ranks[low : low + 3]])
        some_suits = rng.sample(suits, rng.choice([2, 4]) if len(some_ranks) > 3 else 4)
        pool = [card for card in pack if card.rank in some_ranks and card.suit in some_suits]
        if rng.random() < 0.2:
            pool.sort(key=lambda card: card.suit is not some_suits[0])
            del pool[hole_cards + board_cards + 1 :]
        cards = rng.sample(pool, hole_cards + board_cards)
        yield cards[:hole_cards], cards[hole_cards:]


def text(cards):
    return "".join(card.code for card in cards)


def places(values):
    """Each value's place among them all. Equal values share one."""
    order = sorted(values)
    return [order.index(value) for value in values]


@ORACLES
@pytest.mark.parametrize("board_cards", [3, 4, 5], ids=["flop", "turn", "river"])
def test_hands_have_pokerkits_order_and_kinds(game, oracle, board_cards):
    hands = list(random_hands(game.evaluator, game.hole_cards, board_cards, 200))
    theirs = [oracle.from_game(text(hole), text(board)) for hole, board in hands]
    assert places([game.evaluator.strength(*hand) for hand in hands]) == places([hand.entry.index for hand in theirs])
    kinds = [game.evaluator.kind(*hand) for hand in hands]
    assert kinds == [hand.entry.label.value.lower().removeprefix("one ") for hand in theirs]
    assert set(kinds) == set(KINDS)


@ORACLES
@pytest.mark.parametrize("board_cards", [3, 4, 5], ids=["flop", "turn", "river"])
def test_the_cards_described_are_five_that_may_play_and_have_the_hands_strength(game, oracle, board_cards):
    evaluator = game.evaluator
    for hole, board in random_hands(evaluator, game.hole_cards, board_cards, 60):
        _, best = evaluator.describe(hole, board)
        own, shared = [card for card in best if card in hole], [card for card in best if card in board]
        assert len(best) == len({*own, *shared}) == 5 and (game is not Omaha or len(own) == 2)
        assert evaluator.strength(own, shared) == evaluator.strength(hole, board)
        assert oracle(text(best)) == oracle.from_game(text(hole), text(board))


@pytest.mark.parametrize(
    ("game", "hole", "board", "name", "best"),
    [
        (Omaha, "2c As 9d Kh", "", "ace high", "As Kh"),
        (Omaha, "As Ks Qs Js", "", "ace high", "As Ks"),
        (Omaha, "As 7c 7d Kh", "", "a pair of sevens", "7c 7d"),
        (Omaha, "7c 7d Qs Qh", "", "a pair of queens", "Qs Qh"),
        (Omaha, "6c 6d 6h 6s", "", "a pair of sixes", "6c 6d"),
        (ShortDeck, "6c Ac", "", "ace high", "Ac 6c"),
        (ShortDeck, "9c 9d", "", "a pair of nines", "9c 9d"),
        (Omaha, "Ah Kc 4d 3s", "Qh Jh Th 9h 2c", "a straight, ace high", "Ah Kc Qh Jh Th"),
        (Omaha, "Ac Kd 4d 3s", "8c 8d 8h 8s 2c", "three eights", "8c 8d 8h Ac Kd"),
        (ShortDeck, "Ac 6d", "7h 8s 9c Kd Kh", "a straight, nine high", "9c 8s 7h 6d Ac"),
        (ShortDeck, "Ac 6c", "7c 8c 9c Td Kc", "a straight flush, nine high", "9c 8c 7c 6c Ac"),
    ],
)
def test_a_hand_is_named_by_the_cards_that_may_play_even_before_the_flop(game, hole, board, name, best):
    assert game.evaluator.describe(parse_cards(hole), parse_cards(board)) == (name, parse_cards(best))


def counted(five, kinds, lowest):
    """The value of five cards: the place of their kind, and their ranks from the most significant."""
    counts = Counter(int(card.rank) for card in five)
    ranks = sorted(counts, key=lambda rank: (counts[rank], rank), reverse=True)
    if ranks == [14, *range(lowest + 3, lowest - 1, -1)]:
        ranks = [*ranks[1:], lowest - 1]
    is_straight, is_flush = len(ranks) == 5 and ranks[0] - ranks[4] == 4, len({card.suit for card in five}) == 1
    by_counts = {
        "41": "four of a kind",
        "32": "full house",
        "311": "three of a kind",
        "221": "two pair",
        "2111": "pair",
    }
    kind = by_counts.get("".join(map(str, sorted(counts.values(), reverse=True))))
    kind = kind or " ".join(["straight"] * is_straight + ["flush"] * is_flush) or "high card"
    return kinds.index(kind), ranks


@pytest.mark.parametrize(
    ("pack", "hole_cards", "from_hole"), [("standard", 2, None), ("short36", 2, None), ("short36", 4, 2)]
)
def test_three_of_a_kind_can_rank_above_a_straight(pack, hole_cards, from_hole):
    kinds, lowest = swapped("three of a kind", "straight"), min(card.rank for card in Pack.of(pack).cards)
    evaluator, values, with_both = Evaluator(pack=pack, kinds=kinds, from_hole=from_hole), [], 0
    hands = list(random_hands(evaluator, hole_cards, 5, 200))
    for hole, board in hands:
        splits = product(combinations(hole, 2), combinations(board, 3))
        fives = [own + shared for own, shared in splits] if from_hole else combinations(hole + board, 5)
        choices = [counted(five, kinds, lowest) for five in fives]
        values.append(max(choices))
        assert counted(evaluator.describe(hole, board)[1], kinds, lowest) == values[-1]
        assert evaluator.kind(hole, board) == kinds[values[-1][0]]
        with_both += kinds[values[-1][0]] == "three of a kind" and any(kinds[at] == "straight" for at, _ in choices)
    assert with_both and places([evaluator.strength(*hand) for hand in hands]) == places(values)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"kinds": KINDS[1:]}, "kinds has each of these once"),
        ({"kinds": (*KINDS, "pair")}, "kinds has each of these once"),
        ({"kinds": (*KINDS[:-1], "royal flush")}, "kinds has each of these once"),
        ({"from_hole": -1}, "from_hole is None, or from 0 to 5"),
        ({"from_hole": 6}, "from_hole is None, or from 0 to 5"),
        ({"from_hole": "2"}, "from_hole is None, or from 0 to 5"),
        ({"pack": "pinochle"}, "each card once"),
        ({"pack": "tarot"}, "tarot"),
    ],
)
def test_an_evaluator_that_makes_no_sense_is_refused_with_the_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        Evaluator(**arguments)


def test_the_pot_goes_by_the_games_own_order_of_kinds():
    def stacks_after(game):
        table = dealt([100, 100], "Ah Jh, Kc Kd", "Kh 9h 9c 7h 8d", game)
        return play(table, "raise 100, call 90").felt.chips

    assert (stacks_after(Holdem), stacks_after(ShortDeck)) == ([0, 200], [200, 0])


def test_most_to_bet_sets_the_limit_within_the_least_raise_and_the_seats_chips():
    table = dealt([1000, 1000, 65], game=HalfPot, ante=20)
    assert offered(table) == "fold, call 10, raise 20 to 45"
    assert offered(play(table, "call")) == "fold, call 5, raise 20 to 50"
    with pytest.raises(IllegalAction, match="50"):
        table.act(Action("raise", 51))
    assert offered(dealt([1000] * 3, game=HalfPot)) == "fold, call 10, raise 20"


def test_most_to_bet_is_told_the_least_wager_and_a_raise_by_the_pot():
    asked = []

    class Unlimited(Poker, kw_only=True):
        def most_to_bet(self, high, least, pot):
            asked.append((high, least, pot))

    table = play(dealt([1000] * 3, game=Unlimited, limit="pot"), "raise 100")
    assert (asked[0], asked[-1], offered(table)) == ((10, 20, 35), (100, 190, 310), "fold, call 95, raise 190 to 1000")


@pytest.mark.parametrize(
    ("cards", "pack", "most"), [(4, "standard", 10), (5, "standard", 8), (4, "short36", 7), (2, "short24", 8)]
)
def test_a_game_has_only_as_many_seats_as_its_pack_can_deal_to_the_river(cards, pack, most):
    class Variant(Poker, kw_only=True):
        hole_cards, evaluator = cards, Evaluator(pack=pack)

    assert Variant.seats == range(2, most + 1)
    table = LocalTable(Variant, most, seed=0)
    table.play([lambda turn: "call" if turn.can("call") else "check"] * most)
    assert (table.felt.size("board"), public(table)["street"]) == (5, "showdown")
    with pytest.raises(Refusal, match=f"2 to {most}"):
        LocalTable(Variant, most + 1)


def test_a_game_that_asks_for_fewer_seats_keeps_them():
    class Small(Omaha, kw_only=True):
        seats = range(3, 7)

    assert (Small.seats, Omaha.seats) == (range(3, 7), range(2, 11))


def test_about_has_the_games_own_words_and_pokers_for_the_rest():
    about, usual = ShortDeck.about, Holdem.about
    assert (about.summary, about.rules[0]) == ("Poker without the low cards", "The pack runs from six to ace.")
    assert about.rules[1:-1] == usual.rules[1:-1] != []
    assert "four of a kind, flush, full house" in about.rules[-1] and "full house, flush" in usual.rules[-1]
    assert about.options == usual.options | {"ante": OptionText("Stake")} != usual.options
    assert about.actions == usual.actions | {"fold": ActionText("Pass", "passes", "You pass")} != usual.actions
    assert (about.layout, about.terminal, about.by_suit) == ("layout.js", "terminal", False)
    assert (about.formats, about.featured) == (["pokerstars"], False)


def test_a_variant_of_a_variant_has_the_shared_rules_once_with_its_own_order_of_kinds():
    class ShortOmaha(Omaha, kw_only=True):
        evaluator = Evaluator(from_hole=2, pack="short36", kinds=ShortDeck.evaluator.kinds)
        about = replace(Omaha.about, summary="Short Omaha")

    assert SixCardOmaha.about.rules == Omaha.about.rules
    assert ShortOmaha.about.rules == [Omaha.about.rules[0], *ShortDeck.about.rules[1:]]
    assert (ShortOmaha.about.summary, ShortOmaha.about.cards) == ("Short Omaha", ["Ad", "Kd", "As", "Ks"])


@pytest.mark.parametrize(
    ("game", "limit"), [*product(["omaha", ShortDeck, SixCardOmaha], LIMITS), (HalfPot, "half-pot")]
)
def test_check_game_passes_at_the_smallest_and_the_largest_table(game, limit):
    checked = check_game(game, {"limit": limit}, hands=2)
    assert checked.hands == 6 and checked.turns > checked.hands


@pytest.mark.parametrize(
    ("limit", "deals"), [pytest.param("no", 400, marks=pytest.mark.slow), ("pot", 200), ("fixed", 200)]
)
def test_omahas_house_bot_beats_random_play(limit, deals):
    """The 95% interval is clear of zero. Each deal is played from both seats, and its two results count as one."""
    results = []
    for seed in range(deals):
        first = LocalTable("omaha", 2, {"limit": limit}, seed=seed).play([Omaha.bot, random_bot])
        second = LocalTable("omaha", 2, {"limit": limit}, seed=seed).play([random_bot, Omaha.bot])
        results.append(first[0] + second[1])
    assert mean(results) - 1.99 * stdev(results) / len(results) ** 0.5 > 0
