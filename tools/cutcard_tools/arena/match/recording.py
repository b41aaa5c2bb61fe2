"""A local table that also makes the events that each seat would get at a real one."""

from collections.abc import Iterable, Sequence
from itertools import count
from random import Random

import msgspec

from cutcard import Card, events
from cutcard.events import Event, Step
from cutcard.limits import REFEREE
from cutcard.turns import Action, Answer, GameState
from cutcard_server.engine.local_felt import LocalFelt
from cutcard_server.engine.plugin import values
from cutcard_server.engine.plugin.overrides import own_about
from cutcard_server.engine.visibility import sees
from cutcard_server.games import Game, LocalTable
from cutcard_tools.arena.match.plan import MatchPlan

_Lying = tuple[Card, bool]
"""A card, and whether it is face up."""


class RecordingFelt(LocalFelt):
    """`happened` collects the events of each seat in `viewers`."""

    def __init__(self, game: Game, seats: int, rng: Random, viewers: Sequence[int]) -> None:
        super().__init__(game, seats, rng)
        self.happened: dict[int, list[Event]] = {viewer: [] for viewer in viewers}

    def tell_all(self, event: Event) -> None:
        for happened in self.happened.values():
            happened.append(event)

    def shuffle(self, *, gather: bool = True) -> None:
        super().shuffle(gather=gather)
        if gather:
            self.tell_all(events.Gathered(seq=0, by=REFEREE, round=0))  # `SeatRecord` fills in the rest.
        self.tell_all(events.Shuffled(seq=0, by=REFEREE, cause="asked"))

    def announce(
        self, text: str, seat: int | None = None, *, you: str | None = None, result: bool = False, pause_s: float = 0
    ) -> None:
        super().announce(text, seat, you=you, result=result, pause_s=pause_s)
        seat = None if seat is None else int(seat)
        self.tell_all(events.Announced(seq=0, text=str(text), seat=seat, you=you, result=bool(result)))

    def deal(self, count: int, to: Sequence[str], *, packet: int = 1, up: bool = False) -> None:
        piles = [pile for pile in dict.fromkeys(to) if pile != "deck"]
        before = {pile: self.size(pile) for pile in piles}
        super().deal(count, to, packet=packet, up=up)
        places = {pile: self._last_laid(pile, self.size(pile) - before[pile], up) for pile in piles}
        shown = self._shown(*piles)
        for viewer, happened in self.happened.items():
            steps = [Step("deck", pile, *self._as_seen(pile, at, viewer)) for pile, at in places.items() if at]
            happened.append(events.Dealt(seq=0, by=REFEREE, steps=steps, shown=shown))

    def move(self, source: str, target: str, cards: Sequence[Card] | None = None, *, up: bool = False) -> None:
        before, named = self._lying(source), None if cards is None else list(cards)
        super().move(source, target, named, up=up)
        moved = [card for card, _ in before] if named is None else named
        if not moved:
            return
        put, left = self._last_laid(target, len(moved), up), self._lying(source)
        if source == target:
            del left[put.start : put.stop]
        take, shown = _positions_taken(before, left, moved), self._shown(source, target)
        for viewer, happened in self.happened.items():
            was = [
                card.code if sees(viewer, source, face_up) else None for card, face_up in (before[at] for at in take)
            ]
            now, _, put_at = self._as_seen(target, put, viewer)
            take_at = take
            if source.startswith("hand:") and not sees(viewer, source, False):
                # Where a card lay among another seat's concealed cards is secret, so it counts as the first of them.
                hidden = count(sum(face_up for _, face_up in before))
                take_at = [at if before[at][1] else next(hidden) for at in take]
            now_hidden = any(old and not new for old, new in zip(was, now, strict=True))
            step = Step(source, target, now, take_at, put_at, was if now_hidden else None)
            happened.append(events.Moved(seq=0, by=REFEREE, steps=[step], shown=shown))

    def _lying(self, pile: str) -> list[_Lying]:
        return [(card, seen is not None) for card, seen in zip(self.cards(pile), self.seen(pile, None), strict=True)]

    def _last_laid(self, pile: str, cards: int, up: bool) -> range:
        """Where the cards lie that joined a pile last."""
        end = self._shown(pile).get(pile) if up else None
        end = self.size(pile) if end is None else end
        return range(end - cards, end)

    def _as_seen(self, pile: str, at: range, viewer: int) -> tuple[list[str | None], None, list[int] | None]:
        """A step's `cards`, `take` and `put`."""
        seen = self.seen(pile, viewer)[at.start : at.stop]
        return [card.code if card else None for card in seen], None, list(at) if at.start else None

    def _shown(self, *piles: str) -> dict[str, int]:
        hands = (pile for pile in piles if pile.startswith("hand:"))
        return {hand: self.size(hand) - self.seen(hand, None).count(None) for hand in hands}


def _positions_taken(before: list[_Lying], left: list[_Lying], moved: list[Card]) -> list[int]:
    """Where each moved card lay. A pile may hold copies of a card, so compare it with what is left."""
    gone, kept = [], 0
    for position, lying in enumerate(before):
        if kept < len(left) and left[kept] == lying:
            kept += 1
        else:
            gone.append(position)
    return [gone.pop([before[position][0] for position in gone].index(card)) for card in moved]


class RecordingTable(LocalTable):
    """Plays exactly as a `LocalTable` with the same seed does."""

    felt: RecordingFelt

    def __init__(self, plan: MatchPlan, seed: int, viewers: Sequence[int]) -> None:
        super().__init__(plan.game, plan.seats, plan.options, seed=seed)
        self.felt = RecordingFelt(self.game, plan.seats, Random(seed), viewers)
        self._turns = self._told_button = 0

    def begin(self, players: Iterable[int] | None = None) -> None:
        super().begin(players)
        self._tell_state()

    def act(self, answer: Answer) -> Action:
        lengths, known = {viewer: len(each) for viewer, each in self.felt.happened.items()}, len(self.actions)
        action = super().act(answer)
        if played := self.actions[known:]:  # There are none until the last seat has acted, in a turn taken at once.
            for viewer, at in lengths.items():
                self.felt.happened[viewer][at:at] = [_acted(seat, each, viewer) for seat, each in played]
            self._tell_state()
        return action

    def _tell_state(self) -> None:
        game, felt, seats = self.game, self.felt, range(self.felt.seats)
        over = game.to_act is None
        if felt.button != self._told_button:
            self._told_button = int(felt.button)
            felt.tell_all(events.ButtonMoved(seq=0, by=REFEREE, button=self._told_button))
        self._turns += 1
        state = GameState(
            hand=self.hand,
            turn=self._turns,
            playing=list(self.playing),
            to_act=None if game.to_act is None else int(game.to_act),
            legal=[],
            default=None,
            chips=[int(chips) for chips in felt.chips],
            stake=int(game.stake()),
            sitting_out=[],
            winnings=[int(game.winnings.get(seat, 0)) for seat in seats] if over else None,
            public=msgspec.json.decode(values.json_map(game.public(felt))),
            stopped=None,
            display=game.display(felt) if (over or not self.actions) and own_about(type(game)) else None,
            winners=self.winners,
        )
        felt.tell_all(events.StateChanged(seq=0, state=state))


def _acted(seat: int, action: Action, viewer: int) -> events.Acted:
    cards = action.cards if seat == viewer else None
    return events.Acted(seq=0, by=seat, action=action.action, amount=action.amount, cards=cards, choice=action.choice)
