"""Two ways of finding a game that tells a viewer of cards that the viewer has not seen."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from random import Random
from typing import Any, cast

import msgspec

from cutcard import Card
from cutcard.errors import IllegalAction
from cutcard.events import Gathered
from cutcard_server.engine import facts, visibility
from cutcard_server.engine.play.live_game import LiveGame
from cutcard_server.engine.plugin.description import display_of, has_hints, hint_of, prompt_of, texts_in
from cutcard_server.engine.state import Table
from cutcard_server.engine.visibility import ANYONE
from cutcard_server.games import Felt, Game

_CODE = "[2-9TJQKA][cdhs]"
_ONLY_CODES = re.compile(rf"{_CODE}([ ,]+{_CODE})*")
_IN_A_SENTENCE = re.compile(
    rf"\b(?!As\b|Ah\b){_CODE}\b|(?:10|[2-9TJQKA])[♣♦♥♠]"
    r"|(?i:\b(?:10|[2-9jqka]|jack|queen|king|ace) of (?:clubs|diamonds|hearts|spades))"
)


class Secrecy:
    """Follows which cards each viewer has seen in this round."""

    def __init__(self, may_name: Iterable[Card], rng: Random) -> None:
        self._may_name, self._rng = set(may_name), rng
        self._seen: defaultdict[int, set[Card]] = defaultdict(set)

    def check_names(self, table: Table, decided: list[facts.Fact]) -> None:
        """Nothing that a step sends may name a card that its reader has not seen by the step's end."""
        told: list[tuple[int, str, Any]] = []
        for fact in facts.told(decided):
            public, private = visibility.events_for(fact, 0, table.codes)
            if isinstance(public, Gathered):
                self._seen.clear()
            for viewer, event in ((ANYONE, public), *private.items()):
                self._seen[viewer].update(Card.parse(code) for step in event.steps for code in step.cards if code)
                if not event.steps:
                    told.append((viewer, event.type, msgspec.to_builtins(event)))
        for viewer, kind, message in told:
            message.get("state", {}).get("display", {}).pop("top_trumps", None)
            if unseen := _cards_named(message) - self._known_to(viewer) - self._may_name:
                cards = " ".join(sorted(card.code for card in unseen))
                raise AssertionError(
                    f"a secret is out: `{kind}` names {cards}, unseen by {_who(viewer)}. If these words mean no card, "
                    f"or one that the rules name, list it in may_name.\n{message}"
                )

    def check_independence(self, live: LiveGame) -> None:
        """What a viewer is sent must stay the same when the cards that it has not seen change places."""
        game = live.game

        def shown_to(viewer: int, felt: Felt) -> dict[str, object]:
            if viewer == ANYONE:
                return {"public": game.public(felt), "display": display_of(game, felt)}
            return {"legal": game.legal(felt), "prompt": prompt_of(game, felt), "groups": game.groups(felt, viewer)}

        for viewer in (ANYONE,) if game.to_act is None else (ANYONE, game.to_act):
            real, disguised = shown_to(viewer, live.felt), shown_to(viewer, self._disguised(live, viewer))
            for method in (method for method in real if real[method] != disguised[method]):
                raise AssertionError(f"a secret is out: `{method}` depends on cards unseen by {_who(viewer)}")

    def check_hints(self, live: LiveGame) -> None:
        """The same two checks, of what each seat is told when it asks."""
        game = live.game

        def told(seat: int, felt: Felt) -> object:
            return msgspec.to_builtins([hint_of(game, felt, seat), game.out_of_turn(felt, seat)])

        for seat in range(live.felt.seats) if has_hints(type(game)) else ():
            real = told(seat, live.felt)
            if _cards_named(real) - self._known_to(seat) - self._may_name or real != told(
                seat, self._disguised(live, seat)
            ):
                raise AssertionError(f"a secret is out: `hint` or `out_of_turn` tells of cards unseen by seat {seat}")

    def check_refusal(self, live: LiveGame, seat: int, words: str, play: Callable[[Game, Felt], None]) -> None:
        """The same two checks, of the words with which `play` was refused. A seat can try again at no cost."""
        if unseen := _cards_named(words) - self._known_to(seat) - self._may_name:
            cards = " ".join(sorted(card.code for card in unseen))
            raise AssertionError(f"a secret is out: a refusal names {cards}, unseen by seat {seat}: {words}")
        disguised = None
        with suppress(Exception):  # Once past the refusal, the game may trip over the swapped cards.
            disguised = refusal_of(lambda: play(live.game, self._disguised(live, seat)))
        if disguised != words:
            raise AssertionError(f"a secret is out: a refusal depends on cards unseen by seat {seat}: {words}")

    def _disguised(self, live: LiveGame, viewer: int) -> Felt:
        known = self._known_to(viewer)
        unseen = [card for card in dict.fromkeys(live.game.pack().cards) if card not in known]
        return cast("Felt", _Swapped(live.felt, dict(zip(unseen, self._rng.sample(unseen, len(unseen)), strict=True))))

    def _known_to(self, viewer: int) -> set[Card]:
        return self._seen[ANYONE] | self._seen[viewer]


class _Swapped:
    """A felt on which some cards read as others."""

    def __init__(self, felt: Felt, swaps: dict[Card, Card]) -> None:
        self._felt, self._swaps = felt, swaps

    def cards(self, pile: str) -> list[Card]:
        return [self._swaps.get(card, card) for card in self._felt.cards(pile)]

    def move(self, source: str, target: str, cards: Sequence[Card] | None = None, *, up: bool = False) -> None:
        real = {read: card for card, read in self._swaps.items()}
        self._felt.move(source, target, cards and [real.get(card, card) for card in cards], up=up)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._felt, name)


def refusal_of(play: Callable[[], None]) -> str | None:
    """The words with which a game refuses an action, or None if it plays it."""
    try:
        play()
    except IllegalAction as refusal:
        return str(refusal)
    return None


def _cards_named(message: Any) -> set[Card]:
    found = (
        re.findall(_CODE, text) if _ONLY_CODES.fullmatch(text) else _IN_A_SENTENCE.findall(text)
        for text in texts_in(message)
    )
    return {Card.parse(name) for names in found for name in names}


def _who(viewer: int) -> str:
    return "a watcher" if viewer == ANYONE else f"seat {viewer}"
