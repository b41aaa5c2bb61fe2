"""Turns a seat's view into arrays, and a policy's numbers into actions, in training and at a real table alike."""

import operator
import struct
from array import array
from collections.abc import Callable
from functools import lru_cache
from typing import Any, Self, SupportsIndex, TypedDict

import msgspec
import numpy as np
from numpy.typing import NDArray

from cutcard.errors import BadMessage, IllegalAction, quoted
from cutcard.turns import Action, Turn
from cutcard_server.games import Game, find_game
from cutcard_tools.rl.choosing import SPARE_ACTIONS, ActionSet, Decision
from cutcard_tools.rl.features import absolute_pile, table_numbers
from cutcard_tools.rl.layout import Layout, own_features

LARGEST_FEATURE = 1_000
"""The usual features are cut off at this, and at minus this. Most lie between 0 and 1."""

_FLOAT = np.dtype(np.float32)


class Observation(TypedDict):
    observation: NDArray[np.float32]
    action_mask: NDArray[np.int8]


Policy = Callable[[Observation], SupportsIndex]


class Encoding:
    """`features` names each number of an observation, and `actions` each action."""

    def __init__(self, layout: Layout, game: type[Game] | None = None) -> None:
        own = own_features(game or find_game(layout.game)) if layout.own_features else None
        if layout.own_features and not (own and own.names(layout.seats) == list(layout.numbers)):
            raise BadMessage(f"the features of {quoted(layout.game)} have changed since this was saved; train again")
        self._layout, self._game, self._own, self._action_set = layout, game, own, ActionSet(layout, own)
        self.actions = list(layout.actions)
        in_steps = [name for name in self.actions if name.startswith(tuple(f"{each} " for each in layout.in_steps))]
        self.features = [
            *layout.numbers,
            *(f"{pile} has {code}" for pile in layout.piles for code in layout.cards),
            *(f"picked {name}" for name in in_steps),
            "hand is over",
        ]
        places = {name: place for place, name in enumerate(self.features)}
        self._numbers = {name: (places[name], scale) for name, scale in layout.numbers.items()}
        self._cards = {pile: {code: places[f"{pile} has {code}"] for code in layout.cards} for pile in layout.piles}
        self._picked = {self.actions.index(name): places[f"picked {name}"] for name in in_steps}
        self._zeros = array("f", [0] * len(self.features))
        self._pack_numbers = struct.Struct(f"{len(layout.numbers)}f").pack_into
        self.largest = own.LARGEST if own else LARGEST_FEATURE
        """No feature is larger than this, or smaller than minus this."""

    def __reduce__(self) -> tuple[Callable[..., Self], tuple[str, type[Game] | None]]:
        """A module cannot be pickled or copied, and training in several processes does that to an environment."""
        return type(self).from_json, (self.to_json(), self._game)

    def to_json(self) -> str:
        """Save this with a policy's weights. Other options, or a later version of the game, may change the layout."""
        return msgspec.json.encode(self._layout).decode()

    @classmethod
    def from_json(cls, text: str | bytes, game: type[Game] | None = None) -> Self:
        """`game` is needed only for a game that is not installed and has features of its own."""
        try:
            layout = msgspec.json.decode(text, type=Layout)
        except msgspec.MsgspecError as error:
            raise BadMessage(f"this is not what Encoding.to_json wrote: {error}") from None
        if not all(layout.numbers.values()) or not set(SPARE_ACTIONS) <= set(layout.actions):
            raise BadMessage("this is not what Encoding.to_json wrote: a scale is 0, or a spare action is missing")
        return cls(layout, game)

    def decision(self, turn: Turn[Any]) -> Decision:
        return Decision(self._action_set, turn)

    def observe(self, turn: Turn[Any], decision: Decision | None = None) -> Observation:
        """The arrays for a turn, or for `LocalTable.view`. `decision` holds the picks made so far in this turn."""
        values = self._zeros[:]  # Setting single items is faster here than in numpy.
        if self._own:
            self._pack_numbers(values, 0, *self._own.numbers(turn, self._layout.seats))
        else:
            for name, number in table_numbers(turn).items():
                if found := self._numbers.get(name):
                    scaled = number / found[1]
                    if not -LARGEST_FEATURE <= scaled <= LARGEST_FEATURE:
                        scaled = LARGEST_FEATURE if scaled > 0 else -LARGEST_FEATURE
                    values[found[0]] = scaled
        for pile, places in self._cards.items():
            cards = turn.hand if pile == "hand:+0" else turn.pile(absolute_pile(pile, turn) if ":" in pile else pile)
            for card in cards:
                if card is not None and (place := places.get(card.code)) is not None:
                    values[place] += 1
        offered: tuple[int, ...] = ()
        if turn.legal:
            decision = decision or self.decision(turn)
            offered = tuple(decision.offered)
            for number in decision.picked:
                if number in self._picked:
                    values[self._picked[number]] += 1
        return {"observation": np.frombuffer(values, _FLOAT), "action_mask": _mask(offered, len(self.actions)).copy()}

    def hand_is_over(self) -> Observation:
        """The observation of a terminal state, in which no policy acts and whose value is 0."""
        values = self._zeros[:]
        values[-1] = 1
        return {"observation": np.frombuffer(values, _FLOAT), "action_mask": _mask((), len(self.actions)).copy()}

    def pick(self, decision: Decision, action: Any) -> Action | None:
        """Raises `IllegalAction`, and changes nothing, unless the mask allows the action."""
        try:
            number = operator.index(action)
        except TypeError:
            raise IllegalAction(f"an action is a whole number, not {type(action).__name__}") from None
        if number not in decision.offered:
            allowed = ", ".join(f"{each} ({self.actions[each]})" for each in sorted(decision.offered))
            raise IllegalAction(f"action {number} is not in the mask; you may: {allowed}")
        return decision.pick(number)

    def bot(self, policy: Policy) -> Callable[[Turn[Any]], Action]:
        """An ordinary bot, which gives the policy the observations that it had in training."""

        def bot(turn: Turn[Any]) -> Action:
            self.check_table(turn.game, len(turn.chips))
            decision = self.decision(turn)
            while (action := self.pick(decision, policy(self.observe(turn, decision)))) is None:
                pass
            return action

        return bot

    def check_table(self, game: str, seats: int) -> None:
        """Raises `BadMessage` if the features would mean something else at such a table."""
        layout = self._layout
        if game != layout.game and layout.installed:
            raise BadMessage(f"this encoding is for {quoted(layout.game)}, and the table plays {quoted(game)}")
        if seats != layout.seats and not self._own:
            raise BadMessage(f"this encoding is for {layout.seats} seats, and the table has {seats}")


@lru_cache(maxsize=1024)
def _mask(offered: tuple[int, ...], actions: int) -> NDArray[np.int8]:
    mask = np.zeros(actions, np.int8)
    mask.put(offered, 1)
    return mask
