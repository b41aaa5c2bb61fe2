import asyncio
import cutcard_client
import cutcard_server


async def main():
    async with cutcard_server.serve(port=0) as server, cutcard_client.connect(server.url) as client:
        table = await client.create(name="ada", practice=True)
        print(await table.draw(2))  # [2♣, 3♣]


asyncio.run(main())
