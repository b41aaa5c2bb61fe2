"""Sort keys for the orders that `<` does not give. Each puts the jokers last."""

from cutcard.card import Card, Rank

__all__ = ["ace_low", "pack", "pinochle", "rank_then_suit"]

_PINOCHLE_COURT = {Rank.JACK: 10, Rank.QUEEN: 11, Rank.KING: 12, Rank.TEN: 13}


def ace_low(card: Card) -> int:
    """By rank alone, with the ace below the two."""
    return 1 if card.rank is Rank.ACE else card.rank.value


def pinochle(card: Card) -> int:
    """By rank alone, with the ten between the king and the ace: 9, J, Q, K, 10, A."""
    return _PINOCHLE_COURT.get(card.rank, card.rank.value)


def rank_then_suit(card: Card) -> tuple[int, int]:
    """By rank, ace high, and then by suit code: diamonds, clubs, hearts, spades."""
    return card.rank, int(card.code[1]) if card.suit is None else card.suit


def pack(card: Card) -> tuple[bool, str, int]:
    """In the order of a new pack: clubs, diamonds, hearts, spades, each from its lowest card to its ace."""
    return card.suit is None, card.code[1], card.rank
