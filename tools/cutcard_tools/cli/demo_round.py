"""The round that `cutcard demo` plays with four real clients. It checks each thing that it shows."""

from contextlib import AsyncExitStack

from cutcard.events import Dealt, Shuffled
from cutcard.wording import listed
from cutcard_client import CutcardError, NotAllowed, Table, connect
from cutcard_tools.output.style import Style, show

NAMES = ("ada", "bo", "cy", "dee")
CARDS_EACH = 4
ROTATION = [1, 2, 3, 0]
_COLUMN = 4 * CARDS_EACH + 1


async def play_round(url: str, style: Style) -> None:
    async with AsyncExitStack() as stack:
        clients = [await stack.enter_async_context(connect(url)) for _ in NAMES]
        host = await clients[0].create(NAMES[0], seats=len(NAMES))
        tables = [host] + [await each.join(host.code, name) for each, name in zip(clients[1:], NAMES[1:], strict=True)]
        show(
            f"{style.bold('A dealer is running')} at {url}.",
            f"Four clients sit down at table {host.code}: {listed(NAMES)}.",
        )
        for scene in (_shuffle, _deal, _compare_views, _peek, _verify):
            show("", *await scene(tables, style))
    show("", f"Your turn: run {style.bold('cutcard serve')}, and beside it {style.bold('cutcard play --name YOU')}.")


async def _shuffle(tables: list[Table], style: Style) -> list[str]:
    root = tables[0].view.root
    await tables[0].shuffle()
    shuffled = await anext(event async for event in tables[0].events() if isinstance(event, Shuffled))
    _require(root and shuffled.root == root, "the shuffle used the order that was sealed")
    _require(len(shuffled.cuts) == len(tables), "every player cut")
    return [
        f"{style.bold('ada shuffles.')} The dealer sealed its order first, as the hash {str(root)[:12]}...,",
        "and then all four revealed their pledged cuts, so nobody chose the cards.",
    ]


async def _deal(tables: list[Table], style: Style) -> list[str]:
    await tables[0].deal(CARDS_EACH)
    deals = [await anext(event async for event in table.events() if isinstance(event, Dealt)) for table in tables]
    order = [f"hand:{seat}" for seat in ROTATION] * CARDS_EACH
    _require(all([step.to for step in deal.steps] == order for deal in deals), "the cards went round in rotation")
    lines = [f"{style.bold('ada deals four each,')} one at a time from her left. They go out in this order:"]
    for first in range(0, len(order), len(ROTATION)):
        # No single client sees every card, so each card is taken from the event of the seat that received it.
        cells = [
            f"{style.faint(f'{turn + 1:2}.')} {style.card(deals[seat].steps[turn].cards[0], 3)} to {NAMES[seat]:3}"
            for turn, seat in enumerate(ROTATION, first)
        ]
        lines.append(f"  {'    '.join(cells)}".rstrip())
    return lines


async def _compare_views(tables: list[Table], style: Style) -> list[str]:
    heads = "".join(f" {name}'s hand".ljust(_COLUMN) for name in NAMES)
    lines = [
        f"{style.bold('Each client is told only its own cards.')} This is all that each one holds:",
        style.faint(f"{'':11}{heads}".rstrip()),
    ]
    for name, table in zip(NAMES, tables, strict=True):
        seen = {pile: [card for card in cards if card] for pile, cards in table.view.piles.items() if any(cards)}
        _require(list(seen) == [f"hand:{table.seat}"], f"{name} sees one hand, and nothing of the deck")
        hands = [style.cards(table.view.piles[f"hand:{seat}"], 3) for seat in range(len(tables))]
        lines.append(f"  {name:>3} sees {'  '.join(hands)}")
    dealt = {card for table in tables for card in table.hand}
    _require(len(dealt) == CARDS_EACH * len(tables), "every card dealt is a different one")
    return [
        *lines,
        f"The other {len(tables[0].view.piles['deck'])} cards are in the deck, which not even the host sees.",
    ]


async def _peek(tables: list[Table], style: Style) -> list[str]:
    try:
        await tables[1].move("hand:2", "table", count=1, face="up")
    except NotAllowed as refusal:
        return [style.bold("bo tries to turn over one of cy's cards.") + " The dealer refuses:", f'  "{refusal}"']
    raise CutcardError("the demo found this to be false: nobody takes from another's hand")


async def _verify(tables: list[Table], style: Style) -> list[str]:
    hands = [table.hand for table in tables]
    await tables[0].gather()
    lines = [f"{style.bold('ada gathers the cards,')} and each client checks its own against the seal:"]
    fingerprints = set()
    for name, table, hand in zip(NAMES, tables, hands, strict=True):
        verdicts = await table.verify()
        _require([each.status for each in verdicts] == ["verified"], f"{name}'s round is verified")
        verdict = verdicts[0]
        _require(set(verdict.proved) == set(hand), f"the proof covers {name}'s cards and no others")
        fingerprints.add(fingerprint := verdict.shuffles[0].fingerprint)
        status = style.paint(verdict.status, "green")
        lines.append(
            f"  {name:>3}  {status}  {style.cards(verdict.proved, 3)}   {style.faint(f'shuffle {fingerprint}')}"
        )
    _require(len(fingerprints) == 1, "all four saw the same shuffle")
    return [*lines, "All four saw the same shuffle, and no hand was opened to anyone else."]


def _require(fact: object, claim: str) -> None:
    if not fact:
        raise CutcardError(f"the demo found this to be false: {claim}")
