"""The hand ranker, against treys. CUTCARD_TEST_ALL_HANDS=1 tries all five-card hands and a million of seven cards."""

import os
from itertools import combinations, combinations_with_replacement, islice
from random import Random

import pytest
import treys

from cutcard import Card, Pack, Rank, parse_cards
from cutcard_server.games import poker
from cutcard_server.games.poker.pots import deciding_kicker
from cutcard_server.games.poker.strength import kind_of, strength

EVERYTHING = bool(os.environ.get("CUTCARD_TEST_ALL_HANDS"))
PACK = Pack.of().cards
TREYS_CARDS = {card.code: treys.Card.new(card.code) for card in PACK}
EVALUATOR = treys.Evaluator()


def treys_rank(cards):
    """From 1 for a royal flush to 7,462 for the worst hand."""
    return EVALUATOR.evaluate([TREYS_CARDS[card.code] for card in cards], [])


def one_hand_of_each_rank():
    for ranks in combinations_with_replacement("23456789TJQKA", 5):
        if len(set(ranks)) > 1:
            yield [Card.parse(rank + suit) for rank, suit in zip(ranks, "cdhsc", strict=True)]
        if len(set(ranks)) == 5:
            yield [Card.parse(rank + "h") for rank in ranks]


@pytest.fixture(scope="module")
def by_treys_rank():
    return {treys_rank(hand): strength(hand) for hand in one_hand_of_each_rank()}


def test_all_7462_ranks_of_hand_are_in_the_order_and_of_the_kind_that_treys_gives(by_treys_rank):
    strengths = [by_treys_rank[rank] for rank in range(7462, 0, -1)]
    assert strengths == sorted(set(strengths))
    for rank, value in by_treys_rank.items():
        assert kind_of(value) == 9 - max(1, EVALUATOR.get_rank_class(rank))


def test_five_card_hands_rank_as_in_treys(by_treys_rank):
    hands = islice(combinations(PACK, 5), 0, None, 1 if EVERYTHING else 499)
    agreeing = sum(strength(hand) == by_treys_rank[treys_rank(hand)] for hand in hands)
    assert agreeing == (2_598_960 if EVERYTHING else 5_209)


# Few suits or few ranks make the rare hands common.
@pytest.mark.parametrize(
    ("pack", "size", "hands"),
    [
        (PACK, 7, 1_000_000 if EVERYTHING else 2_000),
        (PACK, 6, 500),
        ([card for card in PACK if card.suit_str in "ch"], 7, 1_500),
        ([card for card in PACK if card.rank_str in "A23456"], 7, 1_500),
    ],
    ids=["seven", "six", "two suits", "six ranks"],
)
def test_the_best_five_of_more_cards_rank_as_in_treys(by_treys_rank, pack, size, hands):
    rng = Random(size)
    for _ in range(hands):
        cards = rng.sample(pack, size)
        best = poker.Evaluator().describe(cards, [])[1]
        assert strength(cards) == strength(best) == by_treys_rank[treys_rank(cards)], cards
        assert sum(card in best for card in cards) == len(best) == 5


@pytest.mark.parametrize(
    ("winner", "loser", "kicker"),
    [
        ("As Ad Kc 7h 2d", "Ah Ac Qc 7h 2d", Rank.KING),
        ("As Ad Kc 7h 3d", "Ah Ac Kc 7h 2d", Rank.THREE),
        ("As Ad 7c 7h 9d", "Ah Ac 7c 7h 2d", Rank.NINE),
        ("As Js 9s 4s 2s", "As Ts 9s 4s 2s", Rank.JACK),
        ("As Ad 8c 8h 2d", "Ah Ac 7c 7h Kd", None),
        ("As Ad Ac 7h 2d", "Ah Ad Qc 7h 2d", None),
        ("6s 5d 4c 3h 2d", "As 5d 4c 3h 2d", None),
        ("As Ad Kc 7h 2d", "Ah Ac Kd 7h 2d", None),
    ],
)
def test_a_kicker_decides_only_between_hands_of_one_name(winner, loser, kicker):
    described = (poker.Evaluator().describe(parse_cards(cards), []) for cards in (winner, loser))
    hands = [{"name": name, "best": [card.code for card in best]} for name, best in described]
    assert deciding_kicker(*hands) == (kicker.name.lower() if kicker else "")
