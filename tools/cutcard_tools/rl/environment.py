"""A `LocalTable` as a PettingZoo AEC environment. An episode is one hand."""

import operator
from collections.abc import Mapping
from random import Random
from typing import Any

import msgspec
import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from cutcard.errors import BadMessage, NotYourTurn, quoted
from cutcard.text import sanitize
from cutcard_server.games import Game, LocalTable, find_game
from cutcard_tools.rl.choosing import Decision
from cutcard_tools.rl.encoding import Encoding, Observation
from cutcard_tools.rl.layout import Layout, own_features
from cutcard_tools.rl.survey import survey

MOST_STEPS = 10_000
"""A hand that goes on for longer is truncated."""
MOST_HANDS_WITHOUT_A_TURN = 1_000

_layouts: dict[tuple[str | type[Game], type[Game], int, bytes], Layout] = {}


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
        self.table = self._new_table()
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
        self._steps = 0

    def _new_table(self) -> LocalTable:
        return LocalTable(self._game, self._seats, self._options, seed=self._seeds.getrandbits(64))

    def _new_encoding(self, kind: type[Game]) -> Encoding:
        key = self._game, kind, self._seats, msgspec.json.encode(self.table.game.options)
        if key not in _layouts:
            table = LocalTable(self._game, self._seats, self._options, seed=0)
            _layouts[key] = survey(table, own_features(kind), installed=isinstance(self._game, str))
        return Encoding(_layouts[key], kind)

    def _new_observation_space(self) -> spaces.Dict:
        values = spaces.Box(-self.encoding.largest, self.encoding.largest, (len(self.encoding.features),), np.float32)
        mask = spaces.Box(0, 1, (len(self.encoding.actions),), np.int8)
        return spaces.Dict({"observation": values, "action_mask": mask})

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete[np.int64]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal the table's next hand. With a seed, or in mid-hand, start at a new table. `options` is not used."""
        if seed is not None:
            self._seeds.seed(operator.index(seed))
        if seed is not None or self.table.game.to_act is not None:
            self.table = self._new_table()
        for _ in range(MOST_HANDS_WITHOUT_A_TURN):
            self.table.begin()
            if self.table.game.to_act is not None:
                break
        else:
            raise BadMessage(f"with these options, nobody had a turn in {MOST_HANDS_WITHOUT_A_TURN} hands")
        self.agents = agents = self.possible_agents.copy()
        self.rewards, self._cumulative_rewards = dict.fromkeys(agents, 0.0), dict.fromkeys(agents, 0.0)
        self.terminations, self.truncations = dict.fromkeys(agents, False), dict.fromkeys(agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in agents}
        self._steps = 0
        self._start_turn()
        if self.render_mode == "human":
            self.render()

    def _start_turn(self) -> None:
        turn = self.table.turn()
        self._decision, self.agent_selection = self.encoding.decision(turn), self.possible_agents[turn.seat]

    def observe(self, agent: str) -> Observation:
        if self._decision and agent == self.agent_selection:
            return self.encoding.observe(self._decision.turn, self._decision)
        if self.table.game.to_act is None:
            return self.encoding.hand_is_over()
        return self.encoding.observe(self.table.view(self._seat_of[agent]))

    def step(self, action: Any) -> None:
        """Raises `IllegalAction`, and changes nothing, unless the mask allows the action."""
        if not self.agents:
            raise NotYourTurn("no hand is being played; call reset")
        if self._decision is None:
            self._was_dead_step(action)
            return
        whole = self.encoding.pick(self._decision, action)
        self._steps += 1
        if whole is not None:
            self.table.act_unchecked(whole)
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
        view = self.table.view(self._seat_of[self.agent_selection])
        lines = [f"{self.agent_selection}, hand {self.table.hand}"]
        for name in view.pile_names:
            if name != "deck" and (pile := view.pile(name)):
                lines.append(f"  {name}: {' '.join(card.code if card else '??' for card in pile)}")
        lines += [f"  public: {view.public}", f"  may: {'; '.join(map(str, view.legal)) or 'nothing'}"]
        text = "\n".join(map(sanitize, lines))
        if self.render_mode == "human":
            print(text)
            return None
        return text

    def close(self) -> None:
        """There is nothing to release."""
