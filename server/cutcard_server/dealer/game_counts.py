"""Counts hands and turn timeouts by game, for `/metrics`. A game's name is one that the operator has installed."""

from collections import Counter

from cutcard_server.engine import facts
from cutcard_server.engine.facts import Fact
from cutcard_server.engine.play.acting import waits_for_a_person
from cutcard_server.engine.state import Table


class GameCounts:
    """Only what was stored counts, so a step that is rolled back and taken again counts once."""

    def __init__(self) -> None:
        self.hands: Counter[str] = Counter()
        self.timeouts: Counter[str] = Counter()
        self._uncommitted: list[tuple[Counter[str], str]] = []

    def saw(self, table: Table, decided: list[Fact], *, by_timer: bool) -> None:
        """Call this before the facts are applied. A command too can play a default, as when a seat leaves."""
        play, game = table.play, table.game
        if not (play and game):
            return
        if type(last := decided[-1]) is facts.StateChanged and (after := last.play).to_act is None:
            was_playing = play.to_act is not None or after.hand > play.hand
            if was_playing and after.winnings is not None and not after.stopped:
                self._uncommitted.append((self.hands, game))
        for fact in decided if by_timer else ():
            if type(fact) is facts.Acted and fact.auto and waits_for_a_person(table, play, fact.by):
                self._uncommitted.append((self.timeouts, game))

    def commit(self) -> None:
        for counter, game in self._uncommitted:
            counter[game] += 1
        self._uncommitted.clear()

    def roll_back(self) -> None:
        self._uncommitted.clear()
