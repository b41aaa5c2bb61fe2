"""Events and verdicts in plain words, the same at a live table and in a replay."""

import re
from copy import deepcopy
from dataclasses import replace
from typing import assert_never

from msgspec import structs

from cutcard import events
from cutcard.events import Event, Step
from cutcard.fairness.verdict import Verdict
from cutcard.text import sanitize
from cutcard.view import fold, seat_of
from cutcard.wording import counted, listed
from cutcard_tools.output.style import Style
from cutcard_tools.terminal.drawing.game_event_text import GameEventFormatter, faces, seen_in
from cutcard_tools.terminal.drawing.scene import Scene
from cutcard_tools.terminal.drawing.words import changed_options, holder_of, kind_and_seat

FROM_RECORD = "checked from the record, which is the dealer's later word"

_CARD = re.compile("(10|[2-9JQKA])[♣♦♥♠]")
_SHUFFLE_CAUSES = {"fresh": "The new deck is shuffled", "undo": "The deck is shuffled again"}
_ACCESS = {
    "open": "The table is open: anyone with the link may sit down.",
    "approve": "Newcomers now sit down only once the host admits them.",
    "locked": "The table is locked: no newcomer can come in.",
}


class EventFormatter:
    """Describes one viewer's events, in order, from the table as it was at a seq.

    It folds them into a `scene` of its own, because a live view may already be ahead of the event being described.
    """

    def __init__(self, scene: Scene, seq: int) -> None:
        self.scene, self.seq = replace(scene, view=deepcopy(scene.view), leavers={}), seq
        self._style, self._name, self._does = scene.style, self.scene.name, self.scene.does
        self._game_events = GameEventFormatter(self.scene)
        self._undo_asker: int | None = None

    def tell(self, event: Event) -> list[str]:
        """Return the lines for the next event. Whispers between others and a game's minor moves have none."""
        was_asked = bool(self.scene.view.undo_waiting)
        lines = self._tell(event)
        if (
            was_asked
            and not self.scene.view.undo_waiting
            and not isinstance(event, events.Undone | events.UndoDeclined)
        ):
            lines.append("The request to undo has lapsed, because play has moved on.")
        return lines

    def _tell(self, event: Event) -> list[str]:
        if isinstance(event, events.Joined | events.Reseated):  # These are told with the table after them.
            self._follow(event)
            return [self._sentence(event)]
        if self._game_events.covers(event):
            lines = self._game_events.tell(event)
        elif isinstance(event, events.Dealt):
            lines = self._dealt(event)
        elif isinstance(event, events.AnyEvent):
            lines = [self._sentence(event)]
        else:
            kind = event.kind if isinstance(event, events.Unknown) else event.type
            lines = [self._style.faint(f"Something happens that this version has no words for: {sanitize(kind)}.")]
        self._follow(event)
        return [line for line in lines if line]

    def _follow(self, event: Event) -> None:
        view, leavers = self.scene.view, self.scene.leavers
        match event:
            case events.Joined():
                leavers.pop(event.place, None)
            case events.Reseated():
                leavers.clear()
                self._game_events.note_new_seats()
                self.scene.place = None if self.scene.place is None else event.place_after(self.scene.place)
            case events.Left() if seat_of(event.place) is not None:
                leavers[event.place] = event.name
            case events.StateChanged() if view.state and event.state.hand != view.state.hand:
                leavers.clear()
            case events.Gathered() if not view.state:  # A table without a game has only rounds.
                leavers.clear()
            case events.UndoAsked() if not view.undo_waiting:
                self._undo_asker = event.by
        # The view that this began with already has the cards where older events put them.
        fold(view, event if event.seq > self.seq else structs.replace(event, steps=[], removed=[]))
        self.seq = max(self.seq, event.seq)
        if isinstance(event, events.Announced) and event.status and view.state and view.state.display:
            view.state = structs.replace(view.state, display=structs.replace(view.state.display, status=event.status))

    def _sentence(self, event: events.AnyEvent) -> str:
        does, name, faint, view = self._does, self._name, self._style.faint, self.scene.view
        match event:
            case events.Moved():
                if not event.steps:
                    return ""
                mixed = any(step.shuffled for step in event.steps[1:])
                then = f", and {self._pile(event.steps[0].to)} is shuffled" if mixed else ""
                return f"{self._moved(event, event.steps[0])}{then}."
            case events.Shuffled():
                what = _SHUFFLE_CAUSES.get(event.cause) or f"{does(event.by, 'shuffle')} the deck"
                cut = listed([name(cut.seat) for cut in event.cuts])
                return f"{what}, with {'cuts' if event.cuts[1:] else 'a cut'} from {cut}." if cut else f"{what}."
            case events.Gathered():
                return f"{does(event.by, 'gather')} the cards for round {event.round}."
            case events.Stacked():
                return f"{does(event.by, 'stack')} {counted(event.count, 'card')} on top of the deck."
            case events.Said(text=str(text)):
                if event.to is None:
                    return f"{does(event.by, 'say')}: {self._style.paint(sanitize(text), 'cyan')}"
                whom = listed([name(place) for place in event.to])
                return f"{does(event.by, 'whisper')} to {whom}: {self._style.paint(sanitize(text), 'magenta')}"
            case events.Said() | events.CutsCalled() | events.Scored():
                return ""
            case events.Noted(value=None):
                return f"{does(event.by, 'remove')} the note {sanitize(event.key)}."
            case events.Noted():
                return f"{does(event.by, 'note')} {sanitize(event.key)}: {sanitize(event.value)}"
            case events.Joined(asking=True):
                return f"{does(event.place, 'ask')} for a seat."
            case events.Joined() if seat_of(event.place) is None:
                return f"{does(event.place, 'start')} watching."
            case events.Joined():
                return f"{does(event.place, 'sit')} down in seat {event.place}."
            case events.Left():
                mucked = f" The muck gets {self._cards(event.steps[0])}." if event.steps else ""
                if event.kicked:
                    return f"The host removes {name(event.place)} from the table.{mucked}"
                if seat_of(event.place) is None and [each.name for each in view.people].count(event.name) > 1:
                    return faint(f"{does(event.place, 'stop')} watching.")  # The same person has taken a seat.
                return f"{does(event.place, 'leave')} the table.{mucked}"
            case events.Reseated():
                now = ", ".join(f"{name(each.place)} in {each.place}" for each in view.people if each.seat is not None)
                return f"The seats are {'drawn' if event.drawn else 'changed'}: {now}."
            case events.Renamed():
                return f"{does(event.place, 'are')} now called {sanitize(event.name)}."
            case events.WentAway():
                return faint(f"{does(event.place, 'are')} away.")
            case events.Returned():
                return faint(f"{does(event.place, 'are')} back.")
            case events.HostChanged():
                return "Nobody hosts now." if event.host is None else f"{does(event.host, 'are')} the host now."
            case events.ButtonMoved():
                return f"The button goes to {name(event.button)}."
            case events.UndoAsked():
                waiting = listed([name(seat) for seat in event.waiting])
                if view.undo_waiting:
                    return f"{does(event.by, 'agree')} to the undo; {waiting} must agree too."
                return f"{does(event.by, 'want')} the last move undone; {waiting} must agree."
            case events.UndoDeclined() if event.by == self._undo_asker:
                return f"{does(event.by, 'withdraw')} the request to undo."
            case events.UndoDeclined():
                return f"{does(event.by, 'decline')} the undo."
            case events.Undone():
                return f"{does(event.by, 'take')} the last move back."
            case events.OptionsChanged():
                changes = changed_options(view.options, event.options)
                return f"Now playing with {changes}." if changes else ""
            case events.AccessChanged():
                return _ACCESS[event.access]
            case events.Unlisted():
                return "The dealer's operator takes the table off the list."
            case events.Admitted():
                return f"The host admits {name(event.place)}."
            case events.Restored():
                return "The dealer was restored from a backup, so the hidden cards have a new order."
            case events.Dealt() | events.Acted() | events.Announced() | events.StateChanged():
                return ""  # `tell` describes these by other means.
            case _:
                assert_never(event)

    def _dealt(self, event: events.Dealt) -> list[str]:
        shares: dict[str, list[str | None]] = {}
        for step in event.steps:
            shares.setdefault(step.to, []).extend(step.cards)
        deals, whom = self._does(event.by, "deal"), listed([self._receiver(pile) for pile in shares])
        if not any(any(cards) or pile == "muck" or holder_of(pile) is not None for pile, cards in shares.items()):
            whom += " face down"
        if len(shares) == 1:
            return [f"{deals} {faces(next(iter(shares.values())), self._style)} to {whom}."]
        sizes = [len(cards) for cards in shares.values()]
        amount = f"{counted(sizes[0], 'card')} each" if len(set(sizes)) == 1 else counted(sum(sizes), "card")
        seen = [
            f"  to {self._receiver(pile)}: {self._style.cards(cards)}" for pile, cards in shares.items() if any(cards)
        ]
        return [f"{deals} {amount} to {whom}.", *seen]

    def _moved(self, event: events.Moved, step: Step) -> str:
        def does(verb: str, *whom: str) -> str:
            sentence = " ".join([self._does(event.by, verb), *whom, self._cards(step)])
            return f"{sentence} at random" if event.random else sentence

        hand, source, to = f"hand:{event.by}", self._pile(step.source), self._pile(step.to)
        if step.source == step.to == hand:
            before = self.scene.view.shown.get(hand, 0)
            after = event.shown.get(hand, before)
            return does("show" if after > before else "conceal" if after < before else "rearrange")
        if step.to == hand:
            return does("draw") if step.source == "deck" else f"{does('take')} from {source}"
        if (step.source, step.to) == ("deck", "muck"):
            return does("burn")
        face_down = not any(step.cards) and step.to not in ("deck", "muck") and holder_of(step.to) is None
        down = " face down" if face_down else ""
        if step.source != hand:
            where = f"within {to}" if step.source == step.to else f"from {source} to {to}"
            return f"{does('move')} {where}{down}"
        if holder_of(step.to) is not None:
            return does("give", self._receiver(step.to))
        if step.to == "deck":
            return f"{does('put')} {'under' if step.put and 0 not in step.put else 'on'} the deck"
        if verb := {"muck": "fold", "discard": "discard", "table": "play"}.get(step.to):
            return f"{does(verb)}{down}"
        return f"{does('play')} to {to}{down}"

    def _cards(self, step: Step) -> str:
        return faces(seen_in(step), self._style)

    def _receiver(self, pile: str) -> str:
        return self._pile(pile) if (seat := holder_of(pile)) is None else self._name(seat)

    def _pile(self, pile: str) -> str:
        kind, seat = kind_and_seat(pile)
        if seat is None:
            return f"the {sanitize(pile)}"
        return f"your {sanitize(kind)}" if seat == self.scene.place else f"{self._name(seat)}'s {sanitize(kind)}"


