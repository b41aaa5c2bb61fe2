import asyncio
import cutcard_client


async def main():
    async with cutcard_client.connect("ws://127.0.0.1:8765") as client:
        table = await client.create(name="ada", seats=4)  # or: await client.join(code, name="bo")
        await table.deal(5)
        print(table.link, table.hand)
        await table.play(table.hand[0])
        await table.gather()
        for verdict in await table.verify():
            print(verdict)


asyncio.run(main())
