"""What a seat knows, as short text for a person or a language model."""

import json
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any

from cutcard import orders
from cutcard.card import Card
from cutcard.display import with_names
from cutcard.text import sanitize
from cutcard.turns import NAMED_SETS, Legal, Turn
from cutcard.wording import counted

_LIKE_A_QUOTE = re.compile("(?<!SINGLE )QUOTATION MARK|DOUBLE (PRIME|APOSTROPHE|ACUTE ACCENT)|DITTO|GERSHAYIM")


def in_quotes(text: str) -> str:
    r"""Somebody's own words as a JSON string, with no line break, control character or quotation mark inside.

    >>> print(in_quotes('Zoë says "fold"\n'))
    "Zoë says \u0022fold\u0022\n"
    """

    def escaped(char: str) -> str:
        if char == '"':
            return r"\u0022"
        is_plain = char.isprintable() and char != "\\" and not _LIKE_A_QUOTE.search(unicodedata.name(char, ""))
        return char if is_plain else json.dumps(char)[1:-1]

    return f'"{"".join(map(escaped, text))}"'


def text_of(turn: Turn[Any]) -> str:
    """Each line begins with our words or the game's, so a player's name cannot pass for one."""
    heading = f"{turn.game}, hand {turn.hand_number}" if turn.hand_number else turn.game
    lines = [f"{heading}. You are seat {turn.seat}.", *_seats(turn), *_piles(turn), *_public(turn)]
    if turn.hand:
        lines.append(f"Your hand: {_cards(sorted(turn.hand, key=orders.pack))}")
    lines.append("Your turn. You may:" if turn.legal else "It is not your turn.")
    lines += dict.fromkeys(f"  {_as_typed(legal, turn)}" for legal in turn.legal)
    return "\n".join(map(sanitize, lines))


def _name(turn: Turn[Any], seat: int) -> str:
    name = turn.names[seat] if seat < len(turn.names) else None
    return in_quotes(name) if name else ""


def _seats(turn: Turn[Any]) -> Iterable[str]:
    has_chips = turn.options.get("chips") or any(turn.chips)
    for seat, chips in enumerate(turn.chips):
        name, hand = _name(turn, seat), turn.pile(f"hand:{seat}")
        if name or hand or chips or seat == turn.seat:
            facts = [
                "you" if seat == turn.seat else _holding(hand),
                f"{chips} chips" if has_chips else "",
                "button" if seat == turn.button else "",
            ]
            who = f"seat {seat}" if name in ("", f'"seat {seat}"') else f"seat {seat} {name}"
            yield ", ".join([who, *filter(None, facts)])


def _holding(hand: list[Card | None]) -> str:
    return f"holds {_cards(hand) if any(hand) else counted(len(hand), 'hidden card')}" if hand else ""


def _piles(turn: Turn[Any]) -> Iterable[str]:
    hidden = []
    for name in sorted(turn.pile_names):
        if name.startswith("hand:") or not (pile := turn.pile(name)):
            continue
        order = turn.public.get("order")
        if not any(pile):
            hidden.append(f"{len(pile)} in {name}")
        elif name == "trick" and isinstance(order, list) and len(order) >= len(pile):
            yield f"pile trick: {_played(order, [_cards([card]) for card in pile])}"
        else:
            yield f"pile {name}{' (top card last)' if name == 'discard' and pile[1:] else ''}: {_cards(pile)}"
    if hidden:
        yield f"hidden cards: {', '.join(hidden)}"


def _public(turn: Turn[Any]) -> Iterable[str]:
    for key, value in turn.public.items():
        if _is_empty(value) or (key == "hand_number" and value == turn.hand_number):
            continue
        items = value if isinstance(value, list) else []
        by_seat = len(items) == len(turn.chips)
        if by_seat and all(isinstance(item, bool) for item in items):
            yield f"{key}: {', '.join(f'seat {seat}' for seat, item in enumerate(items) if item)}"
        elif items and _are_records(items):
            yield from [f"{key}:", *(f"  {_words(item)}" for item in items)]
        elif by_seat and all(map(_are_records, items)):
            yield from [f"{key}:", *(f"  seat {seat}: {_words(item)}" for seat, item in enumerate(items) if item)]
        else:
            yield f"{key}: {_words(value)}"


def _are_records(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, Mapping) for item in value)


def _is_empty(value: object) -> bool:
    """0 is not empty: it may be a seat, or a bid."""
    if isinstance(value, Mapping | list):
        return all(map(_is_empty, value.values() if isinstance(value, Mapping) else value))
    return value is None or value is False or value == ""


def _words(value: object, *, nested: bool = False) -> str:
    """Any JSON value, without what is empty in it. An empty item of a list leaves a dash, as its position matters."""
    if _is_empty(value):
        return "-"
    if isinstance(value, Mapping):
        fields, parts = dict(value), []
        seats, cards = fields.get("seats"), fields.get("cards")
        if isinstance(seats, list) and isinstance(cards, list) and 0 < len(seats) == len(cards):
            parts.append(_played(fields.pop("seats"), map(_words, fields.pop("cards"))))
        parts += [
            key if item is True else f"{key} {_words(item, nested=True)}"
            for key, item in fields.items()
            if not _is_empty(item)
        ]
        return f"({', '.join(parts)})" if nested else ", ".join(parts)
    if isinstance(value, list):
        text = " ".join(_words(item, nested=True) for item in value)
        return f"[{text}]" if nested else text
    return "yes" if value is True else with_names(str(value), "seat {}".format)


def _played(seats: Iterable[object], cards: Iterable[str]) -> str:
    return ", ".join(f"{card} by {seat}" for seat, card in zip(seats, cards, strict=False))


def _cards(cards: Sequence[Card | None]) -> str:
    runs = groupby(cards, key=lambda card: card.code if card else "")
    return " ".join(" ".join(code for _ in run) if code else f"({len([*run])} hidden)" for code, run in runs)


def _as_typed(legal: Legal, turn: Turn[Any]) -> str:
    """The action's line, with what is left to choose in angle brackets."""
    words = [legal.action]
    if legal.min is not None:
        steps = f" in steps of {legal.step}" if legal.step > 1 else ""
        words.append(str(legal.min) if legal.max in (None, legal.min) else f"<{legal.min} to {legal.max}{steps}>")
    if legal.sets:
        more = [f"{len(legal.sets) - NAMED_SETS} more sets"] if legal.sets[NAMED_SETS:] else []
        words.append(_one_of([*map(" ".join, legal.sets[:NAMED_SETS]), *more]))
    elif legal.cards:
        codes = [card.code for card in sorted(map(Card.parse, legal.cards), key=orders.pack)]
        if legal.count == 1:
            words.append(_one_of(codes))
        else:
            words.append(" ".join(codes) if legal.count == len(codes) else f"<any {legal.count} of {' '.join(codes)}>")
    if legal.choices:
        choices = [with_names(each, lambda seat: _name(turn, seat) or f"seat {seat}") for each in legal.choices]
        words.append(_one_of(choices))
    return " ".join(words)


def _one_of(options: list[str]) -> str:
    distinct = list(dict.fromkeys(options))
    return f"<{' | '.join(distinct)}>" if distinct[1:] else distinct[0]
