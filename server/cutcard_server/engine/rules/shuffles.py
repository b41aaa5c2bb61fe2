"""The rules that give the deck its order: shuffle, gather and stack."""

from collections import Counter
from collections.abc import Iterable

from cutcard import commands
from cutcard.errors import NoSuchCard, NotAllowed
from cutcard.events import Cause
from cutcard.fairness.commitment import SECRET_BYTES, cut_order, expand, root_of
from cutcard.shuffling import Randomness, permuted
from cutcard_server.engine.context import Context, read_cards, require_host_or_button
from cutcard_server.engine.facts import Commitment, Fact, Gathered, Shuffled, Stacked
from cutcard_server.engine.packs import copies_in
from cutcard_server.engine.piles import BUILT_IN, DECK, HOLDER
from cutcard_server.engine.state import Table


def commit(size: int, random: Randomness) -> Commitment:
    """Fix a shuffle of the whole pack, before anyone has cut."""
    secret = random(SECRET_BYTES)
    indexes, _, hashes = expand(secret, size)
    return Commitment(secret, root_of(hashes), indexes)


def shuffled(
    table: Table, deck: list[int], by: int, cause: Cause, context: Context, after: Shuffled | None = None
) -> Shuffled:
    """The deck as it lies, in a new order. `after` is a shuffle that the same command has already decided."""
    used = after.next if after else table.commitment
    if used is None:
        random = context.randomness(table, "shuffle", table.shuffles + bool(after))
        return Shuffled(by, cause, permuted(deck, random))
    cuts = [] if after else sorted(table.cuts.items())
    indexes, held = used.indexes, len(deck)
    order = cut_order(used.root, cuts, len(indexes))
    if held < len(indexes):
        order = [position for position in order if indexes[position] < held]
    new_deck = [deck[indexes[position]] for position in order]
    return Shuffled(by, cause, new_deck, used.secret, used.root, cuts, commit(len(indexes), context.random))


def first_shuffle(table: Table, by: int, context: Context) -> Shuffled | None:
    """The shuffle that a fresh deck gets before a card leaves it."""
    if table.fresh and not table.practice:
        return shuffled(table, table.piles[DECK], by, "fresh", context)
    return None


def gathered(table: Table, by: int) -> Gathered:
    sizes = {name: len(pile) for name, pile in table.piles.items() if (pile or name not in BUILT_IN) and name != DECK}
    shown = [name for name in sizes if name in HOLDER and table.piles[name][0] in table.up] if table.up else []
    return Gathered(by, table.round + (not table.fresh), table.began, sizes, shown)


def gather(table: Table, place: int, command: commands.Gather, context: Context) -> list[Fact]:
    require_host_or_button(table, place, "gather")
    return [gathered(table, place)]


def shuffle(table: Table, place: int, command: commands.Shuffle, context: Context) -> list[Fact]:
    require_host_or_button(table, place, "shuffle")
    if command.gather:
        return [gathered(table, place), shuffled(table, list(range(len(table.codes))), place, "asked", context)]
    return [shuffled(table, table.piles[DECK], place, "asked", context)]


def stack(table: Table, place: int, command: commands.Stack, context: Context) -> list[Fact]:
    if not table.practice:
        raise NotAllowed("only a practice table's deck can be stacked; create one with practice: true")
    require_host_or_button(table, place, "stack the deck")
    wanted = read_cards(command.cards)
    # Naming the card that the deck lacks would let a list that is sure to fail test any guess, unseen by the table.
    if surplus := Counter(wanted) - Counter(table.codes):
        raise NoSuchCard(f"the pack has too few of {next(iter(surplus))} for this; name each copy once")
    return [Stacked(place, len(wanted), with_on_top(table, wanted))]


def with_on_top(table: Table, wanted: Iterable[str]) -> list[int]:
    """The deck with the cards of these codes first, and the rest in the order that they have."""
    copies, rest, top = copies_in(table.pack), dict.fromkeys(table.piles[DECK]), []
    for code in wanted:
        for index in copies.get(code, ()):
            if index in rest:
                top.append(index)
                del rest[index]
                break
        else:
            raise NoSuchCard("some of these cards have left the deck; gather first")
    return [*top, *rest]
