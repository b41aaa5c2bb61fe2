"""Checks what a game says of itself and of its looks, and fills in what it leaves out.

These functions may run the game's code, so they belong inside `guarded`.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import inspect
from msgspec.structs import replace

from cutcard import Card
from cutcard.about import About, OptionText
from cutcard.card import SUITS
from cutcard.display import Display, Pile, Row, Trick
from cutcard.limits import Limits
from cutcard.scores import HandScore, total
from cutcard.turns import Hint
from cutcard_server.engine.piles import HANDS, check_name
from cutcard_server.engine.plugin import values
from cutcard_server.engine.plugin.interface import Felt, Game, Options
from cutcard_server.engine.plugin.registry import options_type
from cutcard_server.text import check_text

DISPLAY_BYTES = 16_384
ABOUT_BYTES = 32_768
SCORE_BYTES = 1_024
MOST_HOLES = 10_000

_LIMITS = Limits(note_chars=2_000)

_COMMON_LABELS = {"chips": "Starting chips"}


def described(kind: type[Game]) -> About:
    """The game's `about`, with an entry for `chips` and for each of its own options."""
    about: About = values.exactly(kind.about, About, ABOUT_BYTES)
    fields = inspect.type_info(options_type(kind))
    assert isinstance(fields, inspect.StructType)
    common = set(Options.__struct_fields__) - _COMMON_LABELS.keys()
    options = {}
    for field in (each for each in fields.fields if each.name not in common):
        text = _filled_in(about.options.get(field.encode_name, OptionText()), field)
        options[field.encode_name] = replace(text, adjustable=field.name in ("chips", *kind.adjustable_options))
    _check_texts(about)
    _check_codes(about.cards)
    if unknown := about.options.keys() - {field.encode_name for field in fields.fields}:
        raise ValueError(f"about describes options that the game does not have: {', '.join(sorted(unknown))}")
    if not 0 <= about.pause_s <= 600 or about.teams < 0:
        raise ValueError("about has a pause_s from 0 to 600, and no negative count of teams")
    filled_in: About = values.exactly(replace(about, options=options, hints=has_hints(kind)), About)
    return filled_in


def has_hints(kind: type[Game]) -> bool:
    return kind.hint is not Game.hint or kind.out_of_turn is not Game.out_of_turn


def _filled_in(given: OptionText, field: inspect.Field) -> OptionText:
    label = given.label or _COMMON_LABELS.get(field.name) or _label_of(field.encode_name)
    kind = field.type.type if isinstance(field.type, inspect.Metadata) else field.type
    labels = dict(given.choices)  # They may be inherited, and so for other values.
    if isinstance(kind, inspect.LiteralType) and not (labels and labels.keys() <= set(kind.values)):
        choices = [(value, labels.get(value) or _label_of(str(value))) for value in kind.values if value is not None]
        return replace(given, label=label, choices=list(choices))
    if isinstance(kind, inspect.IntType | inspect.FloatType):
        return replace(given, label=label, min=kind.ge, max=kind.le)
    return replace(given, label=label)


def _label_of(name: str) -> str:
    return values.printable(name, 200).replace("_", " ").capitalize()


def display_of(game: Game, felt: Felt, checked: Display | None = None) -> Display | None:
    """A plain copy of the game's display, which names only seats, piles and cards that can exist.

    `checked` is an earlier result at this table. Many turns leave the display as it was.
    """
    if (given := game.display(felt)) is None:
        return None
    display: Display = values.exactly(given, Display, DISPLAY_BYTES)
    if display == checked:
        return checked
    _check_texts(display)
    _check_codes(display.top_trumps)
    if display.trump and display.trump not in SUITS:
        raise ValueError(f"trump is empty, or one of {', '.join(SUITS)}")
    seats: list[int | None] = [label.seat for label in display.labels]
    for part in (*display.centre, *display.details):
        seats += part.seats if isinstance(part, Trick) else [part.seat]
        if isinstance(part, Trick | Pile):
            check_name(part.pile, felt.seats)
        if isinstance(part, Row):
            _check_codes(cards := [card for group in part.groups for card in group])
            seats += part.by
            if part.by and len(part.by) != len(cards):
                raise ValueError("a row's `by` has one seat for each card")
            if part.captions and len(part.captions) != len(part.groups):
                raise ValueError("a row's `captions` has one for each group")
    if board := display.scoreboard:
        seats += [seat for side in board.sides for seat in side]
        if any(len(row.values) != len(board.sides) for row in board.rows):
            raise ValueError("a scoreboard's row has one value for each side")
    pegs, sides = display.pegs, len(board.sides) if board else 0
    if pegs and not (0 < sides == len(pegs.front) == len(pegs.back) and 0 < pegs.holes <= MOST_HOLES):
        raise ValueError(f"a peg board has 1 to {MOST_HOLES} holes, and two pegs for each side of the scoreboard")
    for seat in set(seats):
        values.seat(seat or 0, felt.seats)
    return display


def checked_score(given: HandScore, seats: int) -> HandScore:
    line: HandScore = values.exactly(given, HandScore, SCORE_BYTES)
    _check_texts(line)
    for side in line.sides:
        values.wholes([line.hand, side.points, side.total, *(points for _, points in side.working)])
        if side.working and total(side.working) != side.points:
            raise ValueError("a side's working adds up to its points")
        for seat in side.seats:
            values.seat(seat, seats)
    return line


_copy_groups = values.copier(list[list[str]], DISPLAY_BYTES)


def groups_of(game: Game, felt: Felt, seats: list[int]) -> dict[int, list[list[str]]]:
    """By seat. A group names only cards of that seat's own hand."""
    found = {}
    for seat in seats:
        if groups := _copy_groups(game.groups(felt, seat)):
            held = Counter(card.code for card in felt.cards(HANDS[seat]))
            if not all(groups) or not Counter(code for group in groups for code in group) <= held:
                raise ValueError("groups are of the seat's own cards, by their codes, and no card is in two")
            found[seat] = groups
    return found


def hint_of(game: Game, felt: Felt, seat: int) -> Hint:
    hint: Hint = values.exactly(game.hint(felt, seat), Hint, DISPLAY_BYTES)
    _check_texts(hint)
    _check_codes(hint.cards)
    return hint


def prompt_of(game: Game, felt: Felt) -> str:
    prompt = values.text(game.prompt(felt))
    return prompt and check_text(prompt, "a prompt", "note_chars", _LIMITS, blank=True)


def _check_codes(codes: list[str]) -> None:
    if any(Card.parse(code).code != code for code in codes):
        raise ValueError("give cards by their codes, such as Ts")


def _check_texts(value: About | Display | HandScore | Hint) -> None:
    # JSON without an escape holds every text as it is. So if that is one short, printable line, all of them are.
    as_json = msgspec.json.encode(value).decode()
    if len(as_json) <= _LIMITS.note_chars and "\\" not in as_json and as_json.isprintable():
        return
    for text in texts_in(msgspec.to_builtins(value)):
        check_text(text, "a game's text", "note_chars", _LIMITS, blank=True)


def texts_in(value: Any) -> Iterator[str]:
    """Every string in nested lists and maps, keys included."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for each in (*value, *value.values()) if isinstance(value, dict) else value:
            yield from texts_in(each)
