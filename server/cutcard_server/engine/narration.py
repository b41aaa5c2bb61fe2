"""Words a game's actions, deals and moves, for every client's log.

Words are made with each event and never stored. They are the same for all viewers and name no card: a client puts the
cards that its viewer sees in the place of `{cards}`.
"""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache

from cutcard.about import ActionText
from cutcard.display import name_of
from cutcard.errors import Refusal
from cutcard.events import Words
from cutcard.turns import Action
from cutcard.wording import counted, listed, second_person, third_person
from cutcard_server.engine.piles import HOLDER, MUCK, owner
from cutcard_server.engine.play.options import game_class
from cutcard_server.engine.plugin.description import described
from cutcard_server.engine.plugin.faults import GameFault, guarded
from cutcard_server.engine.plugin.interface import Game
from cutcard_server.engine.state import Table

CARDS = "{cards}"

_TOLD_BY_THEIR_CARDS = ("discard", "draw", "give", "play")
_VERBS = (
    *_TOLD_BY_THEIR_CARDS,
    *("bet", "bid", "call", "check", "decline", "double", "fold", "hit", "insure", "knock"),
    *("muck", "pass", "raise", "show", "split", "stand", "surrender", "take"),
)
"""An action that its game has no words for is told as "chooses NAME", unless its name is one of these."""

_MOST_TURNED_UP = 13
"""More cards than this are a pile that is turned over, which is not worth a line."""


class Narrator:
    """Speaks for one game. A game with a display labels its piles, and itself announces the cards that a seat shows."""

    def __init__(self, actions: Mapping[str, ActionText], has_display: bool = False) -> None:
        self._has_display = has_display
        self._verbs = {name: _verbs(name, text) for name, text in actions.items()}
        self._unlogged = {name for name, text in actions.items() if not text.logged}

    def acted(self, seat: int, action: Action, auto: bool) -> Words | None:
        name = action.action
        rest = "" if action.amount is None else f" {action.amount:,}"
        if action.choice:
            rest += f" {action.choice}"
        verbs = self._verbs.get(name)
        if name in self._unlogged or (not verbs and not rest and name in _TOLD_BY_THEIR_CARDS):
            return Words(f"The default is played for {name_of(seat)}") if auto else None
        does, you = verbs or _usual_verbs(name, rest)
        if auto:
            rest += " by default"
        return Words(f"{name_of(seat)} {does}{rest}", f"{you}{rest}", [seat])

    def dealt(self, shares: Mapping[str, int], up: bool) -> Words | None:
        """`shares` has the number of cards that each pile got."""
        return _dealt(tuple(shares), sum(shares.values()), up, self._has_display)

    def moved(self, source: str, target: str, cards: int, up: bool) -> Words | None:
        return _moved(source, target, cards, up, self._has_display)


def narrator_of(table: Table) -> Narrator | None:
    """None at a table without a game. If the game cannot be loaded, its events get the usual words."""
    if not table.game:
        return None
    with suppress(Refusal, GameFault):
        return narrator_for(game_class(table))
    return Narrator({})


@lru_cache(maxsize=256)
def narrator_for(kind: type[Game]) -> Narrator:
    return guarded(lambda: Narrator(described(kind).actions, kind.display is not Game.display))


def told_to_referee(seat: int, action: Action) -> Words:
    """No card moves until the referee says so, so this line has the action's cards."""
    details = [None if action.amount is None else f"{action.amount:,}", action.cards and CARDS, action.choice]
    rest = "".join(f" {each}" for each in details if each)
    does, you = _usual_verbs(action.action, rest)
    return Words(f"{name_of(seat)} {does}{rest}", f"{you}{rest}", [seat])


def _verbs(name: str, text: ActionText) -> tuple[str, str]:
    """Such as "raises to" and "You raise to". Where a game gives only one of them, the other follows from it."""
    does, you = text.does, text.you
    if you.startswith("You ") and not does:
        verb, space, rest = you.removeprefix("You ").partition(" ")
        does = f"{third_person(verb)}{space}{rest}"
    if does and not you:
        first, space, rest = does.partition(" ")
        verb = name if third_person(name) == first else second_person(first)
        you = f"You {verb}{space}{rest}"
    usual = _usual_verbs(name, "")
    return does or usual[0], you or usual[1]


def _usual_verbs(name: str, rest: str) -> tuple[str, str]:
    if name in _VERBS:
        return third_person(name), f"You {name}"
    chosen = name.replace("_", " ") + (":" if rest else "")
    return f"chooses {chosen}", f"You choose {chosen}"


@lru_cache(maxsize=1024)
def _dealt(piles: tuple[str, ...], cards: int, up: bool, has_display: bool) -> Words | None:
    if piles == (MUCK,):
        return None
    if len(piles) == 1:
        if (seat := owner(piles[0])) is not None:
            return _does(seat, "draw" if piles[0] in HOLDER else "get", CARDS)
        return Words(f"Turned up: {CARDS}" if up and has_display else f"The {_label(piles[0])} gets {CARDS}")
    whom = listed([f"the {_label(pile)}" if (seat := owner(pile)) is None else name_of(seat) for pile in piles])
    if up:
        return Words(f"The dealer deals {CARDS} to {whom}")
    each, odd = divmod(cards, len(piles))
    amount = counted(cards, "card") if odd else f"{counted(each, 'card')} each"
    holders = [HOLDER[pile] for pile in piles if pile in HOLDER]
    return Words(f"The dealer deals {amount} to {whom}", f"You get {CARDS}" if holders else "", holders)


@lru_cache(maxsize=1024)
def _moved(source: str, target: str, cards: int, up: bool, has_display: bool) -> Words | None:
    """A move between two piles on the table needs no line, and nor does a folded hand."""
    giver, taker = HOLDER.get(source), HOLDER.get(target)
    if source == target or (source == MUCK and up and taker is not None):
        if taker is not None:
            return _does(taker, "show", CARDS) if up and not has_display else None
        return Words(f"Turned up: {CARDS}") if up and cards <= _MOST_TURNED_UP else None
    if taker is not None:
        if giver is None:
            return _does(taker, "take", f"{CARDS} from the {_label(source)}")
        return _does(giver, "pass", f"{CARDS} to {name_of(taker)}")
    if giver is None:
        seat = owner(source)
        return _does(seat, "play", CARDS) if seat is not None and up and owner(target) is None else None
    if target in ("discard", MUCK):
        return None if target == MUCK and cards > 1 else _does(giver, "discard", CARDS)
    if not up:
        return _does(giver, "put", f"{CARDS} in the {_label(target)}")
    return _does(giver, "lay", f"down {CARDS}") if cards > 1 and owner(target) == giver else _does(giver, "play", CARDS)


def _does(seat: int, verb: str, rest: str) -> Words:
    return Words(f"{name_of(seat)} {third_person(verb)} {rest}", f"You {verb} {rest}", [seat])


def _label(pile: str) -> str:
    return pile.partition(":")[0].replace("_", " ").replace("-", " ")
