"""Parses a typed action. In a game it must match a legal action. At a referee's table it is sent as typed."""

import re
from collections import Counter
from contextlib import suppress

from msgspec.structs import replace

from cutcard import parse_cards
from cutcard.card import SUITS
from cutcard.commands import Act, Data
from cutcard.errors import IllegalAction, quoted
from cutcard.turns import Action, Legal, checked
from cutcard.view import View
from cutcard_tools.output.style import Style
from cutcard_tools.terminal.drawing.boards.turn_line import offer, offers, out_of_turn_offers
from cutcard_tools.terminal.drawing.game_info import GameInfo, installed_game
from cutcard_tools.terminal.drawing.words import as_typed, is_open_ended
from cutcard_tools.terminal.play.arguments import AMOUNT, InputError, UsageError, bare_amount, suggestion, value_of

_PLAIN = Style(unicode=False)


def named(line: str, legal: list[Legal], game: GameInfo) -> tuple[Legal, str] | None:
    """Return the legal action that begins the line, and the rest of the line.

    An action goes by its name, or else by the words on its button, or by a synonym from the game's layout. Of several
    forms with one name, this gives the first.
    """
    own = {bounds.action: forms_of(bounds, legal)[0] for bounds in legal}
    buttons = {text.button: own[name] for name, text in game.about.actions.items() if name in own and text.button}
    synonyms = {word: own[name] for word, name in game.layout.synonyms.items() if name in own}
    names, text = [*own.items(), *buttons.items(), *synonyms.items()], " ".join(line.split())
    for name, bounds in sorted(names, key=lambda each: -len(each[0])):
        if _spaced(f"{text} ").startswith(_spaced(f"{name} ")):
            is_synonym_without_arguments = name not in own and name in synonyms and bounds == Legal(bounds.action)
            return bounds, "" if is_synonym_without_arguments else text[len(name) :].strip()
    return None


def forms_of(bounds: Legal, legal: list[Legal]) -> list[Legal]:
    """All the legal actions with this one's name."""
    return [each for each in legal if each.action == bounds.action]


def first_words(game: GameInfo) -> list[str]:
    """The words with which the game's actions begin. They tell an action from a typo when it is not the seat's turn."""
    actions, layout = game.about.actions, game.layout
    phrases = [*actions, *(text.button for text in actions.values()), *layout.synonyms, *layout.shortcuts]
    return list(dict.fromkeys(word for phrase in phrases for word in _spaced(phrase).split()[:1]))


def may_be_action(line: str, legal: list[Legal], game: GameInfo) -> bool:
    """In a game that does not list its actions, any line may be one."""
    words = [*first_words(game), *SUITS, *(choice.lower() for bounds in legal for choice in bounds.choices or [])]
    first = "".join(_spaced(line).split()[:1])
    if not game.about.actions or first in words or f"{first}s" in words or line.lower() in words:
        return True
    return first.isdecimal() or bool(_cards(line) or _cards(first) or _shortcut_in(line, game))


def read_action(line: str, view: View, game: GameInfo | None = None) -> Action:
    """Parse a line typed by the seat to act. Raises `InputError`, whose message lists the legal actions."""
    assert view.state
    typed = as_typed(view.state.legal, view)
    action = _read(line, typed, view, game or installed_game(view.game))
    for shown, real in zip(typed, view.state.legal, strict=True):
        if shown.action == action.action and shown.choices and real.choices and action.choice in shown.choices:
            return replace(action, choice=real.choices[shown.choices.index(action.choice)])
    return action


def read_out_of_turn(line: str, offered: list[Legal], game: GameInfo) -> list[Action]:
    """The actions out of turn that the line names, if any. One that takes a card may be given several.

    Two may have the same words, as `show all` and `show As` do.
    """
    for bounds, rest in filter(None, (named(line, [each], game) for each in offered)):
        with suppress(InputError):
            return [_complete([bounds], "" if rest.lower() in ("all", "both") else rest)]
        if bounds.count == 1 and (cards := _cards(rest)) and set(cards) <= set(bounds.cards or ()):
            with suppress(InputError):
                return [_complete([bounds], card) for card in dict.fromkeys(cards)]
    choices = out_of_turn_offers(offered, _PLAIN, game)
    if any(_spaced(line).split()[0] in each.split() for each in choices):
        raise InputError(f"That is not legal. You may: {', '.join(choices)}.")
    return []


