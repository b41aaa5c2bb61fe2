"""Poker's features and bet sizes for training. They mean the same at a table of any size, and with any blinds."""

from typing import Any

from cutcard import Pack, Rank
from cutcard.turns import Legal, Turn
from cutcard_server.engine.plugin.interface import MOST_CHIPS
from cutcard_server.games.poker import KINDS, HoldemPublic, Poker

UNIT_BIG_BLINDS = 100
"""Chips are counted in this many big blinds."""

_HEIGHTS = {card.code: (card.rank - Rank.TWO) / (Rank.ACE - Rank.TWO) for card in Pack.of().cards}
_STREETS = ("preflop", "flop", "turn", "river")
_OWN_RAISES = {street: place for place, street in enumerate(_STREETS)}
_OTHERS_RAISES = {street: place for place, street in enumerate(_STREETS, len(_STREETS))}
_RAISING = frozenset(["raise", "bet"])
_NO_RAISES = [0.0] * (2 * len(_STREETS))
_ABOUT_AN_ACTION = ("is own", "amount", "folds", "checks or calls", "bets or raises")
_KINDS_OF_ACTION = {"fold": 2, "check": 3, "call": 3, "bet": 4, "raise": 4}
"""Places in `_ABOUT_AN_ACTION`."""
_IS_STREET = {street: [float(street == other) for other in _STREETS] for street in (*_STREETS, "showdown", None)}


class Features:
    PILES = ["hand:+0", "board"]
    SIZES = ["min", "1/3 pot", "1/2 pot", "3/4 pot", "pot", "3/2 pot", "all in"]
    LARGEST = MOST_CHIPS

    def __init__(self, game: type[Poker]) -> None:
        self._hole_cards, self._evaluator = game.hole_cards, game.evaluator
        self._made = {kind: place / (len(KINDS) - 1) for place, kind in enumerate(game.evaluator.kinds)}

    def names(self, seats: int) -> list[str]:
        return [
            *(f"street={street}" for street in _STREETS),
            *("high rank", "low rank", "pair", "suited", "made hand"),
            *("pot", "to call", "pot odds", "stack", "bet", "opponents", "opponents after"),
            *(f"{who} raises {street}" for who in ("own", "others'") for street in _STREETS),
            *(f"opponent {number} {what}" for number in range(1, seats) for what in ("is in", "stack", "bet")),
            *(
                f"{street} action {number} {what}"
                for street in _STREETS
                for number in range(1, _actions_a_street(seats) + 1)
                for what in _ABOUT_AN_ACTION
            ),
        ]

    def numbers(self, turn: Turn[HoldemPublic], seats: int) -> list[float]:
        """This runs at every step of training, so it uses plain loops and tables."""
        public, seat, chips = turn.public, turn.seat, turn.chips
        bets, pot, street = public["bets"], public["pot"], public["street"]
        unit = UNIT_BIG_BLINDS * turn.options["big_blind"]
        before: list[float] = []
        after: list[float] = []
        opponents = before
        folded = public["folded"]
        for other in public["players"]:
            if other == seat:
                opponents = after
            elif not folded[other]:
                opponents += (1.0, chips[other] / unit, bets[other] / unit)
        opponents = after + before
        raises = _NO_RAISES.copy()
        for on_street, by, action, _ in public["actions"]:
            if action in _RAISING:
                raises[_OWN_RAISES[on_street] if by == seat else _OTHERS_RAISES[on_street]] += 1.0
        call, listed = _to_call(turn), 3 * (seats - 1)
        chip_numbers = pot / unit, call / unit, call and call / (pot + call), chips[seat] / unit, bets[seat] / unit
        return [
            *_IS_STREET[street],
            *self._hand_numbers(turn),
            *chip_numbers,
            len(opponents) / 3,
            len(after) / 3,
            *raises,
            *(opponents if len(opponents) == listed else (opponents + [0.0] * listed)[:listed]),
            *_betting(public["actions"], seat, unit, _actions_a_street(seats)),
        ]

    def _hand_numbers(self, turn: Turn[HoldemPublic]) -> tuple[float, ...]:
        """`pair` and `suited` are whether any two of the hole cards are."""
        hole = list(turn.hand)
        if (count := len(hole)) != self._hole_cards:
            return (0, 0, 0, 0, 0)
        heights = sorted([_HEIGHTS[card.code] for card in hole])
        board = [] if turn.public["street"] == "preflop" else [*filter(None, turn.pile("board"))]
        made = self._made[self._evaluator.kind(hole, board)]
        return heights[-1], heights[0], len(set(heights)) < count, len({card.suit for card in hole}) < count, made

    def amounts(self, turn: Turn[HoldemPublic], legal: Legal) -> list[int]:
        """A raise of "pot" is a call, and then as much again as the pot holds with that call."""
        call = _to_call(turn)
        called, pot = turn.public["bets"][turn.seat] + call, turn.public["pot"] + call
        return [
            legal.min or 0,
            called + pot // 3,
            called + pot // 2,
            called + pot * 3 // 4,
            called + pot,
            called + pot * 3 // 2,
            called - call + turn.chips[turn.seat],
        ]


def _actions_a_street(seats: int) -> int:
    return 2 * seats + 2


def _betting(actions: list[list[Any]], seat: int, unit: int, most: int) -> list[float]:
    """Each street's actions in order, without the forced bets. Any beyond `most` are added to the street's last."""
    width = len(_ABOUT_AN_ACTION)
    numbers = [0.0] * (len(_STREETS) * most * width)
    street, place, last = None, 0, 0
    for on_street, by, action, amount in actions:
        if (kind := _KINDS_OF_ACTION.get(action)) is None:
            continue
        if on_street != street:
            street, place = on_street, _STREETS.index(on_street) * most * width
            last = place + (most - 1) * width
        elif place < last:
            place += width
        numbers[place] += by == seat
        numbers[place + 1] += amount / unit
        numbers[place + kind] += 1.0
    return numbers


def _to_call(turn: Turn[HoldemPublic]) -> int:
    for legal in turn.legal:
        if legal.action == "call":
            return legal.min or 0
    return 0
