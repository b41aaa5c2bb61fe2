"""Who sees what. Every view, event and reply is built here, from a list of what is allowed.

Nothing is made by copying state and removing its secrets, so a new field stays private until it is named below.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

import msgspec

from cutcard import events
from cutcard.events import Event, SeatCut, Step
from cutcard.limits import REFEREE
from cutcard.replies import Listing
from cutcard.turns import GameState
from cutcard.view import Person, View
from cutcard_server.table import facts
from cutcard_server.table.facts import Fact, Play, Shift
from cutcard_server.table.piles import BUILT_IN, DECK, HOLDER
from cutcard_server.table.state import Table

Codes = Sequence[str]
Telling = tuple[Event, Mapping[int, Event]]
"""An event as anyone may see it, and as the places that may see more do."""

ANYONE = -1
"""The viewer with no place, to whom only what is public is told."""

_CACHED_CARDS = 108
"""Steps are cached only for so many cards, two decks with their jokers, which keeps each cache under 3 MB."""


def sees(viewer: int, pile: str, up: bool) -> bool:
    """The whole rule: everyone sees a face-up card, a seat sees its own hand, and a referee every hand."""
    return up or HOLDER.get(pile) == viewer or (viewer == REFEREE and pile in HOLDER)


def reveals(shift: Shift) -> bool:
    """Whether anyone sees a card after this shift that they did not see before it."""
    for viewer in (ANYONE, HOLDER[shift.target]) if shift.target in HOLDER else (ANYONE,):
        after = _seen_after(shift, viewer)
        if after and not set(_seen_before(shift, viewer)).issuperset(after):
            return True
    return False


def _seen_before(shift: Shift, viewer: int) -> list[int]:
    return shift.cards if sees(viewer, shift.source, False) else shift.was_up


def _seen_after(shift: Shift, viewer: int) -> list[int]:
    return shift.cards if sees(viewer, shift.target, False) else shift.now_up


def view(table: Table, viewer: int) -> View:
    codes, up = table.codes, table.up
    return View(
        seats=table.seats,
        pack=table.pack.name,
        decks=table.pack.decks,
        jokers=table.pack.jokers,
        custom=table.pack.custom,
        listed=table.listed,
        practice=table.practice,
        audit=table.audit,
        people=[
            Person(place, each.name, each.away_since is None, each.bot) for place, each in sorted(table.members.items())
        ],
        host=table.host,
        button=table.button,
        round=table.round,
        fresh=table.fresh,
        root=table.commitment.root.hex() if table.commitment else None,
        undo_waiting=list(table.undoable.waiting) if table.undoable else [],
        notes=dict(table.notes),
        shown={name: count for name, pile in table.piles.items() if name in HOLDER and (count := table.shown(pile))},
        piles={
            name: [codes[card] if sees(viewer, name, card in up) else None for card in pile]
            for name, pile in table.piles.items()
        },
        referee=table.referee,
        game=table.game,
        options=dict(table.options),
        state=_game_state(table.play, viewer) if table.play else None,
    )


def _game_state(play: Play, viewer: int) -> GameState:
    """What a seat may do can tell what it holds, so only that seat is told. The game's own state never is."""
    to_act = viewer == play.to_act
    return GameState(
        hand=play.hand,
        turn=play.turn,
        playing=play.playing,
        to_act=play.to_act,
        legal=play.legal if to_act else [],
        default=play.default if to_act else None,
        chips=play.chips,
        stake=play.stake,
        sitting_out=play.sitting_out,
        winnings=play.winnings,
        public=msgspec.json.decode(play.public),
        stopped=play.stopped,
    )


def listing(table: Table) -> Listing:
    seated = [table.members[seat] for seat in table.seated_from(0)]
    present = sum(member.away_since is None and not member.bot for member in table.members.values())
    host = None if table.host is None else table.members[table.host].name
    return Listing(
        table.code,
        host,
        table.seats,
        table.seats - len(seated),
        present,
        table.pack.name,
        table.practice,
        table.game,
        table.referee,
    )


def moved_cards(fact: facts.Moved, codes: Codes) -> list[str | None]:
    """The cards of a move, as far as the mover saw them before or sees them after."""
    shift = fact.shifts[0]
    seen = seen_cards(shift, fact.by)
    return [codes[card] if card in seen else None for card in shift.cards]


def seen_cards(shift: Shift, viewer: int) -> set[int]:
    """The cards of a shift that the viewer sees at either end."""
    return {*_seen_before(shift, viewer), *_seen_after(shift, viewer)}


