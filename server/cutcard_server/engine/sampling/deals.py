"""Guesses an order of the deck from which the cards could have moved as the seat saw them move. It knows no rule.

A card is followed by its *place* in the shuffled deck, and gets its code when the seat sees it. A set of codes is an
integer with a bit for each.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from random import Random

from cutcard.events import Step
from cutcard.view import lay, lift
from cutcard_server.engine.piles import DECK, HANDS, HOLDER
from cutcard_server.engine.sampling.seen import Moment, Seen

Route = tuple[str, str]
"""The piles in which a card lies before and after one action."""

MIXING_ROUNDS = 3
SWAPS_TO_MEND, SWAPS_TO_MIX = (1, 1, 2), (2, 4, 8, 16)


@dataclass(slots=True)
class Lessons:
    """What failed guesses have shown."""

    bans: dict[int, dict[Route, int]] = field(default_factory=dict)
    """By the number of a moment, the codes that no card on a route can have had."""
    picks: dict[int, list[int]] = field(default_factory=dict)
    """By the number of a step, the places that the game itself last picked from a hand, such as its last card."""


@dataclass(slots=True)
class Deal:
    codes: list[str]
    """By place."""
    unseen: list[int]
    """The places whose cards the seat has never seen."""
    banned: list[int]
    """By place, the codes that it cannot have."""
    homes: list[str]
    """By place, the pile from which the seat first saw the card come, or else where it lies now."""
    moved: list[list[int]]
    """The places that each of the seen steps moves."""
    piles: dict[str, list[int]]
    """The places that lie in each pile now."""

    def cards_of(self, seen: Seen, moment: Moment, codes: list[str]) -> list[str] | None:
        """The cards that left the hand after a moment's action. `codes`, by place, gives those that stayed hidden."""
        if moment.acted and moment.acted.cards:
            return moment.acted.cards
        return None if moment.cards_step is None else self.cards_in(seen, moment.cards_step, codes)

    def cards_in(self, seen: Seen, step: int, codes: list[str]) -> list[str]:
        return [face or codes[place] for face, place in zip(_faces(seen.steps[step]), self.moved[step], strict=True)]

    def with_swaps(self, suspects: list[int], rng: Random, bit: dict[str, int]) -> "Deal":
        """A deal in which a few cards, if possible `suspects`, have changed places with others that look the same."""
        codes, homes, unseen = self.codes.copy(), self.homes, set(self.unseen)
        places = [place for place, home in enumerate(homes) if home != DECK or place in unseen]
        movable = sorted({*suspects}.intersection(places)) or places
        for one in rng.choices(movable, k=rng.choice(SWAPS_TO_MEND if suspects else SWAPS_TO_MIX)) if places else ():
            other = rng.choice([each for each in places if homes[each] == homes[one] or {one, each} <= unseen])
            if not (self.banned[one] & bit[codes[other]] or self.banned[other] & bit[codes[one]]):
                codes[one], codes[other] = codes[other], codes[one]
                if (one in unseen) != (other in unseen):
                    unseen ^= {one, other}
        return replace(self, codes=codes, unseen=sorted(unseen))


def _faces(step: Step) -> list[str | None]:
    return step.cards if step.was is None else [now or was for now, was in zip(step.cards, step.was, strict=True)]


class _NoWay(Exception):
    """The guesses so far contradict what was seen later."""


def guessed_deal(seen: Seen, pack: Sequence[str], bit: dict[str, int], lessons: Lessons, rng: Random) -> Deal | None:
    tracker, bans = _Tracker(len(pack), HANDS[seen.seat], bit, rng), lessons.bans
    try:
        for number, moment in enumerate(seen.moments):
            before = tracker.homes_now() if number in bans else None
            tracker.arrived.clear()
            for step_number, step in enumerate(moment.steps, moment.first_step):
                tracker.follow(step, lessons.picks.get(step_number, ()))
            if before:
                tracker.ban(before, bans[number])
        return tracker.deal(pack)
    except _NoWay:
        return None


