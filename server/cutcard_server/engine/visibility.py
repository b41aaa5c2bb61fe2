"""Who sees what. Every view, event and reply is built here, from a list of what is allowed.

Nothing is made by copying state and removing its secrets, so a new field stays private until it is named below.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, assert_never, cast

import msgspec
from msgspec.structs import replace

from cutcard import Card, events
from cutcard.events import CutCall, Event, SeatCut, SeatPledge, Step, Words
from cutcard.fairness.cut_rules import deck_steps
from cutcard.history import HandEvent
from cutcard.limits import REFEREE
from cutcard.replies import Listing
from cutcard.turns import GameState
from cutcard.view import Person, View
from cutcard_server.engine import facts
from cutcard_server.engine.facts import CardMove, Fact
from cutcard_server.engine.narration import Narrator, told_to_referee
from cutcard_server.engine.piles import BUILT_IN, DECK, HOLDER
from cutcard_server.engine.play.readiness import replaceable
from cutcard_server.engine.plugin.values import shared_map
from cutcard_server.engine.progress import GameProgress
from cutcard_server.engine.state import Table

Codes = Sequence[str]
EventVersions = tuple[Event, Mapping[int, Event]]
"""The public version of an event, and the private version for each place that may see more."""

ANYONE = -1
"""The viewer with no place, who sees only what is public."""

GAME_NOTE = "Game"
LISTED_NOTE_CHARS = 40
"""This note says what a table without a game is playing, and so much of it is listed."""

_CACHED_CARDS = 108
"""Steps are cached only for so many cards, two decks with their jokers, which keeps each cache under 3 MB."""


def sees(viewer: int, pile: str, up: bool) -> bool:
    """The whole rule: everyone sees a face-up card, a seat sees its own hand, and a referee every hand."""
    return up or HOLDER.get(pile) == viewer or (viewer == REFEREE and pile in HOLDER)


def reveals(card_move: CardMove) -> bool:
    """Whether anyone sees a card after this move that they did not see before it."""
    for viewer in (ANYONE, HOLDER[card_move.target]) if card_move.target in HOLDER else (ANYONE,):
        after = _seen_after(card_move, viewer)
        if after and not set(_seen_before(card_move, viewer)).issuperset(after):
            return True
    return False


def _seen_before(card_move: CardMove, viewer: int) -> list[int]:
    return card_move.cards if sees(viewer, card_move.source, False) else card_move.was_up


def _seen_after(card_move: CardMove, viewer: int) -> list[int]:
    return card_move.cards if sees(viewer, card_move.target, False) else card_move.now_up


def view(table: Table, viewer: int) -> View:
    codes, up, play = table.codes, table.up, table.play
    return View(
        seats=table.seats,
        pack=table.pack.name,
        decks=table.pack.decks,
        jokers=table.pack.jokers,
        custom=table.pack.custom,
        listed=table.listed,
        practice=table.practice,
        seeded=table.seed is not None,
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
        access=table.access,
        asking=[place for place, member in sorted(table.members.items()) if member.asking],
        state=_own_state(_public_state(play, msgspec.json.decode(play.public)), play, viewer) if play else None,
        call=_call(table.call, viewer if _heard_the_call(table, viewer) else ANYONE, codes) if table.call else None,
        sheet=table.sheet,
    )


def _heard_the_call(table: Table, viewer: int) -> bool:
    """A call can name cards of a hand, which are not for the seat's next occupant."""
    return viewer in table.members and table.members[viewer].since < table.called_at


def _call(fact: facts.CutsCalled, viewer: int, codes: Codes) -> CutCall:
    return CutCall(
        [SeatPledge(seat, pledge.hex()) for seat, pledge in fact.pledges],
        _seat_cuts(fact.cuts),
        fact.fresh,
        deck_steps(_step(card_move, viewer, codes) for card_move in fact.deck_moves),
        fact.skipped,
        fact.deals,
    )


