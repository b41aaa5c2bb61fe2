"""Steps a second of random play: cutcard's hearts beside OpenSpiel's, and its hold'em beside PettingZoo's.

With the peers: uv run --extra rl --with open-spiel --with rlcard --with pygame python -m benchmarks.training
"""

import argparse
import json
import time
import timeit
import warnings
from collections.abc import Callable
from copy import deepcopy
from dataclasses import asdict, dataclass
from functools import partial
from importlib import import_module
from random import Random
from typing import Any

from benchmarks.measure import machine
from cutcard_server.games import LocalTable
from cutcard_tools import rl
from cutcard_tools.output.messages import fail

HANDS_A_LAP = 100
"""The sides alternate this often, so that a slow spell of the machine affects them all."""

PlayAHand = Callable[[Random], int]
"""Deals and plays one hand at random, and gives the number of steps. A step is a choice by a player."""

Comparisons = dict[str, dict[str, PlayAHand]]
"""By title, the sides of each. cutcard's is the first."""


@dataclass
class Tally:
    hands: int = 0
    steps: int = 0
    cpu_s: float = 0

    @property
    def steps_a_second(self) -> float:
        return self.steps / self.cpu_s


def hearts() -> Comparisons:
    game = import_module("pyspiel").load_game("hearts")
    observation = import_module("open_spiel.python.observation")
    observer = observation.make_observation(game, observation.INFO_STATE_OBS_TYPE)

    def as_an_array(state: Any) -> Any:
        observer.set_from(state, state.current_player())
        return observer.tensor.copy()

    def as_a_list(state: Any) -> Any:
        return state.information_state_tensor()

    return {
        "hearts without observations": {
            "cutcard's LocalTable": partial(_at_a_table, LocalTable("hearts", 4, seed=0)),
            "OpenSpiel": partial(_in_openspiel, game, None),
        },
        "hearts with observations": {
            "cutcard's environment": _player_of(rl.env("hearts", 4)),
            "OpenSpiel, information_state_tensor": partial(_in_openspiel, game, as_a_list),
            "OpenSpiel, make_observation": partial(_in_openspiel, game, as_an_array),
        },
    }


def holdem(seats: int) -> Comparisons:
    peer = import_module("pettingzoo.classic.rlcard_envs.texas_holdem_no_limit")
    with warnings.catch_warnings(action="ignore"):  # It warns of the precision of its own spaces.
        envs = {
            "cutcard's environment": rl.env("holdem", seats),
            "PettingZoo's texas_holdem_no_limit": peer.env(num_players=seats),
            "the same without wrappers": peer.raw_env(seats),
        }
    return {f"hold'em for {seats}": {name: _player_of(env) for name, env in envs.items()}}


def _at_a_table(table: LocalTable, rng: Random) -> int:
    """Each card of a pass is a step, as it is in OpenSpiel."""
    steps = 0
    table.begin()
    while table.legal:
        legal = rng.choice(table.legal)
        table.act(legal.at_random(rng))
        steps += legal.count
    return steps


def _in_openspiel(game: Any, observe: Callable[[Any], object] | None, rng: Random) -> int:
    """Its chance nodes, which deal, are uniform. They are timed but not counted, like our deal."""
    steps, state = 0, game.new_initial_state()
    while state.is_chance_node():
        state.apply_action(rng.choice(state.legal_actions()))
    while legal := state.legal_actions():
        if observe:
            observe(state)
        state.apply_action(rng.choice(legal))
        steps += 1
    return steps


def _player_of(env: Any) -> PlayAHand:
    """The `step(None)` with which each agent leaves is timed, but not counted."""
    env.reset(seed=0)

    def play(rng: Random) -> int:
        steps = 0
        env.reset()
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                env.step(rng.choice(observation["action_mask"].nonzero()[0]))
                steps += 1
        return steps

    return play


def measure(sides: dict[str, PlayAHand], hands: int) -> dict[str, Tally]:
    rng, tallies = Random(0), {name: Tally() for name in sides}
    for play in sides.values():
        _play_a_lap(play, rng, Tally())
    for _ in range(0, hands, HANDS_A_LAP):
        for name, play in sides.items():
            _play_a_lap(play, rng, tallies[name])
    return tallies


def _play_a_lap(play: PlayAHand, rng: Random, tally: Tally) -> None:
    start = time.process_time()
    tally.steps += sum(play(rng) for _ in range(HANDS_A_LAP))
    tally.cpu_s += time.process_time() - start
    tally.hands += HANDS_A_LAP


def copy_microseconds() -> dict[str, float]:
    """The cost of copying a six-seat table on the flop."""
    table = LocalTable("holdem", 6, seed=0)
    table.begin()
    while not table.felt.size("board"):
        table.act("call" if table.turn().can("call") else "check")
    ways = {"LocalTable.copy": table.copy, "copy.deepcopy": lambda: deepcopy(table)}
    return {name: timeit.timeit(way, timer=time.process_time, number=500) / 500 * 1e6 for name, way in ways.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", choices=["hearts", "holdem"], help="only this one")
    parser.add_argument("--hands", type=int, default=3000, help="for each side")
    parser.add_argument("--seats", type=int, default=2, help="at hold'em")
    parser.add_argument("--json", action="store_true")
    flags = parser.parse_args()
    if flags.hands < 1 or not 2 <= flags.seats <= 10:
        parser.error("give at least one hand, and 2 to 10 seats")
    try:
        comparisons = {} if flags.game == "holdem" else hearts()
        comparisons |= {} if flags.game == "hearts" else holdem(flags.seats)
    except ImportError as error:
        fail(f"a peer needs {error.name}; run: pip install open-spiel rlcard pygame, or choose one --game")
    rows: list[dict[str, Any]] = []
    for title, sides in comparisons.items():
        tallies = measure(sides, flags.hands)
        ours = next(iter(tallies.values())).steps_a_second
        for name, tally in tallies.items():
            rows.append({"play": title, "side": name, "ratio": ours / tally.steps_a_second} | asdict(tally))
    copies = copy_microseconds()
    if flags.json:
        print(json.dumps({"rows": rows, "copy_us": copies}))
        return
    print(f"{machine()}\nRandom play, by CPU time\n")
    print("| play | side | hands a second | steps a second | cutcard's steps to these |\n|---|---|---|---|---|")
    for row in rows:
        speeds = f"{row['hands'] / row['cpu_s']:,.0f} | {row['steps'] / row['cpu_s']:,.0f}"
        print(f"| {row['play']} | {row['side']} | {speeds} | {row['ratio']:.2f} |")
    print("\n" + ", ".join(f"{name} takes {cost:.0f} µs" for name, cost in copies.items()) + ".")


if __name__ == "__main__":
    main()
