"""A refereed game's events in plain words: an action and the cards that it moved make one sentence."""

from collections.abc import Callable

from cutcard import events
from cutcard.about import ActionText
from cutcard.display import with_names
from cutcard.events import Acted, Event, Step
from cutcard.terminal_layout import Codes
from cutcard.turns import GameState
from cutcard.view import View
from cutcard_tools.output.messages import sanitize
from cutcard_tools.output.style import Style
from cutcard_tools.terminal.drawing.boards.tournament import final_standings
from cutcard_tools.terminal.drawing.boards.turn_line import stopped_line
from cutcard_tools.terminal.drawing.game_info import GameInfo
from cutcard_tools.terminal.drawing.words import changed_options, holder_of, is_for_chips, kind_and_seat

_CARD_VERBS = ("discard", "draw", "give", "pass", "play", "show", "take")
_VERBS = (*_CARD_VERBS, "bet", "bid", "call", "check", "fold", "hit", "knock", "raise", "stand")
"""An action that its game has no words for is told as "chooses NAME", unless its name is one of these."""

_GAME_EVENTS = (
    events.Dealt | events.Moved | events.Shuffled | events.Gathered | events.ButtonMoved | events.StateChanged
)


def seen_in(step: Step) -> Codes:
    """The step's cards, with the face of each one that the viewer saw before or after it moved."""
    was = step.was if step.was and len(step.was) == len(step.cards) else step.cards
    return [now or before for now, before in zip(step.cards, was, strict=True)]


