"""Finds a game's layout by playing it, since a game declares neither its actions nor the shape of its public state.

The play is seeded, so the same game, seats and options always give the same layout.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random

from cutcard.turns import Legal, amounts_of
from cutcard_tools.rl import choosing
from cutcard_tools.rl.features import BEFORE_A_TEXT, Numbers, is_a_place_in
from cutcard_tools.rl.layout import Layout, OwnFeatures
from cutcard_tools.rl.playing import NewTable, positions
from cutcard_tools.rl.reading import TurnReader
from cutcard_tools.rl.vectors import SPARE_FEATURES

MOST_TEXTS = 32
"""A part of the public state with more different texts than this, other than cards, goes to the spare features."""
MOST_CHOICES = 64
"""An action with more different choices than this offers them through the spare actions."""
MOST_NUMBERS = 8_192
"""Beyond this many features, those that were met last go to the spare features."""

_INDEX = re.compile(r"\[\d+\]|:\+\d+")


def survey(new_table: NewTable, own: OwnFeatures | None, *, installed: bool) -> Layout:
    table, rng = new_table(0), Random(0)
    seats, cards = table.felt.seats, list(dict.fromkeys(card.code for card in table.game.pack().cards))
    actions, features = _Actions(), FeatureSurvey(cards, own.PILES if own else None)
    for table in positions(new_table):
        turn = table.view(rng.randrange(seats)) if table.game.to_act is None else table.turn()
        actions.note(turn.legal)
        features.note(turn)
    numbers = features.scales()
    if own:
        places = {name: scale for name, scale in numbers.items() if is_a_place_in(own.PILES, name)}
        numbers = dict.fromkeys(own.names(seats), 1.0) | places
    return Layout(
        game=table.name,
        installed=installed,
        seats=seats,
        cards=cards,
        own_features=own is not None,
        piles=list(own.PILES) if own else features.piles(),
        numbers=numbers,
        actions=[*dict.fromkeys(actions.names(cards, own.SIZES if own else choosing.SIZES)), *choosing.SPARE_ACTIONS],
        exact=sorted(actions.ranged - actions.sized),
        sized=sorted(actions.ranged & actions.sized),
        in_steps=sorted(actions.in_steps),
    )


class _Actions:
    def __init__(self) -> None:
        self.plain: set[str] = set()
        self.bare: set[str] = set()
        self.with_cards: set[str] = set()
        self.choices: dict[str, set[str]] = defaultdict(set)
        self.amounts: dict[str, set[int]] = defaultdict(set)
        self.ranged: set[str] = set()
        self.sized: set[str] = set()
        self.in_steps: set[str] = set()
        self.may_stop: set[str] = set()

    def note(self, offered: list[Legal]) -> None:
        for legal in offered:
            self._note_form(legal)
            for other in offered:
                if other is not legal and other.action == legal.action:
                    self._note_rivals(legal, other)

    def _note_rivals(self, legal: Legal, other: Legal) -> None:
        """Two forms of one action."""
        if legal.cards or legal.choices:
            self.may_stop.add(legal.action)
            self.in_steps.add(legal.action)
        if legal.min is not None and legal.min != other.min:
            self.ranged.add(legal.action)

    def _note_form(self, legal: Legal) -> None:
        name, amounts = legal.action, amounts_of(legal)
        if legal.cards or legal.sets:
            self.with_cards.add(name)
        if legal.sets:
            self.may_stop.add(name)
            self.in_steps.add(name)
        self.choices[name].update(legal.choices or ())
        if len(amounts) > 1:
            self.ranged.add(name)
        self.amounts[name].update(amounts[: choosing.MOST_EXACT_AMOUNTS + 1])
        if len(self.amounts[name]) > choosing.MOST_EXACT_AMOUNTS:
            self.sized.add(name)
        if (legal.count if legal.cards else 0) + bool(legal.choices) + (len(amounts) > 1) > 1:
            self.in_steps.add(name)
        if not (legal.cards or legal.choices or (legal.sets and all(legal.sets))):
            self.plain.add(name)
        if legal.min is None and not (legal.cards or legal.choices or legal.sets):
            self.bare.add(name)

    def names(self, cards: list[str], sizes: list[str]) -> Iterator[str]:
        for name, choices in sorted(self.choices.items()):
            if name in self.bare or (name in self.plain and name not in self.ranged):
                yield name
            if name in self.with_cards:
                yield from (choosing.action_name(name, code) for code in cards)
            if name in self.may_stop:
                yield choosing.stop_name(name)
            if len(choices) <= MOST_CHOICES:
                yield from (choosing.choice_name(name, choice) for choice in sorted(choices))
            if name in self.ranged:
                offered: Sequence[str | int] = sizes if name in self.sized else sorted(self.amounts[name])
                yield from (choosing.action_name(name, size) for size in offered)


class FeatureSurvey:
    """The features that some turns have, and those like them that other turns will have."""

    def __init__(self, cards: list[str], only_piles: list[str] | None = None) -> None:
        self._cards = cards
        self._largest: dict[str, float] = {}
        self.note = TurnReader(self._note_numbers, only_piles).read

    def _note_numbers(self, numbers: Numbers) -> bytes:
        for name, value in numbers.items():
            self._largest[name] = max(abs(value), self._largest.get(name, 0))
        return b""

    def piles(self) -> list[str]:
        """Those in which a card was seen."""
        parts = (BEFORE_A_TEXT.split(name, 1) for name in self._largest)
        return sorted({part[0] for part in parts if part[1:2] == [" has "]})

    def scales(self) -> dict[str, float]:
        """Each feature with the largest value seen, except that a count of texts is not scaled.

        Where one card was seen, any may come. So may a text that was seen at another index of a list, or another seat.
        """
        scales: dict[str, float] = {}
        stems: dict[str, float] = defaultdict(float)
        texts: dict[str, set[str]] = defaultdict(set)
        for name, largest in self._largest.items():
            match BEFORE_A_TEXT.split(name, 1):
                case [_, " has ", _]:
                    pass
                case [path, joint, text]:
                    stems[path + joint] = 1 if joint == "=" else max(largest, stems[path + joint])
                    texts[_INDEX.sub("", path + joint)].add(text)
                case _:
                    scales[name] = largest or 1
        for stem, scale in stems.items():
            seen = texts[_INDEX.sub("", stem)]
            others = seen.difference(self._cards)
            for text in [
                *(self._cards if seen != others else ()),
                *sorted(others if len(others) <= MOST_TEXTS else ()),
            ]:
                scales[stem + text] = scale
        kept = {name: float(scales[name]) for name in sorted(list(scales)[:MOST_NUMBERS])}
        return kept | dict.fromkeys(SPARE_FEATURES, 1.0)
