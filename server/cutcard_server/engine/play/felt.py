"""The one `Felt`, of the dealer and of a `LocalTable` alike. It moves a game's cards, and notes the facts.

Every argument is made a plain value first, since facts are stored and sent without a further check.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache, partial

from msgspec.structs import replace

from cutcard import Card
from cutcard.display import with_names
from cutcard.events import Cause
from cutcard.limits import REFEREE, Limits
from cutcard.scores import HandScore
from cutcard.turns import codes_of
from cutcard.view import lift
from cutcard_server.engine.context import Context
from cutcard_server.engine.facts import Announced, ButtonMoved, CardMove, Dealt, Fact, Moved, Scored, Shuffled, told
from cutcard_server.engine.packs import copies_in, indexes_by_code, parsed_cards
from cutcard_server.engine.piles import DECK, HOLDER, MUCK, check_deal_targets, check_name, check_new_piles
from cutcard_server.engine.plugin import values
from cutcard_server.engine.plugin.description import checked_score
from cutcard_server.engine.rules import dealing, shuffles
from cutcard_server.engine.state import Table
from cutcard_server.engine.wording import name_at
from cutcard_server.text import check_text

MOST_FACTS_PER_STEP = 1_000
"""A game that makes more events than this from one action is taken to be stuck in a loop."""

LONGEST_PAUSE_S = 10
"""The most that one announcement may ask for."""

LONGEST_READING_S = 30
"""The most that the announcements of one step add to the next wait."""

_FACE_DOWN = frozenset([DECK, MUCK])
_limits = lru_cache(maxsize=16)(Limits)


class TableFelt:
    """It leaves the table that it was given as it is, and works on a copy."""

    def __init__(self, table: Table, chips: list[int], players: list[int | None], context: Context) -> None:
        self.table, self.context = own_copy(table), context
        self.seats, self.chips, self.players = table.seats, chips, players
        self.facts: list[Fact] = []
        """What the game has done."""
        self.notes_cards = self.notes_all = True
        """Whether deals and moves are among the facts, and gathers and scores too. A simulation is quicker without."""
        self.most_facts = MOST_FACTS_PER_STEP
        self.reading_ms = 0
        self.asked_at_once: Sequence[int] = ()
        self.winners: list[int] = []
        self.stacked: str | Iterable[Card | str] | None = None
        """At a practice table, the next shuffle leaves these cards on top, and the rest in the order that they had."""
        self.pack, self._first_seq = parsed_cards(table.pack), table.seq
        self._copies = copies_in(table.pack)

    def give_faces(self, codes: Sequence[str]) -> None:
        """Let each card be the one with that code, to find out what the rules would make of it."""
        self.pack, self._copies = tuple(map(Card.parse, codes)), indexes_by_code(codes)

    @property
    def button(self) -> int:
        return self.table.button

    @button.setter
    def button(self, seat: int) -> None:
        if (seat := values.seat(seat, self.seats)) != self.table.button:
            self._note(ButtonMoved(REFEREE, seat))
            self.table.button = seat

    def cards(self, pile: str) -> list[Card]:
        if pile in _FACE_DOWN:
            raise ValueError(f"a game cannot read the {pile}")
        pack = self.pack
        return [pack[card] for card in self.table.piles.get(pile, ())]

    def size(self, pile: str) -> int:
        return len(self.table.piles.get(pile, ()))

    def shuffle(self, *, gather: bool = True) -> None:
        if gather and not self.table.fresh:
            table = self.table
            if self.notes_all:
                self._note(shuffles.gathered(table, REFEREE))
                table.seq = self._first_seq + len(told(self.facts))
            table.gather(table.round + 1)
        self._shuffle("asked")

    def _shuffle(self, cause: Cause) -> None:
        table = self.table
        if self.stacked is not None and table.practice:
            wanted, self.stacked = self.stacked, None
            fact = Shuffled(REFEREE, cause, shuffles.with_on_top(table, codes_of(wanted)))
        else:
            fact = shuffles.shuffled(table, table.piles[DECK], REFEREE, cause, self.context)
        self._note(fact)
        table.shuffle(fact)

    def deal(self, count: int, to: Sequence[str], *, packet: int = 1, up: bool = False) -> None:
        count, piles, packet = _plain_deal(count, (to,) if type(to) is str else tuple(to), packet, self.seats)
        table, sharing = self.table, len(piles)
        if len(table.piles) + sharing > self.context.limits.piles:
            check_new_piles(piles, table.piles, self.seats, self.context.limits)
        if table.fresh:
            self._shuffle("fresh")
        shares = dealing.portions(deck := table.piles[DECK], sharing, count, packet)
        table.piles[DECK] = deck[count * sharing :]
        if self.notes_cards:
            self._note(Dealt(REFEREE, packet, [*map(partial(dealing.dealt_pile, table, bool(up)), piles, shares)]))
        for name in piles:
            _lay(table, name, shares.pop(0), up and name != MUCK)

    def move(self, source: str, target: str, cards: Sequence[Card] | None = None, *, up: bool = False) -> None:
        source, target = _plain_move(source, target, self.seats, cards is not None)
        table = self.table
        if len(table.piles) >= self.context.limits.piles:
            check_new_piles([target], table.piles, self.seats, self.context.limits)
        pile, face_up = [*table.piles.get(source, ())], table.up
        take = None if cards is None else self._positions(cards, pile, source, bool(up) if target == source else None)
        source_shown = table.shown(pile) if self.notes_cards and source in HOLDER else 0
        if not (taken := lift(pile, take, len(pile))):
            return
        table.piles[source] = pile
        if was_up := [] if face_up.isdisjoint(taken) else [card for card in taken if card in face_up]:
            face_up.difference_update(was_up)
        if target == DECK:
            table.handled.difference_update(taken)
        elif was_up or source != target:
            table.handled.update(taken)
        at = _lay(table, target, taken, up := bool(up) and target not in _FACE_DOWN)
        if self.notes_cards:
            take, put = take or [*range(len(taken))], [at] if len(taken) == 1 else [*range(at, at + len(taken))]
            shown = table.shown(table.piles[target]) if target in HOLDER else 0
            card_move = CardMove(source, target, taken, take, put, was_up, taken if up else [], source_shown, shown)
            self._note(Moved(REFEREE, False, [card_move]))

    def _positions(self, cards: Sequence[Card], pile: list[int], source: str, turning_up: bool | None) -> list[int]:
        """Where the named cards are in a pile.

        Of a card's copies, one that does not face that way yet is turned over first. Otherwise the one that others
        know most about is taken, or the round's proof would open both.
        """
        table = self.table
        take: list[int] = []
        for card in cards:
            if type(card) is not Card:
                raise TypeError("move takes a list of Cards; cards_of(action) gives those of an action")
            copies = []
            for index in self._copies.get(card.code, ()):
                if index in pile and (at := pile.index(index)) not in take:
                    copies.append(at)
            if not copies:
                raise ValueError(f"{source} does not hold a card that was to be moved")
            if len(copies) > 1:
                copies.sort(key=lambda at: ((pile[at] in table.up) == turning_up, table.privacy(pile[at]), at))
            take.append(copies[0])
        return take

    def announce(
        self,
        text: str,
        seat: int | None = None,
        *,
        you: str | None = None,
        result: bool = False,
        pause_s: float = 0,
        status: str | None = None,
    ) -> None:
        pause_ms = 0 if pause_s == 0 else self._add_reading(pause_s, "an announcement's pause_s")
        text, seat, you = _plain_announcement(text, seat, you, self.seats, self.context.limits.chat_chars)
        if "{" in text or (you and "{" in you):
            name = partial(name_at, self.table)
            text, you = with_names(text, name), you and with_names(you, name)
        if status is not None:
            status = _line(status, self.context.limits.chat_chars)
        self._note(Announced(text, seat, you, bool(result), pause_ms, status))

    def give_time(self, seconds: float) -> None:
        self._add_reading(seconds, "the time that give_time gives")

    def _add_reading(self, seconds: float, what: str) -> int:
        if not 0 <= seconds <= LONGEST_PAUSE_S:
            raise ValueError(f"{what} is from 0 to {LONGEST_PAUSE_S}")
        added_ms = round(float(seconds) * 1000)
        self.reading_ms = min(self.reading_ms + added_ms, LONGEST_READING_S * 1000)
        return added_ms

    def write_score(self, line: HandScore | None) -> None:
        if self.notes_all:
            self._note(Scored(None if line is None else checked_score(line, self.seats)))

    def ask_at_once(self, seats: Iterable[int]) -> None:
        self.asked_at_once = self._distinct(seats, "ask_at_once")

    def end_game(self, winners: Iterable[int]) -> None:
        self.winners = sorted(self._distinct(winners, "end_game"))

    def _distinct(self, seats: Iterable[int], call: str) -> list[int]:
        chosen = [values.seat(seat, self.seats) for seat in seats]
        if not chosen or len(set(chosen)) < len(chosen):
            raise ValueError(f"{call} needs at least one seat, and none twice")
        return chosen

    def _note(self, fact: Fact) -> None:
        if len(self.facts) >= self.most_facts:
            raise RuntimeError(f"more than {MOST_FACTS_PER_STEP} events came of one action")
        self.facts.append(fact)


def _lay(table: Table, name: str, cards: list[int], up: bool) -> int:
    """Put cards at a pile's end, or in a hand at the end of those that face the same way. Returns where."""
    pile = table.piles.get(name, [])
    if up and name in HOLDER:
        at = table.shown(pile)
        table.piles[name] = pile[:at] + cards + pile[at:]
    else:
        at = len(pile)
        table.piles[name] = pile + cards
    if up:
        table.up.update(cards)
    return at


