"""Plug-ins for sampling, search and refusals, in which an action shows who chose it."""

import faulthandler
import os
import sys
import time
from functools import partial
from itertools import count
from pathlib import Path

from cutcard.errors import IllegalAction
from cutcard.turns import Legal
from cutcard_server.games import Game, Options
from tests.support.games import install

DEFAULT, QUICK, BEST = "pass", "stumble", "win"
GAINS = {DEFAULT: 0, QUICK: 1, BEST: 10}
TOO_GREEDY = "that is too greedy"

ORDERS = "STRONG_BOT_ORDERS"
"""Names a folder. A worker leaves `PID.pid` there, and obeys the files `wait`, `hang` and `raise`."""

IN_A_WORKER = ORDERS in os.environ and sys.argv[0].endswith("worker.py")

if IN_A_WORKER:  # Each look at the clock takes 2 ms, so a search gets its samples however busy the machine is.
    time.perf_counter = partial(next, count(0, 0.002))


class Doors(Game, kw_only=True):
    """Each seat has a turn in each round. One action plainly wins, and the house bot takes another."""

    title = "Doors"
    rounds = 1

    gains: list[int] = []
    turns: int = 0

    def begin(self, felt, players):
        felt.shuffle()
        felt.deal(2, [f"hand:{seat}" for seat in players])
        self.gains, self.turns, self.to_act = [0] * felt.seats, 0, 0

    def legal(self, felt):
        return [Legal(name) for name in GAINS]

    def act(self, felt, action):
        self.gains[self.to_act] += GAINS[action.action]
        self.turns += 1
        self.to_act = self.turns % felt.seats
        if self.turns == self.rounds * felt.seats:
            self.pay(felt)

    def pay(self, felt):
        self.winnings = {seat: gain * felt.seats - sum(self.gains) for seat, gain in enumerate(self.gains)}
        self.to_act = None

    @staticmethod
    def bot(turn):
        if IN_A_WORKER:
            obey(Path(os.environ[ORDERS]))
        return QUICK


class Reshuffling(Doors):
    """The rest of the deck is shuffled at seat 0's turn."""

    def act(self, felt, action):
        if self.to_act == 0:
            felt.shuffle(gather=False)
        super().act(felt, action)


def obey(folder):
    if waits := (folder / "wait").exists():
        faulthandler.cancel_dump_traceback_later()  # The test says how long this thought takes.
    order = "wait" if waits else "hang"
    (folder / f"{os.getpid()}.pid").touch()
    until = time.monotonic() + 60
    while (folder / order).exists() and time.monotonic() < until:
        time.sleep(0.02)
    if (folder / "raise").exists():
        raise ZeroDivisionError("the secret is As")


class Corridor(Doors, kw_only=True):
    rounds = 2


class Narrowing(Doors, kw_only=True):
    """The last turn has no choice."""

    rounds = 3

    def legal(self, felt):
        return super().legal(felt)[: 1 if self.turns == self.rounds * felt.seats - 1 else None]


class Together(Doors, kw_only=True):
    """All choose at once."""

    def begin(self, felt, players):
        super().begin(felt, players)
        felt.ask_at_once(players)

    def act_at_once(self, felt, actions):
        self.gains = [GAINS[actions[seat].action] for seat in range(felt.seats)]
        self.pay(felt)


class Unsampled(Doors, kw_only=True):
    can_be_sampled = False


class Secretive(Doors, kw_only=True):
    """Each hand has one card more than the last, and `public` does not say so."""

    extra: int = 0

    def begin(self, felt, players):
        super().begin(felt, players)
        self.extra += 1
        felt.deal(self.extra, ["hand:0"])


class Candid(Secretive, kw_only=True):
    def public(self, felt):
        return {"extra": self.extra}


class Recalling(Secretive, kw_only=True):
    def public(self, felt):
        return {"stars": "*" * self.extra}

    def recall(self, public):
        self.extra = len(public["stars"])


class WithChips(Options, frozen=True, kw_only=True):
    chips: int = 100


class Greedy(Corridor, kw_only=True):
    """It offers `grab`, changes all that it can for that, and then refuses it."""

    options: WithChips
    grabs: list[int] = []

    def legal(self, felt):
        return [*super().legal(felt), Legal("grab")]

    def act(self, felt, action):
        if action.action != "grab":
            felt.deal(1, [f"hand:{self.to_act}"])
            return super().act(felt, action)
        seat, other = self.to_act, 1 - self.to_act
        self.grabs.append(seat)
        self.gains[seat] += 1000
        felt.chips[seat] += 7
        felt.chips[other] -= 7
        felt.button = 1 - felt.button
        felt.move(f"hand:{other}", "loot", up=True)
        felt.shuffle(gather=False)
        felt.deal(3, [f"hand:{seat}"])
        felt.announce("grabs it all", seat)
        felt.end_game([seat])
        self.pay(felt)
        raise IllegalAction(TOO_GREEDY)

    def public(self, felt):
        return {"grabs": self.grabs, "gains": self.gains}


class GreedyBot(Greedy, kw_only=True):
    @staticmethod
    def bot(turn):
        return "grab"


class GreedyDefault(GreedyBot, kw_only=True):
    def default(self, felt, legal):
        return legal[-1].least()


GAMES = {
    game.__name__.lower(): f"{__name__}:{game.__name__}" for game in (Doors, Corridor, Narrowing, Together, Greedy)
}
GAMES |= {"greedybot": f"{__name__}:GreedyBot", "greedydefault": f"{__name__}:GreedyDefault"}
GAMES |= {"reshuffling": f"{__name__}:Reshuffling"}


def install_everywhere(monkeypatch, site):
    """Make these games known to this process, to its dealer's workers, and to the commands that it starts."""
    for name, target in GAMES.items():
        install(monkeypatch, name, target)
    (info := site / "doors-1.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Name: doors\nVersion: 1\n")
    (info / "entry_points.txt").write_text("\n".join(["[cutcard.games]", *map(" = ".join, GAMES.items())]))
    monkeypatch.syspath_prepend(site)
    monkeypatch.setenv("PYTHONPATH", f"{site}{os.pathsep}{Path(__file__).parents[2]}")
