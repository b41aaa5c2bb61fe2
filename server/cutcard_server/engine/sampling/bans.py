"""Finds the cards that cannot have been in a hidden pile at one moment, such as a suit that a seat failed to follow.

It asks the game's rules, by giving the unseen cards other faces and playing the moment again. A ban only steers the
guessing: every deal is still played through.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from cutcard_server.engine.facts import Shuffled
from cutcard_server.engine.piles import DECK
from cutcard_server.engine.sampling.deals import Deal, Route
from cutcard_server.engine.sampling.replay import difference
from cutcard_server.engine.sampling.seen import Moment, Seen

if TYPE_CHECKING:
    from cutcard_server.engine.local_table import LocalTable

_GONE = ""
"""In place of a code: the card is taken off the table."""


def bans_at(moment: Moment, before: LocalTable, seen: Seen, deal: Deal, bit: dict[str, int]) -> dict[Route, int]:
    """A card is banned if it spoils the moment alone, when the other unseen cards are gone or are harmless."""
    deck = next(fact.deck for fact in before.felt.facts if type(fact) is Shuffled)
    routes = _routes(moment, before, deal, deck)
    agrees = _trial(moment, before, seen, deal, deck)
    places = [place for each in routes.values() for place in each]
    codes = sorted({deal.codes[place] for place in deal.unseen})
    if agrees(dict.fromkeys(places, _GONE)):
        harmless = [_GONE]
    elif not (harmless := [code for code in codes if agrees(dict.fromkeys(places, code))]):
        return {}
    # A harmless card can still make a pair or a meld with the one that is tried, so two get a say.
    around = [dict.fromkeys(places, code) for code in dict.fromkeys([harmless[0], harmless[-1]])]
    suspects = [code for code in codes if code not in harmless]
    return {
        route: sum(bit[code] for code in suspects if not any(agrees(faces | {own[0]: code}) for faces in around))
        for route, own in routes.items()
    }


def _routes(moment: Moment, before: LocalTable, deal: Deal, deck: list[int]) -> dict[Route, list[int]]:
    """The places of the unseen cards that are not left in the deck."""
    source = {card: name for name, pile in before.felt.table.piles.items() for card in pile}
    moves = enumerate(moment.steps, moment.first_step)
    target = {place: step.to for number, step in moves for place in deal.moved[number]}
    routes: dict[Route, list[int]] = {}
    for place in deal.unseen:
        routes.setdefault((source[deck[place]], target.get(place, source[deck[place]])), []).append(place)
    routes.pop((DECK, DECK), None)
    return routes


def _trial(
    moment: Moment, before: LocalTable, seen: Seen, deal: Deal, deck: list[int]
) -> Callable[[dict[int, str]], bool]:
    """Gives a test of whether the moment looks the same with other codes at some places."""

    def agrees(faces: dict[int, str]) -> bool:
        table, by_place, codes = before.twin(), deal.codes.copy(), list(before.felt.table.codes)
        for place, code in faces.items():
            by_place[place], codes[deck[place]] = code, code or codes[deck[place]]
        table.felt.give_faces(codes)
        if gone := {deck[place] for place, code in faces.items() if code == _GONE}:
            piles = table.felt.table.piles
            piles.update({name: [card for card in pile if card not in gone] for name, pile in piles.items()})
        try:
            table.ask(table.game.to_act or 0)
        except Exception:
            return False
        return difference(table, seen, moment, deal.cards_of(seen, moment, by_place), codes) is None

    return agrees
