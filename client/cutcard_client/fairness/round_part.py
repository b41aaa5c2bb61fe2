"""A run of a round's events without gaps, reduced to what the shuffle check reads."""

import msgspec
from msgspec.structs import replace

from cutcard import events
from cutcard.events import Event
from cutcard.limits import FIRST_WATCHER, PROOF_EVENT_TYPES
from cutcard.records import Start
from cutcard.turns import GameState


class RoundPart:
    """Keeps every event that touches cards, but only a few of the others, so that chat cannot make it grow.

    From the other events, the check needs only these subjects: who is seated, the host, the button, the pending undo,
    the game's hand and turn, and whether anything came between two card events. Between two card events, it is
    therefore enough to keep the latest event on each subject.
    """

    def __init__(self, start: Start) -> None:
        view = start.view
        people = [person for person in view.people if _is_followed(person.place)]
        view = replace(view, people=people, notes={}, state=view.state and _progress(view.state))
        self.start = msgspec.msgpack.decode(msgspec.msgpack.encode(replace(start, view=view)), type=Start)
        self.happened: list[Event] = []
        self._latest: dict[str, Event] = {}
        """The events at the end of `happened` that touch no card, by subject."""

    @property
    def end(self) -> int:
        return self.happened[-1].seq if self.happened else self.start.seq

    @property
    def touched_cards(self) -> bool:
        return len(self.happened) > len(self._latest)

    def add(self, event: Event) -> None:
        if touches_cards(event):
            self._latest.clear()
        else:
            subject, event = _reduce(event)
            if earlier := self._latest.get(subject):
                del self.happened[self.happened.index(earlier, len(self.happened) - len(self._latest))]
            self._latest[subject] = event
        self.happened.append(event)


def touches_cards(event: Event) -> bool:
    return bool(event.steps or event.removed) or event.type in PROOF_EVENT_TYPES or isinstance(event, events.Gathered)


def _reduce(event: Event) -> tuple[str, Event]:
    """Return the subject of an event that touches no card, and the event reduced to what the check reads."""
    match event:
        case events.Joined() | events.Left() if _is_followed(event.place):
            return f"place {event.place}", event
        case events.HostChanged() | events.ButtonMoved():
            return event.type, event
        case events.UndoAsked() | events.UndoDeclined():
            return "undo", event
        case events.StateChanged():
            return event.type, events.StateChanged(seq=event.seq, state=_progress(event.state))
        case _:
            return "other", events.Said(seq=event.seq)


def _is_followed(place: int) -> bool:
    """Whether the check needs to know who holds this place. Of a later watcher it needs only whether that hosts."""
    return 0 <= place <= FIRST_WATCHER


def _progress(state: GameState) -> GameState:
    return replace(state, legal=[], default=None, public={})
