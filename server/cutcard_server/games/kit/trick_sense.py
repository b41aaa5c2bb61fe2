"""What a house bot can work out in any `TrickGame`, from its seat's turn alone.

A search plays thousands of turns with the house bots, so they think in codes, and in sets of cards that are integers.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from cutcard import Card
from cutcard.turns import Action, Turn
from cutcard_server.games.kit.ranking import Ranking
from cutcard_server.games.kit.tricks import TRICK


class CardSets:
    """A ranking as tables by code. Each card has one bit, and the bits rise as `lowest_first` does."""

    def __init__(self, ranking: Ranking) -> None:
        codes = {rank + suit for rank in ranking.ranks for suit in ("12" if rank == "X" else "cdhs")}
        cards = ranking.lowest_first(map(Card.parse, codes.union(ranking.top_trumps)))
        self.bit = {card.code: 1 << place for place, card in enumerate(cards)}
        self.pack = sum(self.bit.values())
        self.suits: dict[str, int] = {}
        """By name."""
        for card in cards:
            name = ranking.suit_of(card)
            self.suits[name] = self.suits.get(name, 0) | self.bit[card.code]
        self.trumps = self.suits.get(ranking.trump, 0) if ranking.trump else 0
        self.suit = {card.code: self.suits[ranking.suit_of(card)] for card in cards}
        """The cards of the suit that it counts as."""
        self.lower = {code: self.suit[code] & (bit - 1) for code, bit in self.bit.items()}
        self.higher = {code: self.suit[code] & -2 * bit for code, bit in self.bit.items()}
        self.beating = {
            code: self.higher[code] | (0 if bit & self.trumps else self.trumps) for code, bit in self.bit.items()
        }
        """The cards that take the trick from it."""
        self._codes = ["", *self.bit]

    def set_of(self, codes: Iterable[str]) -> int:
        cards, bit = 0, self.bit
        for code in codes:
            cards |= bit[code]
        return cards

    def lowest(self, cards: int) -> str:
        return self._codes[(cards & -cards).bit_length()]

    def highest(self, cards: int) -> str:
        return self._codes[cards.bit_length()]

    def codes_in(self, cards: int) -> list[str]:
        """Lowest first."""
        codes = []
        while cards:
            codes.append(self._codes[(cards & -cards).bit_length()])
            cards &= cards - 1
        return codes


card_sets = lru_cache(maxsize=64)(CardSets)


class Position:
    """A turn in which a card is to be played. `legal`, `hand`, `unseen` and `winners` are sets of cards."""

    __slots__ = ("behind", "best", "hand", "legal", "played", "sets", "trick", "unseen", "winners", "winning_seat")

    def __init__(self, turn: Turn[Any], sets: CardSets) -> None:
        bit, order = sets.bit, turn.public["order"]
        self.sets = sets
        self.played: list[dict[str, Any]] = turn.public["played"]
        self.trick = trick = [card.code for card in turn.pile(TRICK) if card]
        self.behind: list[int] = order[len(trick) + 1 :]
        """The seats that have yet to play to this trick."""
        hand = gone = 0
        for card in turn.hand:
            hand |= bit.get(card.code, 0)  # A hand may hold a card that is never played to a trick.
        for each in self.played:
            for code in each["cards"]:
                gone |= bit[code]
        best, beating = "", sets.pack
        self.winning_seat: int | None = None
        for place, code in enumerate(trick):
            gone |= bit[code]
            if bit[code] & beating:
                best, beating, self.winning_seat = code, sets.beating[code], order[place]
        self.best = best
        """The card that is winning, or nothing before the lead."""
        self.hand, self.unseen = hand, sets.pack & ~(hand | gone)
        self.legal = sets.set_of(turn.legal[0].cards or ())
        self.winners = self.legal & beating
        """The legal cards that beat it."""

    def above(self, code: str) -> int:
        """How many higher cards of its suit may be in other hands."""
        return (self.sets.higher[code] & self.unseen).bit_count()

    def below(self, code: str) -> int:
        return (self.sets.lower[code] & self.unseen).bit_count()

    def masters(self, cards: int) -> int:
        """Those of the cards that are higher than every unseen card of their suit."""
        found = 0
        for suit in self.sets.suits.values():
            found |= suit & -1 << (suit & self.unseen).bit_length()
        return cards & found

    def lowest_equal(self, cards: int) -> str:
        """Of some cards of one suit, the lowest that is as good as the highest."""
        sets = self.sets
        beaten = sets.lower[sets.highest(cards)] & self.unseen
        return sets.lowest(cards & -1 << beaten.bit_length())

    def void_seats(self, suit: int) -> set[int]:
        """The seats that have failed to follow this suit in an earlier trick."""
        bit, seats = self.sets.bit, set()
        for each in self.played:
            cards = each["cards"]
            if cards and bit[cards[0]] & suit:
                for place, code in enumerate(cards):
                    if not bit[code] & suit:
                        seats.add(each["seats"][place])
        return seats

    def least_useful(self) -> str:
        """The card to give up when more tricks are wanted: no trump, master or guard, and from a short suit."""
        sets = self.sets
        plain = self.legal & ~sets.trumps
        choice, least = sets.lowest(self.legal), 99.0
        for suit in sets.suits.values():
            if cards := plain & suit:
                low, length = sets.lowest(cards), cards.bit_count()
                guards_needed = self.above(sets.highest(cards))
                use = 3 / (1 + self.above(low)) + 0.1 * length + (0 < guards_needed == length - 1 < 3)
                if use < least:
                    choice, least = low, use
        return choice

    def most_dangerous(self, cards: int) -> str:
        """Of these cards, the one that is likeliest to take a trick later."""
        sets = self.sets
        choice, most = "", -99.0
        for suit in sets.suits.values():
            if own := cards & suit:
                high, low = sets.highest(own), sets.lowest(self.hand & suit)
                danger = (self.below(high) + self.below(low)) / ((self.unseen & suit).bit_count() + 1)
                danger += 2 * (suit == sets.trumps) - 0.1 * own.bit_count()
                if danger > most:
                    choice, most = high, danger
        return choice

    def to_win(self, partner: int | None = None) -> str:
        """Try for the trick as cheaply as is safe, and leave it to a partner who is likely to keep it."""
        sets, winners = self.sets, self.winners
        if not self.trick:
            return self._lead_to_win(partner)
        if not winners:
            return self.least_useful()
        cheapest, partner_leads = sets.lowest(winners), self.winning_seat == partner
        if not self.behind:
            return self.least_useful() if partner_leads else cheapest
        if not winners & sets.suit[self.trick[0]]:
            partner_has_it = partner_leads and (sets.bit[self.best] & sets.trumps or self.above(self.best) <= 1)
            return self.least_useful() if partner_has_it else cheapest
        strongest = self.lowest_equal(winners)
        if partner_leads and self.above(self.best) == self.above(strongest):
            return self.least_useful()
        return strongest if not self.above(strongest) or partner not in self.behind else cheapest

    def _lead_to_win(self, partner: int | None) -> str:
        """Cash a master that will not be trumped, or give the partner a suit to trump, or else lose cheaply."""
        sets = self.sets
        choice, most = "", -99.0
        for suit in sets.suits.values():
            if not (cards := self.legal & suit):
                continue
            out = self.unseen & suit
            is_master = cards > out
            if suit == sets.trumps:
                worth = 3.0 if is_master else -1.0
            else:
                worth = 2 * is_master - 0.1 * cards.bit_count()
                if not is_master and self.above(sets.highest(cards)) == 1:
                    worth -= 0.5
                if self.unseen & sets.trumps:
                    void = self.void_seats(suit)
                    if len(void) > (partner in void) or out.bit_count() < 2:
                        worth -= 2
                    elif void:
                        worth += 1
            if worth > most:
                choice, most = self.lowest_equal(cards) if is_master else sets.lowest(cards), worth
        return choice

    def to_lose(self) -> str:
        """Try to lose the trick, and get rid of a dangerous card in doing so."""
        sets = self.sets
        if not self.trick:
            lows = [sets.lowest(self.legal & suit) for suit in sets.suits.values() if self.legal & suit]
            return min(lows, key=self._chance_of_holding)
        if losers := self.legal & ~self.winners:
            return self.most_dangerous(losers)
        lowest = sets.lowest(self.legal)
        return lowest if self.behind and self.above(lowest) else sets.highest(self.legal)

    def _chance_of_holding(self, lead: str) -> float:
        below = self.below(lead)
        return (below + 0.5) / (below + self.above(lead) + 0.5)


def play(code: str) -> Action:
    return Action("play", None, [code])


def forced_play(turn: Turn[Any]) -> Action | None:
    """The play of the only legal card, which needs no thought."""
    legal = turn.legal[0]
    return play(legal.cards[0]) if legal.action == "play" and legal.cards and len(legal.cards) == 1 else None


class TrickSense:
    """A turn in which a card is to be played, in terms of `Card`."""

    def __init__(self, turn: Turn[Any], ranking: Ranking) -> None:
        self._position = Position(turn, card_sets(ranking))
        self.cards = ranking.lowest_first(map(Card.parse, turn.legal[0].cards or ()))
        """The legal cards. A bot may narrow them down."""
        self.trick = [*map(Card.parse, self._position.trick)]

    def _among_the_cards(self) -> Position:
        position = self._position
        position.legal = position.sets.set_of(card.code for card in self.cards)
        position.winners = position.legal & position.sets.beating.get(position.best, position.legal)
        return position

    @property
    def unseen(self) -> list[Card]:
        """The cards that this seat neither holds nor has seen played."""
        return [*map(Card.parse, self._position.sets.codes_in(self._position.unseen))]

    def to_win(self, partner: int | None = None) -> Card:
        """Try for the trick as cheaply as is safe, and leave it to a partner who is likely to keep it."""
        return Card.parse(self._among_the_cards().to_win(partner))

    def to_lose(self) -> Card:
        """Try to lose the trick, and get rid of a dangerous card in doing so."""
        return Card.parse(self._among_the_cards().to_lose())