def _seat_cuts(cuts: list[tuple[int, bytes]]) -> list[SeatCut]:
    return [SeatCut(seat, cut.hex()) for seat, cut in cuts]


def cards_seen(
    pack: Sequence[Card], piles: Mapping[str, list[int]], up: set[int], viewer: int, pile: str
) -> list[Card | None]:
    """One pile of a view, as cards."""
    cards = piles.get(pile, ())
    if up.issuperset(cards) or sees(viewer, pile, False):
        return [pack[card] for card in cards]
    if up.isdisjoint(cards):
        return [None] * len(cards)
    return [pack[card] if card in up else None for card in cards]


def _public_state(play: GameProgress, public: dict[str, Any]) -> GameState:
    """Nobody gets the game's private state."""
    state = GameState(  # Python passes at most 15 keywords cheaply, so the fields that are seldom set come apart.
        hand=play.hand,
        turn=play.turn,
        playing=play.playing,
        to_act=play.to_act,
        legal=[],
        default=None,
        chips=play.chips,
        stake=play.stake,
        sitting_out=play.sitting_out,
        winnings=play.winnings,
        public=public,
        stopped=play.stopped,
        paused=play.paused,
        display=play.display,
        reading_ms=play.reading_ms,
    )
    answer = play.readiness
    if play.bank_s and not play.called_turn_s:
        state = replace(state, bank_s=play.bank_s)
    if play.to_act is None or play.declined:
        state = replace(
            state, seats_open=play.seats_open, declined=play.declined, readers=answer.readers, holding=play.holding
        )
    return replace(
        state,
        ready=answer.ready,
        needed=answer.needed,
        over=answer.over,
        waiting_for=answer.waiting_for,
        needs_rebuy=answer.needs_rebuy,
        replaceable=replaceable(play),
        stand_ins=play.stand_ins,
        leaving=play.leaving,
        called_s=play.called_turn_s if play.called_s else 0,
        last_hand=play.finishing and play.to_act is not None,
        next_options=play.next_options,
        tournament=play.tournament.shown if play.tournament else None,
        choosing=play.waiting_on if play.at_once else [],
        winners=play.winners,
    )


def _own_state(state: GameState, play: GameProgress, viewer: int) -> GameState:
    """The public state with the viewer's own turn. Only that seat gets its legal actions, which can reveal cards."""
    if viewer in play.groups:
        state = replace(state, groups=play.groups[viewer])
    if viewer == play.to_act:
        return replace(state, legal=play.legal, default=play.default, prompt=play.prompt)
    if turn := play.turn_of(viewer):
        return replace(state, to_act=viewer, legal=turn.legal, default=turn.default, prompt=turn.prompt)
    return replace(state, chosen=play.at_once[viewer].action) if viewer in play.at_once else state


def _state_events(play: GameProgress, seq: int) -> EventVersions:
    state = _public_state(play, shared_map(play.public))
    private = {}
    seats: Iterable[int] = play.at_once or (() if play.to_act is None else (play.to_act,))
    for seat in {*seats, *play.groups} if play.groups else seats:
        private[seat] = events.StateChanged(seq=seq, state=_own_state(state, play, seat))
    return events.StateChanged(seq=seq, state=state), private


def listing(table: Table) -> Listing:
    seated = [table.members[seat] for seat in table.seated_from(0)]
    present = sum(member.away_since is None and not member.bot for member in table.members.values())
    host = None if table.host is None else table.members[table.host].name
    return Listing(
        table.code,
        host,
        table.seats,
        table.seats - len(seated) if table.access == "open" else 0,
        present,
        table.pack.name,
        table.practice,
        table.game,
        table.referee,
        table.seed is not None,
        None if table.game or GAME_NOTE not in table.notes else str(table.notes[GAME_NOTE])[:LISTED_NOTE_CHARS],
    )


