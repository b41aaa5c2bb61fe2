import asyncio
import sys

import cutcard_client


async def main(url):
    async with cutcard_client.connect(url) as client:
        table = await client.create("caller", game="holdem", options={"hands": 5, "top_up": True, "pause_s": 0, "bot_s": 0})
        await table.add_bot()
        async for turn in table.turns():
            await table.act("call" if turn.can("call") else turn.default)
        print("played", table.view.state.hand, "hands")


asyncio.run(main(sys.argv[1]))
