"""Contests whose truth is known: the product plans and ranks them, and each match is drawn from recorded deals."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import combinations_with_replacement, groupby
from math import comb, prod
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from cutcard import Rank
from cutcard.hand_result import HandResult
from cutcard.turns import Action, Turn, checked, random_bot
from cutcard_tools.arena.contest.entrants import Entrant
from cutcard_tools.arena.contest.plan import Settings
from cutcard_tools.arena.contest.planner import Planner
from cutcard_tools.arena.contest.standings import ContestResult, rank
from cutcard_tools.arena.contest.tally import PlayedMatch
from cutcard_tools.arena.match.plan import Launch, MatchPlan, make_plan
from cutcard_tools.arena.match.playing import Match
from cutcard_tools.arena.match.score import Standing
from cutcard_tools.arena.match.updates import PlayedDeal, Update
from cutcard_tools.bots.messages import Reply, StartMessage

FAILING = "failing"
"""The kind of bot that forfeits every turn. Its matches count for nobody, so it needs no pool."""
POOL_HANDS = 6_000

Bot = Callable[[Turn[Any]], Action | str]
Deals = NDArray[np.int64]
"""A row for each deal, with what each bot won over its rotations."""


def _caller(turn: Turn[Any]) -> Action | str:
    return "call" if turn.can("call") else turn.default


def _sized(turn: Turn[Any], amount: int) -> Action | str:
    if legal := turn.can("bet") or turn.can("raise"):
        assert legal.min is not None and legal.max is not None
        return Action(legal.action, min(max(amount, legal.min), legal.max))
    return _caller(turn)


def _tight(turn: Turn[Any], lowest: Rank = Rank.TEN) -> Action | str:
    """It plays as examples/bots/tight.py does."""
    first, second = (card.rank for card in turn.hand)
    board = [card.rank for card in turn.pile("board") if card]
    if not (first == second or (first in board or second in board if board else min(first, second) >= lowest)):
        return turn.default
    return _sized(turn, turn.public["pot"] // 2) if turn.can("bet") else _caller(turn)


def _lurker(turn: Turn[Any]) -> Action | str:
    """It checks or folds, but goes all in with two aces or two kings."""
    first, second = (card.rank for card in turn.hand)
    return _sized(turn, 10**9) if first == second >= Rank.KING else turn.default


BOTS: dict[str, Bot] = {
    "tight": _tight,
    "looser": lambda turn: _tight(turn, Rank.EIGHT),
    "caller": _caller,
    "raiser": lambda turn: _sized(turn, turn.public["pot"]),
    "lurker": _lurker,
    "random": random_bot,
}


class _Link:
    def __init__(self, bot: Bot) -> None:
        self._bot, self._rng = bot, Random()

    async def start(self, message: StartMessage) -> Reply:
        self._rng.seed(message.seed)
        return Reply()

    async def request(self, message: Turn[Any] | HandResult, seconds: float) -> Reply:
        assert isinstance(message, Turn)
        message.rng = self._rng
        return Reply(checked(self._bot(message), message.legal))

    async def stop(self, *, at_once: bool = False) -> None:
        pass


@cache
def _template(size: int, hands: int) -> MatchPlan:
    return make_plan("holdem", ["random"] * size, hands, seed=0)


def _recorded(kinds: Sequence[str], hands: int, seed: int) -> Deals:
    plan = replace(_template(len(kinds), hands), local=True, seed=Random(f"{seed} {kinds}").getrandbits(48))
    updates: list[Update] = []
    match = Match(plan, lambda rotation, seat, bot: _Link(BOTS[kinds[bot]]), updates.append)
    with suppress(StopIteration):
        match.play().send(None)
    return np.array([each.won for each in updates if isinstance(each, PlayedDeal)], np.int64)


def kind_of(name: str) -> str:
    return name.partition("-")[0]


class Pools:
    """The deals of each mix of kinds at a table. Each is played when it is first needed, unless `folder` has it."""

    def __init__(self, seed: int, folder: Path | None = None, hands: int = POOL_HANDS) -> None:
        self._seed, self._folder, self._hands = seed, folder, hands
        self._pools: dict[tuple[str, ...], Deals] = {}

    def _pool(self, kinds: tuple[str, ...]) -> Deals:
        if kinds not in self._pools:
            path = self._folder and self._folder / f"{'+'.join(kinds)}-{self._hands}-{self._seed}.npy"
            self._pools[kinds] = np.load(path) if path and path.exists() else _recorded(kinds, self._hands, self._seed)
            if path and not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                np.save(path, self._pools[kinds])
        return self._pools[kinds]

    def draw(self, plan: MatchPlan, rng: np.random.Generator) -> Deals:
        """Copies of one kind swap their results at random at every deal, so that they are exactly equal."""
        kinds = tuple(map(kind_of, plan.names))  # The names are sorted, and so copies are side by side.
        if FAILING in kinds:
            return np.zeros((plan.deals, len(kinds)), np.int64)
        pool, first = self._pool(kinds), 0
        deals = pool[rng.integers(len(pool), size=plan.deals)]
        for _, copies in groupby(kinds):
            last = first + len([*copies])
            if last - first > 1:
                deals[:, first:last] = rng.permuted(deals[:, first:last], axis=1)
            first = last
        return deals

    def truth(self, field: Mapping[str, int], size: int) -> dict[str, float]:
        """What each kind wins a hand over all the possible tables. `field` gives the number of each kind."""
        kinds = sorted(field.keys() - {FAILING})
        totals, entrants = dict.fromkeys(kinds, 0.0), sum(field[kind] for kind in kinds)
        size = min(size, entrants)
        for mix in combinations_with_replacement(kinds, size):
            if tables := prod(comb(field[kind], copies) for kind, copies in Counter(mix).items()):
                for kind, mean in zip(mix, self._pool(mix).mean(axis=0), strict=True):
                    totals[kind] += tables * float(mean) / size
        return {kind: totals[kind] / field[kind] / comb(entrants - 1, size - 1) for kind in kinds}


def _played(plan: MatchPlan, deals: Deals) -> PlayedMatch:
    sums = deals.sum(axis=0).tolist()
    bots = [
        Standing(
            name=name,
            bot=name,
            winnings=won,
            per_hand=None,
            interval=None,
            turns=1,
            forfeits=int(kind_of(name) == FAILING),
            benched=False,
            errors=[],
        )
        for name, won in zip(plan.names, sums, strict=True)
    ]
    return PlayedMatch(
        seats=plan.seats,
        deals=plan.deals,
        sums=sums,
        products=(deals.T @ deals).tolist(),
        largest=max(plan.stake, int(abs(deals).max())),
        bots=bots,
        curves=[],
        independent=False,
        local=True,
    )


def contest(
    names: Sequence[str],
    draw: Callable[[MatchPlan], Deals],
    *,
    size: int,
    hands: int,
    seed: int,
    matches: int | None = None,
    adaptive: bool = False,
    share: float = 1,
) -> ContestResult:
    """The standings when this `share` of the matches has been played."""
    settings = Settings(
        game="holdem", hands=hands, seed=seed, options={}, timeout=5, local=True, table_size=size, logs=False
    )
    entrants = [Entrant(name, name, name, "", Launch(name)) for name in names]
    planner = Planner(settings, lambda bots: _template(bots, hands), entrants, Path(), matches, adaptive)
    played: list[PlayedMatch] = []
    while not played or planner.plan_more(played):
        played += [_played(each.plan, draw(each.plan)) for each in planner.fixtures[len(played) :]]
    return rank(settings, entrants, played[: round(share * len(played))], planner.matches)