def _read(line: str, legal: list[Legal], view: View, game: GameInfo) -> Action:
    assert view.state
    first = line.split()[0]
    found = named(line, legal, game)
    takes_amounts = found and any(each.min != each.max for each in forms_of(found[0], legal))  # As in `raise pot`.
    if phrase := _shortcut_in(line, game) or (found and takes_amounts and _shortcut_in(found[1], game)):
        if action := game.shortcut(phrase, legal, view):
            return action
    elif found:
        return _complete(forms_of(found[0], legal), found[1])
    else:
        # Bare cards, a bare amount or a bare choice will do where only one action can take them.
        open_ended = {bounds.action: forms_of(bounds, legal) for bounds in legal if is_open_ended(bounds)}
        fitting = []
        for forms in open_ended.values():
            with suppress(InputError):
                fitting.append(_complete(forms, line))
        if len(fitting) == 1:
            return fitting[0]
        if len(open_ended) == 1 and (first.isdecimal() or _cards(line)):
            return _complete(next(iter(open_ended.values())), line)
    close = "" if first.lower() in first_words(game) else suggestion(first, [bounds.action for bounds in legal])
    you_may = ", ".join(offers(view, view.state, _PLAIN, game))
    raise InputError(f"{quoted(line)} is not legal now.{close} You may: {you_may}.")


def _spaced(text: str) -> str:
    return text.lower().replace("_", " ")


def _shortcut_in(line: str, game: GameInfo) -> str | None:
    typed = re.sub(r"[\s-]", "", line.lower())
    return next((phrase for phrase in game.layout.shortcuts if phrase.replace(" ", "") == typed), None)


def _complete(forms: list[Legal], text: str) -> Action:
    """The action of the first form that takes the text as its arguments."""
    unread = []
    for bounds in forms:
        try:
            if action := _fitted(bounds, text):
                return action
        except ValueError as error:
            unread.append(str(error))
    if len(unread) == len(forms):
        raise InputError(unread[0])
    raise InputError(_why_not(forms, text))


def _why_not(forms: list[Legal], text: str) -> str:
    """Where the typed cards are part of some sets, only those are offered."""
    fault, typed = "That is not legal" if text else "Say more", Counter(_cards(text))
    begun = [replace(each, sets=[cards for cards in each.sets or () if typed <= Counter(cards)]) for each in forms]
    if typed and any(each.sets for each in begun):
        fault, forms = "Say more", [each for each in begun if each.sets]
    elif typed and all(each.sets for each in forms):
        usable = {code for each in forms for cards in each.sets or () for code in cards}
        strays = _PLAIN.cards(code for code in typed if code not in usable)
        fault = f"You cannot use {strays} for that" if strays else "Those cards do not go together"
    return f"{fault}. You may: {', '.join(dict.fromkeys(offer(bounds, _PLAIN) for bounds in forms))}."


def _fitted(bounds: Legal, text: str) -> Action | None:
    """None if the text is outside the bounds. Raises `ValueError` if it has something else where cards belong."""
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
        ends = {"min": bounds.min, "max": bounds.min if bounds.max is None else bounds.max}
        word = bare_amount(words[0].lower())
        if AMOUNT.fullmatch(word) or word in ends:
            del words[0]
            amount = ends[word] if word in ends else int(word)
    cards = [card.code for card in parse_cards(" ".join(words))] if words and (bounds.cards or bounds.sets) else None
    with suppress(IllegalAction):
        if cards or not words:
            return checked(Action(bounds.action, amount, cards, choice), [bounds])
    return None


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
