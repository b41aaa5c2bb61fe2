"""A `LocalTable` as a PettingZoo AEC environment. An episode is one hand."""

import operator
from collections.abc import Mapping
from functools import cached_property
from random import Random
from typing import Any

import msgspec
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from cutcard.errors import BadMessage, IllegalAction, NotYourTurn, quoted
from cutcard_server.games import Game, LocalTable, find_game
from cutcard_tools.rl.choosing import Decision
from cutcard_tools.rl.encoding import Encoding, Observation
from cutcard_tools.rl.layout import Layout, own_features
from cutcard_tools.rl.playing import ask_from, openings
from cutcard_tools.rl.state import state_encoding, state_of
from cutcard_tools.rl.survey import survey

MOST_STEPS = 10_000
"""A hand that goes on for longer is truncated."""
MOST_HANDS_WITHOUT_A_TURN = 1_000

_Setup = tuple[str | type[Game], type[Game], int, bytes]
"""A game as it was given, its class, the seats and the options. What seeded play finds for these is kept."""
_layouts: dict[_Setup, Layout] = {}
_openings: dict[_Setup, list[LocalTable]] = {}


class CardEnv(AECEnv):  # type: ignore[misc]
    """An environment for an installed game or a `Game` class.

    `table` is the table being played. `encoding` names the features and the actions, and may be a saved one.
    """

    def __init__(
        self,
        game: str | type[Game],
        seats: int | None = None,
        options: Mapping[str, object] | None = None,
        *,
        render_mode: str | None = None,
        encoding: Encoding | None = None,
    ) -> None:
        super().__init__()
        kind = find_game(game) if isinstance(game, str) else game
        if seats is None:
            seats = kind.about.usual_seats or kind.seats[0]
        if render_mode not in (None, "ansi", "human"):
            raise BadMessage(f"there is no render_mode {quoted(render_mode)}; give ansi or human")
        self._game, self._seats, self._options = game, seats, {"top_up": True, **(options or {})}
        self._seeds = Random()
        self.table = self._new_table(self._seeds.getrandbits(64))
        self._setup: _Setup = game, kind, seats, msgspec.json.encode(self.table.game.options)
        self.encoding = encoding or self._new_encoding(kind)
        self.encoding.check_table(self.table.name, seats)
        self.metadata = {"name": self.table.name, "render_modes": ["ansi", "human"], "is_parallelizable": False}
        self.render_mode = render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(seats)]
        self.agents: list[str] = []
        self.observation_spaces = {agent: self._new_observation_space() for agent in self.possible_agents}
        self.action_spaces = {agent: spaces.Discrete(len(self.encoding.actions)) for agent in self.possible_agents}
        self._seat_of = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self._decision: Decision | None = None
        self._steps = self._asked_first = 0

    def _new_table(self, seed: int) -> LocalTable:
        return LocalTable(self._game, self._seats, self._options, seed=seed)

    def _any_opening(self) -> LocalTable:
        if self._setup not in _openings:
            _openings[self._setup] = openings(self._new_table)
        return self._seeds.choice(_openings[self._setup]).copy(seed=self._seeds.getrandbits(64))

    def _new_encoding(self, kind: type[Game]) -> Encoding:
        if self._setup not in _layouts:
            _layouts[self._setup] = survey(self._new_table, own_features(kind), installed=isinstance(self._game, str))
        return Encoding(_layouts[self._setup], kind)

    def _new_observation_space(self) -> spaces.Dict:
        values = spaces.Box(-self.encoding.largest, self.encoding.largest, (len(self.encoding.features),), np.float32)
        mask = spaces.Box(0, 1, (len(self.encoding.actions),), np.int8)
        return spaces.Dict({"observation": values, "action_mask": mask})

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete[np.int64]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal the table's next hand. With a seed, or in mid-hand, go to a new table at some point in its game.

        `options` is not used.
        """
        if seed is not None:
            self._seeds.seed(operator.index(seed))
        if seed is not None or self.table.game.to_act is not None:
            self.table = self._any_opening()
        for _ in range(MOST_HANDS_WITHOUT_A_TURN):
            if self.table.over:
                self.table = self._any_opening()
            self.table.begin()
            if self.table.game.to_act is not None:
                break
        else:
            raise BadMessage(f"with these options, nobody had a turn in {MOST_HANDS_WITHOUT_A_TURN} hands")
        self.agents = agents = self.possible_agents.copy()
        self.rewards, self._cumulative_rewards = dict.fromkeys(agents, 0.0), dict.fromkeys(agents, 0.0)
        self.terminations, self.truncations = dict.fromkeys(agents, False), dict.fromkeys(agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in agents}
        self._steps, self._asked_first = 0, self._seeds.randrange(self._seats)
        self._start_turn()
        if self.render_mode == "human":
            self.render()

    def _start_turn(self) -> None:
        if self.table.at_once:
            ask_from(self.table, self._asked_first)
        turn = self.table.turn()
        self._decision, self.agent_selection = self.encoding.decision(turn), self.possible_agents[turn.seat]

    def observe(self, agent: str) -> Observation:
        if self._decision and agent == self.agent_selection:
            return self.encoding.observe(self._decision.turn, self._decision)
        if self.table.game.to_act is None:
            return self.encoding.hand_is_over()
        return self.encoding.observe(self.table.view(self._seat_of[agent]))

    @cached_property
    def _state_encoding(self) -> Encoding:
        return state_encoding(self.encoding.layout, self._new_table)

    @property
    def state_features(self) -> list[str]:
        """The name of each number of `state()`."""
        return self._state_encoding.features

    @cached_property
    def state_space(self) -> spaces.Box:
        largest = self._state_encoding.largest
        return spaces.Box(-largest, largest, (len(self.state_features),), np.float32)

    def state(self) -> NDArray[np.float32]:
        """The whole table, with its hidden cards. It is for a critic, and a policy does not get it at a real table."""
        return state_of(self.table, self._decision, self._state_encoding)

    def step(self, action: Any) -> None:
        """Raises `IllegalAction`, and changes nothing, unless the mask allows the action.

        If the game itself refuses the whole action, this raises too, and the agent picks again from the start.
        """
        if not self.agents:
            raise NotYourTurn("no hand is being played; call reset")
        if self._decision is None:
            self._was_dead_step(action)
            return
        whole = self.encoding.pick(self._decision, action)
        self._steps += 1
        if whole is not None:
            try:
                self.table.act_unchecked(whole)
            except IllegalAction:
                self._start_turn()
                raise
            if self.table.game.to_act is None:
                self._end(self.terminations, self.table.game.winnings)
            else:
                self._start_turn()
        if self._decision and self._steps >= MOST_STEPS:
            self._end(self.truncations, {})
        if self.render_mode == "human":
            self.render()

    def _end(self, flags: dict[str, bool], winnings: Mapping[int, int]) -> None:
        """The hand's only rewards come here, so they are also the cumulative ones."""
        self._decision = None
        for agent, seat in self._seat_of.items():
            self.rewards[agent] = self._cumulative_rewards[agent] = float(winnings.get(seat, 0))
            flags[agent] = True

    def render(self) -> str | None:
        """The table as the selected agent sees it."""
        if self.render_mode is None or not self.agents:
            return None
        text = str(self.table.view(self._seat_of[self.agent_selection]))
        if self.render_mode == "human":
            print(text)
            return None
        return text

    def close(self) -> None:
        """There is nothing to release."""
