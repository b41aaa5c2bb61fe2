"""The house's pinochle player. It follows rules of thumb, and remembers nothing from turn to turn."""

from collections import Counter
from collections.abc import Sequence

from cutcard import Card
from cutcard.card import SUITS
from cutcard.turns import Action, Answer, Turn
from cutcard_server.games.kit.tricks import TRICK
from cutcard_server.games.pinochle.meld import meld_points, melds
from cutcard_server.games.pinochle.public import PinochlePublic
from cutcard_server.games.pinochle.tricks import card_points, ranking

PARTNER_POINTS = 100
"""What a bidder counts on from the partner's meld, tricks and four cards."""

OVERBID_POINTS = 150
"""Against its own partner, the bot bids up to this much more than the meld that depends on naming trump."""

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
        if only_partner_is_left:  # Only meld that would be lost under the partner's trump is worth a higher bid.
            by_trump = sorted(meld_points(melds(turn.hand, suit)) for suit in SUITS)
            at_stake = meld_points(melds(turn.hand, best)) - by_trump[0]
            limit = min(limit, at_stake + OVERBID_POINTS)
        return bid.least() if bid and bid.min and bid.min <= limit else "pass"
    if give := turn.can("give"):
        choose = _discards if turn.seat == public["bidder"] else _gifts
        return Action.of("give", cards=choose(list(turn.hand), trump, give.count))
    cards = [Card.parse(code) for code in turn.legal[0].cards or ()]
    trick = [card for card in turn.pile(TRICK) if card]
    return Action.of("play", cards=_follow(cards, trick, trump) if trick else _lead(turn, cards, trump))


def worth(hand: Sequence[Card], trump: str) -> int:
    """The points that a hand may expect as the bidder's, in meld and in tricks."""
    trumps = [card.rank_str for card in hand if ranking(trump).is_trump(card)]
    aces = sum(card.rank_str == "A" for card in hand)
    hope = _PARTIAL_RUN_POINTS.get(len(set(trumps) - {"9"}), 0)
    return meld_points(melds(hand, trump)) + hope + 15 * len(trumps) + 15 * aces


def _gifts(hand: list[Card], trump: str, count: int) -> list[Card]:
    """For the bidder: the cards that will help most, less the meld that giving them up breaks."""
    given: list[Card] = []

    def gain(card: Card) -> int:
        rest = hand.copy()
        rest.remove(card)
        return _use_to_the_bidder(card, trump, given) + meld_points(melds(rest, trump))

    for _ in range(count):
        given.append(max(reversed(ranking(trump).lowest_first(hand)), key=gain))
        hand.remove(given[-1])
    return given


def _use_to_the_bidder(card: Card, trump: str, given: list[Card]) -> int:
    """In points: one of each card of the run, then aces and the other trumps, then half a pinochle."""
    if ranking(trump).is_trump(card):
        return 25 if card.rank_str == "9" else 35 if card in given else 60
    if card.rank_str == "A":
        return 30
    return 5 if card.rank_str in "9T" or (card.code in ("Qs", "Jd") and trump in ("spades", "diamonds")) else 0


def _discards(hand: list[Card], trump: str, count: int) -> list[Card]:
    """For the partner: the cards whose loss costs least, from short suits first, which leaves suits to trump."""

    def left_without(card: Card) -> tuple[int, int]:
        rest = hand.copy()
        rest.remove(card)
        return worth(rest, trump), -sum(other.suit is card.suit for other in rest)

    given = []
    for _ in range(count):
        given.append(max(ranking(trump).lowest_first(hand), key=left_without))
        hand.remove(given[-1])
    return given


def _lead(turn: Turn[PinochlePublic], cards: list[Card], trump: str) -> Card:
    """The bidder pulls trumps with the ace. Otherwise cash aces, then lose cheaply in a long suit."""
    if turn.seat == turn.public["bidder"] and ranking(trump).is_trump(cards[-1]) and cards[-1].rank_str == "A":
        return cards[-1]
    lengths = Counter(card.suit for card in turn.hand)
    plain = [card for card in cards if not ranking(trump).is_trump(card)] or cards
    if aces := [card for card in plain if card.rank_str == "A"]:
        return min(aces, key=lambda card: lengths[card.suit])
    return min(plain, key=lambda card: (card_points([card]), -lengths[card.suit]))


def _follow(cards: list[Card], trick: list[Card], trump: str) -> Card:
    """Win as cheaply as is safe, give points to the partner, and keep them from the other side."""
    best = ranking(trump).winner(trick)
    if ranking(trump).beats(cards[0], trick[best]):
        ace_of_suit_led = cards[-1].rank_str == "A" and cards[-1].suit is trick[0].suit
        return cards[-1] if ace_of_suit_led and len(trick) < 3 else cards[0]
    partner_has_it = best == len(trick) - 2
    safe = len(trick) == 3 or trick[best].rank_str == "A" or trick[best].suit is not trick[0].suit
    counters = [card for card in cards if card.rank_str in "KT"]
    return counters[0] if partner_has_it and safe and counters else cards[0]
