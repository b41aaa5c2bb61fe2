"""Named numbers that describe a seat's view of any game."""

from typing import Any

from cutcard.turns import Turn

MOST_LIST_ITEMS = 32
"""Later items of a list in the public state are left out."""
MOST_DEPTH = 6


def relative_pile(pile: str, turn: Turn[Any]) -> str:
    """For seat 3 of 4, `tricks:0` is `tricks:+1`."""
    name, _, owner = pile.partition(":")
    return f"{name}:+{(int(owner) - turn.seat) % len(turn.chips)}" if owner.isdecimal() else pile


def absolute_pile(pile: str, turn: Turn[Any]) -> str:
    name, _, steps = pile.partition(":+")
    return f"{name}:{(turn.seat + int(steps)) % len(turn.chips)}" if steps else pile


def table_numbers(turn: Turn[Any]) -> dict[str, float]:
    """Everything but the cards in the piles. A feature that is missing here has the value 0."""
    seat, seats = turn.seat, len(turn.chips)
    numbers: dict[str, float] = {f"seat={seat}": 1, f"button=+{(turn.button - seat) % seats}": 1}
    numbers["to act"] = bool(turn.legal)
    for other, chips in enumerate(turn.chips):
        numbers[f"chips:+{(other - seat) % seats}"] = chips
    for pile_name in turn.pile_names:
        if pile := turn.pile(pile_name):
            name = relative_pile(pile_name, turn)
            numbers[f"{name} size"] = len(pile)
            if not name.startswith("hand:"):  # The order of a hand means nothing.
                for end, card in (("first", pile[0]), ("last", pile[-1])):
                    if card:
                        numbers[f"{name} {end}={card.code}"] = 1
    _flatten("public", turn.public, numbers, MOST_DEPTH)
    return numbers


def _flatten(path: str, value: object, numbers: dict[str, float], depth: int) -> None:
    if isinstance(value, (int, float)):
        numbers[path], numbers[f"{path} is set"] = value, 1
    elif isinstance(value, str):
        name = f"{path}={value}"
        numbers[name] = numbers.get(name, 0) + 1
    elif depth and isinstance(value, dict):
        for key, item in value.items():
            _flatten(f"{path}.{key}", item, numbers, depth - 1)
    elif depth and isinstance(value, (list, tuple)):
        for index, item in enumerate(value):
            if isinstance(item, str):  # Texts, such as cards, are counted whatever their order.
                _flatten(path, item, numbers, 0)
            elif index < MOST_LIST_ITEMS:
                _flatten(f"{path}[{index}]", item, numbers, depth - 1)
