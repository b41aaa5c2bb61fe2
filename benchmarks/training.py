"""Steps a second of random play: cutcard's hold'em environment and PettingZoo's own, in the same loop and run.

PettingZoo's needs two more packages: uv run --extra rl --with rlcard --with pygame python -m benchmarks.training
"""

import argparse
import json
import time
import timeit
import warnings
from copy import deepcopy
from dataclasses import asdict, dataclass
from random import Random
from typing import Any

from benchmarks.measure import machine
from cutcard_server.games import LocalTable
from cutcard_tools import rl
from cutcard_tools.output.messages import fail

HANDS_A_LAP = 100
"""The environments alternate this often, so that a slow spell of the machine affects them all."""

OURS, THEIRS, UNWRAPPED = "cutcard holdem", "texas_holdem_no_limit", "texas_holdem_no_limit, raw_env"


@dataclass
class Tally:
    """A step is an action by an agent. The `step(None)` with which each agent leaves is timed, but not counted."""

    hands: int = 0
    steps: int = 0
    cpu_s: float = 0

    @property
    def steps_a_second(self) -> float:
        return self.steps / self.cpu_s


def measure(hands: int, seats: int) -> dict[str, Tally]:
    try:
        from pettingzoo.classic.rlcard_envs import texas_holdem_no_limit as peer  # type: ignore[import-untyped]
    except ImportError as error:
        fail(f"PettingZoo's hold'em needs {error.name}; run: pip install rlcard pygame")
    with warnings.catch_warnings(action="ignore"):  # It warns of the precision of its own spaces.
        envs = {OURS: rl.env("holdem", seats), THEIRS: peer.env(num_players=seats), UNWRAPPED: peer.raw_env(seats)}
    rng, tallies = Random(0), {name: Tally() for name in envs}
    for env in envs.values():
        env.reset(seed=0)
        _play_a_lap(env, rng, Tally())
    for _ in range(0, hands, HANDS_A_LAP):
        for name, env in envs.items():
            _play_a_lap(env, rng, tallies[name])
    return tallies


def _play_a_lap(env: Any, rng: Random, tally: Tally) -> None:
    start = time.process_time()
    for _ in range(HANDS_A_LAP):
        env.reset()
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                env.step(rng.choice(observation["action_mask"].nonzero()[0]))
                tally.steps += 1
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
    parser.add_argument("--hands", type=int, default=5000, help="for each environment")
    parser.add_argument("--seats", type=int, default=2)
    parser.add_argument("--json", action="store_true")
    flags = parser.parse_args()
    if flags.hands < 1 or not 2 <= flags.seats <= 10:
        parser.error("give at least one hand, and 2 to 10 seats")
    tallies, copies = measure(flags.hands, flags.seats), copy_microseconds()
    ours = tallies[OURS].steps_a_second
    ratio = ours / tallies[THEIRS].steps_a_second
    if flags.json:
        print(json.dumps({"ratio": ratio, "copy_us": copies} | {name: asdict(each) for name, each in tallies.items()}))
        return
    print(f"{machine()}\nRandom play with {flags.seats} seats, by CPU time\n")
    print("| environment | hands a second | steps a second | cutcard's steps |\n|---|---|---|---|")
    for name, tally in tallies.items():
        speed = tally.steps_a_second
        print(f"| {name} | {tally.hands / tally.cpu_s:,.0f} | {speed:,.0f} | {ours / speed:.2f} times as many |")
    print("\n" + ", ".join(f"{name} takes {cost:.0f} µs" for name, cost in copies.items()) + ".")


if __name__ == "__main__":
    main()
