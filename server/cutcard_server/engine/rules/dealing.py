"""The rules for `deal`, in the traditional rotation, and for the `button` from which it starts."""

from cutcard.commands import Button, Deal
from cutcard.errors import BadMessage, NotAllowed, NotEnoughCards
from cutcard_server.engine.context import Context, lands_face_up, require_host_or_button
from cutcard_server.engine.facts import ButtonMoved, Dealt, DealtPile, Fact
from cutcard_server.engine.piles import DECK, HANDS, HOLDER, MUCK, check_deal_targets, check_new_piles
from cutcard_server.engine.rules.shuffles import first_shuffle
from cutcard_server.engine.state import Table


def deal(table: Table, place: int, command: Deal, context: Context) -> list[Fact]:
    if (command.count is None) != command.all:
        raise BadMessage("deal takes either count or all: true")
    require_host_or_button(table, place, "deal")
    if command.to is not None:
        check_deal_targets(targets := command.to)
        check_new_piles(targets, table.piles, table.seats, context.limits)
    elif not (targets := [HANDS[seat] for seat in table.seated_from(table.button)]):
        raise NotAllowed("nobody is seated; wait for a player, or name piles in to")
    faces = [lands_face_up(table, pile, command.face) for pile in targets]
    first = first_shuffle(table, place, context)
    deck = first.deck if first else table.piles[DECK]
    packet = min(command.packet, command.count or len(deck))
    dealt_piles = []
    for pile, up, cards in zip(targets, faces, portions(deck, len(targets), command.count, packet), strict=True):
        if pile in HOLDER:  # A hand takes the cards at its end, and any other pile on top.
            dealt_piles.append(dealt_pile(table, up, pile, cards))
        else:
            dealt_piles.append(DealtPile(pile, cards, up, None, 0))
    fact = Dealt(place, packet, dealt_piles)
    return [first, fact] if first else [fact]


def dealt_pile(table: Table, up: bool, name: str, cards: list[int]) -> DealtPile:
    """Cards that go to the end of a pile, or in a hand to the end of those that face the same way."""
    pile = table.piles.get(name, [])
    shown = table.shown(pile) if name in HOLDER else 0
    return DealtPile(name, cards, up and name != MUCK, shown if up and name in HOLDER else len(pile), shown)


def portions(deck: list[int], piles: int, count: int | None, packet: int) -> list[list[int]]:
    """Each pile's cards, when they go round `packet` at a time until each has `count`, or without it, none are left."""
    needed = len(deck) if count is None else count * piles
    if not deck:
        raise NotEnoughCards("the deck is empty; gather the cards first")
    if needed > len(deck):
        raise NotEnoughCards(
            f"dealing {count} each takes {needed} cards, and the deck has {len(deck)}; "
            f"it can give {len(deck) // piles} each"
        )
    if piles == 1:
        return [deck[:needed]]
    if packet == 1:
        return [deck[turn:needed:piles] for turn in range(piles)]
    shares: list[list[int]] = [[] for _ in range(piles)]
    dealt = 0
    while dealt < needed:
        for share in shares:
            size = packet if count is None else min(packet, count - len(share))
            share += deck[dealt : dealt + size]
            dealt += size
    return shares


def button(table: Table, place: int, command: Button, context: Context) -> list[Fact]:
    require_host_or_button(table, place, "move the button")
    seated = table.seated_from(table.button)
    if not seated:
        raise NotAllowed("nobody is seated to take the button")
    if command.seat is not None and command.seat not in seated:
        raise BadMessage(f"nobody sits in seat {command.seat}; the button can go to {sorted(seated)}")
    return [ButtonMoved(place, seated[0] if command.seat is None else command.seat)]
