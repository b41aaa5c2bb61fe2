"""What a person can type in answer to something that has just happened."""

from cutcard import events
from cutcard.commands import Command, Deal, Move
from cutcard.text import sanitize
from cutcard.turns import GameState
from cutcard.view import View
from cutcard_tools.output.style import Style
from cutcard_tools.terminal.drawing.words import holder_of, is_for_chips


def after_event(event: events.Event, before: GameState | None, view: View, place: int, style: Style) -> str:
    """`before` is the game's state before the event. Returns "" if there is nothing to answer."""
    bold, hosting = style.bold, place == view.host
    match event:
        case events.UndoAsked() if place in event.waiting:
            return f"Type {bold('undo')} to agree, or {bold('undo no')}."
        case events.Joined(asking=True) if hosting:
            return f"Type {bold(f'admit {event.place}')}, or {bold(f'kick {event.place}')}."
        case events.OptionsChanged() if before and is_for_chips(view) and not (hosting or before.tournament):
            plays = place < view.seats and place not in before.sitting_out
            return f"If that does not suit you, type {bold('sit out')}." if plays else ""
        case events.StateChanged(state=state) if before and not state.over:
            if state.stopped and not before.stopped and hosting:
                return f"Type {bold('start')} to deal the next hand."
            if place in state.sitting_out and place not in before.sitting_out:
                return f"Type {bold('back')} to be dealt in."
    return ""


def empty_piles_of(command: Command, view: View) -> list[str]:
    """The piles on which this command leaves hidden cards face down, although it does not say `down`."""
    if not isinstance(command, Deal | Move) or command.face:
        return []
    piles = [command.to] if isinstance(command, Move) else command.to or []
    return [
        pile for pile in piles if holder_of(pile) is None and not (pile in ("deck", "muck") or view.piles.get(pile))
    ]


def after_laying(piles: list[str], view: View, style: Style) -> str:
    """How to turn up the cards that went on these empty piles, or "" if none lies face down."""
    if not (hidden := [pile for pile in piles if None in view.piles.get(pile, [])]):
        return ""
    turn = sanitize(f"move all from {hidden[0]} to {hidden[0]} up bottom")
    return f"On an empty pile, cards stay face down unless you add {style.bold('up')}. To turn them: {style.bold(turn)}"
