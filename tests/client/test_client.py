"""The reference client against a real dealer."""

import asyncio
import socket
import subprocess
import sys

import pytest
from websockets.asyncio.server import serve

import cutcard_client
from cutcard import Card, commands, events, parse_cards
from cutcard.codecs import JSON
from cutcard.view import fold
from cutcard_server import MemoryStore


async def test_the_sugar_moves_the_cards_and_every_view_stays_current(venue):
    ada, bo = await venue.tables(2, practice=True)
    await ada.deal(4)
    assert ada.hand == parse_cards("3c 5c 7c 9c")
    assert await ada.draw() == [Card("10", "clubs")]
    await ada.play("3♣")
    await ada.discard(Card(5, "clubs"), face="up")
    await ada.give(["7c"], 1)
    await ada.show("nine of clubs")
    await bo.until(lambda: bo.seq == ada.seq)
    assert bo.hand == parse_cards("2c 4c 6c 8c 7c") and bo.pile("hand:0") == [Card(9, "clubs"), None]
    assert (bo.pile("table"), bo.pile("discard")) == (parse_cards("3c"), parse_cards("5c"))
    assert await bo.draw(1, "discard") == parse_cards("5c")
    assert len(await bo.restore()) == 6 and len(bo.pile("deck")) == 49
    for table in (ada, bo):
        assert await table.look() == table.view


async def test_events_come_in_order_and_end_when_the_place_is_given_up(venue):
    ada, bo = await venue.tables(2)
    await ada.deal(1)
    await ada.say("hello")
    await bo.leave()
    seen = [(event.seq, event.type) async for event in bo.events()]
    assert seen == [(2, "cuts_called"), (3, "shuffled"), (4, "dealt"), (5, "said"), (6, "left")]
    with pytest.raises(cutcard_client.NotSeated):
        await bo.draw()


async def test_refusals_are_typed_and_the_client_goes_on(venue):
    ada, bo = await venue.tables(2)
    client = await venue.client()
    for error, attempt in [
        (cutcard_client.NotAllowed, bo.deal(1)),
        (cutcard_client.NotEnoughCards, ada.draw(53)),
        (cutcard_client.NoSuchCard, ada.play("As")),
        (cutcard_client.Conflict, ada.draw(if_seq=0)),
        (cutcard_client.BadMessage, ada.draw(0)),
        (cutcard_client.BadMessage, ada.play("1s")),
        (cutcard_client.BadMessage, ada.say("\ud800")),
        (cutcard_client.LimitReached, ada.say("x" * 70_000)),
        (cutcard_client.NoSuchTable, client.join("22222222")),
        (cutcard_client.TableFull, client.join(ada.code)),
        (cutcard_client.BadToken, client.join(ada.code, token="guess")),
    ]:
        with pytest.raises(error):
            await attempt
    assert len(await ada.draw()) == 1


async def test_links_name_the_dealer_the_table_and_the_seat(venue):
    ada = await (await venue.client()).create("ada", listed=True)
    async with cutcard_client.connect(ada.link.lower(), codec="json") as client:
        assert [listing.table for listing in await client.tables()] == [ada.code]
        assert (await client.join(name="bo")).seat == 1
    hand = await ada.draw(2)
    async with cutcard_client.connect(ada.seat_link) as phone:
        assert (await phone.join()).hand == hand
        with pytest.raises(cutcard_client.TakenOver):
            await ada.until(lambda: False)
    with pytest.raises(cutcard_client.TakenOver):
        await ada.draw()


async def test_a_kick_stops_the_table_and_the_client_can_sit_again(venue):
    (ada,), client = await venue.tables(1), await venue.client()
    bo = await client.join(ada.code, "bo")
    await ada.kick(1)
    with pytest.raises(cutcard_client.Kicked):
        await bo.draw()
    assert len(await (await client.join(ada.code, "bo")).draw()) == 1


async def test_a_draw_awaited_through_a_restart_gets_its_card(venue):
    changes = []
    ada = await (await venue.client(on_connection=changes.append)).create("ada")
    first = await ada.draw()
    await venue.stop()
    drawing = asyncio.create_task(ada.draw())
    await venue.start()
    assert first + await drawing == ada.hand and len(ada.hand) == 2
    assert changes == [False, True]


async def test_it_stops_when_the_dealer_comes_back_without_the_table(open_venue):
    venue = await open_venue(store=MemoryStore())
    (ada,) = await venue.tables(1)
    await venue.stop()
    venue.given_store = MemoryStore()
    await venue.start()
    with pytest.raises(cutcard_client.TableGone):
        await ada.draw()


async def test_it_gives_up_when_the_dealer_stays_away(venue):
    ada = await (await venue.client(reconnect_s=0.1)).create("ada")
    await venue.stop()
    with pytest.raises(cutcard_client.Unreachable, match="refused"):
        await ada.draw()