def verdict_lines(verdict: Verdict, style: Style) -> list[str]:
    """What checking a round found: its status, and beneath it the reasons, cards and fingerprints."""
    status, *details = str(replace(verdict, reasons=[sanitize(each) for each in verdict.reasons])).split("\n")
    colour = {"verified": "green", "failed": "bright_red"}.get(verdict.status, "yellow")
    details = [_CARD.sub(lambda card: style.card(card[0]), line) for line in details]
    # The last lines are the shuffles. They give seats, in which others may sit by now.
    for index, shuffle in enumerate(verdict.shuffles, -len(verdict.shuffles)):
        if shuffle.cutters:
            details[index] += f": {sanitize(listed(shuffle.cutters))}"
    return [style.bold(style.paint(status, colour)), *details]


def brief_verdict(verdict: Verdict, style: Style) -> list[str]:
    """Give the verdict in one faint line, so as not to interrupt a game. A failure is given in full."""
    if not verdict.ok:
        return verdict_lines(verdict, style)
    if FROM_RECORD in verdict.reasons:
        more = ", by the dealer's later word"
    else:
        more = f" ({verdict.shuffles[0].fingerprint})" if verdict.status == "verified" and verdict.shuffles else ""
    if names := [name for shuffle in verdict.shuffles for name in shuffle.withholders]:
        more += f", by {sanitize(listed(names))}"
    why = "" if verdict.status == "verified" else "; type verify for why"
    return [style.faint(f"Shuffle of round {verdict.round}: {verdict.status}{more}{why}.")]
