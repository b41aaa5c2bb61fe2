"""Builds any legal action from a few picks among numbered options.

The first pick names the action together with its first argument. Each further card, the choice and the amount take one
more pick each. So a bet or a played card is one pick, and passing three cards is three. Where what has been picked
is a whole action and could also go on, as with a pair that could become three of a kind, one more pick stops there.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Literal

from cutcard.turns import Action, Legal, Turn, amounts_of
from cutcard_tools.rl.layout import Layout, OwnFeatures

MOST_EXACT_AMOUNTS = 32
"""An action with more amounts than this is offered in a few sizes."""

SIZES = ["min", "min+1", "min+2", "min+5", "quarter", "half", "max"]
"""The least amount; 1, 2 and 5 steps more; a quarter and half of the way to the most; and the most."""

SPARE_ACTIONS = [f"other {number}" for number in range(1, 9)]
"""These stand, in order, for the options that the layout has no action for. If there are too many, the last of these
leads to the next ones."""

Amounts = dict[int, int | None]
"""The amounts on offer, each with the number of its action, or None if the layout has none for it."""

Option = tuple[Legal, Literal["card", "choice", "amount", "stop"], Any]
"""A form of an action, and the argument that a pick would add to it."""


def action_name(action: str, argument: str | int) -> str:
    return f"{action} {argument}"


def choice_name(action: str, choice: str) -> str:
    return f"{action} ({choice})"


def stop_name(action: str) -> str:
    return f"{action} done"


class ActionSet:
    """The numbered actions of one layout."""

    def __init__(self, layout: Layout, own: OwnFeatures | None) -> None:
        self.numbers = {name: number for number, name in enumerate(layout.actions)}
        self.spare = [self.numbers[name] for name in SPARE_ACTIONS]
        self.ranged = {*layout.exact, *layout.sized}
        sizes, self._amounts = (own.SIZES, own.amounts) if own else (SIZES, _usual_amounts)
        self._sized = {
            action: tuple(self.numbers.get(action_name(action, size)) for size in sizes) for action in layout.sized
        }
        self._unknown_sizes = (None,) * len(sizes)
        self.by_card: dict[str, dict[str, int]] = {}
        """The number of each action with each card."""
        for name, number in self.numbers.items():
            action, _, argument = name.rpartition(" ")
            self.by_card.setdefault(action, {})[argument] = number

    def amount_options(self, turn: Turn[Any], legal: Legal) -> Amounts:
        action = legal.action
        if action not in self._sized and len(amounts := amounts_of(legal)) <= MOST_EXACT_AMOUNTS:
            return {amount: self.numbers.get(action_name(action, amount)) for amount in amounts}
        numbers = self._sized.get(action, self._unknown_sizes)
        return _legal_sizes(numbers, legal.min, legal.max, legal.step, *self._amounts(turn, legal))


@lru_cache(maxsize=4096)  # The same few bets come up in hand after hand.
def _legal_sizes(numbers: tuple[int | None, ...], least: int, most: int | None, step: int, *sizes: int) -> Amounts:
    """Where two sizes are the same amount, the later is offered, so that the most always has the last name."""
    amounts = amounts_of(Legal("", least, most, step))
    options: Amounts = {int(size): number for size, number in zip(sizes, numbers, strict=True) if size in amounts}
    return options or {least: numbers[0]}


def _usual_amounts(turn: Turn[Any], legal: Legal) -> list[int]:
    amounts = amounts_of(legal)
    last = len(amounts) - 1
    return [amounts.start + count * legal.step for count in (0, 1, 2, 5, last // 4, last // 2, last)]


class Decision:
    """One seat's turn, from the first pick to the whole action.

    Several `Legal`s may be forms of one action. An option is offered if any form that fits the picks so far allows it.
    """

    __slots__ = ("_actions", "_cards", "_choice", "_forms", "_overflow", "offered", "picked", "turn")

    def __init__(self, actions: ActionSet, turn: Turn[Any]) -> None:
        self.turn = turn
        self.picked: list[int] = []
        self.offered: dict[int, Option | None] = {}
        """By number. None leads to the options for which there was no spare action."""
        self._actions = actions
        self._forms = turn.legal
        self._cards: list[str] = []
        self._choice: str | None = None
        self._overflow: dict[tuple[str, str, Any], Option] = {}
        for legal in turn.legal:
            if not self._offer_arguments(legal):
                self._offer(actions.numbers.get(legal.action), (legal, "stop", None))
        if self._overflow:
            self._offer_overflow()

    def _next_cards(self, legal: Legal) -> tuple[Sequence[str], bool]:
        """The cards that may be picked next, and whether those picked are enough."""
        if legal.sets:
            rests = [rest for cards in legal.sets if (rest := _without(cards, self._cards)) is not None]
            more = dict.fromkeys(code for rest in rests for code in rest) if self._choice is None else ()
            return [*more], [] in rests
        if not legal.cards or len(self._cards) >= legal.count:
            return (), True
        if not self._cards:
            return legal.cards, False
        return [code for code in legal.cards if legal.cards.count(code) > self._cards.count(code)], False

    def _offer_arguments(self, legal: Legal) -> bool:
        """Offer what may come next in this form. Return whether it needs any of that to be a whole action."""
        actions, offered = self._actions, self.offered
        cards, enough = self._next_cards(legal)
        if cards:
            numbers = actions.by_card.get(legal.action, {})
            for code in cards:
                if (number := numbers.get(code)) is None or number in offered:
                    self._offer(number, (legal, "card", code))
                else:
                    offered[number] = legal, "card", code
        if not enough:
            return True
        if legal.choices and self._choice is None:
            for choice in legal.choices:
                self._offer(actions.numbers.get(choice_name(legal.action, choice)), (legal, "choice", choice))
        elif legal.min is not None and (legal.action in actions.ranged or legal.max not in (legal.min, None)):
            for amount, number in actions.amount_options(self.turn, legal).items():
                self._offer(number, (legal, "amount", amount))
        else:
            return False
        return True

    def _offer(self, number: int | None, option: Option) -> None:
        """An option that has no number, or whose number means something else in another form, gets a spare one."""
        held = None if number is None else self.offered.setdefault(number, option)
        if held is not option and (held is None or _meaning(held) != _meaning(option)):
            self._overflow.setdefault(_meaning(option), option)

    def _offer_overflow(self) -> None:
        spare, waiting = self._actions.spare, self._overflow
        self.offered.update(zip(spare, waiting.values(), strict=False))
        if len(waiting) > len(spare):
            self.offered[spare[-1]] = None
            self._overflow = dict(list(waiting.items())[len(spare) - 1 :])

    def pick(self, number: int) -> Action | None:
        """Take one of `offered`. Return the action if it is now whole."""
        option, self.offered = self.offered[number], {}
        if option is None:
            self._offer_overflow()
            return None
        legal, kind, argument = option
        if kind in ("amount", "stop"):
            return self._action(legal, argument)
        if len(self._forms) > 1:
            self._forms = [form for form in self._forms if form.action == legal.action and self._allows(form, option)]
        self.picked.append(number)
        if kind == "card":
            self._cards.append(argument)
        else:
            self._choice = argument
        self._overflow = {}
        whole = [form for form in self._forms if not self._offer_arguments(form)]
        if whole and not (self.offered or self._overflow):
            return self._action(whole[0], None)
        if whole:
            self._offer(self._actions.numbers.get(stop_name(legal.action)), (whole[0], "stop", None))
        self._offer_overflow()
        return None

    def _allows(self, form: Legal, option: Option) -> bool:
        legal, kind, argument = option
        if form is legal:
            return True
        cards, enough = self._next_cards(form)
        return argument in cards if kind == "card" else enough and argument in (form.choices or ())

    def _action(self, legal: Legal, amount: int | None) -> Action:
        """A set's cards are in the game's own order, as in an action that a table has checked."""
        cards = None if legal.cards is None else self._cards
        if legal.sets:
            cards = next([*each] for each in legal.sets if _without(each, self._cards) == [])
        return Action(legal.action, legal.min if amount is None else amount, cards, self._choice)


def _meaning(option: Option) -> tuple[str, str, Any]:
    legal, kind, argument = option
    return legal.action, kind, legal.min if kind == "stop" else argument


def _without(cards: list[str], picked: list[str]) -> list[str] | None:
    """What is left of a set, or None if it lacks any of the picked cards."""
    rest = cards.copy()
    for code in picked:
        if code not in rest:
            return None
        rest.remove(code)
    return rest
