"""Which positions of a finished round's shuffles one viewer may open."""

from collections.abc import Iterator

from cutcard.commands import Audit
from cutcard.fairness.commitment import cut_order, expand
from cutcard.limits import PROOF_EVENTS, PROOF_POSITIONS
from cutcard.records import Opening, ShuffleProof
from cutcard_server.engine import facts
from cutcard_server.engine.facts import Fact
from cutcard_server.engine.piles import DECK
from cutcard_server.engine.state import Stay, Table
from cutcard_server.engine.visibility import seen_cards

FOLLOWED = facts.TOUCH_CARDS | {facts.Left}


class Openings:
    """Follows one viewer's part of a round from the seq `after`, and then gives the proof of each shuffle.

    A card is opened in the shuffles that it went through since it last entered the deck, and only once the viewer
    has seen it after them. Opening it in any other would reveal where it went when the viewer could not see it.
    """

    def __init__(self, size: int, viewer: int, after: int) -> None:
        self._size, self._viewer, self.after = size, viewer, after
        self._shuffles: dict[int, facts.Shuffled] = {}
        self._opened: dict[int, set[int]] = {}
        self._went_through: dict[int, list[int]] = {}
        self._card_events = 0
        self.tells_more = False
        """Whether the proof says where a card has been, which the viewer could not have seen for itself."""

    @property
    def too_long(self) -> bool:
        """Whether the round has passed the limits of a proof."""
        return self._card_events > PROOF_EVENTS or len(self._shuffles) * self._size > PROOF_POSITIONS

    def add(self, seq: int, fact: Fact) -> None:
        if type(fact) not in FOLLOWED or self.too_long:
            return
        if type(fact) in facts.TOUCH_CARDS:
            self._card_events += 1
        if isinstance(fact, facts.Shuffled):
            self._shuffles[seq], self._opened[seq] = fact, set()
            self.tells_more |= len(self._shuffles) > 1 or len(fact.deck) < self._size
            for card in fact.deck:
                self._went_through.setdefault(card, []).append(seq)
        elif isinstance(fact, facts.Dealt | facts.Moved | facts.Undone | facts.Left):
            for card_move in fact.card_moves:
                for card in seen_cards(card_move, self._viewer):
                    for shuffle in self._went_through.pop(card, ()):
                        self._opened[shuffle].add(card)
                        self.tells_more |= card_move.source != DECK
                if card_move.target == DECK and card_move.source != DECK:
                    for card in card_move.cards:
                        self._went_through.pop(card, None)

    def proofs(self, audit: Audit) -> Iterator[ShuffleProof]:
        for seq, fact in self._shuffles.items():
            yield _proof(seq, fact, self._size, set(fact.deck) if audit == "full" else self._opened[seq])


def hand_is_over(table: Table, leaver: Stay) -> bool:
    """Whether nothing that a proof says of the leaver's last round can help against another person."""
    if table.began > leaver.began or all(table.members[seat].bot for seat in table.seated_from(0)):
        return True
    return table.play is not None and (table.play.to_act is None or table.play.hand > leaver.hand)


def _proof(seq: int, fact: facts.Shuffled, size: int, cards: set[int]) -> ShuffleProof:
    assert fact.secret and fact.root, "only a table with commitments is asked for proofs"
    indexes, salts, hashes = expand(fact.secret, size)
    deck = iter(fact.deck)
    # A position whose index lies past the deck stands for no card. It is opened so that a checker can skip it.
    positions = [
        position
        for position in cut_order(fact.root, fact.cuts, size)
        if indexes[position] >= len(fact.deck) or next(deck) in cards
    ]
    openings = [Opening(position, indexes[position], salts[position].hex()) for position in sorted(positions)]
    return ShuffleProof(seq, [each.hex() for each in hashes], openings)
