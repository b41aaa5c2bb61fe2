"""Checks every message that one place receives at a table without a game, against protocol.md.

The generator's tables are simple, which keeps the rules short: a standard pack, every seat taken, the button at seat 0,
and no face-up card outside `discard`.
"""

from functools import cache

from cutcard_tools.load.generator.messages import Cards, Message, Step, View
from cutcard_tools.load.generator.place_checker import PlaceChecker
from cutcard_tools.load.generator.table_audit import ANSWERED, TableAudit

PACK = frozenset(rank + suit for rank in "23456789TJQKA" for suit in "cdhs")
DISCARD = "discard"

_WHOLE = {"deck": len(PACK)}


class _ExpectedDeal:
    """A correct deal and the gathering that follows it, as one place sees them.

    Checking these is most of the generator's work, so each is recognised by one comparison of lists. Anything that
    differs takes the slow path, which names the fault.
    """

    def __init__(self, seats: int, count: int, place: int) -> None:
        hands = [f"hand:{seat}" for seat in range(seats)]
        # A card at a time, from the left of the button round to the button.
        self.deal = [Step("deck", hand, (None,)) for hand in hands[1:] + hands[:1]] * count
        self.turns = slice((place - 1) % seats, None, seats) if place < seats else slice(0)
        self.own: dict[Cards, Step] = {(card,): Step("deck", f"hand:{place}", (card,)) for card in PACK}
        self.sizes = {"deck": len(PACK) - seats * count} | dict.fromkeys(hands, count)
        self.gathering = [Step(hand, "deck", (None,) * count) for hand in hands]


_usual = cache(_ExpectedDeal)


class Checker(PlaceChecker):
    def __init__(self, audit: TableAudit, place: int, seq: int, view: View) -> None:
        super().__init__(audit, place, seq)
        plan = audit.stats.plan
        self._usual = _usual(plan.seats, plan.hand, min(place, plan.seats))
        self._caused: list[tuple[int, str]] = []
        self._sizes = _WHOLE
        self.hand: list[str | None] = []
        self.view(seq, view, "hand_size")

    def _check_event(self, event: Message) -> None:
        kind = event.type
        if kind == "dealt":
            self._dealt(event.steps)
        elif kind == "gathered":
            self._gathered(event)
        elif event.steps or kind == "moved":
            self._fold(event.steps)
            if kind == "moved" and [len(step.cards) for step in event.steps] != [1]:
                self.fault("hand_size", "a move of one card moved another number")
        if event.by == self._place and kind in ANSWERED:
            self._caused.append((self.seq, kind))

    def _check_reply(self, id: int, seq: int, kind: str) -> None:
        """Match an `ok` to its event. The sender gets a command's event before the reply, so exactly one must match."""
        while self._caused and self._caused[0][0] < seq:
            self._unclaimed()
        if self._caused and self._caused[0] == (seq, kind):
            del self._caused[0]
        elif seq > self._skipped_to:
            self.fault("lost", f"command {id} was acknowledged at seq {seq}, with no {kind} event there")

    def all_answered(self) -> None:
        while self._caused:
            self._unclaimed()

    def _check_view(self, view: View) -> None:
        for pile, cards in view.piles.items():
            self._check_hidden(pile, cards)

    def _compare(self, view: View, kind: str) -> None:
        sizes = {pile: len(cards) for pile, cards in view.piles.items() if cards}
        if sizes != (folded := {pile: size for pile, size in self._sizes.items() if size}):
            self.fault(kind, f"the view has {sizes}, but the events came to {folded}")
        elif set(view.piles.get(self._own, ())) != set(self.hand):
            self.fault(kind, f"the view has the hand {view.piles.get(self._own)}, but the events gave {self.hand}")

    def _adopt(self, view: View) -> None:
        self._sizes = {"deck": 0} | {pile: len(cards) for pile, cards in view.piles.items()}
        self.hand, self._round = list(view.piles.get(self._own, ())), view.round

    def _unclaimed(self) -> None:
        seq, kind = self._caused.pop(0)
        self.fault("applied_twice", f"no acknowledged command accounts for this place's {kind} at seq {seq}")

    def _dealt(self, steps: list[Step]) -> None:
        usual = self._usual
        if len(steps) == len(usual.deal) and self._sizes == _WHOLE:
            expected: list[Step | None] = [*usual.deal]
            own = steps[usual.turns]
            if own:
                expected[usual.turns] = [usual.own.get(step.cards) for step in own]
            if steps == expected:
                self._sizes = usual.sizes
                return self._draw([step.cards[0] for step in own])
        plan, order = self._audit.stats.plan, [step.to for step in steps for _ in step.cards]
        sizes = [order.count(f"hand:{seat}") for seat in range(plan.seats)]
        if sizes != [plan.hand] * plan.seats or len(order) != len(usual.deal):
            self.fault("hand_size", f"a deal of {plan.hand} each gave {sizes}, and {len(order)} in all")
        elif [(step.source, step.to) for step in steps] != [(step.source, step.to) for step in usual.deal]:
            self.fault("rotation", f"dealt to {' '.join(order)}".replace("hand:", ""))
        return self._fold(steps)

    def _fold(self, steps: list[Step]) -> None:
        sizes = self._sizes = self._sizes.copy()  # `_ExpectedDeal.sizes` is shared, so it must not change.
        for step in steps:
            source, to, cards = step.source, step.to, step.cards
            sizes[source] = sizes.get(source, 0) - len(cards)
            sizes[to] = sizes.get(to, 0) + len(cards)
            if step.was:
                self._check_hidden(source, step.was)
            if to == self._own:
                self._draw(list(cards))
            elif any(cards):
                self._check_hidden(to, cards)
                if source == self._own and to == DISCARD:
                    self._discard(cards)

    def _gathered(self, event: Message) -> None:
        if self._sizes is not self._usual.sizes or event.steps != self._usual.gathering:
            self._fold(event.steps)
            if self._sizes["deck"] != len(PACK) and self.seq - 1 > self._skipped_to:
                self.fault("hand_size", f"the gathered deck has {self._sizes['deck']} cards")
        self._sizes, self.hand, self._round = _WHOLE, [], event.round

    def _draw(self, cards: list[str | None]) -> None:
        out = self._audit.out[self._round]
        for card in cards:
            if card not in PACK:
                self.fault("hand_size", f"its own hand was given {card!r}, which is no card of the pack")
            elif card in out:
                self.fault("card_twice", f"{card} left the deck twice in round {self._round}")
            out.add(card)
        self.hand += cards

    def _discard(self, cards: Cards) -> None:
        for card in cards:
            if card in self.hand:
                self.hand.remove(card)
            else:
                self.fault("card_twice", f"{card} left a hand that did not hold it")

    def _check_hidden(self, pile: str, cards: Cards) -> None:
        if pile != self._own and pile != DISCARD and any(cards):
            self.fault("secret", f"it was shown {' '.join(filter(None, cards))} in {pile}")
