"""A seat's history, cut into the deal and then one moment for each action."""

from dataclasses import dataclass, field
from typing import Any

from cutcard import events
from cutcard.errors import CannotSample
from cutcard.turns import History, Turn
from cutcard_server.engine.piles import HANDS
from cutcard_server.engine.wording import SAT_OUT


@dataclass(slots=True)
class Moment:
    """An action, or with None the deal, and what came of it."""

    acted: events.Acted | None
    first_step: int
    """How many steps the earlier moments have."""
    steps: list[events.Step] = field(default_factory=list)
    lines: list[tuple[int | None, str]] = field(default_factory=list)
    next_seat: int | None = None
    cards_step: int | None = None
    """The number of the step in which cards next left the hand of the seat that acted."""


class Seen:
    def __init__(self, turn: Turn[Any], history: History) -> None:
        self.seat, self.turn, self.playing = turn.seat, turn, history.playing
        self.moments = [now := Moment(None, 0)]
        self.steps: list[events.Step] = []
        waiting: dict[str, Moment] = {}  # Seats that act at once all do so before any of their cards move.
        for event in history.events:
            if type(event) is events.Acted and event.by is not None:
                waiting = {} if now.steps else waiting
                now.next_seat = event.by
                self.moments.append(now := Moment(event, len(self.steps)))
                waiting[HANDS[event.by]] = now
            elif type(event) is events.Announced and event.text != SAT_OUT:
                now.lines.append((event.seat, event.text))
            for step in event.steps:
                if step.source != step.to and (moment := waiting.pop(step.source, None)):
                    moment.cards_step = len(self.steps)
                now.steps.append(step)
                self.steps.append(step)
        now.next_seat = turn.seat if turn.legal else None
        if sum(type(event) is events.Shuffled for event in history.events) != 1:
            raise CannotSample("only a hand with exactly one shuffle can be sampled")
