"""The house's pinochle player. It follows rules of thumb, and remembers nothing from turn to turn."""

from collections import Counter
from collections.abc import Sequence

from cutcard import Card
from cutcard.turns import Action, Answer, Turn
from cutcard_server.games.pinochle.meld import SUITS, meld_points, melds
from cutcard_server.games.pinochle.public import PinochlePublic
from cutcard_server.games.pinochle.tricks import TRICK, beats, card_points, is_trump, lowest_first, winning

PARTNER_POINTS = 100
"""What a bidder counts on from the partner's meld, tricks and four cards."""

# The value of an incomplete run, by how many of its five cards are held. The partner may pass the missing trumps.
_PARTIAL_RUN_POINTS = {3: 20, 4: 60}


def sensible(turn: Turn[PinochlePublic]) -> Answer:
    public, trump = turn.public, turn.public["trump"]
    if trump is None:
        best = max(SUITS, key=lambda suit: worth(turn.hand, suit))
        if turn.can("trump"):
            return Action("trump", choice=best)
        bid, limit = turn.can("bid"), worth(turn.hand, best) + PARTNER_POINTS
        only_partner_is_left = public["bidder"] == (turn.seat + 2) % 4 and sum(public["passed"]) == 2
        return bid.least() if bid and bid.min and bid.min <= limit and not only_partner_is_left else "pass"
    if give := turn.can("give"):
        choose = _discards if turn.seat == public["bidder"] else _gifts
        return Action.of("give", cards=choose(list(turn.hand), trump, give.count))
    cards = [Card.parse(code) for code in turn.legal[0].cards or ()]
    trick = [card for card in turn.pile(TRICK) if card]
    return Action.of("play", cards=_follow(cards, trick, trump) if trick else _lead(turn, cards, trump))


def worth(hand: Sequence[Card], trump: str) -> int:
    """The points that a hand may expect as the bidder's, in meld and in tricks."""
    trumps = [card.rank_str for card in hand if is_trump(card, trump)]
    aces = sum(card.rank_str == "A" for card in hand)
    hope = _PARTIAL_RUN_POINTS.get(len(set(trumps) - {"9"}), 0)
    return meld_points(melds(hand, trump)) + hope + 15 * len(trumps) + 15 * aces


def _gifts(hand: list[Card], trump: str, count: int) -> list[Card]:
    """For the bidder: one of each card of the run, then aces and the other trumps, then half a pinochle."""
    seen: Counter[Card] = Counter()
    ranked = []
    for card in reversed(lowest_first(hand, trump)):
        seen[card] += 1
        if is_trump(card, trump) and card.rank_str != "9":
            use = 5 if seen[card] == 1 else 4
        elif card.rank_str == "A":
            use = 3
        elif is_trump(card, trump):
            use = 2
        else:
            use = int(card.rank_str in "9T" or (card.code in ("Qs", "Jd") and trump in ("spades", "diamonds")))
        ranked.append((use, card))
    return [card for _, card in sorted(ranked, key=lambda entry: -entry[0])[:count]]


def _discards(hand: list[Card], trump: str, count: int) -> list[Card]:
    """For the partner: the cards whose loss costs least, from short suits first, which leaves suits to trump."""

    def left_without(card: Card) -> tuple[int, int]:
        rest = hand.copy()
        rest.remove(card)
        return worth(rest, trump), -sum(other.suit is card.suit for other in rest)

    given = []
    for _ in range(count):
        given.append(max(lowest_first(hand, trump), key=left_without))
        hand.remove(given[-1])
    return given


def _lead(turn: Turn[PinochlePublic], cards: list[Card], trump: str) -> Card:
    """The bidder pulls trumps with the ace. Otherwise cash aces, then lose cheaply in a long suit."""
    if turn.seat == turn.public["bidder"] and is_trump(cards[-1], trump) and cards[-1].rank_str == "A":
        return cards[-1]
    lengths = Counter(card.suit for card in turn.hand)
    plain = [card for card in cards if not is_trump(card, trump)] or cards
    if aces := [card for card in plain if card.rank_str == "A"]:
        return min(aces, key=lambda card: lengths[card.suit])
    return min(plain, key=lambda card: (card_points([card]), -lengths[card.suit]))


def _follow(cards: list[Card], trick: list[Card], trump: str) -> Card:
    """Win as cheaply as is safe, give points to the partner, and keep them from the other side."""
    best = winning(trick, trump)
    if beats(cards[0], trick[best], trump):
        ace_of_suit_led = cards[-1].rank_str == "A" and cards[-1].suit is trick[0].suit
        return cards[-1] if ace_of_suit_led and len(trick) < 3 else cards[0]
    partner_has_it = best == len(trick) - 2
    safe = len(trick) == 3 or trick[best].rank_str == "A" or trick[best].suit is not trick[0].suit
    counters = [card for card in cards if card.rank_str in "KT"]
    return counters[0] if partner_has_it and safe and counters else cards[0]