def tell(fact: Fact, seq: int, codes: Codes, referee: bool = False) -> Telling:
    """The event that a fact is, with `referee` for the referee too. `CutGiven` is none."""
    event: Event
    match fact:
        case facts.Dealt():
            plain = None if referee else _tell_plain_deal(fact, seq, codes)
            return plain or _tell_shifts(events.Dealt, fact.shifts, codes, referee, seq=seq, by=fact.by)
        case facts.Shuffled():
            event = events.Shuffled(
                seq=seq,
                by=fact.by,
                cause=fact.cause,
                root=fact.root.hex() if fact.root else None,
                cuts=[SeatCut(seat, cut.hex()) for seat, cut in fact.cuts],
                next_root=fact.next.root.hex() if fact.next else None,
            )
        case facts.Gathered():
            event = events.Gathered(
                seq=seq,
                by=fact.by,
                round=fact.round,
                steps=[_unseen(name, DECK, size) for name, size in fact.sizes.items() if size],
                shown=dict.fromkeys(fact.shown, 0),
                removed=[name for name in fact.sizes if name not in BUILT_IN],
            )
        case facts.Moved():
            return _tell_shifts(events.Moved, fact.shifts, codes, referee, seq=seq, by=fact.by, random=fact.random)
        case facts.Undone():
            return _tell_shifts(events.Undone, fact.shifts, codes, referee, seq=seq, by=fact.by, of=fact.of)
        case facts.Left():
            who = {"place": fact.place, "name": fact.name, "kicked": fact.kicked}
            return _tell_shifts(events.Left, fact.shifts, codes, referee, seq=seq, **who)
        case facts.Said():
            event = events.Said(seq=seq, by=fact.by, text=fact.text, to=fact.to)
            if fact.to is not None:
                return events.Said(seq=seq), dict.fromkeys([fact.by, *fact.to], event)
        case facts.Acted():
            return _tell_act(fact, seq)
        case facts.Announced():
            event = events.Announced(seq=seq, text=fact.text, seat=fact.seat)
        case facts.StateChanged():
            event = events.StateChanged(seq=seq, state=_game_state(fact.play, ANYONE))
            if (seat := fact.play.to_act) is not None:
                return event, {seat: events.StateChanged(seq=seq, state=_game_state(fact.play, seat))}
        case facts.Stacked():
            event = events.Stacked(seq=seq, by=fact.by, count=fact.count)
        case facts.Noted():
            event = events.Noted(seq=seq, by=fact.by, key=fact.key, value=fact.value)
        case facts.Joined():
            event = events.Joined(seq=seq, place=fact.place, name=fact.name, bot=fact.bot)
        case facts.WentAway():
            event = events.WentAway(seq=seq, place=fact.place)
        case facts.Returned():
            event = events.Returned(seq=seq, place=fact.place)
        case facts.HostChanged():
            event = events.HostChanged(seq=seq, host=fact.host)
        case facts.ButtonMoved():
            event = events.ButtonMoved(seq=seq, by=fact.by, button=fact.button)
        case facts.UndoAsked():
            event = events.UndoAsked(seq=seq, by=fact.by, waiting=fact.waiting)
        case facts.UndoDeclined():
            event = events.UndoDeclined(seq=seq, by=fact.by)
        case facts.CutGiven():
            raise ValueError("a cut is no event")
    return event, {}


def retell(fact: Fact, seq: int, codes: Codes, viewer: int) -> Event:
    """A past event, as this viewer was told of it. Chat was for those present, so `ANYONE` gets none."""
    if viewer == ANYONE and isinstance(fact, facts.Said):
        return events.Said(seq=seq)
    public, private = tell(fact, seq, codes, viewer == REFEREE)
    return private.get(viewer, public)


def _tell_act(fact: facts.Acted, seq: int) -> Telling:
    """The cards of an action may be passed face down, so others learn of them only from the piles."""
    action = fact.action
    told: dict[str, Any] = {"by": fact.by, "action": action.action, "amount": action.amount, "choice": action.choice}
    whole = events.Acted(seq=seq, cards=action.cards, data=fact.data, auto=fact.auto, **told)
    if fact.for_referee:
        return events.Acted(seq=seq), {fact.by: whole, REFEREE: whole}
    return events.Acted(seq=seq, auto=fact.auto, **told), {fact.by: whole}


def _tell_plain_deal(fact: facts.Dealt, seq: int, codes: Codes) -> Telling | None:
    """The fast path, for a deal face down into hands that show nothing. A test holds it equal to `_tell_shifts`.

    This is the commonest event and the longest. Its public steps name no card, so they depend only on the deal's
    shape and are made once; each seat's event is those with its own packets filled in. See benchmarks/speed.py.
    """
    shape, dealt = [], 0
    for share in fact.shares:
        if share.up or share.shown or share.at is None or share.pile not in HOLDER:
            return None
        shape.append((share.pile, len(share.cards), share.at))
        dealt += len(share.cards)
    blank, packets = (_cached_blank_deal if dealt <= _CACHED_CARDS else _blank_deal)(tuple(shape), fact.packet)
    private: dict[int, Event] = {}
    for turn, share in enumerate(fact.shares):
        hand, steps = share.pile, blank.copy()
        faces: list[str | None] = [codes[card] for card in share.cards]
        steps[turn :: len(shape)] = [Step(DECK, hand, faces[part], None, put) for part, put in packets[turn]]
        private[HOLDER[hand]] = events.Dealt(seq=seq, by=fact.by, steps=steps)
    return events.Dealt(seq=seq, by=fact.by, steps=blank), private