class GameEventFormatter:
    """Describes a game's events, holding each action and deal back until later events show what belongs with it.

    A `state_changed` always follows, so nothing is held back for long.
    """

    def __init__(
        self, view: View, place: int | None, style: Style, name: Callable[[int | None], str], game: GameInfo
    ) -> None:
        self._game, self._place, self._style, self._name = game, place, style, name
        self._view, self._state, self._button = view, view.state, view.button
        self._hand = view.state.hand if view.state else 0
        self._acted: dict[int | None, Acted] = {}
        """The actions held back, by seat. A turn that is taken at once has several."""
        self._dealt: dict[str, list[str | None]] = {}
        """The dealt cards held back, by pile."""
        self._told_dealt = {name: list(pile) for name, pile in view.piles.items()}

    def covers(self, event: Event) -> bool:
        return isinstance(event, Acted | events.Announced) or bool(self._view.game and isinstance(event, _GAME_EVENTS))

    def tell(self, event: Event) -> list[str]:
        match event:
            case Acted(action=None):
                return []
            case Acted() if self._view.game:
                self._acted[event.by] = event
                return []
            case Acted():
                return [self._action(event)]
            case events.Dealt():
                return self._heading() + self._hold_deal(event)
            case events.Moved():
                return [line for step in event.steps for line in self._moved(step, event)]
        lines = self._held_back()
        match event:
            case events.Announced():
                lines.append(self._announcement(event))
            case events.ButtonMoved():
                self._button = event.button
            case events.Shuffled():
                lines += self._heading()
            case events.StateChanged():
                lines += self._changed(event.state)
        return lines

    @property
    def _has_display(self) -> bool:
        """Such a game shows its piles and announces what matters, so most moves of cards need no line."""
        return bool(self._state and self._state.display) and not self._game.has_own_layout

    def _heading(self) -> list[str]:
        """Return a hand's heading at its first shuffle or deal. The state reports a new hand only after the deal."""
        if not self._state or self._state.to_act is not None or self._hand > self._state.hand:
            return []
        self._hand, self._told_dealt = self._state.hand + 1, {}
        has_button = self._has_display or (self._game.has_own_layout and self._game.layout.has_button)
        button = f", button: {self._name(self._button)}" if has_button else ""
        rule = "──" if self._style.unicode else "--"
        return [self._style.bold(f"{rule} Hand {self._hand}{button} {rule}")]

    def _changed(self, state: GameState) -> list[str]:
        before = self._state or state
        lines = self._heading() if state.hand > before.hand else []
        self._state, self._hand = state, state.hand
        lines += [f"{self._does(seat, 'sit')} out." for seat in state.sitting_out if seat not in before.sitting_out]
        back = (seat for seat in before.sitting_out if seat not in state.sitting_out and self._view.person(seat))
        lines += [f"{self._does(seat, 'sit')} in again." for seat in back]
        returned = [seat for seat in before.stand_ins if seat not in state.stand_ins]
        if not is_for_chips(self._view):
            lines += [f"The bot no longer stands in for {self._name(seat)}." for seat in returned]
        if state.next_options != before.next_options and state.next_options:
            # A live view may be ahead, and have these options already.
            changes = changed_options(self._view.options, state.next_options)
            lines += [f"From the next hand: {changes}."] if changes else []
        if state.stopped and not before.stopped:
            lines.append(stopped_line(state))
        if state.over and not before.over:
            lines += ["The game is over.", *(f"  {standing}" for standing in final_standings(state))]
        return lines

    def _hold_deal(self, event: events.Dealt) -> list[str]:
        if len(event.steps) == 1 and not self._dealt and (acted := self._acted.get(holder_of(event.steps[0].to))):
            del self._acted[acted.by]
            return [self._action(acted, event.steps[0])]
        for step in event.steps:
            self._dealt.setdefault(step.to, []).extend(step.cards)
        return []

    def _held_back(self) -> list[str]:
        actions, dealt, self._acted, self._dealt = self._acted.values(), self._dealt, {}, {}
        lines = []
        for acted in actions:
            line, pile = self._action(acted), next(iter(dealt), "")
            if acted.action in self._game.layout.drawing_actions and kind_and_seat(pile)[1] == acted.by:
                line = f"{line[:-1]}: {self._style.cards(dealt.pop(pile))}."
            lines.append(line)
        for pile, cards in dealt.items():
            own_line = self._own_line("deck", pile, cards)
            lines.append(self._gets(pile, cards, kind_and_seat(pile)[1]) if own_line is None else own_line)
            self._told_dealt.setdefault(pile, []).extend(cards)
        return lines

    def _own_line(self, source: str, pile: str, cards: Codes) -> str | None:
        earlier = self._told_dealt.get(pile, [])
        return self._game.ask_layout(lambda layout: layout.cards_line(source, pile, cards, self._style, earlier))

    def _gets(self, pile: str, cards: Codes, seat: int | None) -> str:
        if not any(cards):
            return ""
        if seat is None and self._has_display:
            return f"{sanitize(pile).capitalize()}: {self._style.cards(cards)}"
        gets = f"The {sanitize(pile)} gets" if seat is None else self._does(seat, "get")
        return f"{gets} {self._style.cards(cards)}."

    def _moved(self, step: Step, event: events.Moved) -> list[str]:
        giver, taker = holder_of(step.source), holder_of(step.to)
        stays_in_hand = giver is not None and giver == taker
        if stays_in_hand and (self._has_display or not event.shown.get(step.to)):
            return []
        if acted := self._acted.pop(taker if giver is None else giver, None):
            return [self._action(acted, step)]
        line = self._own_line(step.source, step.to, step.cards)
        if line is None and stays_in_hand:
            line = f"{self._does(giver, 'show')} {self._style.cards(step.cards)}."
        elif line is None and (not self._has_display or (taker is not None and taker == self._place)):
            line = self._gets(step.to, step.cards, taker)
        return [*self._held_back(), line] if line else []

    def _action(self, acted: Acted, step: Step | None = None) -> str:
        """`step` moved cards from the seat's hand or to it. With those, even an action that needs no line gets one."""
        text = self._game.about.actions.get(acted.action or "", ActionText())
        if step and step.to == "muck" and text.logged:  # "Folds" needs no count of cards.
            step = None
        cards: Codes = (acted.cards or (seen_in(step) if step else [])) if text.logged or step else []
        if not (text.logged or cards or acted.auto):
            return ""
        details = [] if acted.amount is None else [str(acted.amount)]
        if cards:
            hidden = "a card" if len(cards) == 1 else f"{len(cards)} cards"
            details.append(self._style.cards(cards) if any(cards) else hidden)
        if acted.choice:
            details.append(with_names(sanitize(acted.choice), self._name))
        details += [sanitize(f"{key}={value}") for key, value in (acted.data or {}).items()]
        taker = holder_of(step.to) if step else None
        if taker not in (None, acted.by):
            details.append(f"to {self._name(taker)}")
        verb = self._verb(acted, text, bool(details))
        if step and not (text.logged or text.does or acted.action in _CARD_VERBS):
            verb = self._does(acted.by, "take" if taker == acted.by else "move")
            if taker is None:
                details.append(f"to the {sanitize(kind_and_seat(step.to)[0])}")
        line, before = " ".join([verb, *details]), self._state
        if before and (remark := self._game.ask_layout(lambda layout: layout.remark(acted, before))):
            line += f", {remark}"
        return line + (" by default." if acted.auto else ".")

    def _verb(self, acted: Acted, text: ActionText, has_details: bool) -> str:
        if acted.by == self._place and text.you:
            return sanitize(text.you)
        if text.does:
            return f"{self._subject(acted.by)} {sanitize(text.does)}"
        if self._view.game and acted.action in _VERBS:
            return self._does(acted.by, acted.action)
        return f"{self._does(acted.by, 'choose')} {sanitize(acted.action)}{':' if has_details else ''}"

    def _announcement(self, event: events.Announced) -> str:
        text = sanitize(event.text)
        if event.seat is not None and event.seat == self._place and event.you:
            text = sanitize(event.you)
        elif event.seat is not None:
            text = f"{self._subject(event.seat)} {text}"
        if not text.endswith((".", "!", "?")):
            text += "."
        return self._style.bold(text) if event.result else text

    def _subject(self, seat: int | None) -> str:
        """A name that a verb in the third person can follow, even if it is the viewer's."""
        own = seat == self._place and self._view.person(seat)
        return f"{sanitize(own.name)} (you)" if own else self._name(seat)

    def _does(self, seat: int | None, verb: str) -> str:
        if seat is not None and seat == self._place:
            return f"You {verb}"
        return f"{self._name(seat)} {verb}{'es' if verb.endswith('s') else 's'}"