def own_copy(table: Table) -> Table:
    """A table for a felt to change. A felt replaces a pile's list and never changes it, so the two can share those."""
    return replace(table, piles=table.piles.copy(), up=table.up.copy(), handled=table.handled.copy())


# A game makes the same few calls in every hand, so those that have passed are remembered.
@lru_cache(maxsize=4096, typed=True)
def _plain_deal(count: int, to: tuple[str, ...], packet: int, seats: int) -> tuple[int, list[str], int]:
    count, piles = values.whole(count), [values.text(pile) for pile in to]
    if (packet := min(count, values.whole(packet))) < 1 or not piles:
        raise ValueError("a deal needs at least one card and one pile")
    check_deal_targets(piles)
    for pile in piles:
        check_name(pile, seats)
    return count, piles, packet


@lru_cache(maxsize=4096)
def _plain_move(source: str, target: str, seats: int, by_name: bool) -> tuple[str, str]:
    if source == DECK or (source == MUCK and not by_name):
        raise ValueError(f"a game cannot read the {source}")
    check_name(target, seats)
    return values.text(source), values.text(target)


@lru_cache(maxsize=4096, typed=True)
def _plain_announcement(
    text: str, seat: int | None, you: str | None, seats: int, longest: int
) -> tuple[str, int | None, str | None]:
    return (
        _line(text, longest),
        None if seat is None else values.seat(seat, seats),
        None if you is None else _line(you, longest),
    )


def _line(text: str, longest: int) -> str:
    return check_text(values.text(text), "an announcement", "chat_chars", _limits(chat_chars=longest))