def _blank_deal(
    shape: tuple[tuple[str, int, int], ...], packet: int
) -> tuple[list[Step], list[list[tuple[slice, list[int] | None]]]]:
    """A deal's public steps; and for each hand, which of its cards each packet holds and where they come to lie."""
    blank = []
    packets: list[list[tuple[slice, list[int] | None]]] = [[] for _ in shape]
    for start in range(0, shape[0][1], packet):
        for own, (hand, count, at) in zip(packets, shape, strict=True):
            if (stop := min(count, start + packet)) > start:
                blank.append(_unseen(DECK, hand, stop - start))
                own.append((slice(start, stop), list(range(at + start, at + stop)) if at + start else None))
    return blank, packets


_cached_blank_deal = lru_cache(maxsize=64)(_blank_deal)


def _tell_shifts(
    kind: type[Event], shifts: list[Shift], codes: Codes, referee: bool = False, *, seq: int, **fields: Any
) -> Telling:
    """A seat's steps are the public ones, except for the shifts that touch its own hand."""
    public = [_step(shift, ANYONE, codes) for shift in shifts]
    own_shifts: dict[int, list[int]] = {REFEREE: list(range(len(shifts)))} if referee else {}
    shown = {}
    for index, shift in enumerate(shifts):
        if shift.source in HOLDER:
            own_shifts.setdefault(HOLDER[shift.source], []).append(index)
            if shift.was_up:
                shown[shift.source] = shift.source_shown - len(shift.was_up)
        if shift.target in HOLDER:
            if shift.target != shift.source:
                own_shifts.setdefault(HOLDER[shift.target], []).append(index)
            if shift.now_up:
                shown[shift.target] = shift.target_shown

    def told(viewer: int) -> Event:
        steps = public.copy()
        for index in own_shifts[viewer]:
            steps[index] = _step(shifts[index], viewer, codes)
        return kind(seq=seq, steps=steps, shown=shown, **fields)

    return kind(seq=seq, steps=public, shown=shown, **fields), _OnDemand(own_shifts, told) if own_shifts else {}


class _OnDemand(Mapping[int, Event]):
    """Private events that are built at each lookup, so that a place which is not told costs nothing."""

    def __init__(self, places: Collection[int], build: Callable[[int], Event]) -> None:
        self._places, self._build = places, build

    def __getitem__(self, place: int) -> Event:
        if place not in self._places:
            raise KeyError(place)
        return self._build(place)

    def __contains__(self, place: object) -> bool:
        return place in self._places

    def __iter__(self) -> Iterator[int]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)


def _step(shift: Shift, viewer: int, codes: Codes) -> Step:
    cards, before, after = shift.cards, _seen_before(shift, viewer), _seen_after(shift, viewer)
    out_of_sight = before and len(after) < len(cards) and not set(after).issuperset(before)
    return Step(
        shift.source,
        shift.target,
        _faces(cards, after, codes),
        _positions(shift.take, shift.source, shift.source_shown, viewer),
        _positions(shift.put, shift.target, shift.target_shown, viewer),
        _faces(cards, before, codes) if out_of_sight else None,
        shift.shuffled,
    )


def _faces(cards: list[int], seen: list[int], codes: Codes) -> list[str | None]:
    """The codes of the cards that are seen, with None for each of the others."""
    if not seen:
        return [None] * len(cards)
    if len(cards) == 1:  # The long events are a thousand steps of one card each.
        return [codes[seen[0]]]
    visible = set(seen)
    return [codes[card] if card in visible else None for card in cards]


def _positions(positions: list[int], pile: str, shown: int, viewer: int) -> list[int] | None:
    """Positions as the viewer has them. In another seat's hand a concealed card is simply the first null."""
    concealed = pile in HOLDER and not sees(viewer, pile, False)
    if len(positions) == 1:
        position = shown if concealed and positions[0] > shown else positions[0]
        return [position] if position else None
    if concealed:
        nulls = iter(range(shown, shown + len(positions)))
        positions = [position if position < shown else next(nulls) for position in positions]
    return None if positions == list(range(len(positions))) else positions


def _unseen(source: str, target: str, count: int) -> Step:
    return _cached_unseen(source, target, count) if count <= _CACHED_CARDS else Step(source, target, [None] * count)


@lru_cache(maxsize=1024)
def _cached_unseen(source: str, target: str, count: int) -> Step:
    return Step(source, target, [None] * count)
