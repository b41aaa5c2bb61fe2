"""What Tab offers: legal actions, commands, keywords, piles, players and the cards in sight."""

from collections.abc import Sequence

from cutcard import Card
from cutcard.turns import Legal
from cutcard.view import View
from cutcard_tools.terminal.drawing.game_info import GameInfo, installed_game
from cutcard_tools.terminal.drawing.words import as_typed
from cutcard_tools.terminal.play.actions import forms_of, named
from cutcard_tools.terminal.play.typed_lines import verb_name, verbs_at


def completions(
    before: str, view: View, place: int, hand: Sequence[str | None], game: GameInfo | None = None
) -> list[str]:
    """The words that can stand for the last, unfinished word of `before`."""
    *words, start = before.lower().lstrip().split(" ")
    words, game = [word for word in words if word], game or installed_game(view.game)
    legal = as_typed(view.state.legal, view) if view.state else []
    phrases = [bounds.action for bounds in legal] + game.offered_shortcuts(legal, view)
    if found := named(" ".join(words), legal, game):
        offered = [word for form in forms_of(found[0], legal) for word in _needed(form, found[1].split())]
    elif words and (more := [card for bounds in legal for card in _joining(bounds.sets or [], words)]):
        offered = more
    elif words:
        begun = f"{' '.join(words)} "
        endings = [phrase[len(begun) :] for phrase in phrases if phrase.lower().startswith(begun)]
        offered = endings or _candidates(words, view, place, hand)
    else:
        offered = phrases
        if start:
            offered += [card for bounds in legal if bounds.count == 1 for card in _short(bounds.cards or [], [])]
            offered += [card for bounds in legal for card in _joining(bounds.sets or [], [])]
        # Legal actions hide commands, so on one's turn `s` offers stand and split, not say and sort.
        if not any(word.lower().startswith(start) for word in offered):
            offered = list(verbs_at(view, place))
    return [word for word in dict.fromkeys(offered) if word.lower().startswith(start) and word.isprintable()]


def _needed(bounds: Legal, words: list[str]) -> list[str]:
    """Return the candidates for the next argument that a legal action needs."""
    if bounds.min is not None and not words:
        return [str(bounds.min), str(bounds.min if bounds.max is None else bounds.max)]
    if bounds.min is not None:
        words = words[1:]
    if bounds.sets:
        is_whole = any(len(cards) == len(words) and not _short(cards, words) for cards in bounds.sets)
        return _joining(bounds.sets, words) + ((bounds.choices or []) if is_whole else [])
    if bounds.cards and not _has_all(bounds.cards, words[: bounds.count]):
        return []
    if bounds.cards and len(words) < bounds.count:
        return _short(bounds.cards, words)
    cards_needed = bounds.count if bounds.cards else 0
    return (bounds.choices or []) if len(words) == cards_needed else []


def _joining(sets: list[list[str]], words: list[str]) -> list[str]:
    """Return the other cards of each set that has all the typed ones."""
    return [card for cards in sets if _has_all(cards, words) for card in _short(cards, words)]


def _has_all(codes: list[str], words: list[str]) -> bool:
    return len(_short(codes, words)) == len(codes) - len(words)


def _candidates(words: list[str], view: View, place: int, hand: Sequence[str | None]) -> list[str]:
    verbs = verbs_at(view, place)
    if not (verb := verbs.get(verb_name(words[0]))):
        return []
    people = [person.name for person in view.people if person.place != place]
    piles = [name for name in view.piles if not name.startswith("hand:")]
    if words[-1] in verb.keywords and words[-1] in ("from", "to"):
        if "to PLAYER" in verb.usage:
            return people
        return [*piles, "hand", *people] if words[-1] == "to" else [*piles, "hand"]
    keywords = [keyword for keyword in verb.keywords if keyword not in words]
    if verb.subject == "option":
        return [f"{name}=" for name in view.options]
    if verb.subject in ("person", "verb"):
        return keywords if words[1:] else people if verb.subject == "person" else list(verbs)
    if not verb.subject or {"from", "to"} & set(words):
        return keywords
    codes = hand if verb.subject == "hand" else [code for pile in view.piles.values() for code in pile]
    return _short(codes, words) + keywords


def _short(codes: Sequence[str | None], words: list[str]) -> list[str]:
    """Return the cards as they are typed, without those that are already in `words`."""
    cards = [f"{Card.parse(code):short}" for code in codes if code]
    for word in words:
        if typed := next((card for card in cards if word in (card.lower(), card.lower().replace("10", "t"))), None):
            cards.remove(typed)
    return cards
