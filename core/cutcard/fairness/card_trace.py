"""Follows every card of a round from its committed position to wherever one viewer saw it.

An origin is a number for one card as it entered the trace, for example at a position of the shuffled deck. A viewer
cannot follow cards through another seat's hand or a shuffled pile, so a card there has several possible origins. Seeing
the card rules out the origins that do not match. If none is left, the dealer has lied.
"""

from dataclasses import dataclass
from enum import Enum

from cutcard.events import Step
from cutcard.fairness.commitment import SALT_BYTES, position_hash, root_of
from cutcard.records import ShuffleProof
from cutcard.view import View, lay, lift


class ProofViolation(Exception):
    """The record cannot be true."""


class _Hidden(Enum):
    SEALED = "its position was not opened, so the viewer cannot have seen it"
    UNTRACED = "it went into the deck unseen, or was out before the record began, so it could be any card"


@dataclass(slots=True)
class _TracedCard:
    origins: frozenset[int]
    face: str | None = None


class CardTrace:
    """The piles of one round. `proved` and `unchecked` collect the cards that were seen, keyed by origin."""

    def __init__(self, view: View, viewer: int | None) -> None:
        self._own_hand = f"hand:{viewer}"
        self._pack = [card.code for card in view.whole_pack().cards]
        self._identities: list[str | _Hidden] = []
        self.proved: dict[int, str] = {}
        self.unchecked: dict[int, str] = {}
        self._piles = {
            name: [self._new_card(_Hidden.UNTRACED, face) for face in pile] for name, pile in view.piles.items()
        }
        if view.fresh:
            self._piles["deck"] = [self._new_card(code) for code in self._pack]
        for traced in (traced for pile in self._piles.values() for traced in pile if traced.face):
            self._see(traced, traced.face, "the table")

    def deck(self) -> list[str | None]:
        """The deck, as far as it has been opened."""
        identities = (self._identities[min(traced.origins)] for traced in self._piles["deck"])
        return [identity if isinstance(identity, str) else None for identity in identities]

    def shuffle(self, root: bytes, order: list[int], proof: ShuffleProof) -> list[int]:
        """Reorder the deck as the openings say, reading the positions in `order`. Returns those that it skipped."""
        indexes = _opened_indexes(root, proof, len(self._pack))
        old = self._piles["deck"]
        new = [
            old[indexes[position]] if position in indexes else self._new_card(_Hidden.SEALED)
            for position in order
            if indexes.get(position, -1) < len(old)
        ]
        if len(new) != len(old):
            raise ProofViolation("the proof does not open every position that lies past the deck")
        self._piles["deck"] = new
        return sorted(position for position, index in indexes.items() if index >= len(old))

    def step(self, step: Step) -> None:
        source = self._piles[step.source]
        if step.source.startswith("hand:") and step.source != self._own_hand:
            _merge_origins([traced for traced in source if traced.face is None])
        traced_cards = lift(source, step.take, len(step.cards))
        lay(self._piles.setdefault(step.to, []), step.put, traced_cards)
        # Only through `was` does a call fix the order in which seen cards go into the deck.
        was = step.was if step.was is not None or step.to != "deck" else [None] * len(traced_cards)
        if was is not None and was != [traced.face for traced in traced_cards]:
            raise ProofViolation(f"the cards that left {step.source} are not those that lay there")
        if step.shuffled:
            if sorted(traced.face or "" for traced in traced_cards) != sorted(card or "" for card in step.cards):
                raise ProofViolation(f"shuffling {step.to} changed its cards")
            _merge_origins(traced_cards)
        for traced, card in zip(traced_cards, step.cards, strict=True):
            if traced.face and card and traced.face != card:
                raise ProofViolation(f"{traced.face} turned into {card} on its way to {step.to}")
            if card and not traced.face:
                self._see(traced, card, step.source)
            if step.to == "deck" != step.source and not (traced.face and len(traced.origins) == 1):
                traced.origins = self._new_card(traced.face or _Hidden.UNTRACED).origins
            traced.face = card

    def _new_card(self, identity: str | _Hidden, face: str | None = None) -> _TracedCard:
        self._identities.append(identity)
        return _TracedCard(frozenset([len(self._identities) - 1]), face)

    def _see(self, traced: _TracedCard, card: str | None, where: str) -> None:
        assert card
        fitting = frozenset(each for each in traced.origins if self._identities[each] in (card, _Hidden.UNTRACED))
        if not fitting:
            raise ProofViolation(f"{card} came from {where}, but the committed order does not put it there")
        was_in_doubt, traced.origins = len(traced.origins) > 1, fitting
        if was_in_doubt:
            self._rule_out(fitting, card)
        untraced = any(self._identities[each] is _Hidden.UNTRACED for each in fitting)
        if untraced:
            in_sight = sum(each.face == card for pile in self._piles.values() for each in pile if each is not traced)
            if in_sight >= self._pack.count(card):
                raise ProofViolation(f"{card} is in sight more often than the pack holds it")
        seen = self.unchecked if untraced else self.proved
        if unused := fitting - seen.keys():
            seen[min(unused)] = card
        # An identical card already took this origin, so count this one under a new origin.
        elif card not in seen.values():
            seen[min(self._new_card(card).origins)] = card

    def _rule_out(self, origins: frozenset[int], card: str) -> None:
        """If N cards must all come from these N origins, remove those origins from every other card."""
        traced_cards = [traced for name, pile in self._piles.items() if name != "deck" for traced in pile]
        within = sum(traced.origins <= origins for traced in traced_cards)
        if within > len(origins):
            raise ProofViolation(f"{card} is in play more often than it was dealt")
        if within == len(origins):
            narrowed: dict[frozenset[int], frozenset[int]] = {}
            for traced in traced_cards:
                if traced.origins not in narrowed:
                    narrowed[traced.origins] = traced.origins - origins or traced.origins
                traced.origins = narrowed[traced.origins]


def _merge_origins(traced_cards: list[_TracedCard]) -> None:
    """Record that these cards can no longer be told apart: each may have the origin of any of them."""
    origins = frozenset().union(*{traced.origins for traced in traced_cards})
    for traced in traced_cards:
        traced.origins, traced.face = origins, None


def _opened_indexes(root: bytes, proof: ShuffleProof, size: int) -> dict[int, int]:
    """Check the proof's hashes against the root, and return the index at each opened position."""
    hashes = [from_hex(each, 32) for each in proof.hashes]
    if len(hashes) != size or root_of(hashes) != root:
        raise ProofViolation("the position hashes are not those of the root that was published")
    indexes = {}
    for opening in proof.openings:
        in_range = 0 <= opening.position < size and 0 <= opening.index < size
        if not in_range or position_hash(opening.index, from_hex(opening.salt, SALT_BYTES)) != hashes[opening.position]:
            raise ProofViolation(f"the opening of position {opening.position} does not match its hash")
        indexes[opening.position] = opening.index
    if len(set(indexes.values())) < len(indexes):
        raise ProofViolation("the dealer committed to one card at two positions")
    return indexes


def from_hex(text: str | None, length: int) -> bytes:
    try:
        if len(found := bytes.fromhex(text or "")) == length:
            return found
    except ValueError:
        pass
    raise ProofViolation(f"a hash, salt or cut is not {2 * length} hex digits")
