"""A table as one viewer sees it, and `fold`, which applies an event to that view."""

from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import Any, TypeVar, assert_never, get_args

from msgspec import Struct

from cutcard import events
from cutcard.card import Card
from cutcard.commands import Admission, Audit, NoteValue
from cutcard.deck import Hand
from cutcard.limits import REFEREE
from cutcard.pack import Pack
from cutcard.scores import HandScore, with_line
from cutcard.turns import GameState, Turn

T = TypeVar("T")

_CHANGE_OTHER_FIELDS = frozenset(get_args(events.AnyEvent)) - {events.Said, events.Acted, events.Announced}
"""A set, because asking an event whether it is one of twenty classes costs more than decoding it."""


class Person(Struct):
    """A person at the table. `place` is a seat's number, 99 for a referee, or 100 and up for a watcher."""

    place: int
    name: str
    present: bool
    bot: bool = False

    @property
    def seat(self) -> int | None:
        return seat_of(self.place)


class View(Struct, kw_only=True):
    """All that one viewer may know of a table. Piles list their top card first, with None for a hidden card."""

    seats: int
    pack: str
    decks: int
    jokers: int
    custom: str | None
    listed: bool
    practice: bool
    audit: Audit | None
    people: list[Person]
    host: int | None
    button: int
    round: int
    fresh: bool
    root: str | None
    undo_waiting: list[int]
    notes: dict[str, NoteValue]
    shown: dict[str, int]
    piles: dict[str, list[str | None]]
    referee: bool = False
    game: str | None = None
    options: dict[str, Any] = {}
    state: GameState | None = None
    access: Admission = "open"
    asking: list[int] = []
    """The watchers who wait for the host to admit them to a seat."""
    seeded: bool = False
    """Whether the table's creator chose the seed of its shuffles, and so can know every card."""
    call: events.CutCall | None = None
    """What will go into the next shuffle, once its cuts have been called for."""
    sheet: list[HandScore] = []
    """The score sheet of the game in play, or of the one that has just been won."""

    def person(self, place: int | None) -> Person | None:
        """Who holds that place, if anyone does."""
        return next((person for person in self.people if person.place == place), None)

    def names(self) -> list[str | None]:
        """The players' names by seat, with None for an empty seat."""
        names: list[str | None] = [None] * self.seats
        for person in self.people:
            if person.place < self.seats:
                names[person.place] = person.name
        return names

    def whole_pack(self) -> Pack:
        """The cards that this table plays with."""
        return Pack.of(self.custom.split() if self.custom else self.pack, self.decks, self.jokers)


def seat_of(place: int) -> int | None:
    """The seat number of a place, or None if the place is a watcher's or the referee's."""
    return place if place < REFEREE else None


def cards_of(codes: Iterable[str | None]) -> list[Card | None]:
    """The cards with these codes. A card that may not be seen stays None."""
    return [Card.parse(code) if code else None for code in codes]


class SeenPiles(Struct, frozen=True):
    """A turn's `pile`, from the codes that its seat sees. Unlike a closure, it can be pickled with the turn."""

    codes: Mapping[str, Sequence[str | None]]

    def __call__(self, name: str) -> list[Card | None]:
        return cards_of(self.codes.get(name, ()))


def turn_of(view: View, seat: int | None, rng: Random) -> Turn[Any] | None:
    """The `Turn` for this seat, or None if it is not to act. Later events do not change the result."""
    state = view.state
    if not (view.game and state and state.default and seat is not None and state.to_act == seat):
        return None
    piles = {name: pile.copy() for name, pile in view.piles.items()}
    pile = SeenPiles(piles)
    hand = Hand(card for card in pile(f"hand:{seat}") if card)
    return Turn(
        view.game,
        seat,
        hand,
        state.public,
        state.legal,
        state.default,
        state.chips,
        view.button,
        view.options,
        pile,
        rng,
        state.hand,
        view.names(),
        list(piles),
    )


def lift(pile: list[T], positions: Sequence[int] | None, count: int) -> list[T]:
    """Remove and return the items at `positions`, by default the top `count`."""
    if positions is None:
        lifted = pile[:count]
        del pile[:count]
        return lifted
    if len(positions) == 1:
        return [pile.pop(positions[0])]
    lifted = [pile[position] for position in positions]
    for position in sorted(positions, reverse=True):
        del pile[position]
    return lifted


def lay(pile: list[T], positions: Sequence[int] | None, items: Sequence[T]) -> None:
    """Insert the items so that they end up at `positions`, by default on top."""
    if positions is None:
        pile[:0] = items
    elif len(items) == 1:
        pile.insert(positions[0], items[0])
    else:
        for index in sorted(range(len(items)), key=positions.__getitem__):
            pile.insert(positions[index], items[index])


def fold(view: View, event: events.Event) -> None:
    """Bring the view up to date with the next event."""
    for step in event.steps:
        lift(view.piles[step.source], step.take, len(step.cards))
        lay(view.piles.setdefault(step.to, []), step.put, step.cards)
    for name in event.removed:
        del view.piles[name]
    if event.shown:
        view.shown = {hand: count for hand, count in (view.shown | event.shown).items() if count}
    # An event of a type that this code does not know changes only the piles.
    if type(event) in _CHANGE_OTHER_FIELDS:
        _fold_other_fields(view, event)  # type: ignore[arg-type]


def _fold_other_fields(view: View, event: events.AnyEvent) -> None:
    """Apply what an event does to the view apart from its piles. The commonest types come first."""
    match event:
        case events.StateChanged():
            view.state = event.state
        case events.Dealt() | events.Moved() | events.Stacked():
            view.fresh, view.undo_waiting = False, []
        case events.Shuffled():
            view.fresh, view.undo_waiting, view.root, view.call = False, [], event.next_root, None
        case events.CutsCalled():
            view.call = event.call
        case events.Gathered():
            view.round, view.fresh, view.undo_waiting = event.round, True, []
        case events.ButtonMoved():
            view.button = event.button
        case events.UndoAsked():
            view.undo_waiting = list(event.waiting)
        case events.Undone() | events.UndoDeclined():
            view.undo_waiting = []
        case events.Joined() | events.Left():
            view.people = [person for person in view.people if person.place != event.place]
            view.asking = [place for place in view.asking if place != event.place]
            if isinstance(event, events.Joined):
                if event.asking:
                    view.asking.append(event.place)
                view.people.append(Person(event.place, event.name, True, event.bot))
                view.people.sort(key=lambda person: person.place)
            if event.place < REFEREE:
                view.undo_waiting = []
        case events.Scored():
            view.sheet = with_line(view.sheet, event.line)
        case events.Reseated():
            for each in view.people:
                each.place = event.place_after(each.place)
            view.people.sort(key=lambda person: person.place)
            view.host, view.sheet = None if view.host is None else event.place_after(view.host), []
        case events.Renamed():
            if person := view.person(event.place):
                person.name = event.name
        case events.WentAway() | events.Returned():
            if person := view.person(event.place):
                person.present = isinstance(event, events.Returned)
        case events.HostChanged():
            view.host = event.host
        case events.Noted():
            if event.value is None:
                view.notes.pop(event.key, None)
            else:
                view.notes[event.key] = event.value
        case events.OptionsChanged():
            view.options = dict(event.options)
        case events.AccessChanged():
            view.access = event.access
        case events.Unlisted():
            view.listed = False
        case events.Admitted():
            view.asking = [place for place in view.asking if place != event.place]
        case events.Restored():
            view.root, view.undo_waiting, view.call = event.root, [], None
        case events.Said() | events.Acted() | events.Announced():
            pass
        case _:
            assert_never(event)
