"""What a contest's match costs before its first hand, and how soon and how well a class of 100 is ranked.

Each bot plays a simple strategy, but takes a random action at a share of its turns, which grades the class. The
contest is the command with its defaults and `--adaptive`. Its order is compared with that of a long round robin among
a random sample of the bots.
"""

import argparse
import json
import tempfile
from collections.abc import Sequence
from pathlib import Path
from random import Random
from statistics import correlation, median

from benchmarks.measure import exit_on_failure, machine
from benchmarks.trees import ROOT, Cost, run, trees

CLASS, SAMPLE = 100, 16
LONG_MATCH_HANDS = 10_000
MOST_BLUNDERS = 0.6
FEW, MORE = 3, 6
ROUNDS = 3

BOT = """from cutcard import Rank
from cutcard.turns import Action, random_bot


def bot(turn):
    if turn.rng.random() < {blunders}:
        return random_bot(turn)
    first, second = (card.rank for card in turn.hand)
    board = [card.rank for card in turn.pile("board")]
    if not (first == second or (first in board or second in board if board else min(first, second) >= Rank.NINE)):
        return turn.default
    if bet := turn.can("bet"):
        return Action("bet", min(max(turn.public["pot"] // 2, bet.min), bet.max))
    return "call" if turn.can("call") else turn.default
"""


def hand_in(folder: Path, rng: Random) -> list[Path]:
    bots = [folder / f"student{number:03}" / "bot.py" for number in range(CLASS)]
    for bot, grade in zip(bots, rng.sample(range(CLASS), CLASS), strict=True):
        bot.parent.mkdir(parents=True)
        bot.write_text(BOT.format(blunders=MOST_BLUNDERS * grade / CLASS))
    return bots


def contest(tree: Path, bots: Sequence[Path], scratch: Path, *flags: str) -> Cost:
    with tempfile.TemporaryDirectory(dir=scratch) as out:
        return run(tree, ["cutcard_tools", "contest", "holdem", *map(str, bots), "--out", out, *flags], scratch)


def overhead(bots: Sequence[Path], scratch: Path, commit: str | None) -> None:
    """Round robins of two-hand matches. The smaller one's cost is taken from the larger one's."""
    sides, further = trees(commit, scratch), (MORE * (MORE - 1) - FEW * (FEW - 1)) // 2
    costs: dict[str, list[list[float]]] = {name: [] for name in sides}
    for tree in sides.values():  # This compiles the modules.
        contest(tree, bots[:2], scratch, "--hands", "2")
    for _ in range(ROUNDS):
        for name, tree in sides.items():
            costs[name].append([contest(tree, bots[:count], scratch, "--hands", "2").cpu_s for count in (FEW, MORE)])
    each = {name: median(more - few for few, more in runs) / further for name, runs in costs.items()}
    for name, runs in costs.items():
        whole = median(few for few, _ in runs)
        print(f"{name}: {each[name]:.3f} s of CPU for each further match, {whole:.2f} s for a whole contest of {FEW}")
    if commit:
        print(f"a match costs {each['this tree'] / each[commit]:.3f} times what it does at {commit}", flush=True)


def rank_the_class(bots: Sequence[Path], scratch: Path, rng: Random) -> None:
    cost = contest(ROOT, bots, scratch, "--adaptive", "--json", "--seed", str(rng.getrandbits(50)))
    result = json.loads(cost.printed)
    widths = [worst - best + 1 for best, worst in (each["places"] for each in result["standings"])]
    print(
        f"{len(bots)} bots in {result['matches']:,} matches of {result['hands']:,} hands:",
        f"{cost.seconds / 60:.1f} minutes, {cost.cpu_s:,.0f} s of CPU.",
        f"The median bot could be in {median(widths):g} places.",
        flush=True,
    )
    flags = "--local", "--no-logs", "--hands", str(LONG_MATCH_HANDS), "--json", "--seed", str(rng.getrandbits(50))
    long = json.loads(contest(ROOT, rng.sample(bots, SAMPLE), scratch, *flags).printed)
    expected = [each["name"] for each in long["standings"]]
    found = [expected.index(each["name"]) for each in result["standings"] if each["name"] in expected]
    print(
        f"rank correlation with a round robin of {SAMPLE} of them, {LONG_MATCH_HANDS:,} hands a match:",
        f"{correlation(found, sorted(found)):.3f}",
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.contest", description=__doc__)
    parser.add_argument("--against", metavar="COMMIT", help="also measure this commit's overhead")
    parser.add_argument("--only-overhead", action="store_true", help="leave out the class")
    parser.add_argument("--seed", type=int, default=1, help="of the grades, the sample and the deals (%(default)s)")
    plan = parser.parse_args()
    with exit_on_failure(), tempfile.TemporaryDirectory() as folder:
        scratch, rng = Path(folder), Random(plan.seed)
        bots = hand_in(scratch / "class", rng)
        overhead(bots, scratch, plan.against)
        if not plan.only_overhead:
            rank_the_class(bots, scratch, rng)
    print(machine())


if __name__ == "__main__":
    main()
