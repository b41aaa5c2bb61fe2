"""Hold'em hands a second for two bots, at a real dealer and in a match, optionally beside another commit.

Each side runs its own client, command and dealer. A short run's time is taken from a long one's, which leaves out the
time to start.
"""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median

from benchmarks.measure import exit_on_failure, machine
from benchmarks.trees import Cost, run, trees
from cutcard_tools.output.messages import fail

FEW_HANDS = 20
BOT = "def bot(turn):\n    return turn.rng.choice(turn.legal).at_random(turn.rng)\n"

Command = Callable[[int, Path], list[str]]
WORKLOADS: dict[str, Command] = {
    "reference client": lambda hands, bot: ["benchmarks.served_hands", "--tables", "1", "--hands", str(hands)],
    "cutcard match": lambda hands, bot: [
        *("cutcard_tools", "match", "holdem", str(bot), str(bot), "--seed", "1", "--hands", str(hands))
    ],
}


def compare(commit: str | None, hands: int, rounds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        sides = trees(commit, scratch)
        (bot := scratch / "bot.py").write_text(BOT)
        for workload, command in WORKLOADS.items():
            costs: dict[str, list[tuple[Cost, Cost]]] = {name: [] for name in sides}
            for tree in sides.values():  # This compiles the modules.
                run(tree, command(FEW_HANDS, bot), scratch)
            for _ in range(rounds):
                for name, tree in sides.items():
                    short, long = (run(tree, command(count, bot), scratch) for count in (FEW_HANDS, FEW_HANDS + hands))
                    costs[name].append((short, long))
            print(workload)
            rates = []
            for name, runs in costs.items():
                rates.append(hands / median(long.seconds - short.seconds for short, long in runs))
                cpu_ms = 1000 * median(long.cpu_s - short.cpu_s for short, long in runs) / hands
                start_s = median(short.seconds for short, _ in runs)
                print(
                    f"  {name:9} {rates[-1]:5,.0f} hands a second, {cpu_ms:.2f} ms of CPU a hand,",
                    f"{start_s:.1f} s to start",
                )
            if commit:
                print(f"  {rates[0] / rates[1]:.2f} times {commit}", flush=True)
    print(machine())


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.one_table", description=__doc__)
    parser.add_argument("--against", metavar="COMMIT", help="also run this commit")
    parser.add_argument("--hands", type=int, default=1000, help="hands in each run (%(default)s)")
    parser.add_argument("--rounds", type=int, default=3, help="runs, of which the median counts (%(default)s)")
    plan = parser.parse_args()
    if not (100 <= plan.hands <= 50_000 and 1 <= plan.rounds <= 100):
        fail("--hands takes 100 to 50,000, and --rounds 1 to 100", 2)
    with exit_on_failure():
        compare(plan.against, plan.hands, plan.rounds)


if __name__ == "__main__":
    main()