class _Tracker:
    def __init__(self, size: int, own_hand: str, bit: dict[str, int], rng: Random) -> None:
        self._own_hand, self._bit, self._rng = own_hand, bit, rng
        self._piles = {DECK: list(range(size))}
        self._codes, self._banned, self._homes = [""] * size, [0] * size, [""] * size
        self._moved: list[list[int]] = []
        self.arrived: set[int] = set()
        """The cards that have moved since the last action. Nobody could choose to move those on."""

    def follow(self, step: Step, picked: Sequence[int]) -> None:
        source, codes, piles, faces = step.source, self._codes, self._piles, _faces(step)
        if source in HOLDER and source != self._own_hand:  # The order of another's hand is hidden too.
            places = [self._take_from(piles.get(source, []), face, picked) for face in faces]
        else:
            places = lift(piles.get(source, []), step.take, len(faces))
        for place, face in zip(places, faces, strict=True):
            if face and codes[place] != face:
                if codes[place] or self._banned[place] & self._bit[face]:
                    raise _NoWay
                codes[place], self._homes[place] = face, source
        lay(piles.setdefault(step.to, []), step.put, places)
        self._moved.append(places)
        if source != step.to:
            self.arrived.update(places)

    def _take_from(self, hand: list[int], face: str | None, picked: Sequence[int]) -> int:
        codes = self._codes
        if face is None:
            fitting = [place for place in hand if place not in self.arrived] or hand
        elif not (fitting := [place for place in hand if codes[place] == face]):
            bit, banned = self._bit[face], self._banned
            fitting = [place for place in hand if not (codes[place] or banned[place] & bit)]
        if picked:
            fitting = [place for place in picked if place in fitting][:1] or fitting
        if not fitting:
            raise _NoWay
        hand.remove(place := fitting[int(self._rng.random() * len(fitting))])
        return place

    def homes_now(self) -> dict[int, str]:
        return {place: name for name, pile in self._piles.items() for place in pile}

    def ban(self, before: dict[int, str], bans: dict[Route, int]) -> None:
        for (source, target), codes in bans.items():
            for place in self._piles.get(target, ()):
                if before[place] == source:
                    self._banned[place] |= codes

    def deal(self, pack: Sequence[str]) -> Deal:
        codes, left = self._codes, Counter(pack)
        left.subtract(filter(None, codes))
        if min(left.values()) < 0:
            raise _NoWay
        unseen = [place for place, code in enumerate(codes) if not code]
        shared = _shared_out(list(left.elements()), [self._banned[place] for place in unseen], self._bit, self._rng)
        now = self.homes_now()
        for place, code in zip(unseen, shared, strict=True):
            codes[place], self._homes[place] = code, now[place]
        return Deal(codes, unseen, self._banned, self._homes, self._moved, self._piles)


def _shared_out(codes: list[str], banned: list[int], bit: dict[str, int], rng: Random) -> list[str]:
    """The codes in a random order, in which none is at a position that bans it."""
    rng.shuffle(codes)
    if not any(banned):
        return codes
    positions = range(len(codes))

    def settle(at: int, tried: set[int]) -> bool:
        """Swap the card at this position away, along a chain of swaps if need be."""
        tried.add(at)
        others = [other for other in positions if not banned[at] & bit[codes[other]]]
        for other in sorted(others, key=lambda other: banned[other] & bit[codes[at]]):
            if other not in tried:
                codes[at], codes[other] = codes[other], codes[at]
                if not banned[other] & bit[codes[other]] or settle(other, tried):
                    return True
                codes[at], codes[other] = codes[other], codes[at]
        return False

    for at in positions:
        if banned[at] & bit[codes[at]] and not settle(at, set()):
            raise _NoWay
    for at in [*positions] * MIXING_ROUNDS:  # Settling favours some orders, and random swaps even that out.
        other = int(rng.random() * len(codes))
        if not (banned[at] & bit[codes[other]] or banned[other] & bit[codes[at]]):
            codes[at], codes[other] = codes[other], codes[at]
    return codes
