"""A turn in a refereed game: what a seat may do, what it does, and what a bot is given to decide with."""

import math
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from random import Random
from typing import Any, Generic, TypeVar

from msgspec import Struct

from cutcard.card import Card, parse_cards
from cutcard.deck import Hand
from cutcard.display import Display
from cutcard.errors import IllegalAction, quoted
from cutcard.numeric import plain_number

Public = TypeVar("Public", bound=Mapping[str, Any], covariant=True)

NAMED_SETS = 40
"""A `Legal` in words names at most so many of its sets."""


class Action(Struct, frozen=True, omit_defaults=True, gc=False):
    """What a seat does. `Action.of` takes cards in any form; `cards` itself holds their codes."""

    action: str
    amount: int | None = None
    cards: list[str] | None = None
    choice: str | None = None

    @classmethod
    def of(
        cls,
        action: str,
        amount: int | None = None,
        *,
        cards: Card | str | Iterable[Card | str] | None = None,
        choice: str | None = None,
    ) -> "Action":
        """
        >>> Action.of("play", cards="10♠")
        Action(action='play', amount=None, cards=['Ts'], choice=None)
        """
        return cls(action, amount, None if cards is None else codes_of(cards), choice)


class Legal(Struct, frozen=True, omit_defaults=True, gc=False):
    """One action that the seat to act may take, and the arguments that it needs.

    If `min` is set, it needs an amount from `min` to `max` in steps of `step`. If `cards` is set, it needs `count` of
    those cards. If `sets` is set instead, it needs the cards of one set, in any order. If `choices` is set, it needs
    one of them.
    """

    action: str
    min: int | None = None
    max: int | None = None
    step: int = 1
    cards: list[str] | None = None
    count: int = 1
    choices: list[str] | None = None
    sets: list[list[str]] | None = None

    def least(self) -> Action:
        """This action with the smallest amount, the first cards or set, and the first choice."""
        cards = [*self.sets[0]] if self.sets else self.cards and self.cards[: self.count]
        return Action(self.action, self.min, cards, self.choices[0] if self.choices else None)

    def at_random(self, rng: Random) -> Action:
        amount = None if self.min is None else rng.choice(amounts_of(self))
        cards = self.cards and ([rng.choice(self.cards)] if self.count == 1 else rng.sample(self.cards, self.count))
        if self.sets:
            cards = [*rng.choice(self.sets)]
        return Action(self.action, amount, cards, rng.choice(self.choices) if self.choices else None)

    def __str__(self) -> str:
        words = [self.action]
        if self.min is not None:
            words.append(str(self.min) if self.max in (None, self.min) else f"{self.min} to {self.max}")
            if self.step > 1 and self.max not in (None, self.min):
                words.append(f"in steps of {self.step}")
        if self.cards is not None:
            words.append(f"{self.count} of {' '.join(self.cards)}")
        if self.sets is not None:
            more = f", or one of {len(self.sets) - NAMED_SETS} more" if len(self.sets) > NAMED_SETS else ""
            words.append(" or ".join(map(" ".join, self.sets[:NAMED_SETS])) + more)
        if self.choices is not None:
            words.append(" or ".join(self.choices))
        return " ".join(words)


def amounts_of(legal: Legal) -> range:
    if legal.min is None:
        return range(0)
    return range(legal.min, (legal.min if legal.max is None else legal.max) + 1, legal.step)


class Hint(Struct, frozen=True, omit_defaults=True):
    """What a game tells one seat about its cards, such as "You have a pair of kings", and the cards that it means."""

    text: str = ""
    cards: list[str] = []


class Standing(Struct, frozen=True):
    """A player's final rank in a tournament, from 1. Players who cannot be told apart share a rank."""

    rank: int
    name: str


