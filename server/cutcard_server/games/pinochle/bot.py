"""The house's pinochle player. It bids by its meld, trumps and aces, and counts the cards played."""

from functools import cache

from cutcard import Card
from cutcard.card import SUITS
from cutcard.turns import Action, Answer, Turn
from cutcard_server.games.kit.trick_sense import forced_play, play
from cutcard_server.games.pinochle import card_play
from cutcard_server.games.pinochle.meld import meld_points, melds
from cutcard_server.games.pinochle.public import PinochlePublic
from cutcard_server.games.pinochle.tricks import RANKS

PARTNER_POINTS = 80
"""What a bidder counts on from the partner's meld, tricks and four cards."""

OVERBID_POINTS = 150
"""Against its own partner, the bot bids up to this much more than the meld that depends on naming trump."""

# The value of an incomplete run, by how many of its five cards are held. The partner may pass the missing trumps.
_PARTIAL_RUN_POINTS = {3: 20, 4: 60}

# A hand is an integer with two bits for each code, which count its copies.
_ONE = {code: 1 << 2 * place for place, code in enumerate(rank + suit for suit in "cdhs" for rank in RANKS)}
_SUIT_BITS = {name: sum(3 * _ONE[rank + suit] for rank in RANKS) for name, suit in SUITS.items()}
_AROUNDS = [sum(3 * _ONE[rank + suit] for suit in "cdhs") for rank in "AKQJ"]
_PARTS = [*_SUIT_BITS.values(), *_AROUNDS, 3 * (_ONE["Qs"] + _ONE["Jd"])]
"""Each meld lies within exactly one of these, so a hand's meld is the sum of theirs, which can be remembered."""


def sensible(turn: Turn[PinochlePublic]) -> Answer:
    public, trump, legal = turn.public, turn.public["trump"], turn.legal[0]
    if trump and legal.action == "play":
        return forced_play(turn) or play(card_play.choose(turn, trump))
    hand = sum([_ONE[card.code] for card in turn.hand])
    if trump:
        choose = _discards if turn.seat == public["bidder"] else _gifts
        codes = sorted(legal.cards or (), key=card_play.SETS[trump].bit.__getitem__)
        return Action("give", cards=choose(hand, codes, trump, legal.count))
    worths = {suit: _worth(hand, suit) for suit in SUITS}
    best = max(worths, key=worths.__getitem__)
    if legal.action == "trump":
        return Action("trump", choice=best)
    bid, limit = turn.can("bid"), worths[best] + PARTNER_POINTS
    only_partner_is_left = public["bidder"] == (turn.seat + 2) % 4 and sum(public["passed"]) == 2
    if only_partner_is_left:  # Only meld that would be lost under the partner's trump is worth a higher bid.
        at_stake = _meld(hand, best) - min(_meld(hand, suit) for suit in SUITS)
        limit = min(limit, at_stake + OVERBID_POINTS)
    return bid.least() if bid and bid.min and bid.min <= limit else "pass"


def _codes_in(cards: int) -> list[str]:
    return [code for code, one in _ONE.items() for _ in range(cards // one & 3)]


@cache
def _meld_of_part(cards: int, trump: str) -> int:
    return meld_points(melds(map(Card.parse, _codes_in(cards)), trump))


def _meld(hand: int, trump: str, parts: list[int] = _PARTS) -> int:
    points = 0
    for part in parts:
        points += _meld_of_part(hand & part, trump)
    return points


def _meld_lost(hand: int, code: str, trump: str) -> int:
    parts = _parts_with(code)
    return _meld(hand, trump, parts) - _meld(hand - _ONE[code], trump, parts)


@cache
def _parts_with(code: str) -> list[int]:
    return [part for part in _PARTS if part & _ONE[code]]


def _worth(hand: int, trump: str) -> int:
    """The points that a hand may expect as the bidder's, in meld and in tricks."""
    aces = hand & _AROUNDS[0]
    return _meld(hand, trump) + _worth_of_trumps(hand & _SUIT_BITS[trump]) + _worth_of_aces(aces)


@cache
def _worth_of_trumps(trumps: int) -> int:
    ranks = [code[0] for code in _codes_in(trumps)]
    return _PARTIAL_RUN_POINTS.get(len(set(ranks) - {"9"}), 0) + 25 * len(ranks)


@cache
def _worth_of_aces(aces: int) -> int:
    return 25 * len(_codes_in(aces))


def _gifts(hand: int, codes: list[str], trump: str, count: int) -> list[str]:
    """For the bidder: the cards that will help most, less the meld that giving them up breaks."""
    given: list[str] = []

    def gain(code: str) -> int:
        return _use_to_the_bidder(code, trump, given) - _meld_lost(hand, code, trump)

    for _ in range(count):
        given.append(max(reversed(codes), key=gain))
        codes.remove(given[-1])
        hand -= _ONE[given[-1]]
    return given


def _use_to_the_bidder(code: str, trump: str, given: list[str]) -> int:
    """In points: one of each card of the run, then aces and the other trumps, then half a pinochle."""
    if code[1] == SUITS[trump]:
        return 25 if code[0] == "9" else 35 if code in given else 60
    if code[0] == "A":
        return 30
    return 5 if code[0] in "9T" or (code in ("Qs", "Jd") and trump in ("spades", "diamonds")) else 0


def _discards(hand: int, codes: list[str], trump: str, count: int) -> list[str]:
    """For the partner: the cards whose loss costs least, from short suits first, which leaves suits to trump."""

    def cost(code: str) -> int:
        tricks = 40 * (code[1] == SUITS[trump]) + 25 * (code[0] == "A")
        return _meld_lost(hand, code, trump) + tricks + suits.count(code[1])

    given = []
    for _ in range(count):
        suits = "".join(codes)
        given.append(min(codes, key=cost))
        codes.remove(given[-1])
        hand -= _ONE[given[-1]]
    return given
