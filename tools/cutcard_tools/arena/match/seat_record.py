"""What one copy of a bot has seen: the result of each hand, and its log."""

from contextlib import ExitStack
from pathlib import Path

from msgspec.structs import replace

from cutcard import events
from cutcard.codecs import JSON, Entry
from cutcard.events import Event, StateChanged, Step
from cutcard.hand_result import HandResult, HandWatcher
from cutcard.limits import REFEREE
from cutcard.records import End, Start
from cutcard.view import Person, View, fold
from cutcard_server.engine import visibility
from cutcard_server.engine.local_table import practice_felt
from cutcard_server.engine.plugin.registry import find_game, new_game
from cutcard_server.games.poker import Poker
from cutcard_server.games.poker.phh.writing import PhhWriter
from cutcard_tools.arena.match.plan import MatchPlan
from cutcard_tools.output.files import new_file

_OF_THE_GAME = (events.Shuffled, events.Dealt, events.Moved, events.Acted, events.Announced, events.ButtonMoved)


class SeatRecord:
    """Takes the events of a bot's seat a hand at a time. It tells of one table, also if that takes over another."""

    def __init__(
        self, plan: MatchPlan, rotation: int, lineup: list[int], seat: int, stack: ExitStack, gives_results: bool = True
    ) -> None:
        """`lineup` and `seat` are those of the first hand. `stack` closes the log."""
        self.view = _first_view(plan, lineup)
        self._lasting_piles = set(self.view.piles)
        self._watcher = HandWatcher(self.view, seat) if gives_results else None
        self._seat = seat
        self.faults: list[str | None] = []
        """For each of the seat's turns in the hand in play, why it was forfeited, if it was."""
        self._log: _Log | None = None
        if plan.keeps_logs:
            name = f"table-{rotation + 1}-seat-{seat}"
            start = Start(f"{plan.game}-{rotation + 1}", seat, 0, _first_view(plan, lineup))
            self._log = _Log(Path(plan.folders[lineup[seat]], name), start, stack)

    def change_seats(self, seats: list[int]) -> None:
        """Whoever had seat N has `seats[N]` in the next hand."""
        if not self.view.fresh:
            self._add(self._gathered())
        self._add(events.Reseated(seq=0, by=REFEREE, seats=seats))
        self._seat = seats[self._seat]

    def move_button(self, button: int) -> None:
        if self.view.button != button:
            self._add(events.ButtonMoved(seq=0, by=REFEREE, button=button))

    def add_hand(self, happened: list[Event]) -> HandResult | None:
        """`happened` ends with the hand's last state. Returns the result if the seat was dealt in."""
        last, result, begun = happened[-1], None, False
        faults, self.faults = iter(self.faults), []
        for event in happened:
            if isinstance(event, StateChanged):
                # A log keeps a hand's first and last state. Those between would make it many times as long.
                result, begun = self._add(event, needed=event is last or not begun), True
            elif isinstance(event, events.Gathered) and not self.view.fresh:
                self._add(self._gathered())
            elif isinstance(event, _OF_THE_GAME):
                is_own_turn = isinstance(event, events.Acted) and event.by == self._seat
                self._add(event, fault=next(faults, None) if is_own_turn else None)
        return result

    def _add(self, event: Event, *, needed: bool = True, fault: str | None = None) -> HandResult | None:
        fold(self.view, event)
        if self._log:
            self._log.add(event, needed, fault)
        return self._watcher.follow(event, self.view) if self._watcher else None

    def _gathered(self) -> events.Gathered:
        piles = self.view.piles
        return events.Gathered(
            seq=0,
            by=REFEREE,
            round=self.view.round + 1,
            steps=[Step(name, "deck", [None] * len(pile)) for name, pile in piles.items() if pile and name != "deck"],
            shown=dict.fromkeys(self.view.shown, 0),
            removed=[name for name in piles if name not in self._lasting_piles],
        )


class _Log:
    """A file for `cutcard replay`: hand histories if the game has a notation for them, and otherwise a record."""

    def __init__(self, stem: Path, start: Start, stack: ExitStack) -> None:
        self._seq = 0
        self._histories: PhhWriter | None = None
        game = find_game(start.view.game or "")
        if issubclass(game, Poker) and "phh" in game.about.formats:
            self._histories = PhhWriter(game, trusted=True)
            self._histories.follow(start)
        self._file = stack.enter_context(new_file(stem.with_suffix(".phhs" if self._histories else ".jsonl")))
        self._write(start)
        stack.callback(lambda: self._write(End(self._seq)))

    def add(self, event: Event, needed: bool, fault: str | None) -> None:
        if self._histories:
            self._histories.follow(event, f"forfeited: {fault}" if fault else "")
            if type(event) is StateChanged and event.state.to_act is None:  # In a match, nobody shows cards afterwards.
                self._file.write(self._histories.close().encode())
        elif needed:
            self._seq += 1
            self._write(replace(event, seq=self._seq))

    def _write(self, entry: Entry) -> None:
        if not self._histories:
            self._file.write(JSON.encode(entry) + b"\n")


def _first_view(plan: MatchPlan, lineup: list[int]) -> View:
    table = practice_felt(new_game(find_game(plan.game), plan.options), plan.seats).table
    people = [Person(seat, plan.names[bot], True) for seat, bot in enumerate(lineup)]
    view = visibility.view(table, visibility.ANYONE)
    return replace(view, people=people, host=None, seeded=False, game=plan.game, options=plan.options)