class TournamentState(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Where a tournament stands. A level lasts for a time or for a number of hands, and changes between hands."""

    level: int
    left_ms: int | None = None
    """The time left in this level when this state was sent. It is counting down if `running` is true."""
    running: bool = False
    hands_left: int | None = None
    next_options: dict[str, Any] | None = None
    """What the next level changes, or None in the last level."""
    rebuys_open: bool = False
    standings: list[Standing] = []
    """The players who are out, best first. Once the game is over, this lists everyone."""


class GameState(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A refereed game as one viewer sees it.

    `chips` and `winnings` are indexed by seat. Only the seat to act gets `legal`, `default` and `prompt`. When several
    seats choose at once, each of them is told that it is the one to act.
    """

    hand: int
    turn: int
    playing: list[int]
    to_act: int | None
    legal: list[Legal]
    default: Action | None
    chips: list[int]
    stake: int
    sitting_out: list[int]
    winnings: list[int] | None
    public: dict[str, Any]
    stopped: str | None
    ready: list[int] = []
    """The seats that would be dealt in now. It is empty during a hand."""
    needed: int = 0
    """How many more seats must be ready before the next hand begins."""
    over: bool = False
    """Whether no more hands will be played."""
    waiting_for: list[int] = []
    """While more seats are `needed`, the occupied ones that are not ready."""
    needs_rebuy: list[int] = []
    """The seats that are too short of chips to be dealt in, and may rebuy."""
    replaceable: list[int] = []
    """The seats for which the host can have a bot stand in."""
    stand_ins: list[int] = []
    """The seats that a house bot plays until their player is back. In a game for chips, it plays only defaults."""
    leaving: list[int] = []
    """The seats that the host has removed, and that play on while their chips are at stake."""
    called_s: float = 0
    """The most time for this turn, if the host has called the clock on the seat."""
    paused: bool = False
    """Whether the game waits for its host's `start`."""
    last_hand: bool = False
    """Whether the host has ended the game, and this hand is its last."""
    next_options: dict[str, Any] = {}
    """The options that will change when this hand ends."""
    tournament: TournamentState | None = None
    display: Display | None = None
    prompt: str = ""
    """What the game asks of this seat now."""
    groups: list[list[str]] = []
    """The cards of the viewer's own hand that belong together, such as its melds."""
    seats_open: bool = False
    """Whether people may change seats: before the first hand, and between games."""
    declined: list[int] = []
    """Those of `needs_rebuy` that have said that they will not."""
    readers: list[int] = []
    """The seats that have yet to `skip` the last hand's result."""
    holding: list[int] = []
    """Those of them that have sent `hold`."""
    choosing: list[int] = []
    """In a turn that several seats take at once, those that have yet to act."""
    chosen: Action | None = None
    """In such a turn, what this seat has chosen."""
    winners: list[int] = []
    """The seats that have won a game of many hands, from its end until the next begins."""
    reading_ms: int = 0
    """The time that people get for reading what has just happened. It is added to the turn's clock."""
    bank_s: int = 0
    """What the seat to act has in its time bank. It is added to the turn's clock too."""


class History(Struct, frozen=True):
    """The hand in play as one seat has seen it. `public`, `button` and `chips` are as they were before it began."""

    public: dict[str, Any]
    button: int
    chips: list[int]
    playing: list[int]
    events: Sequence[Any]
    """Each is a `cutcard.history.HandEvent`."""


class Turn(Struct, Generic[Public]):
    """All that the seat to act knows."""

    game: str
    seat: int
    hand: Hand
    public: Public
    """The game's public state. docs/games.md lists its keys for each game."""
    legal: list[Legal]
    default: Action
    """The action that is played if the turn times out."""
    chips: list[int]
    button: int
    options: Mapping[str, Any]
    pile: Callable[[str], list[Card | None]]
    """Gives any pile as this seat sees it, with None for a hidden card."""
    rng: Random
    """Use this for random choices, so that a seeded match can be repeated."""
    hand_number: int = 0
    """How many hands the table has begun, this one included."""
    names: list[str | None] = []
    """The players' names by seat, with None for an empty seat."""
    pile_names: list[str] = []
    """The names that `pile` knows. Any other pile is empty."""
    history: History | None = None
    """This hand so far. It is None if the seat has not seen all of it, and for a game's house bot."""
    clock_s: float | None = None
    """In a match with a clock, the seconds that are left for this turn and all later ones at this table."""

    def can(self, action: str) -> Legal | None:
        """The bounds of an action, if it is legal now. Of several with that name, this is the first."""
        for legal in self.legal:
            if legal.action == action:
                return legal
        return None

    def __str__(self) -> str:
        from cutcard.turn_text import text_of

        return text_of(self)


Answer = Action | str
"""An action that needs no arguments may be given by its name alone."""

Bot = Callable[[Turn[Any]], Answer | Awaitable[Answer]]


def random_bot(turn: Turn[Any]) -> Action:
    """Plays any game, badly."""
    return turn.rng.choice(turn.legal).at_random(turn.rng)


def only_action(legal: list[Legal]) -> Action | None:
    """The action, if the seat has no choice."""
    if len(legal) > 1 or (only := legal[0]).max not in (None, only.min) or len(only.choices or ()) > 1:
        return None
    return None if len(only.cards or ()) > only.count or len(only.sets or ()) > 1 else only.least()


def own_legal(legal: list[Legal]) -> list[Legal]:
    """A copy, as a game may offer a list that it goes on changing, and a bot may change what it is given."""
    copies = legal.copy()
    for index, each in enumerate(legal):
        if each.cards or each.choices or each.sets:
            cards, choices = each.cards and [*each.cards], each.choices and [*each.choices]
            sets = each.sets and [[*one] for one in each.sets]
            copies[index] = Legal(each.action, each.min, each.max, each.step, cards, each.count, choices, sets)
    return copies


def codes_of(cards: Card | str | Iterable[Card | str]) -> list[str]:
    """The wire codes of a card, of several, or of text such as "As Kd". Raises ValueError."""
    several = parse_cards(cards) if isinstance(cards, str) else [cards] if isinstance(cards, Card) else cards
    return [(card if isinstance(card, Card) else Card.parse(card)).code for card in several]


def checked(answer: Answer, legal: list[Legal]) -> Action:
    """Check an answer against the legal actions, and fill in each argument that has only one legal value.

    Raises `IllegalAction` with a message that says what is allowed.
    """
    action = Action(answer) if isinstance(answer, str) else answer
    if not isinstance(action, Action):
        hint = " (its least() gives an Action)" if type(answer) is Legal else ""
        raise IllegalAction(f"an answer is an Action or an action's name, not {type(answer).__name__}{hint}")
    fault = None
    for bounds in legal:
        if bounds.action == action.action:
            try:
                return _within(action, bounds)
            except _Misfit as misfit:
                fault = "fits none of its forms" if fault else str(misfit)
    if fault is None:
        raise IllegalAction(f"{quoted(action.action)} is not legal now; you may: {'; '.join(map(str, legal))}")
    forms = "; ".join(str(bounds) for bounds in legal if bounds.action == action.action)
    raise IllegalAction(f"{action.action} {fault}; you may: {forms}")


class _Misfit(Exception):
    """An action is outside the bounds of one `Legal`. Another of the same name may still take it."""


def _within(action: Action, bounds: Legal) -> Action:
    given = action.cards
    if bounds.cards and type(given) is list and len(given) == bounds.count == 1:  # The commonest case, quickly.
        plain = action.amount is None and action.choice is None and bounds.min is None and bounds.choices is None
        if plain and type(code := given[0]) is str and code in bounds.cards:
            return Action(bounds.action, None, [code])
    if bounds.sets is not None:
        cards: list[str] | None = _set(action, bounds.sets)
    else:
        cards = None if action.cards is None and bounds.cards is None else _cards(action, bounds)
    choice = None if action.choice is None and bounds.choices is None else _choice(action, bounds)
    amount = None if action.amount is None and bounds.min is None else _amount(action, bounds)
    return Action(bounds.action, amount, cards, choice)


def _amount(action: Action, bounds: Legal) -> int | None:
    amount, least = action.amount, bounds.min
    most = least if bounds.max is None else bounds.max
    if amount is None and least == most:
        return least
    if least is None:
        raise _Misfit("takes no amount")
    number = amount if type(amount) is int else plain_number(amount)
    if type(number) is int and number in range(least, (most or 0) + 1, bounds.step):
        return number
    if amount is None or type(number) is int:
        raise _Misfit("needs an amount within its bounds")
    given = f"a value of type {type(amount).__name__}" if number is None else repr(number)
    hint = " (round() gives one)" if isinstance(number, float) and math.isfinite(number) else ""
    raise _Misfit(f"needs an amount that is a whole number, not {given}{hint}")


def _cards(action: Action, bounds: Legal) -> list[str] | None:
    if (given := action.cards) is None and (bounds.cards is None or len(bounds.cards) == bounds.count):
        return bounds.cards
    try:
        cards, offered = codes_of([] if given is None else given), list(bounds.cards or [])
        for card in cards:
            offered.remove(card)
    except (ValueError, TypeError):
        cards = []
    if bounds.cards is None or len(cards) != bounds.count:
        raise _Misfit("takes no cards" if bounds.cards is None else "cannot be done with those cards")
    return cards


def _set(action: Action, sets: list[list[str]]) -> list[str]:
    """The set with the action's cards, in the game's own order."""
    if action.cards is None and len(sets) == 1:
        return [*sets[0]]
    with suppress(ValueError, TypeError):
        given = sorted(codes_of([] if action.cards is None else action.cards))
        for cards in sets:
            if len(cards) == len(given) and sorted(cards) == given:
                return [*cards]
    raise _Misfit("needs the cards of one of its sets")


def _choice(action: Action, bounds: Legal) -> str | None:
    choices = bounds.choices or []
    if action.choice is None and len(choices) <= 1:
        return choices[0] if choices else None
    for choice in choices:
        if choice.casefold() == str(action.choice).casefold():
            return choice
    raise _Misfit("needs one of its choices" if choices else "takes no choice")