def moved_cards(fact: facts.Moved, codes: Codes) -> list[str | None]:
    """The cards of a move, as far as the mover saw them before or sees them after."""
    card_move = fact.card_moves[0]
    seen = seen_cards(card_move, fact.by)
    return [codes[card] if card in seen else None for card in card_move.cards]


def seen_cards(card_move: CardMove, viewer: int) -> set[int]:
    """The cards of a move that the viewer sees before or after it."""
    return {*_seen_before(card_move, viewer), *_seen_after(card_move, viewer)}


def events_for(
    fact: Fact, seq: int, codes: Codes, referee: bool = False, narrator: Narrator | None = None
) -> EventVersions:
    """The versions of a fact's event, including the referee's if `referee` is set. `CutGiven` has no event."""
    event: Event
    match fact:  # The cases are tried in turn, so the commonest come first.
        case facts.StateChanged():
            return _state_events(fact.play, seq)
        case facts.Acted():
            return _act_events(fact, seq, narrator.acted(fact.by, fact.action, fact.auto) if narrator else None)
        case facts.Announced():
            event = events.Announced(
                seq=seq,
                text=fact.text,
                seat=fact.seat,
                you=fact.you,
                result=fact.result,
                pause_ms=fact.pause_ms,
                status=fact.status,
            )
        case facts.Moved():
            move = fact.card_moves[0]  # A game's move has no other.
            words = narrator.moved(move.source, move.target, len(move.cards), bool(move.now_up)) if narrator else None
            return _card_move_events(
                events.Moved, fact.card_moves, codes, referee, seq=seq, by=fact.by, random=fact.random, words=words
            )
        case facts.Dealt():
            words = None
            if narrator:
                shares = {each.pile: len(each.cards) for each in fact.dealt_piles}
                words = narrator.dealt(shares, any(each.up for each in fact.dealt_piles))
            plain = None if referee else _plain_deal_events(fact, seq, codes, words)
            return plain or _card_move_events(
                events.Dealt, fact.card_moves, codes, referee, seq=seq, by=fact.by, words=words
            )
        case facts.Shuffled():
            event = events.Shuffled(
                seq=seq,
                by=fact.by,
                cause=fact.cause,
                root=fact.root.hex() if fact.root else None,
                cuts=_seat_cuts(fact.cuts),
                next_root=fact.next.root.hex() if fact.next else None,
            )
        case facts.CutsCalled():
            holders = {HOLDER[each.source] for each in fact.deck_moves if each.source in HOLDER}
            viewers = (ANYONE, *holders, REFEREE) if referee else (ANYONE, *holders)
            versions = {viewer: events.CutsCalled(seq=seq, call=_call(fact, viewer, codes)) for viewer in viewers}
            return versions.pop(ANYONE), versions
        case facts.Gathered():
            event = events.Gathered(
                seq=seq,
                by=fact.by,
                round=fact.round,
                steps=[_unseen(name, DECK, size) for name, size in fact.sizes.items() if size],
                shown=dict.fromkeys(fact.shown, 0),
                removed=[name for name in fact.sizes if name not in BUILT_IN],
            )
        case facts.Undone():
            return _card_move_events(events.Undone, fact.card_moves, codes, referee, seq=seq, by=fact.by, of=fact.of)
        case facts.Left():
            who = {"place": fact.place, "name": fact.name, "kicked": fact.kicked}
            return _card_move_events(events.Left, fact.card_moves, codes, referee, seq=seq, **who)
        case facts.Said():
            event = events.Said(seq=seq, by=fact.by, text=fact.text, to=fact.to)
            if fact.to is not None:
                return events.Said(seq=seq), dict.fromkeys([fact.by, *fact.to], event)
        case facts.Stacked():
            event = events.Stacked(seq=seq, by=fact.by, count=fact.count)
        case facts.Noted():
            event = events.Noted(seq=seq, by=fact.by, key=fact.key, value=fact.value)
        case facts.Joined():
            event = events.Joined(seq=seq, place=fact.place, name=fact.name, bot=fact.bot, asking=fact.asking)
        case facts.Scored():
            event = events.Scored(seq=seq, line=fact.line)
        case facts.Reseated():
            event = events.Reseated(seq=seq, by=fact.by, seats=fact.seats, drawn=fact.drawn)
        case facts.Renamed():
            event = events.Renamed(seq=seq, place=fact.place, name=fact.name)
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
        case facts.OptionsChanged():
            event = events.OptionsChanged(seq=seq, options=fact.options)
        case facts.AccessChanged():
            event = events.AccessChanged(seq=seq, access=fact.access)
        case facts.Unlisted():
            event = events.Unlisted(seq=seq)
        case facts.Admitted():
            event = events.Admitted(seq=seq, place=fact.place)
        case facts.Restored():
            event = events.Restored(seq=seq, root=fact.commitment.root.hex() if fact.commitment else None)
        case facts.CutGiven() | facts.PlayerChanged() | facts.TokenReplaced():
            raise ValueError("this fact is no event")
        case _:
            assert_never(fact)
    return event, {}


