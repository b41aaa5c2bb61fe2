"""Showing cards after a hand that nobody had to see: a fold, a muck, or a win without a showdown."""

from msgspec import Struct

from cutcard import Card
from cutcard.turns import Legal
from cutcard_server.engine.plugin.interface import Felt

LOOK_S = 1.5
"""A seat's first show adds this to the pause between hands."""


class Unshown(Struct, omit_defaults=True):
    hands: dict[int, tuple[int | None, str]] = {}
    """By seat, the player who was dealt the cards, and the codes of those that it has yet to show."""

    def keep(self, felt: Felt, seat: int) -> None:
        self.hands[seat] = felt.players[seat], " ".join([card.code for card in felt.cards(f"hand:{seat}")])

    def legal(self, felt: Felt, seat: int) -> list[Legal]:
        player, text = self.hands.get(seat, (None, ""))
        if not text or player != felt.players[seat]:
            return []
        codes = text.split()
        return [Legal("show", cards=codes, count=len(codes)), Legal("show_one", cards=codes)]

    def show(self, felt: Felt, seat: int, codes: list[str], hole_cards: int) -> None:
        (player, text), hand, cards = self.hands[seat], f"hand:{seat}", [Card.parse(code) for code in codes]
        felt.move(hand if cards[0] in felt.cards(hand) else "muck", hand, cards, up=True)
        self.hands[seat] = player, " ".join(code for code in text.split() if code not in codes)
        if len(text.split()) == hole_cards:
            felt.give_time(LOOK_S)