async def test_it_waits_out_the_rate_limit_and_keeps_within_the_retry_window(open_venue):
    venue = await open_venue({"command_burst": 50, "commands_per_s": 1000})
    ada = await (await venue.client()).create("ada", decks=3)
    drawn = await asyncio.gather(*(ada.draw() for _ in range(156)))
    assert sorted(card.code for (card,) in drawn) == sorted(card.code for card in ada.view.whole_pack().cards)


async def test_a_cancelled_command_does_not_take_the_next_ones_reply(venue):
    (ada,) = await venue.tables(1, practice=True)
    cancelled = asyncio.create_task(ada.draw())
    await asyncio.sleep(0)
    cancelled.cancel()
    assert await ada.draw() == parse_cards("3c")


async def test_a_server_that_is_no_dealer_is_unreachable(monkeypatch):
    monkeypatch.setenv("http_proxy", "http://127.0.0.1:1")  # Loopback must not go through it.

    async def greet(connection):
        await connection.send("welcome")
        await connection.wait_closed()

    async with serve(greet, "127.0.0.1", 0) as other:
        with pytest.raises(cutcard_client.Unreachable, match="did not greet"):
            await cutcard_client.connect(f"127.0.0.1:{other.sockets[0].getsockname()[1]}")


async def test_an_event_from_a_newer_dealer_still_folds(venue):
    (ada,) = await venue.tables(1)
    event = JSON.message(b'{"type":"burnt","seq":1,"heat":9,"steps":[{"from":"deck","to":"muck","cards":[null]}]}')
    fold(ada.view, event)
    assert (event.kind, len(ada.pile("deck")), ada.pile("muck")) == ("burnt", 51, [None])
    assert JSON.message(b'{"type":"notice"}') is None


async def test_the_sync_client_does_the_same(venue):
    def play():
        with cutcard_client.sync.connect(venue.url) as one, cutcard_client.sync.connect(venue.url) as two:
            ada = one.create(name="ada", seats=2)
            bo = two.join(ada.code, name="bo")
            ada.deal(5)
            bo.until(lambda: bo.hand, timeout=20)
            assert len({*ada.hand, *bo.hand}) == 10 and bo.view.piles["hand:0"] == [None] * 5
            told = [event.type for _, event in zip(range(3), bo.events(), strict=False)]
            assert told == ["cuts_called", "shuffled", "dealt"]
            with pytest.raises(TimeoutError):
                next(bo.events(timeout=0.01))
            with pytest.raises(cutcard_client.NotAllowed):
                bo.send(commands.Gather())
            ada.gather()
            assert [verdict.status for verdict in bo.verify()] == ["verified"]
            assert one.record(ada.code, bo.token) == bo.record()
        with pytest.raises(cutcard_client.Disconnected):
            ada.draw()

    await asyncio.to_thread(play)


def test_the_sync_client_has_every_public_name_of_the_async_one():
    for name in ("Client", "Table"):
        public = {each for each in dir(getattr(cutcard_client, name)) if not each.startswith("_")}
        assert public <= set(dir(getattr(cutcard_client.sync, name)))


def test_the_sync_client_says_when_nobody_listens():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(cutcard_client.Unreachable, match="refused"):
            cutcard_client.sync.connect(f"ws://127.0.0.1:{unused.getsockname()[1]}")


def test_importing_the_client_loads_nothing_of_the_servers():
    heavy = "{'uvloop', 'typer', 'rich', 'prompt_toolkit', 'platformdirs', 'prometheus_client', 'hdrh', 'sqlite3'}"
    code = f"import sys, cutcard, cutcard_client; print(({heavy} | {{'cutcard_server'}}) & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


async def test_commands_keep_their_order_past_the_rate_limit(open_venue):
    (ada,) = await (await open_venue({"command_burst": 20, "commands_per_s": 2000})).tables(1)
    await asyncio.gather(*(ada.note("count", value) for value in range(400)))
    assert [entry.value for entry in await ada.record() if isinstance(entry, events.Noted)] == list(range(400))


async def test_a_referee_or_a_watcher_has_no_hand_to_show_or_draw_to(venue):
    referee = await (await venue.client()).create("referee", referee=True)
    ada = await (await venue.client()).join(referee.code, "ada")
    await referee.deal(2)
    for table in (referee, await (await venue.client()).join(referee.code, watch=True)):
        for call in (table.show, table.draw, table.restore):
            with pytest.raises(cutcard_client.NotAllowed, match="only a seat"):
                await call()
    assert len((await ada.look()).piles["hand:0"]) == 2 and not ada.view.shown


async def test_an_answer_to_the_turn_that_was_read_is_never_played_in_a_later_hand(venue):
    ada, bo = await venue.tables(2, game="holdem", options={"pause_s": 0})
    await ada.until(lambda: ada.turn)
    await ada.send(commands.Act(action="fold"))  # As the clock would, while the program thinks.
    await bo.until(lambda: bo.turn)
    await bo.act("call")
    await ada.until(lambda: ada.view.state.to_act == 0)
    with pytest.raises(cutcard_client.Conflict):
        await ada.act("raise", 500)
    await ada.act("check")
