"""Counts the meld in a hand."""

from collections import Counter
from collections.abc import Iterable

from cutcard import Card
from cutcard.card import SUITS
from cutcard_server.games.pinochle.public import Meld

_RUNS = {suit: [rank + suit for rank in "ATKQJ"] for suit in SUITS.values()}
_SPARES = {"K": " with a spare king", "Q": " with a spare queen", "KQ": " with a spare marriage", "": ""}
_IN_ANY_TRUMP = [
    ("pinochle", ["Qs", "Jd"], 40, 300),
    ("aces around", ["Ac", "Ad", "Ah", "As"], 100, 1000),
    ("kings around", ["Kc", "Kd", "Kh", "Ks"], 80, 800),
    ("queens around", ["Qc", "Qd", "Qh", "Qs"], 60, 600),
    ("jacks around", ["Jc", "Jd", "Jh", "Js"], 40, 400),
]


def _patterns(trump: str) -> list[tuple[str, list[str], int, int]]:
    """Each meld's name, its cards, and its points single and double. The run comes first."""
    marriages = [
        (f"marriage in {name}", ["K" + suit, "Q" + suit], 20, 40) for name, suit in SUITS.items() if suit != trump
    ]
    return [
        ("run", _RUNS[trump], 150, 1500),
        ("royal marriage", ["K" + trump, "Q" + trump], 40, 80),
        *marriages,
        ("nine of trump", ["9" + trump], 10, 20),
        *_IN_ANY_TRUMP,
    ]


_PATTERNS = {name: [(frozenset(each[1]), *each) for each in _patterns(suit)] for name, suit in SUITS.items()}


def melds(hand: Iterable[Card], trump: str) -> list[Meld]:
    """A card counts once in each class: runs and marriages, pinochle, arounds."""
    codes = [card.code for card in hand]
    held = set(codes)
    found: list[Meld] = []
    for needed, name, cards, single, double in _PATTERNS[trump]:
        if not needed <= held or (name == "royal marriage" and found):  # A run has used the king and the queen.
            continue
        twice = [card for card in cards if codes.count(card) == 2]
        if twice == cards:
            found.append({"name": f"double {name}", "points": double, "cards": cards * 2})
            continue
        spares = [card for card in twice if card[0] in "KQ"] if name == "run" else []
        name += _SPARES["".join(card[0] for card in spares)]
        found.append({"name": name, "points": single + 40 * len(spares), "cards": cards + spares})
    return found


def meld_points(found: Iterable[Meld]) -> int:
    return sum(meld["points"] for meld in found)


def melded_cards(found: Iterable[Meld]) -> list[Card]:
    """The fewest cards that show these melds."""
    shown: Counter[str] = Counter()
    for meld in found:
        shown |= Counter(meld["cards"])
    return [Card.parse(code) for code in shown.elements()]
