"""The words after a command, read as cards, counts, piles and people."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

from cutcard import parse_cards
from cutcard.commands import End, Face, Move, NoteValue
from cutcard.errors import quoted
from cutcard.limits import REFEREE
from cutcard.view import Person, View
from cutcard_tools.output.messages import fail

AMOUNT = re.compile(r"[0-9]{1,15}")
_NUMBER = re.compile(r"[0-9]{1,9}")
_USUAL_PILES = ("table", "discard", "board", "trick", "crib", "stock", "kitty")
_CLAUSES = ("from", "to", "by", "with")


class InputError(Exception):
    """A typed line is invalid. Nothing was sent to the dealer."""


class UsageError(InputError):
    """An input error that is shown together with the command's usage."""


def suggestion(word: str, known: Iterable[str]) -> str:
    close = get_close_matches(word[:40].lower(), list(known), n=1, cutoff=0.6)
    return f" Did you mean {close[0]}?" if close else ""


def no_hand(place: int) -> str:
    if place == REFEREE:
        return "The referee has no hand. Name the piles, as in `move 1 from deck to bo`."
    return "You are watching, so you have no hand."


class CommandArguments:
    """`Qh Kd to tricks down`: a subject, clauses that begin with `from`, `to`, `by` or `with`, and single keywords.

    Only the `keywords` that the command knows are special, in any order and letter case.
    """

    def __init__(self, text: str, keywords: Iterable[str], view: View, place: int) -> None:
        self.text, self.view, self.place = text, view, place
        self._parts: dict[str, list[str]] = {"": []}
        known, part = set(keywords), ""
        for word in re.sub(r"(?i)\bface[ -](?=up\b|down\b)", "", text).split():
            if (keyword := word.lower()) not in known:
                self._parts[part].append(word)
            elif keyword in self._parts:
                raise UsageError(f"The word {keyword} is there twice.")
            else:
                self._parts[keyword] = []
                part = keyword if keyword in _CLAUSES else ""
        self.subject = " ".join(self._parts[""])

    def has(self, keyword: str) -> bool:
        return keyword in self._parts

    def clause(self, keyword: str, default: str | None = None) -> str:
        if words := self._parts.get(keyword):
            return " ".join(words)
        if self.has(keyword):
            raise UsageError(f"Something must follow {keyword}.")
        if default is None:
            raise UsageError(f"Say {keyword} whom or where.")
        return default

    def no_subject(self) -> None:
        if self.subject:
            raise UsageError(f"{quoted(self.subject)} has no meaning here.")

    def face(self, default: Face | None = None) -> Face | None:
        if self.has("up") and self.has("down"):
            raise UsageError("Choose up or down.")
        return "up" if self.has("up") else "down" if self.has("down") else default

    @property
    def hand(self) -> str:
        if (hand := f"hand:{self.place}") not in self.view.piles:
            raise InputError(no_hand(self.place))
        return hand

    def cards(self) -> list[str]:
        try:
            codes = [card.code for card in parse_cards(self.subject)]
        except ValueError as error:
            raise InputError(str(error)) from None
        if not codes:
            raise UsageError("Say which cards, such as Qh.")
        return codes

    def held(self, default: str = "") -> dict[str, Any]:
        """Return the fields of a `move` from one's hand.

        A bare number is refused: `play 7` does not mean seven cards.
        """
        match (self.subject or default).lower().split():
            case ["all"]:
                return {"keep": 0}
            case ["any"]:
                return {"count": 1}
            case ["any", count]:
                return {"count": number(count)}
        return {"cards": self.cards()}

    def from_hand(self, to: str, default: str = "", face: Face | None = None, at: End = "top") -> Move:
        return Move(source=self.hand, to=to, face=face, at=at, **self.held(default))

    def taken(self, default: str = "") -> dict[str, Any]:
        """The fields of a `move` from any pile."""
        match (self.subject or default).lower().split():
            case [count] | [count, "card" | "cards"] if count.lstrip("-").isdecimal():
                return {"count": number(count)}
            case ["all", "but", count]:
                return {"keep": number(count)}
        return self.held(default)

    def pile(self, name: str) -> str:
        """Resolve a pile's name.

        `hand` is one's own, a player's name is that player's hand, and `tricks:bo` is `tricks:1`.
        """
        name = re.sub(r"(?i)^(the|my) ", "", name)
        kind, colon, owner = name.lower().partition(":")
        if name.lower() in self.view.piles:
            return name.lower()
        if name.lower() in ("hand", "me"):
            return self.hand
        if _NUMBER.fullmatch(name) or self.named(name):
            return f"hand:{self.seat(name)}"
        # Cards that are played lie face up, so a misspelt player's name must not make a pile for them.
        people = {person.name.lower(): person.name for person in self.view.people if person.seat is not None}
        if not colon and kind not in _USUAL_PILES and (close := get_close_matches(kind[:40], people, n=1, cutoff=0.75)):
            raise InputError(f"Did you mean {people[close[0]]}? For a new pile, choose a name less like a player's.")
        return f"{kind}:{self.seat(owner)}" if colon else kind

    def source(self, name: str) -> str:
        if (pile := self.pile(name)) not in self.view.piles:
            raise InputError(f"There is no pile {quoted(name)}.{suggestion(name, self.view.piles)}")
        return pile

    def piles(self, names: str) -> list[str]:
        if self.named(names):  # A name with spaces in it.
            return [self.pile(names)]
        return [self.pile(name) for name in names.replace(",", " ").split() if name.lower() not in ("and", "the")]

    def seat(self, name: str) -> int:
        if _NUMBER.fullmatch(name):
            return int(name)
        if (seat := self.person(name).seat) is None:
            raise InputError(f"{quoted(name)} is watching, and has no seat.")
        return seat

    def person(self, name: str) -> Person:
        """Find a person by name, by the number of their place, or as `me`."""
        if not name:
            raise UsageError("Say who, by name or seat number.")
        place = self.place if name.lower() == "me" else int(name) if _NUMBER.fullmatch(name) else None
        found = [person] if (person := self.view.person(place)) else self.named(name)
        if len(found) > 1:
            places = " or ".join(str(each.place) for each in found)
            raise InputError(f"{quoted(name)} could be {places}: give the number.")
        if not found:
            raise InputError(f"Nobody here is {quoted(name)}.{suggestion(name, (p.name for p in self.view.people))}")
        return found[0]

    def person_and_text(self) -> tuple[Person, str]:
        """Split the line into a person and the remaining text. The longest name wins, so `bo jr hi` goes to bo jr."""
        names = [each.name for each in self.view.people if f"{self.text} ".lower().startswith(f"{each.name} ".lower())]
        name = max(names, key=len, default=self.text.partition(" ")[0])
        return self.person(name), self.text[len(name) :].strip()

    def named(self, name: str) -> list[Person]:
        return [person for person in self.view.people if person.name.casefold().split() == name.casefold().split()]


