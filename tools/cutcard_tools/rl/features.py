"""Names the features of each part of a turn, for any game. A feature that a part does not name has the value 0.

Saved encodings list these names, so a name must keep its meaning. A new feature gets a new name.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

Numbers = dict[str, float]

BEFORE_A_TEXT = re.compile(r"(=| has | place(?: #\d+)? of )")
"""In a feature's name, this comes before a card or another text."""


def relative_pile(pile: str, seat: int, seats: int) -> str:
    """For seat 3 of 4, `tricks:0` is `tricks:+1`."""
    name, _, owner = pile.partition(":")
    return f"{name}:+{(int(owner) - seat) % seats}" if owner.isdecimal() else pile


def seat_numbers(seat: int, button: int, to_act: bool, *chips: int) -> Numbers:
    numbers: Numbers = {f"seat={seat}": 1, f"button=+{(button - seat) % len(chips)}": 1, "to act": to_act}
    return numbers | {f"chips:+{(other - seat) % len(chips)}": count for other, count in enumerate(chips)}


def pile_numbers(pile: str, size: int, last: str | None) -> Numbers:
    if last is None or _is_a_hand(pile):
        return {f"{pile} size": size}
    return {f"{pile} size": size, f"{pile} last={last}": 1}


def card_numbers(pile: str, place: int, code: str | None, copy: int = 1) -> Numbers:
    """`place` is from 1. `copy` is 2 for the second such card in the pile."""
    if code is None:
        return {}
    numbers: Numbers = {f"{pile} has {code}": 1}
    if not _is_a_hand(pile):
        numbers[_place_name(pile, code, copy)] = place
        if place == 1:
            numbers[f"{pile} first={code}"] = 1
    return numbers


def _is_a_hand(pile: str) -> bool:
    """The order of a hand means nothing."""
    return pile.startswith("hand:")


def _place_name(path: str, text: str, copy: int) -> str:
    return f"{path} place of {text}" if copy == 1 else f"{path} place #{copy} of {text}"


def is_a_place_in(piles: Sequence[str], name: str) -> bool:
    """Whether this feature is a card's place in one of the piles."""
    return name.startswith(tuple(f"{pile} place " for pile in piles))


def copies(texts: Sequence[str | None]) -> Iterator[int]:
    """For each text, how often it has occurred so far."""
    times = Counter[str | None]()
    for text in texts:
        times[text] += 1
        yield times[text]


def split_value(path: str, value: object) -> tuple[Numbers, list[tuple[str, object]]]:
    """The features of a value in `public` itself, and the values inside it, each with its path."""
    if isinstance(value, (int, float)):
        return {path: value, f"{path} is set": 1}, []
    if isinstance(value, str):
        return {f"{path}={value}": 1}, []
    if value and isinstance(value, dict):
        return {}, [(f"{path}.{key}", item) for key, item in value.items()]
    if not (value and isinstance(value, (list, tuple))):
        return {f"{path} is empty": 1}, []
    numbers: Numbers = {}
    inside: list[tuple[str, object]] = []
    for index, item in enumerate(value):
        if isinstance(item, str):
            numbers[name] = copy = int(numbers.get(name := f"{path}={item}", 0)) + 1
            numbers[_place_name(path, item, copy)] = index + 1
        else:
            inside.append((f"{path}[{index}]", item))
    return numbers, inside
