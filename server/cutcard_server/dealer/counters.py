"""What the dealer counts about itself. No label comes from a client, so no code or name can end up here.

These are plain numbers, read when `/metrics` is asked for: a metrics library's locks would cost more than a command.
"""

from bisect import bisect_left
from collections import Counter, defaultdict

from cutcard_server.dealer.slow_steps import SLOW_S, SlowSteps, Step
from cutcard_server.engine import facts
from cutcard_server.engine.facts import Fact
from cutcard_server.engine.play.acting import waits_for_a_person
from cutcard_server.engine.state import Table

BOUNDS_S = (0.00005, 0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 5.0)


class Timings:
    """How many times fell at or under each of `BOUNDS_S`, and over the last."""

    __slots__ = ("counts", "total")

    def __init__(self) -> None:
        self.counts = [0] * (len(BOUNDS_S) + 1)
        self.total = 0.0

    def add(self, seconds: float) -> None:
        self.counts[bisect_left(BOUNDS_S, seconds)] += 1
        self.total += seconds


class Counters:
    """One dealer's counts."""

    def __init__(self) -> None:
        self.commands: defaultdict[tuple[type, str], int] = defaultdict(int)
        """By the command's class, which is NoneType for an unreadable frame, and by "ok" or the error's code."""
        self.command_time = Timings()
        """From a command's arrival until its reply leaves."""
        self.step_time: defaultdict[tuple[Step, str], Timings] = defaultdict(Timings)
        """By the kind of step and the table's game, if it has one."""
        self.slow_steps = SlowSteps()
        self.loop_lag = Timings()
        self.failed_commits = self.slow_readers = 0
        self.hands: Counter[str] = Counter()
        self.timeouts: Counter[str] = Counter()
        """By the name of the game, which is one that the operator has installed."""
        self.strong_turns: Counter[str] = Counter()
        """The turns in which a strong bot had a choice: "searched", "busy" or "failed"."""
        self.uncommitted: list[tuple[Counter[str], str]] = []
        """Only what was stored counts, so a step that is rolled back and taken again counts once."""

    def timed(self, step: Step, table: Table | None, began: float, ended: float) -> None:
        """Note a piece of work during which nothing else was served."""
        self.step_time[step, (table and table.game) or ""].add(ended - began)
        if ended - began >= SLOW_S:
            self.slow_steps.report(step, table, began, ended)

    def saw(self, table: Table, decided: list[Fact], *, by_timer: bool) -> None:
        """Call this before the facts are applied. A command too can play a default, as when a seat leaves."""
        play, game = table.play, table.game
        if not (play and game):
            return
        if type(last := decided[-1]) is facts.StateChanged and (after := last.play).to_act is None:
            was_playing = play.to_act is not None or after.hand > play.hand
            if was_playing and after.winnings is not None and not after.stopped:
                self.uncommitted.append((self.hands, game))
        for fact in decided if by_timer else ():
            if type(fact) is facts.Acted and fact.auto and waits_for_a_person(table, play, fact.by):
                self.uncommitted.append((self.timeouts, game))

    def commit(self) -> None:
        for counter, game in self.uncommitted:
            counter[game] += 1
        self.uncommitted.clear()
