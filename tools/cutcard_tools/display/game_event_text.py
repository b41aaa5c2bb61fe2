"""A refereed game's events in plain words: an action and the cards that it moved make one sentence."""

import re
from collections.abc import Callable, Sequence

from cutcard import events
from cutcard.events import Acted, Event, Step
from cutcard.turns import GameState
from cutcard.view import View
from cutcard_tools.display.boards.tournament import final_standings
from cutcard_tools.display.boards.turn_line import final_line
from cutcard_tools.display.style import Style
from cutcard_tools.display.terminal import sanitize
from cutcard_tools.display.words import changed_options

_VERBS = "bet bid call check discard double draw fold give hit knock muck pass play show split stand surrender"
_PHRASES = {verb: verb for verb in _VERBS.split()} | {
    "raise": "raise to",
    "insure": "insure for",
    "decline": "decline insurance",
    "trump": "name trump:",
}
_BUILT_IN_GAMES = ("holdem", "blackjack", "pinochle")
_STREETS = {3: "Flop", 4: "Turn", 5: "River"}
_GAME_EVENTS = (
    events.Dealt | events.Moved | events.Shuffled | events.Gathered | events.ButtonMoved | events.StateChanged
)


class GameEventFormatter:
    """Describes a game's events, holding each action back until the next event shows the cards that it moved.

    A `state_changed` always follows an action, so nothing is held back for long.
    """

    def __init__(self, view: View, place: int | None, style: Style, name: Callable[[int | None], str]) -> None:
        self._game, self._place, self._style, self._name = view.game, place, style, name
        self._view, self._state, self._button = view, view.state, view.button
        self._hand = view.state.hand if view.state else 0
        self._board = list(view.piles.get("board", []))
        self._acted: Acted | None = None
        self._dealt: dict[str, list[str | None]] = {}

    def covers(self, event: Event) -> bool:
        return isinstance(event, Acted | events.Announced) or bool(self._game and isinstance(event, _GAME_EVENTS))

    def tell(self, event: Event) -> list[str]:
        acted = self._acted
        if acted and event.steps and (step := event.steps[0]) and f"hand:{acted.by}" in (step.source, step.to):
            self._acted = None
            return [self._action(acted, None if step.to == "muck" else step)]
        if isinstance(event, events.Dealt) and self._game == "blackjack":
            self._note(event)
            return []
        if isinstance(event, events.Moved) and self._game == "blackjack" and event.steps[:1]:
            return self._hole_card(event.steps[0])
        return self._held_back() + self._lines(event)

    def _lines(self, event: Event) -> list[str]:
        match event:
            case Acted(action=None):
                return []
            case Acted() if self._game:
                self._acted = event
            case Acted():
                return [self._action(event, None)]
            case events.Announced():
                return [self._announcement(event)]
            case events.ButtonMoved():
                self._button = event.button
            case events.Shuffled():
                return self._heading()
            case events.Dealt():
                self._note(event)
                return self._heading() + self._held_back()
            case events.Moved():
                return [line for step in event.steps if (line := self._moved(step, event))]
            case events.StateChanged():
                return self._changed(event.state)
        return []

    def _heading(self) -> list[str]:
        """Return a hand's heading at its first shuffle or deal. The state reports a new hand only after the deal."""
        if not self._state or self._state.to_act is not None or self._hand > self._state.hand:
            return []
        self._hand, self._board = self._state.hand + 1, []
        button = f", button: {self._name(self._button)}" if self._game in ("holdem", "pinochle") else ""
        rule = "──" if self._style.unicode else "--"
        return [self._style.bold(f"{rule} Hand {self._hand}{button} {rule}")]

    def _changed(self, state: GameState) -> list[str]:
        before = self._state or state
        lines = self._heading() if state.hand > before.hand else []
        self._state, self._hand = state, state.hand
        lines += [f"{self._does(seat, 'sit')} out." for seat in state.sitting_out if seat not in before.sitting_out]
        lines += [
            f"{self._does(seat, 'sit')} in again." for seat in before.sitting_out if seat not in state.sitting_out
        ]
        returned = [seat for seat in before.stand_ins if seat not in state.stand_ins]
        lines += [f"The bot no longer stands in for {self._name(seat)}." for seat in returned]
        if state.next_options != before.next_options and state.next_options:
            # A live view may be ahead, and have these options already.
            changes = changed_options(self._view.options, state.next_options)
            lines += [f"From the next hand: {changes}."] if changes else []
        if (ending := final_line(state)) and ending != final_line(before):
            lines += [ending, *(f"  {standing}" for standing in final_standings(state))]
        return lines

    def _note(self, event: events.Dealt) -> None:
        for step in event.steps:
            self._dealt.setdefault(step.to, []).extend(step.cards)

    def _held_back(self) -> list[str]:
        acted, dealt, self._acted, self._dealt = self._acted, self._dealt, None, {}
        lines = [self._action(acted, None)] if acted else []
        if acted and acted.action in ("hit", "double") and (pile := next(iter(dealt), "")).endswith(f":{acted.by}"):
            lines = [f"{lines[0][:-1]}: {self._style.cards(dealt.pop(pile))}."]
        if self._game == "holdem" and (cards := dealt.pop("board", None)):
            self._board += cards
            lines.append(f"{_STREETS.get(len(self._board), 'Board')}: {self._style.cards(self._board)}")
        return lines + [self._gets(pile, cards) for pile, cards in dealt.items() if any(cards)]

    def _gets(self, pile: str, cards: Sequence[str | None]) -> str:
        kind, _, seat = pile.partition(":")
        if re.fullmatch("[0-9]{1,2}", seat) and (kind == "hand" or self._game == "blackjack"):
            return f"{self._does(int(seat), 'get')} {self._style.cards(cards)}."
        return f"The {sanitize(pile)} gets {self._style.cards(cards)}."

    def _hole_card(self, step: Step) -> list[str]:
        if (step.source, step.to) != ("dealer", "dealer"):
            return []
        return [*self._held_back(), f"The dealer turns up {self._style.cards(step.cards)}."]

    def _moved(self, step: Step, event: events.Moved) -> str:
        """Describe a move. Built-in games announce their own, so for them only a hand shown down needs a line."""
        if step.source == step.to and re.fullmatch("hand:[0-9]{1,2}", step.to):
            shows = event.shown.get(step.to) and self._game != "pinochle"
            return f"{self._does(int(step.to[5:]), 'show')} {self._style.cards(step.cards)}." if shows else ""
        return self._gets(step.to, step.cards) if any(step.cards) and self._game not in _BUILT_IN_GAMES else ""

    def _action(self, acted: Acted, step: Step | None) -> str:
        phrase = _PHRASES.get(acted.action or "") if self._game else None
        cards: Sequence[str | None] = acted.cards or (step.cards if step else [])
        hidden = "a card" if len(cards) == 1 else f"{len(cards)} cards"
        details = [] if acted.amount is None else [str(acted.amount)]
        if cards:
            details.append(self._style.cards(cards) if any(cards) else hidden)
        if acted.choice:
            details.append(sanitize(acted.choice))
        details += [sanitize(f"{key}={value}") for key, value in (acted.data or {}).items()]
        if step and step.source != step.to and re.fullmatch("hand:[0-9]{1,2}", step.to) and acted.action == "give":
            details.append(f"to {self._name(int(step.to[5:]))}")
        said = self._does(acted.by, phrase) if phrase else f"{self._does(acted.by, 'choose')} {sanitize(acted.action)}"
        before = self._state
        if self._game == "holdem" and before and acted.amount and acted.amount >= _most(before, acted):
            details[-1] += ", all in"
        if details and not phrase:
            said += ":"
        return " ".join([said, *details]) + (" by default." if acted.auto else ".")

    def _announcement(self, event: events.Announced) -> str:
        text = sanitize(event.text)
        if event.seat is not None and event.seat == self._place and event.you:
            text = sanitize(event.you)
        elif event.seat is not None:
            own = event.seat == self._place and self._view.person(event.seat)
            text = f"{f'{sanitize(own.name)} (you)' if own else self._name(event.seat)} {text}"
        if not text.endswith((".", "!", "?")):
            text += "."
        return self._style.bold(text) if event.result else text

    def _does(self, seat: int | None, phrase: str) -> str:
        if seat is not None and seat == self._place:
            return f"You {phrase}"
        verb, space, rest = phrase.partition(" ")
        return f"{self._name(seat)} {verb}{'es' if verb.endswith('s') else 's'}{space}{rest}"


def _most(state: GameState, acted: Acted) -> float:
    """Return the amount at which this hold'em action puts the seat all in."""
    try:
        seat = acted.by or 0
        return int(state.chips[seat] + (0 if acted.action == "call" else state.public["bets"][seat]))
    except (LookupError, TypeError):
        return float("inf")
