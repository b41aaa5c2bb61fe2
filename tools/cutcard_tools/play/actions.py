"""Parses a typed action. In a game it must match a legal action. At a referee's table it is sent as typed."""

import re
from contextlib import suppress

from cutcard import parse_cards
from cutcard.commands import Act, Data
from cutcard.errors import IllegalAction, quoted
from cutcard.turns import Action, Legal, checked
from cutcard.view import View
from cutcard_tools.display.boards.turn_line import offer, offers
from cutcard_tools.display.style import Style
from cutcard_tools.play.arguments import InputError, UsageError, suggestion, value_of

WORDS = {
    "holdem": ["fold", "check", "call", "bet", "raise", "all", "allin", "all-in", "show", "muck"],
    "blackjack": ["bet", "hit", "stand", "stay", "double", "split", "surrender", "insure", "decline"],
    "pinochle": ["bid", "pass", "trump", "give", "play"],
}
"""The first words of the built-in games' actions. They tell an action from a typo when it is not the seat's turn."""

_SAME = {"bet": "raise", "raise": "bet", "call": "check", "pass": "give", "stay": "stand"}
"""What a word is taken to mean when it is not itself legal. No substitute costs more than what was typed."""

_AMOUNT = re.compile(r"[0-9]{1,15}")
_SUITS = ("clubs", "diamonds", "hearts", "spades")
_PLAIN = Style(unicode=False)


def named(line: str, legal: list[Legal]) -> tuple[Legal, str] | None:
    """Return the legal action whose name begins the line, and the rest of the line."""
    text = " ".join(line.split())
    for bounds in sorted(legal, key=lambda each: -len(each.action)):
        if f"{text} ".lower().startswith(f"{bounds.action} ".lower()):
            return bounds, text[len(bounds.action) :].strip()
    return None


def may_be_action(line: str, game: str) -> bool:
    first = line.split()[0].lower()
    return game not in WORDS or first in (*WORDS[game], *_SUITS) or first.isdecimal() or bool(_cards(line))


def read_action(line: str, view: View) -> Action:
    """Parse a line typed by the seat to act. Raises `InputError`, whose message lists the legal actions."""
    assert view.state
    legal, (first, _, rest) = view.state.legal, " ".join(line.split()).partition(" ")
    if view.game == "holdem" and re.fullmatch(r"all[ -]?in", f"{first} {rest}".strip().lower()):
        if most := next((bounds for bounds in reversed(legal) if bounds.max), None):
            return Action(most.action, most.max)
    elif found := named(line, legal):
        return _complete(*found)
    elif view.game in WORDS and (found := named(f"{_SAME.get(first.lower())} {rest}", legal)):
        return _complete(found[0], "" if found[0].action == "check" else found[1])
    else:
        # Bare cards, a bare amount or a bare choice will do where only one action can take them.
        open_ended = [bounds for bounds in legal if bounds.cards or bounds.choices or bounds.min != bounds.max]
        fitting = []
        for bounds in open_ended:
            with suppress(InputError):
                fitting.append(_complete(bounds, line))
        if len(fitting) == 1:
            return fitting[0]
        if len(open_ended) == 1 and (first.isdecimal() or _cards(line)):
            return _complete(open_ended[0], line)
    is_known_word = first.lower() in WORDS.get(view.game or "", ())
    close = "" if is_known_word else suggestion(first, [bounds.action for bounds in legal])
    raise InputError(f"{quoted(line)} is not legal now.{close} You may: {', '.join(offers(view, view.state, _PLAIN))}.")


def _complete(bounds: Legal, text: str) -> Action:
    words, amount, choice = text.split(), None, None
    for each in sorted(bounds.choices or [], key=len, reverse=True):
        size = len(each.split())
        said = " ".join(words[-size:]).lower()
        if each.lower() in (said, f"{said}s") and words[-size - 1 : -size] != ["of"]:
            words, choice = words[:-size], each
            break
    if bounds.min is not None and words[:1] == ["to"]:
        del words[0]
    if bounds.min is not None and words:
        ends = {"min": bounds.min, "max": bounds.max or bounds.min}
        word = re.sub(r"^[$€£]|(?<=[0-9]),(?=[0-9]{3}\b)", "", words[0].lower())
        if _AMOUNT.fullmatch(word) or word in ends:
            del words[0]
            amount = ends[word] if word in ends else int(word)
    try:
        cards = [card.code for card in parse_cards(" ".join(words))] if words and bounds.cards else None
        if cards or not words:
            return checked(Action(bounds.action, amount, cards, choice), [bounds])
    except IllegalAction:
        pass
    except ValueError as error:
        raise InputError(str(error)) from None
    raise InputError(f"{'That is not legal' if text else 'Say more'}. You may: {offer(bounds, _PLAIN)}.")


def for_referee(text: str) -> Act:
    """Parse an action such as `pick Qh`, `bid 3 hearts` or `ask rank=7`. Only the referee knows what it means."""
    if not text:
        raise UsageError("Say what you do.")
    action, *words = text.split()
    data: Data = {word.partition("=")[0]: value_of(word.partition("=")[2]) for word in words if "=" in word}
    words = [word for word in words if "=" not in word]
    if cards := _cards(" ".join(words), spelled=True):
        return Act(action=action, cards=cards, data=data or None)
    amounts = [word for word in words if re.fullmatch(r"-?[0-9]{1,15}", word)]
    if len(amounts) > 1:
        raise UsageError("An action has one amount at most.")
    cards = [code for word in words for code in _cards(word)]
    choice = " ".join(word for word in words if word not in amounts and not _cards(word))
    amount = int(amounts[0]) if amounts else None
    return Act(action=action, amount=amount, cards=cards or None, choice=choice or None, data=data or None)


def _cards(text: str, *, spelled: bool = False) -> list[str]:
    """Parse text that consists only of cards, or return an empty list.

    With `spelled`, the text must contain "of", because `3 hearts` may be a bid.
    """
    try:
        return [card.code for card in parse_cards(text)] if not spelled or " of " in text else []
    except ValueError:
        return []
