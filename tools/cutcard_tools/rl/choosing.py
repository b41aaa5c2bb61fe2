"""Builds any legal action from a few picks among numbered options.

The first pick names the action together with its first argument. Each further card, the choice and the amount take one
more pick each. So a bet or a played card is one pick, and passing three cards is three.
"""

from functools import lru_cache
from typing import Any

from cutcard.turns import Action, Legal, Turn
from cutcard_tools.rl.layout import Layout, OwnFeatures

MOST_EXACT_AMOUNTS = 32
"""An action with more amounts than this is offered in a few sizes."""

SIZES = ["min", "min+1", "min+2", "min+5", "quarter", "half", "max"]
"""The least amount; 1, 2 and 5 steps more; a quarter and half of the way to the most; and the most."""

SPARE_ACTIONS = [f"other {number}" for number in range(1, 9)]
"""These stand, in order, for the options that the layout has no action for. If there are too many, the last of these
leads to the next ones."""

Argument = str | int | None
"""A card's code, a choice or an amount. None stands for an action that needs no argument."""

Options = dict[Argument, int | None]
"""The arguments on offer, each with the number of its action, or None if the layout has none for it."""


def amounts_of(legal: Legal) -> range:
    if legal.min is None:
        return range(0)
    return range(legal.min, (legal.min if legal.max is None else legal.max) + 1, legal.step)


def action_name(action: str, argument: str | int) -> str:
    return f"{action} {argument}"


def choice_name(action: str, choice: str) -> str:
    return f"{action} ({choice})"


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

    def amount_options(self, turn: Turn[Any], legal: Legal) -> Options:
        action = legal.action
        if action not in self._sized and len(amounts := amounts_of(legal)) <= MOST_EXACT_AMOUNTS:
            return {amount: self.numbers.get(action_name(action, amount)) for amount in amounts}
        numbers = self._sized.get(action, self._unknown_sizes)
        return _legal_sizes(numbers, legal.min, legal.max, legal.step, *self._amounts(turn, legal))


@lru_cache(maxsize=4096)  # The same few bets come up in hand after hand.
def _legal_sizes(numbers: tuple[int | None, ...], least: int, most: int | None, step: int, *sizes: int) -> Options:
    """Where two sizes are the same amount, the later is offered, so that the most always has the last name."""
    amounts = amounts_of(Legal("", least, most, step))
    options: Options = {int(size): number for size, number in zip(sizes, numbers, strict=True) if size in amounts}
    return options or {least: numbers[0]}


def _usual_amounts(turn: Turn[Any], legal: Legal) -> list[int]:
    amounts = amounts_of(legal)
    last = len(amounts) - 1
    return [amounts.start + count * legal.step for count in (0, 1, 2, 5, last // 4, last // 2, last)]


class Decision:
    """One seat's turn, from the first pick to the whole action."""

    __slots__ = ("_actions", "_cards", "_choice", "_overflow", "offered", "picked", "turn")

    def __init__(self, actions: ActionSet, turn: Turn[Any]) -> None:
        self.turn = turn
        self.picked: list[int] = []
        self.offered: dict[int, tuple[Legal, Argument] | None] = {}
        """By number. None leads to the options for which there was no spare action."""
        self._actions = actions
        self._cards: list[str] = []
        self._choice: str | None = None
        self._overflow: list[tuple[Legal, Argument]] = []
        for legal in turn.legal:
            needs_no_amount = legal.min is None or (legal.min == legal.max and legal.action not in actions.ranged)
            bare = needs_no_amount and not (legal.cards or legal.choices)
            if bare or not self._offer_next_argument(legal):
                if (number := actions.numbers.get(legal.action)) is None:
                    self._overflow.append((legal, None))
                else:
                    self.offered[number] = legal, None
        if self._overflow:
            self._offer_overflow()

    def _offer_next_argument(self, legal: Legal) -> bool:
        """Offer the first argument that the action still lacks, or return False if it lacks none."""
        options: Options
        if legal.cards and len(self._cards) < legal.count:
            left = (code for code in legal.cards if legal.cards.count(code) > self._cards.count(code))
            options = {code: self._actions.numbers.get(action_name(legal.action, code)) for code in left}
        elif legal.choices and self._choice is None:
            options = {each: self._actions.numbers.get(choice_name(legal.action, each)) for each in legal.choices}
        elif legal.min is not None and (legal.action in self._actions.ranged or legal.max not in (legal.min, None)):
            options = self._actions.amount_options(self.turn, legal)
        else:
            return False
        for argument, number in options.items():
            if number is None:
                self._overflow.append((legal, argument))
            else:
                self.offered[number] = legal, argument
        return True

    def _offer_overflow(self) -> None:
        spare = self._actions.spare
        self.offered.update(zip(spare, self._overflow, strict=False))
        if len(self._overflow) > len(spare):
            self.offered[spare[-1]] = None
            del self._overflow[: len(spare) - 1]

    def pick(self, number: int) -> Action | None:
        """Take one of `offered`. Return the action if it is now whole."""
        option, self.offered = self.offered[number], {}
        if option is None:
            self._offer_overflow()
            return None
        legal, argument = option
        if isinstance(argument, str):  # Otherwise it is the amount, which comes last, or there is no argument.
            self.picked.append(number)
            if legal.cards and len(self._cards) < legal.count:
                self._cards.append(argument)
            else:
                self._choice = argument
            self._overflow = []
            if self._offer_next_argument(legal):
                self._offer_overflow()
                return None
        amount = argument if isinstance(argument, int) else legal.min
        return Action(legal.action, amount, None if legal.cards is None else self._cards, self._choice)
