"""A game's events as lines of the log: the dealer's words with names and cards put in, and what each state changes."""

import re

from cutcard import events
from cutcard.events import Acted, Event, Step, Words
from cutcard.terminal_layout import Codes
from cutcard.text import sanitize
from cutcard.turns import GameState
from cutcard.wording import counted
from cutcard_tools.output.style import Style
from cutcard_tools.terminal.drawing.boards.tournament import final_standings
from cutcard_tools.terminal.drawing.boards.turn_line import stopped_line
from cutcard_tools.terminal.drawing.scene import Scene
from cutcard_tools.terminal.drawing.words import changed_options, is_for_chips

_GAME_EVENTS = (
    events.Dealt | events.Moved | events.Shuffled | events.Gathered | events.ButtonMoved | events.StateChanged
)


def seen_in(step: Step) -> Codes:
    """The step's cards, with the face of each one that the viewer saw before or after it moved."""
    was = step.was if step.was and len(step.was) == len(step.cards) else step.cards
    return [now or before for now, before in zip(step.cards, was, strict=True)]


def faces(cards: Codes, style: Style) -> str:
    """The cards, or how many there are if none is seen."""
    if any(cards):
        return style.cards(cards)
    return "a card" if len(cards) == 1 else counted(len(cards), "card")


class GameEventFormatter:
    """Holds dealt cards back until another event comes, so that a deal made card by card has one line for each pile."""

    def __init__(self, scene: Scene) -> None:
        view, self._game, self._scene, self._style = scene.view, scene.game, scene, scene.style
        self._view, self._name, self._does = view, scene.name, scene.does
        self._hand = view.state.hand if view.state else 0
        self._dealt: dict[str | int, tuple[Words | None, list[Step]]] = {}
        """The deals held back: by its pile if a deal has only one, and otherwise by its seq."""
        self._told_dealt = {name: list(pile) for name, pile in view.piles.items()}
        self._seats_changed = False

    @property
    def _place(self) -> int | None:
        return self._scene.place

    def covers(self, event: Event) -> bool:
        return isinstance(event, Acted | events.Announced) or bool(self._view.game and isinstance(event, _GAME_EVENTS))

    def note_new_seats(self) -> None:
        """The next state then differs from the last only in the seats' numbers."""
        self._seats_changed = True

    def tell(self, event: Event) -> list[str]:
        if isinstance(event, events.Dealt):
            piles = {step.to for step in event.steps}
            key = piles.pop() if len(piles) == 1 else event.seq
            self._dealt.setdefault(key, (event.words, []))[1].extend(event.steps)
            return self._heading()
        lines = [line for words, steps in self._dealt.values() for line in self._moved(words, steps)]
        self._dealt.clear()
        match event:
            case Acted(words=Words() as words):
                data = "".join(sanitize(f" {key}={value}") for key, value in (event.data or {}).items())
                lines.append(f"{self._filled_in(words, event.cards or [])}{data}.")
            case events.Moved():
                lines += self._moved(event.words, event.steps)
            case events.Announced():
                lines.append(self._announcement(event))
            case events.Shuffled():
                lines += self._heading()
            case events.StateChanged():
                lines += self._changed(event.state)
                self._seats_changed = False
        return lines

    def _heading(self) -> list[str]:
        """Return a hand's heading at its first shuffle or deal. The state reports a new hand only after the deal."""
        if not (state := self._view.state) or state.to_act is not None or self._hand > state.hand:
            return []
        self._hand, self._told_dealt = state.hand + 1, {}
        has_button = self._game.layout.has_button if self._game.has_own_layout else state.display
        button = f", button: {self._name(self._view.button)}" if has_button else ""
        rule = "──" if self._style.unicode else "--"
        return [self._style.bold(f"{rule} Hand {self._hand}{button} {rule}")]

    def _changed(self, state: GameState) -> list[str]:
        before = state if self._seats_changed else self._view.state or state
        lines = self._heading() if state.hand > before.hand else []
        self._hand = state.hand
        lines += [f"{self._does(seat, 'sit')} out." for seat in state.sitting_out if seat not in before.sitting_out]
        back = (seat for seat in before.sitting_out if seat not in state.sitting_out and self._view.person(seat))
        lines += [f"{self._does(seat, 'sit')} in again." for seat in back]
        returned = [seat for seat in before.stand_ins if seat not in state.stand_ins]
        if not is_for_chips(self._view):
            lines += [f"The bot no longer stands in for {self._name(seat)}." for seat in returned]
        if state.next_options != before.next_options:
            if changes := changed_options(self._view.options, state.next_options):
                lines.append(f"From the next hand: {changes}.")
            elif changes := changed_options(self._view.options, before.next_options):
                lines.append(f"The change to {changes} is taken back.")
        if state.stopped and not before.stopped:
            lines.append(stopped_line(state))
        if state.over and not before.over:
            lines += ["The game is over.", *(f"  {standing}" for standing in final_standings(state))]
        return lines

    def _moved(self, words: Words | None, steps: list[Step]) -> list[str]:
        """The layout's own line for each pile that it has one for, and the dealer's words for the other cards."""
        shares: dict[tuple[str, str], list[str | None]] = {}
        for step in steps:
            shares.setdefault((step.source, step.to), []).extend(seen_in(step))
        own = {piles: self._own_line(*piles, cards) for piles, cards in shares.items()}
        lines, rest = [line for line in own.values() if line], [shares[each] for each in own if own[each] is None]
        if words and rest:
            seen = [card for cards in rest if any(cards) for card in cards]
            lines.append(f"{self._filled_in(words, seen or [card for cards in rest for card in cards])}.")
        return lines

    def _own_line(self, source: str, pile: str, cards: Codes) -> str | None:
        earlier = self._told_dealt.get(pile, [])
        if source == "deck":
            self._told_dealt[pile] = [*earlier, *cards]
        return self._game.ask_layout(lambda layout: layout.cards_line(source, pile, cards, self._style, earlier))

    def _filled_in(self, words: Words, cards: Codes) -> str:
        line = sanitize(words.you if self._place in words.seats else words.text)
        return re.sub(
            r"\{(?:([0-9]{1,2})|cards)\}",
            lambda found: self._name(int(found[1])) if found[1] else faces(cards, self._style),
            line,
        )

    def _announcement(self, event: events.Announced) -> str:
        text = sanitize(event.text)
        if event.seat is not None and event.seat == self._place and event.you:
            text = sanitize(event.you)
        elif event.seat is not None:
            # The text is in the third person, so even the viewer is called by name.
            own = event.seat == self._place and self._view.person(event.seat)
            text = f"{f'{sanitize(own.name)} (you)' if own else self._name(event.seat)} {text}"
        if not text.endswith((".", "!", "?")):
            text += "."
        return self._style.bold(text) if event.result else text
