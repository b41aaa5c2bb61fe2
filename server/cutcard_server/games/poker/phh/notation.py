"""The lines of a hand history's `actions`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from cutcard import Card
from cutcard.errors import CutcardError, quoted

_CARDS = re.compile(r"(?:[2-9TJQKA][cdhs]|\?\?)+")
_AMOUNT = re.compile(r"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,3})?")
OUT_OF_TURN = "folds out of turn"
IMPLIED = "implied by a fold out of turn"
"""The format has no such fold, so it is written as commentary: `# p2 folds out of turn`. For other programs, the turns
that there would have been are written too, with this comment, by which they are passed over here."""

_PLAYER = re.compile(r"p([1-9][0-9]{0,2})")


class Unplayable(CutcardError):
    """One hand cannot be read or played. The others in its file may be."""

    action_number = 0
    """The action at which it failed, from 1, or 0 if no action is at fault."""


@dataclass(frozen=True)
class ActionLine:
    """One action. An unknown card is None. `sm -` has no cards, and `as_dealt` set."""

    number: int
    text: str
    verb: str
    player: int = -1
    """Counted from 0."""
    cards: tuple[Card | None, ...] = ()
    amount: Decimal | None = None
    as_dealt: bool = False

    def fault(self, cause: object) -> Unplayable:
        return _fault(self.number, self.text, cause)


def read_lines(actions: list[str], players: int) -> list[ActionLine]:
    """The actions that do something: blank ones and commentary are left out."""
    lines = []
    for number, action in enumerate(actions, 1):
        done, _, comment = action.partition("#")
        words = done.split() or (["#", *comment.split()] if comment.split()[1:] == OUT_OF_TURN.split() else [])
        if words and comment.strip() != IMPLIED:
            try:
                lines.append(_line(number, words, players))
            except ValueError as error:
                raise _fault(number, " ".join(words), error) from None
    return lines


def written(cards: Sequence[str | None]) -> str:
    return "".join(card or "??" for card in cards)


def _fault(number: int, text: str, cause: object) -> Unplayable:
    fault = Unplayable(f"action {number}, {quoted(text)}: {cause}")
    fault.action_number = number
    return fault


def _line(number: int, words: list[str], players: int) -> ActionLine:
    text = " ".join(words)
    match words:
        case ["#", who, *_]:
            return ActionLine(number, text, "left", _player(who, players))
        case ["d", "db", cards]:
            return ActionLine(number, text, "db", cards=_cards(cards))
        case ["d", "dh", who, cards]:
            return ActionLine(number, text, "dh", _player(who, players), _cards(cards))
        case [who, "f" | "cc" | "sm" as verb]:
            return ActionLine(number, text, verb, _player(who, players))
        case [who, "sm", "-"]:
            return ActionLine(number, text, "sm", _player(who, players), as_dealt=True)
        case [who, "sm", cards]:
            return ActionLine(number, text, "sm", _player(who, players), _cards(cards))
        case [who, "cbr", amount]:
            if not _AMOUNT.fullmatch(amount):
                raise ValueError("an amount is written like 250 or 2.50")
            return ActionLine(number, text, "cbr", _player(who, players), amount=Decimal(amount))
    raise ValueError("the actions are d dh pN CARDS, d db CARDS, pN f, pN cc, pN cbr AMOUNT and pN sm [CARDS]")


def _player(word: str, players: int) -> int:
    if not (found := _PLAYER.fullmatch(word)) or int(found[1]) > players:
        raise ValueError(f"the players are p1 to p{players}")
    return int(found[1]) - 1


def _cards(word: str) -> tuple[Card | None, ...]:
    if not _CARDS.fullmatch(word):
        raise ValueError("cards are written like AsTd, with ?? for an unknown one")
    return tuple(None if word[at] == "?" else Card.parse(word[at : at + 2]) for at in range(0, len(word), 2))
