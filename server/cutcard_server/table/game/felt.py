"""The `Felt` of a real table. A game's moves become facts, worked out on a copy so that deciding changes nothing.

Every argument is made a plain value first, since facts are stored and sent without a further check.
"""

from collections.abc import Sequence
from copy import copy

from cutcard import Card
from cutcard.limits import REFEREE
from cutcard_server.games import values
from cutcard_server.table.context import Context, check_targets, check_text
from cutcard_server.table.facts import Announced, ButtonMoved, Fact, Moved
from cutcard_server.table.piles import DECK, MUCK
from cutcard_server.table.rules import dealing, moving, shuffles
from cutcard_server.table.state import Table

MOST_FACTS_PER_STEP = 1_000
"""A game that makes more events than this from one action is taken to be stuck in a loop."""


class TableFelt:
    """`facts` collects what the game did."""

    def __init__(self, table: Table, chips: list[int], context: Context) -> None:
        self._table = copy(table)
        self._table.piles = {name: pile.copy() for name, pile in table.piles.items()}
        self._table.up = table.up.copy()
        self._table.handled = table.handled.copy()
        self._context = context
        self.seats = table.seats
        self.chips = chips
        self.players: list[int | None] = [None] * table.seats
        self.facts: list[Fact] = []

    @property
    def button(self) -> int:
        return self._table.button

    @button.setter
    def button(self, seat: int) -> None:
        if (seat := self._seat(seat)) != self._table.button:
            self._record(ButtonMoved(REFEREE, seat))

    def cards(self, pile: str) -> list[Card]:
        if pile in (DECK, MUCK):
            raise ValueError(f"a game cannot read the {pile}")
        codes = self._table.codes
        return [Card.parse(codes[card]) for card in self._table.piles.get(pile, ())]

    def size(self, pile: str) -> int:
        return len(self._table.piles.get(pile, ()))

    def shuffle(self, *, gather: bool = True) -> None:
        if gather and not self._table.fresh:
            self._record(shuffles.gathered(self._table, REFEREE))
        self._record(shuffles.shuffled(self._table, self._table.piles[DECK], REFEREE, "asked", self._context))

    def deal(self, count: int, to: Sequence[str], *, packet: int = 1, up: bool = False) -> None:
        count = values.whole(count)
        packet = values.whole(min(packet, count) if isinstance(packet, int | float) else packet)
        piles = [values.text(pile) for pile in to]
        if count < 1 or packet < 1 or not piles:
            raise ValueError("a deal needs at least one card and one pile")
        targets = dealing.checked_targets(self._table, piles, self._context)
        faces = [bool(up) and pile != MUCK for pile in targets]
        if self._table.fresh:
            self.shuffle()
        self._record(*dealing.dealt(self._table, REFEREE, targets, faces, count, packet, self._context, at_end=True))

    def move(self, source: str, target: str, cards: Sequence[Card] | None = None, *, up: bool = False) -> None:
        source, target, up = values.text(source), values.text(target), bool(up)
        table, held = self._table, self.cards(source)
        check_targets(table, [target], self._context.limits)
        take = list(range(len(held))) if cards is None else self._positions(source, held, cards, source == target, up)
        if take:
            up = up and target not in (DECK, MUCK)
            self._record(
                Moved(REFEREE, False, [moving.card_move_of(table, table.piles, source, target, take, up, "bottom")[0]])
            )

    def _positions(self, source: str, held: list[Card], cards: Sequence[Card], turning: bool, up: bool) -> list[int]:
        """Where the named cards lie in the source pile.

        When a card is being turned over, prefer a copy that does not face that way yet. Otherwise prefer the less
        private copy.
        """
        table, pile = self._table, self._table.piles.get(source, [])

        def preference(position: int) -> tuple[bool, tuple[bool, bool]]:
            return turning and (pile[position] in table.up) == up, table.privacy(pile[position])

        copies: dict[Card, list[int]] = {}
        for position, card in enumerate(held):
            copies.setdefault(card, []).append(position)
        take = []
        for card in cards:
            if not copies.get(card):
                raise ValueError(f"{source} does not hold a card that was to be moved")
            take.append(min(copies[card], key=preference))
            copies[card].remove(take[-1])
        return take

    def announce(self, text: str, seat: int | None = None, *, you: str | None = None, result: bool = False) -> None:
        text = check_text(values.text(text), "an announcement", "chat_chars", self._context.limits)
        if you is not None:
            you = check_text(values.text(you), "an announcement", "chat_chars", self._context.limits)
        self._record(Announced(text, None if seat is None else self._seat(seat), you, bool(result)))

    def _seat(self, seat: int) -> int:
        if not 0 <= (seat := values.whole(seat)) < self._table.seats:
            raise ValueError("the table has no such seat")
        return seat

    def _record(self, *facts: Fact) -> None:
        if len(self.facts) >= MOST_FACTS_PER_STEP:
            raise RuntimeError(f"more than {MOST_FACTS_PER_STEP} events came of one action")
        for fact in facts:
            self._table.apply(fact)
            self.facts.append(fact)