def value_of(text: str) -> NoteValue:
    """Parse the VALUE of NAME=VALUE as a boolean, a number, or else text."""
    if re.fullmatch(r"-?[0-9]{1,15}", text):
        return int(text)
    if re.fullmatch(r"-?[0-9]{0,15}\.[0-9]{1,15}", text):
        return float(text)
    return {"true": True, "false": False}.get(text.lower(), text)


def bare_amount(text: str) -> str:
    """The text without a currency sign or commas between thousands."""
    return re.sub(r"^[$€£]|(?<=[0-9]),(?=[0-9]{3}\b)", "", text)


def chips(text: str) -> int:
    """Parse an amount such as `1500` or `$1,500`."""
    if not AMOUNT.fullmatch(digits := bare_amount(text)):
        raise UsageError(f"{quoted(text)} is no amount of chips.")
    return int(digits)


def number(text: str) -> int:
    if not _NUMBER.fullmatch(text) or int(text) < 1:
        raise UsageError(f"{quoted(text)} is no count of cards." if text else "Say how many.")
    return int(text)


def options_of(pairs: list[str]) -> dict[str, Any]:
    """The values of `--option`. A wrong one ends the command."""
    options = {}
    for pair in pairs:
        name, _, value = (part.strip() for part in pair.partition("="))
        if not name or not value or re.search(r"[\ud800-\udfff]", pair):  # Those are bytes of another encoding.
            fail(f"--option is NAME=VALUE, such as clock_s=30, not {quoted(pair)}", 2)
        options[name] = value_of(value)
    return options
