"""The rule for `deal`: the traditional rotation."""

from cutcard.commands import Deal
from cutcard.errors import BadMessage, NotAllowed, NotEnoughCards
from cutcard_server.engine.context import Context, check_targets, lands_face_up, require_host_or_button
from cutcard_server.engine.facts import Dealt, DealtPile, Fact
from cutcard_server.engine.piles import DECK, HANDS, HOLDER, check_deal_targets
from cutcard_server.engine.rules.shuffles import first_shuffle
from cutcard_server.engine.state import Table


def deal(table: Table, place: int, command: Deal, context: Context) -> list[Fact]:
    if (command.count is None) != command.all:
        raise BadMessage("deal takes either count or all: true")
    require_host_or_button(table, place, "deal")
    if command.to is not None:
        targets = checked_targets(table, command.to, context)
    elif not (targets := [HANDS[seat] for seat in table.seated_from(table.button)]):
        raise NotAllowed("nobody is seated; wait for a player, or name piles in to")
    faces = [lands_face_up(table, pile, command.face) for pile in targets]
    return dealt(table, place, targets, faces, command.count, command.packet, context)


def dealt(
    table: Table,
    by: int,
    targets: list[str],
    faces: list[bool],
    count: int | None,
    packet: int,
    context: Context,
    *,
    at_end: bool = False,
) -> list[Fact]:
    """Deal `count` cards to each pile, or the whole deck if `count` is None.

    A hand takes the cards at its end. Any other pile takes them on top, unless `at_end` is set.
    """
    held = len(table.piles[DECK])
    needed = held if count is None else count * len(targets)
    if not held:
        raise NotEnoughCards("the deck is empty; gather the cards first")
    if needed > held:
        raise NotEnoughCards(
            f"dealing {count} each takes {needed} cards, and the deck has {held}; "
            f"it can give {held // len(targets)} each"
        )

    first = first_shuffle(table, by, context)
    cards = (first.deck if first else table.piles[DECK])[:needed]
    packet = min(packet, count or held)
    dealt_piles = []
    for pile, up, portion in zip(targets, faces, _portions(cards, len(targets), packet, count), strict=True):
        if pile in HOLDER:
            hand = table.piles[pile]
            shown = table.shown(hand)
            dealt_piles.append(DealtPile(pile, portion, up, shown if up else len(hand), shown))
        else:
            dealt_piles.append(DealtPile(pile, portion, up, len(table.piles.get(pile, ())) if at_end else None, 0))
    fact = Dealt(by, packet, dealt_piles)
    return [first, fact] if first else [fact]


def checked_targets(table: Table, to: list[str], context: Context) -> list[str]:
    check_deal_targets(to)
    check_targets(table, to, context.limits)
    return to


def _portions(cards: list[int], piles: int, packet: int, count: int | None) -> list[list[int]]:
    """Each pile's cards, when they go round `packet` at a time until each has `count` or none are left."""
    if packet == 1:
        return [cards[turn::piles] for turn in range(piles)]
    portions: list[list[int]] = [[] for _ in range(piles)]
    dealt = 0
    while dealt < len(cards):
        for portion in portions:
            size = packet if count is None else min(packet, count - len(portion))
            portion += cards[dealt : dealt + size]
            dealt += size
    return portions
