"""A referee that uses the dealer only for its cards: two players each pick a card, and the higher takes the round.

It prints an invite link. Players sit down and send {"type": "act", "action": "pick", "cards": ["Qh"]}.
"""

import asyncio
import sys

import cutcard_client
from cutcard import Card
from cutcard.events import Acted


async def main(url: str) -> None:
    async with cutcard_client.connect(url) as client:
        table = await client.create("referee", seats=2, referee=True)
        print(table.link, flush=True)
        await table.until(lambda: table.view.person(0) and table.view.person(1))
        await table.note("rules", "the higher card wins; to choose yours, type: act pick CARD")
        await table.deal(3)
        picked: dict[int, Card] = {}
        async for event in table.events():
            if not isinstance(event, Acted) or event.by is None:
                continue
            cards = [Card.parse(code) for code in event.cards or []]
            if event.action != "pick" or len(cards) != 1 or cards[0] not in table.pile(f"hand:{event.by}"):
                await table.say("pick one of your own cards", to=[event.by])
                continue
            picked[event.by] = cards[0]
            if len(picked) == 2:
                break
        for seat, card in picked.items():
            await table.move(f"hand:{seat}", "table", cards=card, face="up")
        winner = "nobody" if picked[0].rank == picked[1].rank else f"seat {max(picked, key=picked.__getitem__)}"
        await table.note("winner", winner)
        await table.gather()


asyncio.run(main(sys.argv[1] if len(sys.argv) > 1 else "ws://127.0.0.1:8765"))
