"""Checks what one place receives at a table with a game. It uses only what protocol.md says of every game."""

from collections.abc import Callable, Sequence

from cutcard.view import lay, lift
from cutcard_tools.load.generator.game_audit import GameAudit
from cutcard_tools.load.generator.messages import GameMessage, GameView, Message, State, View
from cutcard_tools.load.generator.place_checker import PlaceChecker

_HIDDEN_FROM_ALL = ("deck", "muck")


class GameChecker(PlaceChecker):
    def __init__(self, audit: GameAudit, place: int, seq: int, view: View) -> None:
        super().__init__(audit, place, seq)
        self._game_audit = audit
        self.state = State()
        self.on_state: Callable[[], None] = lambda: None
        self.sent: str | None = None
        """The action that this seat has sent, until its `acted` comes."""
        self._may_act: set[int] = set()
        """The seats whose `acted` may come next."""
        self._told_of_an_action = False
        self._check_view(view)
        self._adopt(view)

    @property
    def cards_in_hands(self) -> int:
        return sum(len(cards) for pile, cards in self._piles.items() if pile.startswith("hand:"))

    def _check_event(self, event: Message) -> object:
        assert isinstance(event, GameMessage)
        if event.state:
            return self._state_changed(event.state)
        if event.type == "acted":
            self._acted(event)
        if not event.steps:
            return None
        self._fold(event)
        # Outside the hands, a card is face up for everyone or for nobody.
        return [step.cards for step in event.steps if not step.to.startswith("hand:")]

    def _disagrees(self, event: Message) -> None:
        if event.steps:
            self.fault("secret", f"{event.type} shows other cards here than at another place")
        else:
            self.fault("turn", "the turn or the chips differ from those at another place")

    def _acted(self, event: GameMessage) -> None:
        self._told_of_an_action = True
        if event.by in self._may_act:
            self._may_act.remove(event.by)
        elif self.seq - 1 > self._skipped_to:
            self.fault("turn", f"seat {event.by} acted in turn {self.state.turn}, which was not its turn")
        if event.by != self._place:
            if event.cards:
                self.fault("secret", f"it was told the cards of seat {event.by}'s action: {event.cards}")
        elif not event.auto:
            if event.action != self.sent:
                self.fault("applied_twice", f"it is said to {event.action}, and no command accounts for that")
            self.sent = None

    def _state_changed(self, state: State) -> object:
        before, is_own = self.state, state.to_act == self._place
        if state.turn < before.turn or (self._told_of_an_action and state.turn == before.turn):
            self.fault("turn", f"turn {before.turn} was followed by turn {state.turn}")
        if not is_own and (state.legal or state.default is not None or state.prompt):
            self.fault("secret", f"it was told what seat {state.to_act} may do")
        if is_own and not state.legal:
            self.fault("turn", "it is to act, and was offered no action")
        if state.chosen is not None and not self.sent and not self._audit.plan.options.get("clock_s"):
            self.fault("secret", "it was told a choice that it has not made")
        if state.stopped and not before.stopped:
            self.fault("stopped", state.stopped)
        elif state.to_act is None and (before.to_act is not None or state.hand > before.hand):
            self._check_chips(state)
        self._follow(state)
        return state.turn, state.choosing or state.to_act, state.chips

    def _follow(self, state: State) -> None:
        # In a turn that is taken at once, those who have chosen are no longer listed, and their `acted` is yet to come.
        if state.turn != self.state.turn or not state.choosing:
            self._may_act = set(state.choosing or ([] if state.to_act is None else [state.to_act]))
        self.state, self._told_of_an_action = state, False
        self._game_audit.saw(state, self._now)
        self.on_state()

    def _check_chips(self, state: State) -> None:
        """A hand has ended. Every seat began it with the option `chips`."""
        plan = self._audit.plan
        if not isinstance(start := plan.options.get("chips"), int) or self._place:  # All places get the same chips.
            return
        chips, winnings = dict(enumerate(state.chips)), dict(enumerate(state.winnings or []))
        gains = {seat: chips.get(seat, 0) - start for seat in state.playing}
        if sum(gains.values()) and not plan.house:
            self.fault("chips", f"hand {state.hand} changed the total by {sum(gains.values()):+}; see --house")
        elif any(winnings.values()) and any(winnings.get(seat) != gain for seat, gain in gains.items()):
            self.fault("chips", f"the winnings are {state.winnings}, but the stacks changed by {gains}")

    def _fold(self, event: GameMessage) -> None:
        piles = self._piles
        try:
            for step in event.steps:
                before = lift(piles[step.source], step.take, len(step.cards))
                lay(piles.setdefault(step.to, []), step.put, step.cards)
                if len(before) != len(step.cards):
                    raise IndexError
                if step.was and not set(step.was) <= {*before, None}:
                    self.fault("secret", f"it was shown what had lain hidden in {step.source}: {step.was}")
        except LookupError:
            self.fault("hand_size", f"{event.type} takes cards that are not in their pile")
        self._shown |= event.shown
        for pile in {step.to for step in event.steps}.union(event.shown):
            self._check_hidden(pile, piles.get(pile, [])[self._shown.get(pile, 0) :])

    def _check_hidden(self, pile: str, not_shown: Sequence[str | None]) -> None:
        if pile != self._own and (pile in _HIDDEN_FROM_ALL or pile.startswith("hand:")) and any(not_shown):
            self.fault("secret", f"it was shown {' '.join(filter(None, not_shown))} in {pile}")

    def _check_reply(self, id: int, seq: int, kind: str) -> None:
        if seq > self.seq:
            self.fault("lost", f"command {id} was acknowledged at seq {seq}, with no event there")

    def _compare(self, view: View, kind: str) -> None:
        theirs = {pile: list(cards) for pile, cards in view.piles.items() if cards}
        folded = {pile: cards for pile, cards in self._piles.items() if cards}
        if differing := sorted(pile for pile in theirs | folded if theirs.get(pile) != folded.get(pile)):
            self.fault(kind, f"the view differs from the events in {', '.join(differing)}")

    def _check_view(self, view: View) -> None:
        assert isinstance(view, GameView)
        for pile, cards in view.piles.items():
            self._check_hidden(pile, cards[view.shown.get(pile, 0) :])

    def _adopt(self, view: View) -> None:
        assert isinstance(view, GameView)
        self._piles = {pile: list(cards) for pile, cards in view.piles.items()}
        self._shown = dict(view.shown)
        if view.state and view.state != self.state:
            self._follow(view.state)
            if view.state.choosing:  # A view does not say who has chosen already.
                self._may_act = set(view.state.playing)
