"""Turns a seat's view into arrays, and a policy's numbers into actions, in training and at a real table alike."""

import operator
import struct
from collections.abc import Callable, Sequence
from typing import Any, Self, SupportsIndex, TypedDict

import msgspec
import numpy as np
from numpy.typing import NDArray

from cutcard.errors import BadMessage, IllegalAction, quoted
from cutcard.turns import Action, Turn
from cutcard_server.games import Game, find_game
from cutcard_tools.rl.choosing import SPARE_ACTIONS, ActionSet, Decision
from cutcard_tools.rl.features import is_a_place_in
from cutcard_tools.rl.layout import Layout, OwnFeatures, own_features
from cutcard_tools.rl.reading import TurnReader
from cutcard_tools.rl.vectors import LARGEST_FEATURE, Vector

_MASK = np.dtype(np.int8)


class Observation(TypedDict):
    observation: NDArray[np.float32]
    action_mask: NDArray[np.int8]


Policy = Callable[[Observation], SupportsIndex]


class Encoding:
    """`features` names each number of an observation, and `actions` each action."""

    def __init__(self, layout: Layout, game: type[Game] | None = None) -> None:
        own = own_features(game or find_game(layout.game)) if layout.own_features else None
        self._write_own = _own_writer(layout, own) if layout.own_features else None
        self.layout, self._game, self._own, self._action_set = layout, game, own, ActionSet(layout, own)
        self.actions = list(layout.actions)
        in_steps = [name for name in self.actions if name.startswith(tuple(f"{each} " for each in layout.in_steps))]
        self.features = [
            *layout.numbers,
            *(f"{pile} has {code}" for pile in layout.piles for code in layout.cards),
            *(f"picked {name}" for name in in_steps),
            "hand is over",
        ]
        self._vector = Vector(self.features, layout.numbers)
        self._reader = TurnReader(self._vector.entries, layout.piles if own else None)
        self._picked = [self._vector.entries({f"picked {name}": 1}) for name in self.actions]
        self.largest = own.LARGEST if own else LARGEST_FEATURE
        """No feature is larger than this, or smaller than minus this."""

    def __reduce__(self) -> tuple[Callable[..., Self], tuple[str, type[Game] | None]]:
        """A module cannot be pickled or copied, and training in several processes does that to an environment."""
        return type(self).from_json, (self.to_json(), self._game)

    def to_json(self) -> str:
        """Save this with a policy's weights. Other options, or a later version of the game, may change the layout."""
        return msgspec.json.encode(self.layout).decode()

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
        mask = bytearray(len(self.actions))  # Setting single items is faster here than in numpy.
        picked: Sequence[int] = ()
        if turn.legal:
            decision = decision or self.decision(turn)
            picked = decision.picked
            for number in decision.offered:
                mask[number] = 1
        return {"observation": self.values(turn, picked), "action_mask": np.frombuffer(mask, _MASK)}

    def values(self, turn: Turn[Any], picked: Sequence[int]) -> NDArray[np.float32]:
        parts = self._reader.read(turn)
        parts += map(self._picked.__getitem__, picked)
        values = self._vector.array(parts)
        if self._write_own:
            self._write_own(turn, values)
        return values

    def hand_is_over(self) -> Observation:
        """The observation of a terminal state, in which no policy acts and whose value is 0."""
        values = np.zeros(len(self.features), np.float32)
        values[-1] = 1
        return {"observation": values, "action_mask": np.zeros(len(self.actions), np.int8)}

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
        layout = self.layout
        if game != layout.game and layout.installed:
            raise BadMessage(f"this encoding is for {quoted(layout.game)}, and the table plays {quoted(game)}")
        if seats != layout.seats and not self._own:
            raise BadMessage(f"this encoding is for {layout.seats} seats, and the table has {seats}")


def _own_writer(layout: Layout, own: OwnFeatures | None) -> Callable[[Turn[Any], NDArray[np.float32]], None]:
    """Writes those of the game's own numbers that the layout lists, which come first in it."""
    known = {name: index for index, name in enumerate(own.names(layout.seats) if own else ())}
    listed = [name for name in layout.numbers if name in known or not is_a_place_in(layout.piles, name)]
    if own is None or not known.keys() >= set(listed):
        raise BadMessage(f"the features of {quoted(layout.game)} have changed since this was saved; train again")
    indexes, pack = [known[name] for name in listed], struct.Struct(f"{len(listed)}f").pack_into
    lists_all = listed == list(known)

    def write(turn: Turn[Any], values: NDArray[np.float32]) -> None:
        numbers = own.numbers(turn, layout.seats)
        pack(values.data, 0, *(numbers if lists_all else map(numbers.__getitem__, indexes)))

    return write
