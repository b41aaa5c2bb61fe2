"""Gives a record's events their words where the file has none, as the dealer would today."""

from collections import Counter

from msgspec.structs import replace

from cutcard.events import Acted, Dealt, Event, Moved, StateChanged
from cutcard.turns import Action
from cutcard_server.engine.narration import Narrator, told_to_referee
from cutcard_tools.terminal.drawing.game_info import installed_game


def with_words(events: list[Event], game: str | None) -> list[Event]:
    if any(getattr(event, "words", None) for event in events):
        return events
    has_display = any(isinstance(event, StateChanged) and event.state.display for event in events)
    narrator = Narrator(installed_game(game).about.actions, has_display) if game else None
    return [_worded(event, narrator) for event in events]


def _worded(event: Event, narrator: Narrator | None) -> Event:
    match event:
        case Acted(by=int(seat), action=str(name)):
            action = Action(name, event.amount, event.cards, event.choice)
            words = narrator.acted(seat, action, event.auto) if narrator else told_to_referee(seat, action)
        case Dealt(steps=[first, *_]) if narrator:
            shares = Counter(step.to for step in event.steps for _ in step.cards)
            words = narrator.dealt(shares, _is_up(event, first.to, any(first.cards)))
        case Moved(steps=[step]) if narrator:
            words = narrator.moved(step.source, step.to, len(step.cards), _is_up(event, step.to, any(step.cards)))
        case _:
            return event
    return replace(event, words=words)


def _is_up(event: Event, pile: str, seen: bool) -> bool:
    """A seat sees its own hand's cards whichever way they lie."""
    return bool(event.shown.get(pile)) if pile.startswith("hand:") else seen
