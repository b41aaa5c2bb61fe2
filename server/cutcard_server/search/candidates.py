"""The actions that a search tries: all of them where they are few, and otherwise some near the house bot's."""

from collections import Counter
from itertools import combinations, product
from math import comb
from random import Random

from cutcard.turns import Action, Legal, amounts_of

MOST_CANDIDATES = 20
NEAR_AMOUNTS = 2
"""Of a range of amounts, so many are tried on each side of the house bot's."""


def candidates(legal: list[Legal], house: Action, rng: Random) -> list[Action]:
    """The house bot's action comes first."""
    found = {_key(house): house}
    for each in legal:
        own = house if each.action == house.action else each.least()
        ways = product(_amounts(each, own), _cards(each, own), _choices(each))
        for action in (Action(each.action, *way) for way in ways):
            found.setdefault(_key(action), action)
    _, *others = found.values()
    if len(others) >= MOST_CANDIDATES:
        rng.shuffle(others)
        with_name = Counter(action.action for action in others)
        others.sort(key=lambda action: with_name[action.action])  # So a lone `pass` is not crowded out.
    return [house, *others[: MOST_CANDIDATES - 1]]


def _key(action: Action) -> tuple[object, ...]:
    return action.action, action.amount, action.choice, *sorted(action.cards or ())


def _amounts(legal: Legal, near: Action) -> list[int | None]:
    if legal.min is None:
        return [None]
    amounts = amounts_of(legal)
    at = amounts.index(near.amount) if near.amount is not None and near.amount in amounts else 0
    return [*amounts[max(0, at - NEAR_AMOUNTS) : at + NEAR_AMOUNTS + 1]]


def _choices(legal: Legal) -> list[str | None]:
    return [*legal.choices] if legal.choices else [None]


def _cards(legal: Legal, near: Action) -> list[list[str] | None]:
    if legal.sets or not legal.cards:
        return [[*cards] for cards in legal.sets] if legal.sets else [None]
    if legal.count == 1 or comb(len(legal.cards), legal.count) <= MOST_CANDIDATES:
        return [[*cards] for cards in combinations(legal.cards, legal.count)]
    own, rest = near.cards or [], legal.cards.copy()
    if len(own) != legal.count or any(own.count(code) > rest.count(code) for code in own):
        own = rest[: legal.count]
    for code in own:
        rest.remove(code)
    return [own, *([*own[:at], code, *own[at + 1 :]] for at in range(len(own)) for code in rest)]
