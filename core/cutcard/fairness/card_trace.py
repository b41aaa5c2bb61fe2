"""Follows every card of a round from its committed position to wherever one viewer saw it.

Each card in play has an origin. A viewer cannot follow cards through another seat's hand or a shuffled pile, so a
spot there has several origins that it may be. Seeing a card narrows them, and is a lie if none is left.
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
class _Spot:
    origins: frozenset[int]
    face: str | None = None


class CardTrace:
    """The piles of one round. `proved` and `unchecked` gather the cards seen, by origin."""

    def __init__(self, view: View, viewer: int | None) -> None:
        self._own_hand = f"hand:{viewer}"
        self._pack = [card.code for card in view.whole_pack().cards]
        self._identities: list[str | _Hidden] = []
        self.proved: dict[int, str] = {}
        self.unchecked: dict[int, str] = {}
        self._piles = {name: [self._spot(_Hidden.UNTRACED, face) for face in pile] for name, pile in view.piles.items()}
        if view.fresh:
            self._piles["deck"] = [self._spot(code) for code in self._pack]
        for spot in (spot for pile in self._piles.values() for spot in pile if spot.face):
            self._see(spot, spot.face, "the table")

    def deck(self) -> list[str | None]:
        """The deck, as far as it has been opened."""
        identities = (self._identities[min(spot.origins)] for spot in self._piles["deck"])
        return [identity if isinstance(identity, str) else None for identity in identities]

    def shuffle(self, root: bytes, order: list[int], proof: ShuffleProof) -> None:
        """Reorder the deck as the openings say, reading the positions in `order`."""
        indexes = _opened(root, proof, len(self._pack))
        old = self._piles["deck"]
        new = [
            old[indexes[position]] if position in indexes else self._spot(_Hidden.SEALED)
            for position in order
            if indexes.get(position, -1) < len(old)
        ]
        if len(new) != len(old):
            raise ProofViolation("the proof does not open every position that lies past the deck")
        self._piles["deck"] = new

    def step(self, step: Step) -> None:
        source = self._piles[step.source]
        if step.source.startswith("hand:") and step.source != self._own_hand:
            _confuse([spot for spot in source if spot.face is None])
        spots = lift(source, step.take, len(step.cards))
        lay(self._piles.setdefault(step.to, []), step.put, spots)
        if step.was is not None and step.was != [spot.face for spot in spots]:
            raise ProofViolation(f"the cards that left {step.source} are not those that lay there")
        if step.shuffled:
            if sorted(spot.face or "" for spot in spots) != sorted(card or "" for card in step.cards):
                raise ProofViolation(f"shuffling {step.to} changed its cards")
            _confuse(spots)
        for spot, card in zip(spots, step.cards, strict=True):
            if spot.face and card and spot.face != card:
                raise ProofViolation(f"{spot.face} turned into {card} on its way to {step.to}")
            if card and not spot.face:
                self._see(spot, card, step.source)
            if step.to == "deck" != step.source and not (spot.face and len(spot.origins) == 1):
                spot.origins = self._spot(spot.face or _Hidden.UNTRACED).origins
            spot.face = card

    def _spot(self, identity: str | _Hidden, face: str | None = None) -> _Spot:
        self._identities.append(identity)
        return _Spot(frozenset([len(self._identities) - 1]), face)

    def _see(self, spot: _Spot, card: str | None, where: str) -> None:
        assert card
        fitting = frozenset(each for each in spot.origins if self._identities[each] in (card, _Hidden.UNTRACED))
        if not fitting:
            raise ProofViolation(f"{card} came from {where}, but the committed order does not put it there")
        was_in_doubt, spot.origins = len(spot.origins) > 1, fitting
        if was_in_doubt:
            self._rule_out(fitting, card)
        untraced = any(self._identities[each] is _Hidden.UNTRACED for each in fitting)
        if untraced:
            in_sight = sum(each.face == card for pile in self._piles.values() for each in pile if each is not spot)
            if in_sight >= self._pack.count(card):
                raise ProofViolation(f"{card} is in sight more often than the pack holds it")
        seen = self.unchecked if untraced else self.proved
        if unused := fitting - seen.keys():
            seen[min(unused)] = card
        elif card not in seen.values():  # An earlier card was given this one's origin, which cannot be told apart.
            seen[min(self._spot(card).origins)] = card

    def _rule_out(self, origins: frozenset[int], card: str) -> None:
        """When as many spots must be among these origins as there are origins, no other spot can be."""
        spots = [spot for name, pile in self._piles.items() if name != "deck" for spot in pile]
        within = sum(spot.origins <= origins for spot in spots)
        if within > len(origins):
            raise ProofViolation(f"{card} is in play more often than it was dealt")
        if within == len(origins):
            narrowed: dict[frozenset[int], frozenset[int]] = {}
            for spot in spots:
                if spot.origins not in narrowed:
                    narrowed[spot.origins] = spot.origins - origins or spot.origins
                spot.origins = narrowed[spot.origins]


def _confuse(spots: list[_Spot]) -> None:
    """From here on, each of these spots may be any of them."""
    origins = frozenset().union(*{spot.origins for spot in spots})
    for spot in spots:
        spot.origins, spot.face = origins, None


def _opened(root: bytes, proof: ShuffleProof, size: int) -> dict[int, int]:
    """The index at each opened position, once the hashes have been checked."""
    hashes = [from_hex(each, 32) for each in proof.hashes]
    if len(hashes) != size or root_of(hashes) != root:
        raise ProofViolation("the position hashes are not those of the root that was published")
    indexes = {}
    for opening in proof.openings:
        sound = 0 <= opening.position < size and 0 <= opening.index < size
        if not sound or position_hash(opening.index, from_hex(opening.salt, SALT_BYTES)) != hashes[opening.position]:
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