def event_for_viewer(fact: Fact, seq: int, codes: Codes, viewer: int, narrator: Narrator | None = None) -> Event:
    """A past event, as this viewer received it. Chat was for those present, so `ANYONE` gets it without its text."""
    if viewer == ANYONE and isinstance(fact, facts.Said):
        return events.Said(seq=seq)
    public, private = events_for(fact, seq, codes, viewer == REFEREE, narrator)
    return private.get(viewer, public)


def hand_events(hand: Iterable[Fact], seat: int, codes: Codes) -> list[HandEvent]:
    """The events of a turn's `history`, without their seqs and words."""
    return [cast("HandEvent", event_for_viewer(fact, 0, codes, seat)) for fact in hand if type(fact) in facts.OF_A_HAND]


def steps_seen(fact: facts.Dealt | facts.Moved, seat: int, codes: Codes) -> list[Step]:
    """The steps of a game's deal or move, as in the seat's event."""
    if type(fact) is facts.Moved:
        return [_step(fact.card_moves[0], seat, codes)]
    return event_for_viewer(fact, 0, codes, seat).steps


def _act_events(fact: facts.Acted, seq: int, words: Words | None) -> EventVersions:
    """The cards of an action may be passed face down, so others learn of them only from the piles."""
    action = fact.action
    public = events.Acted(
        seq=seq,
        by=fact.by,
        action=action.action,
        amount=action.amount,
        choice=action.choice,
        auto=fact.auto,
        words=words,
    )
    if action.cards is None and fact.data is None and not fact.for_referee:
        return public, {}
    whole = replace(public, cards=action.cards, data=fact.data)
    if fact.for_referee:
        whole = replace(whole, words=told_to_referee(fact.by, action))
        return events.Acted(seq=seq), {fact.by: whole, REFEREE: whole}
    return public, {fact.by: whole}


def _plain_deal_events(fact: facts.Dealt, seq: int, codes: Codes, words: Words | None = None) -> EventVersions | None:
    """The fast path, for a deal face down into hands that show nothing. A test holds it equal to `_card_move_events`.

    This is the commonest event and the longest. Its public steps name no card, so they depend only on the deal's
    shape and are made once; each seat's event is those with its own packets filled in. See benchmarks/speed.py.
    """
    shape, dealt = [], 0
    for dealt_pile in fact.dealt_piles:
        if dealt_pile.up or dealt_pile.shown or dealt_pile.at is None or dealt_pile.pile not in HOLDER:
            return None
        shape.append((dealt_pile.pile, len(dealt_pile.cards), dealt_pile.at))
        dealt += len(dealt_pile.cards)
    blank, packets = (_cached_blank_deal if dealt <= _CACHED_CARDS else _blank_deal)(tuple(shape), fact.packet)
    private: dict[int, Event] = {}
    for turn, dealt_pile in enumerate(fact.dealt_piles):
        hand, steps = dealt_pile.pile, blank.copy()
        faces: list[str | None] = [codes[card] for card in dealt_pile.cards]
        steps[turn :: len(shape)] = [Step(DECK, hand, faces[part], None, put) for part, put in packets[turn]]
        private[HOLDER[hand]] = events.Dealt(seq=seq, by=fact.by, steps=steps, words=words)
    return events.Dealt(seq=seq, by=fact.by, steps=blank, words=words), private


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


