"""Finds a game's layout by playing it, since a game declares neither its actions nor the shape of its public state.

The play is seeded, so the same game, seats and options always give the same layout.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from cutcard.errors import IllegalAction
from cutcard.turns import Legal, Turn, random_bot
from cutcard_server.games import LocalTable
from cutcard_tools.rl import choosing
from cutcard_tools.rl.features import relative_pile, table_numbers
from cutcard_tools.rl.layout import Layout, OwnFeatures

SURVEY_TURNS = 3_000
LONGEST_SURVEYED_HAND = 300
"""In turns. The house bot finishes a hand that random play does not."""
MOST_TEXTS = 32
"""A part of the public state with more different texts than this, other than cards, is left out."""
MOST_CHOICES = 64
"""An action with more different choices than this offers them through the spare actions."""
MOST_NUMBERS = 8_192
"""Beyond this many features, the rarest are left out."""


def survey(table: LocalTable, own: OwnFeatures | None, *, installed: bool) -> Layout:
    """`table` is new, and is used up."""
    seats, cards = table.felt.seats, list(dict.fromkeys(card.code for card in table.game.pack().cards))
    actions, features = _Actions(), _Features()
    for turn in _turns(table):
        for legal in turn.legal:
            actions.note(legal)
        if not own:
            features.note(turn)
    return Layout(
        game=table.name,
        installed=installed,
        seats=seats,
        cards=cards,
        own_features=own is not None,
        piles=list(own.PILES) if own else sorted(features.visible_piles),
        numbers=dict.fromkeys(own.names(seats), 1) if own else features.scales(cards),
        actions=[*dict.fromkeys(actions.names(cards, own.SIZES if own else choosing.SIZES)), *choosing.SPARE_ACTIONS],
        exact=sorted(actions.ranged - actions.sized),
        sized=sorted(actions.ranged & actions.sized),
        in_steps=sorted(actions.in_steps),
    )


def _turns(table: LocalTable) -> Iterator[Turn[Any]]:
    """Each turn of some hands, and a view at the end of each. Random play and the house bot reach different states."""
    rng, turns = Random(0), 0
    while turns < SURVEY_TURNS:
        table.begin()
        house_share = rng.choice([0, 0.5, 1])
        for number in range(SURVEY_TURNS):
            if table.game.to_act is None:
                break
            yield (turn := table.turn())
            turns += 1
            by_house = rng.random() < house_share or number > LONGEST_SURVEYED_HAND
            try:
                table.act(table.game.bot(table.turn()) if by_house else random_bot(turn))
            except IllegalAction:
                table.act(turn.default)
        turns += 1
        yield table.view(rng.randrange(table.felt.seats))


class _Actions:
    def __init__(self) -> None:
        self.plain: set[str] = set()
        self.with_cards: set[str] = set()
        self.choices: dict[str, set[str]] = defaultdict(set)
        self.amounts: dict[str, set[int]] = defaultdict(set)
        self.ranged: set[str] = set()
        self.sized: set[str] = set()
        self.in_steps: set[str] = set()

    def note(self, legal: Legal) -> None:
        name, amounts = legal.action, choosing.amounts_of(legal)
        if legal.cards:
            self.with_cards.add(name)
        self.choices[name].update(legal.choices or ())
        if len(amounts) > 1:
            self.ranged.add(name)
        self.amounts[name].update(amounts[: choosing.MOST_EXACT_AMOUNTS + 1])
        if len(self.amounts[name]) > choosing.MOST_EXACT_AMOUNTS:
            self.sized.add(name)
        if (legal.count if legal.cards else 0) + bool(legal.choices) + (len(amounts) > 1) > 1:
            self.in_steps.add(name)
        if not (legal.cards or legal.choices):
            self.plain.add(name)

    def names(self, cards: list[str], sizes: list[str]) -> Iterator[str]:
        for name, choices in sorted(self.choices.items()):
            if name in self.plain and name not in self.ranged:
                yield name
            if name in self.with_cards:
                yield from (choosing.action_name(name, code) for code in cards)
            if len(choices) <= MOST_CHOICES:
                yield from (choosing.choice_name(name, choice) for choice in sorted(choices))
            if name in self.ranged:
                offered: Sequence[str | int] = sizes if name in self.sized else sorted(self.amounts[name])
                yield from (choosing.action_name(name, size) for size in offered)


class _Features:
    def __init__(self) -> None:
        self.visible_piles: set[str] = set()
        self._largest: dict[str, float] = defaultdict(float)
        self._times: Counter[str] = Counter()
        self._turns = 0

    def note(self, turn: Turn[Any]) -> None:
        self.visible_piles.update(relative_pile(pile, turn) for pile in turn.pile_names if any(turn.pile(pile)))
        numbers, largest = table_numbers(turn), self._largest
        for name, value in numbers.items():
            if abs(value) > largest[name]:
                largest[name] = abs(value)
        self._times.update(numbers.keys())
        self._turns += 1

    def scales(self, cards: list[str]) -> dict[str, float]:
        """The features that say something, each with the largest value seen."""
        scales: dict[str, float] = {}
        texts: dict[str, set[str]] = defaultdict(set)
        for name, _ in self._times.most_common():
            path, is_text, text = name.partition("=")
            if is_text:
                texts[path].add(text)
            elif not (name.endswith(" is set") and self._times[name] == self._turns):
                scales[name] = self._largest[name] or 1
        for path, seen in texts.items():
            others = seen.difference(cards)
            if len(others) <= MOST_TEXTS:
                for text in [*(cards if seen != others else ()), *sorted(others)]:
                    scales[f"{path}={text}"] = 1
        return {name: float(scales[name]) for name in sorted(list(scales)[:MOST_NUMBERS])}
