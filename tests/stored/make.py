"""`python -m tests.stored.make` adds samples of the stores' current formats. Those already here are never remade."""

import asyncio
import json
import shutil
import subprocess
import tempfile
from contextlib import AsyncExitStack
from pathlib import Path

import cutcard_client
import cutcard_server
from cutcard_server.store import sqlite
from cutcard_server.store.postgres import schema
from cutcard_server.store.postgres.store import PostgresStore
from tests.support.admin import ADMIN_KEY, admin
from tests.support.postgres import Postgres, programs
from tests.support.wire import Wire

HERE = Path(__file__).parent
BLOCKED = "192.0.2.0/24"


async def free_table(connect):
    ada = await (await connect()).create("ada", seats=4, decks=2, jokers=1, listed=True)
    bo, cy = [await (await connect()).join(ada.code, name) for name in ("bö", "cy")]
    watcher = await (await connect()).join(ada.code, "dee", watch=True)
    await ada.deal(3, packet=2)
    await bo.draw()
    for table in (bo, ada, cy):
        await table.undo()
    await bo.show(bo.hand[0])
    await ada.move("hand:0", "pile:0", count=2, face="down", shuffle=True)
    await cy.leave()
    await ada.gather()
    for count in range(260):  # Past a snapshot.
        await ada.note("count", count)
    await ada.button()
    await ada.say("psst", to=[1])
    await ada.deal(5)
    await bo.discard(bo.hand[0], face="up")
    await bo.undo()
    return [ada, bo, watcher]


async def practice_table(connect):
    ada = await (await connect()).create("ada", pack=["As", "As", "Kd", "X1"], practice=True, seed=7)
    await ada.shuffle()
    await ada.stack("Kd")
    await ada.draw()
    return [ada]


async def referees_table(connect):
    referee = await (await connect()).create("referee", referee=True, audit="full")
    ada = await (await connect()).join(referee.code, "ada")
    await referee.deal(2)
    await ada.act("bid", 3, data={"suits": ["hearts"]})
    return [referee, ada]


async def game_in_mid_hand(connect, game, seats):
    ada = await (await connect()).create("ada", game=game, seats=seats, options={"pause_s": 0, "bot_s": 0})
    for _ in range(seats - 1):
        await ada.add_bot()
    async for turn in ada.turns():
        if ada.view.state.hand > 1 and (ada.hand or len(turn.legal) > 1):
            break
        await ada.act(turn.default)
    return [ada]


async def poker_nights(connect):
    """Players, the host's controls and a tournament."""
    options = {"pause_s": 0, "bot_s": 0, "manual_start": True}
    cash = await (await connect()).create("ada", game="holdem", player="a" * 22, options=options | {"max_buy_in": 2000})
    await cash.access("approve")
    asking = await (await connect()).join(cash.code, "bo", player="b" * 22)
    await cash.admit(asking.place)
    await asking.leave()
    bo = await (await connect()).join(cash.code, "bo", player="b" * 22, buy_in=1500)
    await cash.kick(bo.place, ban=True)
    await cash.configure(big_blind=20)
    cash = await (await connect()).join(token=cash.token, move=True)
    levels = {"tournament": "turbo", "level_hands": 1, "rebuy_levels": 5}
    tournament = await (await connect()).create("ada", game="holdem", options=options | levels)
    for table in (cash, tournament):
        await table.add_bot()
        await table.start()
        async for turn in table.turns():
            if table.view.state.hand > 1:
                break
            await table.act(turn.default)
    return [cash, tournament]


async def every_kind_of_table(connect):
    tables = [*await free_table(connect), *await practice_table(connect), *await referees_table(connect)]
    for game, seats in (("holdem", 3), ("blackjack", 2), ("pinochle", 4), ("hearts", 4)):
        tables += await game_in_mid_hand(connect, game, seats)
    return tables


async def fill(store, play=every_kind_of_table):
    """Play, use the operator's powers, and return what each place then sees."""
    async with AsyncExitStack() as clients, cutcard_server.serve(port=0, store=store, admin_key=ADMIN_KEY) as server:

        def connect():
            return clients.enter_async_context(cutcard_client.connect(server.url, reconnect_s=0))

        tables = await play(connect)
        await admin(server, "block", BLOCKED)
        if play is every_kind_of_table:
            await admin(server, "unlist", tables[0].code)
        places = []
        for table in tables:  # These connections outlast the dealer, so that nobody is stored as away.
            wire = await Wire.open(server.url)
            clients.callback(wire.drop)
            await wire.ok("join", token=table.token)
            places.append({"token": table.token, "wire": wire})
        for place in places:
            if place["wire"].seat is not None and not (await place["wire"].view())["game"]:
                place["repeat"] = {"id": 1000, "text": "hello"}
                place["first_reply"] = await place["wire"].ok("say", **place["repeat"])
        for place in places:
            wire = place.pop("wire")
            place |= {"look": await wire.ok("look"), "record": await wire.ok("record")}
    await store.close()
    return places


def keep(folder, places):
    (folder / "places.json").write_text(json.dumps(places, separators=(",", ":")) + "\n")


async def main():
    for name, play in (("", every_kind_of_table), ("-poker-night", poker_nights)):
        if not (folder := HERE / f"sqlite-{sqlite.FORMAT}{name}").exists():
            with tempfile.TemporaryDirectory() as data:
                places = await fill(sqlite.SqliteStore(Path(data)), play)
                folder.mkdir()
                shutil.copy(Path(data) / sqlite.FILE, folder)
                keep(folder, places)
    if not (folder := HERE / f"postgres-{schema.FORMAT}").exists():
        postgres = Postgres()
        try:
            places = await fill(await PostgresStore.open(url := postgres.database()))
            dump = subprocess.check_output([programs() / "pg_dump", "--inserts", "--no-owner", url], text=True)
        finally:
            postgres.close()
        folder.mkdir()
        (folder / "dump.sql").write_text("".join(line for line in dump.splitlines(True) if line[:1] not in "\\\n"))
        keep(folder, places)


if __name__ == "__main__":
    asyncio.run(main())
