"""The `Felt` of a real table. A game's moves become facts, worked out on a copy so that deciding changes nothing.

Every argument is made a plain value first, since facts are stored and sent without a further check.
"""

from collections.abc import Sequence
from copy import copy
from functools import partial

from cutcard import Card
from cutcard.display import with_names
from cutcard.limits import REFEREE
from cutcard_server.engine.context import Context, check_targets
from cutcard_server.engine.facts import Announced, ButtonMoved, Fact, Moved
from cutcard_server.engine.piles import DECK, MUCK
from cutcard_server.engine.plugin import felt_checks, values
from cutcard_server.engine.rules import dealing, moving, shuffles
from cutcard_server.engine.state import Table, parsed_cards
from cutcard_server.engine.wording import name_at

MOST_FACTS_PER_STEP = 1_000
"""A game that makes more events than this from one action is taken to be stuck in a loop."""


class TableFelt(felt_checks.TurnRequests):
    """`facts` collects what the game did."""

    def __init__(self, table: Table, chips: list[int], context: Context) -> None:
        self._table = self._original = table
        self._context = context
        self.seats = table.seats
        self.chips = chips
        self.players: list[int | None] = [None] * table.seats
        self.facts: list[Fact] = []
        self.reading_ms = 0
        self.fills_in_names = False
        """Whether `{2}` in an announcement stands for a name. It does in a game that has an `about`."""

    @property
    def button(self) -> int:
        return self._table.button

    @button.setter
    def button(self, seat: int) -> None:
        if (seat := felt_checks.seat_number(seat, self.seats)) != self._table.button:
            self._record(ButtonMoved(REFEREE, seat))

    def cards(self, pile: str) -> list[Card]:
        felt_checks.check_readable(pile)
        pack = parsed_cards(self._table.pack)
        return [pack[card] for card in self._table.piles.get(pile, ())]

    def size(self, pile: str) -> int:
        return len(self._table.piles.get(pile, ()))

    def shuffle(self, *, gather: bool = True) -> None:
        if gather and not self._table.fresh:
            self._record(shuffles.gathered(self._table, REFEREE))
        self._record(shuffles.shuffled(self._table, self._table.piles[DECK], REFEREE, "asked", self._context))

    def deal(self, count: int, to: Sequence[str], *, packet: int = 1, up: bool = False) -> None:
        count, piles, packet = felt_checks.deal_arguments(count, to, packet)
        targets = dealing.checked_targets(self._table, piles, self._context)
        faces = [bool(up) and pile != MUCK for pile in targets]
        if self._table.fresh:
            self.shuffle()
        self._record(*dealing.dealt(self._table, REFEREE, targets, faces, count, packet, self._context, at_end=True))

    def move(self, source: str, target: str, cards: Sequence[Card] | None = None, *, up: bool = False) -> None:
        source, target, up = values.text(source), values.text(target), bool(up)
        table, held = self._table, self.cards(source)
        check_targets(table, [target], self._context.limits)

        def lies(position: int) -> tuple[bool, bool]:
            card = table.piles[source][position]
            return card in table.up, card in table.handled

        turning_to = up if source == target else None
        take = [*range(len(held))] if cards is None else felt_checks.positions_of(cards, source, held, turning_to, lies)
        if take:
            up = up and target not in (DECK, MUCK)
            self._record(
                Moved(REFEREE, False, [moving.card_move_of(table, table.piles, source, target, take, up, "bottom")[0]])
            )

    def announce(
        self, text: str, seat: int | None = None, *, you: str | None = None, result: bool = False, pause_s: float = 0
    ) -> None:
        text, seat, you = felt_checks.announcement(text, seat, you, self.seats, self._context.limits)
        if self.fills_in_names:
            name = partial(name_at, self._table)
            text, you = with_names(text, name), you and with_names(you, name)
        pause_ms = felt_checks.pause_ms(pause_s)
        self.reading_ms = min(self.reading_ms + pause_ms, felt_checks.LONGEST_READING_S * 1000)
        self._record(Announced(text, seat, you, bool(result), pause_ms))

    def _record(self, *facts: Fact) -> None:
        if len(self.facts) >= MOST_FACTS_PER_STEP:
            raise RuntimeError(f"more than {MOST_FACTS_PER_STEP} events came of one action")
        if self._table is self._original:  # Many turns move no card, and need no copy.
            table = self._table = copy(self._original)
            table.piles = {name: pile.copy() for name, pile in table.piles.items()}
            table.up, table.handled = table.up.copy(), table.handled.copy()
        for fact in facts:
            self._table.apply(fact)
            self.facts.append(fact)
