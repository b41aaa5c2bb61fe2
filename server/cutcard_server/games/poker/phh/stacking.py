"""Stacks a deck so that the referee deals the cards of a hand history."""

from dataclasses import dataclass

from cutcard import Card, Pack
from cutcard_server.games.poker.phh.history import HandHistory
from cutcard_server.games.poker.phh.notation import ActionLine

_PACK = Pack.of().cards


@dataclass(frozen=True)
class KnownCards:
    """The cards that a history names anywhere, with None for the rest."""

    holes: list[list[Card | None]]
    board: list[Card | None]

    def deck(self) -> list[Card]:
        """Return the cards in the order of dealing. Unused cards stand in for burns and unknown cards."""
        board = self.board + [None] * (5 - len(self.board))
        order = [hole[lap] for lap in range(len(self.holes[0])) for hole in self.holes]
        order += [None, *board[:3], None, board[3], None, board[4]]
        named = set(order)
        spare = (card for card in _PACK if card not in named)
        return [card or next(spare) for card in order]


def known_cards(history: HandHistory) -> KnownCards:
    """Raises `Unplayable` for a card that comes twice, or a hand shown that is not the one dealt."""
    holes: list[list[Card | None]] = [[] for _ in history.stacks]
    board: list[Card | None] = []
    seen: set[Card] = set()
    for line in history.lines:
        pile, most = (board, 5) if line.verb == "db" else (holes[line.player], history.hole_cards)
        new = list(line.cards)
        if line.verb == "sm":
            new = _newly_shown(line, pile, most)
        elif len(pile) + len(new) > most:
            raise line.fault(f"that makes more than {most} cards")
        for card in filter(None, new):
            if card in seen:
                raise line.fault(f"{card.code} has been dealt already")
            seen.add(card)
        pile += new
    return KnownCards([hole + [None] * (history.hole_cards - len(hole)) for hole in holes], board)


def _newly_shown(line: ActionLine, hole: list[Card | None], most: int) -> list[Card | None]:
    """Return the shown cards that were unknown until now, and remove one None from `hole` for each."""
    named = [card for card in line.cards if card]
    new: list[Card | None] = [card for card in named if card not in hole]
    if len(line.cards) > most or len(set(named)) < len(named) or len(new) > hole.count(None):
        raise line.fault(f"those are not the cards that p{line.player + 1} was dealt")
    if line.as_dealt and None in hole:
        raise line.fault("a dash shows the cards as dealt, and they are unknown")
    for _ in new:
        hole.remove(None)
    return new