def _card_move_events(
    kind: type[Event], card_moves: list[CardMove], codes: Codes, referee: bool = False, *, seq: int, **fields: Any
) -> EventVersions:
    """A seat's steps are the public ones, except for the moves that touch its own hand."""
    public = [_step(card_move, ANYONE, codes) for card_move in card_moves]
    own_moves: dict[int, list[int]] = {REFEREE: list(range(len(card_moves)))} if referee else {}
    shown = {}
    for index, card_move in enumerate(card_moves):
        if card_move.source in HOLDER:
            own_moves.setdefault(HOLDER[card_move.source], []).append(index)
            if card_move.was_up:
                shown[card_move.source] = card_move.source_shown - len(card_move.was_up)
        if card_move.target in HOLDER:
            if card_move.target != card_move.source:
                own_moves.setdefault(HOLDER[card_move.target], []).append(index)
            if card_move.now_up:
                shown[card_move.target] = card_move.target_shown

    def private_event(viewer: int) -> Event:
        steps = public.copy()
        for index in own_moves[viewer]:
            steps[index] = _step(card_moves[index], viewer, codes)
        return kind(seq=seq, steps=steps, shown=shown, **fields)

    event = kind(seq=seq, steps=public, shown=shown, **fields)
    if len(card_moves) == 1 or not own_moves:
        return event, {viewer: private_event(viewer) for viewer in own_moves}
    return event, _OnDemand(own_moves, private_event)


class _OnDemand(Mapping[int, Event]):
    """Private events that are built at each lookup, so that none is built for a place that is not connected."""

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


def _step(card_move: CardMove, viewer: int, codes: Codes) -> Step:
    source, target, take, put = card_move.source, card_move.target, card_move.take, card_move.put
    before = after = cards = card_move.cards
    if not sees(viewer, source, False):
        before = card_move.was_up
        take = _among_nulls(take, card_move.source_shown) if source in HOLDER else take
    if not sees(viewer, target, False):
        after = card_move.now_up
        put = _among_nulls(put, card_move.target_shown) if target in HOLDER else put
    out_of_sight = before and len(after) < len(cards) and not set(after).issuperset(before)
    was, top = _faces(cards, before, codes) if out_of_sight else None, [*range(len(cards))]
    faces: list[str | None] = _faces(cards, after, codes) if after else [None] * len(cards)
    return Step(
        source, target, faces, None if take == top else take, None if put == top else put, was, card_move.shuffled
    )


def _faces(cards: list[int], seen: list[int], codes: Codes) -> list[str | None]:
    """The codes of the cards that are seen, with None for each of the others."""
    if len(seen) == len(cards):
        return [codes[card] for card in cards]
    visible = set(seen)
    return [codes[card] if card in visible else None for card in cards]


def _among_nulls(positions: list[int], shown: int) -> list[int]:
    """Positions in another seat's hand, where a concealed card is simply the first null."""
    if not shown:
        return [*range(len(positions))]
    nulls = iter(range(shown, shown + len(positions)))
    return [position if position < shown else next(nulls) for position in positions]


def _unseen(source: str, target: str, count: int) -> Step:
    return _cached_unseen(source, target, count) if count <= _CACHED_CARDS else Step(source, target, [None] * count)


@lru_cache(maxsize=1024)
def _cached_unseen(source: str, target: str, count: int) -> Step:
    return Step(source, target, [None] * count)
