"""Heavy but legal use is served more slowly, takes bounded memory and disk, and leaves other tables alone."""

import asyncio
import json
import time

import pytest
from websockets.frames import Frame, Opcode

from cutcard.limits import RECORD_COST, RETRY_WINDOW
from cutcard_server.dealer import dealer
from cutcard_server.journal.entries import SNAPSHOT_ENTRIES
from cutcard_server.quota import input_budget, scheduler
from cutcard_server.quota.table_memory import RELOAD_WAIT_S
from tests.support.heavy import BIG_DATA, SHOE, answered, deaf_watchers, fill_notes, from_address
from tests.support.http import fetch, metrics
from tests.support.loads import until

NO_RATES = {"commands_per_s": 10**6, "command_burst": 10**6}


@pytest.fixture
def short_turns(monkeypatch):
    """The test's clients share the dealer's event loop, and need many of its turns for one command."""
    monkeypatch.setattr(scheduler, "BATCH_S", 1e-9)
    monkeypatch.setattr(dealer, "STEP_S", 0)


async def play_a_little(wire, commands=5):
    for _ in range(commands):
        await wire.ok("say", text="hello")


@pytest.mark.slow
async def test_watchers_that_ask_and_do_not_read_wait_until_they_do(venue):
    (host,), (quiet,) = await venue.seated(1), await venue.seated(1)
    await fill_notes(host)
    watchers = await deaf_watchers(venue, host.table, 10, looks=240)
    await play_a_little(quiet, 50)
    assert await answered(venue, "look") < 400
    watchers[0].socket.transport.resume_reading()
    for _ in range(240):
        assert len((await watchers[0].reply())["view"]["notes"]) == 64
        watchers[0].frames.clear()


async def test_an_address_that_reads_nothing_is_held_to_its_share_and_then_dropped(open_venue, short_turns):
    venue = await open_venue({"unread_bytes_per_address": 500_000, "ping_s": 1.5}, proxies=["127.0.0.1"])
    (host,), quiet = await venue.seated(1), await venue.wire(**from_address(2))
    await quiet.ok("create", name="bo")
    await fill_notes(host)
    await deaf_watchers(venue, host.table, 30, looks=100, **from_address(1))
    account, most = venue.server._dealer.meter.accounts.of("192.0.2.1", 0), 0
    async with asyncio.timeout(20):
        while not (await metrics(venue.port))["cutcard_slow_readers_dropped_total",]:
            await play_a_little(quiet, 1)
            most = max(most, account.unread_bytes)
    assert 500_000 < most < 1_200_000


async def test_a_quiet_table_is_served_between_the_commands_of_a_heavy_one(venue, short_turns):
    (heavy,), (quiet,) = await venue.seated(1, **SHOE), await venue.seated(1)
    for _ in range(16):
        await heavy.send("deal", all=True, to=[f"hand:{seat}" for seat in range(12)])
        await heavy.send("undo")
    await heavy.reply()
    await play_a_little(quiet, 2)
    assert max(loaded.table.seq for loaded in venue.server._dealer.tables.by_code.values()) < 32
    assert {(await heavy.reply())["type"] for _ in range(31)} == {"ok"}


@pytest.mark.parametrize("read", ["record", "join"])
async def test_others_play_during_a_long_read(open_venue, short_turns, read):
    venue = await open_venue(NO_RATES | {"unread_bytes": 10**8})
    (heavy,), (quiet,) = await venue.seated(1, **SHOE, practice=read == "join"), await venue.seated(1)
    await heavy.ok("say", text="the round begins")
    for _ in range(40):
        await heavy.ok("move", source="deck", to="hand:0", keep=0)
        await heavy.ok("move", source="hand:0", to="deck", keep=0)
    end, reader = (await heavy.ok("gather"))["seq"], await venue.wire()
    after = end - 1 if read == "record" else 0
    reading = asyncio.create_task(reader.ok(read, table=heavy.table, token=heavy.token, after=after))
    while not (reading.done() or venue.server._dealer.meter.accounts.of("127.0.0.1", 0).long_reads):
        await asyncio.sleep(0)
    await play_a_little(quiet, 2)
    assert not reading.done()
    reply = await reading
    assert reply["missed"] == end if read == "join" else reply["entries"][1]["type"] == "proof"


async def test_a_crowd_of_readers_at_one_address_waits_its_turn_at_no_cost(open_venue, short_turns, monkeypatch):
    monkeypatch.setattr(scheduler, "RECHECK_S", 0)
    venue = await open_venue(NO_RATES)
    (host,), crowd = await venue.seated(1), [await venue.wire() for _ in range(60)]
    await play_a_little(host, 20)
    turns, charge = [], scheduler.Scheduler.charge
    monkeypatch.setattr(scheduler.Scheduler, "charge", lambda *arguments: turns.append(charge(*arguments)))
    alone = await crowd[0].ok("record", table=host.table)
    turns_alone = len(turns)
    for wire in crowd:
        await wire.send("record", table=host.table)
    for wire in crowd[10:20]:
        wire.drop()
    async with asyncio.timeout(20):
        assert all([(await wire.reply())["entries"] == alone["entries"] for wire in crowd[:10] + crowd[20:]])
    assert len(turns) < 1.5 * len(crowd) * turns_alone


async def test_readers_that_keep_asking_do_not_pass_one_that_waits(open_venue, short_turns):
    venue = await open_venue(NO_RATES)
    (host,), (late, *crowd) = await venue.seated(1), [await venue.wire() for _ in range(9)]
    await play_a_little(host, 20)
    for wire in crowd * 10:
        await wire.send("record", table=host.table)
    await crowd[0].reply()
    before = await answered(venue, "record")
    await late.ok("record", table=host.table)
    assert await answered(venue, "record") - before < 3 * len(crowd)


async def test_a_resume_that_is_read_in_steps_includes_what_happened_meanwhile(open_venue, short_turns):
    venue = await open_venue(NO_RATES | {"unread_bytes": 10**8})
    host, away = await venue.seated(2, **SHOE, practice=True)
    away.drop()
    for _ in range(30):
        await host.ok("move", source="deck", to="hand:0", keep=0)
        await host.ok("move", source="hand:0", to="deck", keep=0)
    back = await venue.wire()
    resuming = asyncio.create_task(back.ok("join", token=away.token, after=1))
    while not resuming.done():
        await play_a_little(host, 1)
    assert resuming.result()["missed"] == resuming.result()["seq"] - 1
    last = (await back.ok("look"))["seq"]
    assert [event["seq"] for event in back.events] == list(range(2, last + 1))


async def test_a_resume_that_is_read_in_steps_does_not_undo_a_move_to_another_device(open_venue, short_turns):
    venue = await open_venue(NO_RATES | {"unread_bytes": 10**8})
    (host,) = await venue.seated(1, **SHOE, practice=True)
    for _ in range(40):
        await host.ok("move", source="deck", to="hand:0", keep=0)
        await host.ok("move", source="hand:0", to="deck", keep=0)
    old, new = await venue.wire(), await venue.wire()
    resuming = asyncio.create_task(old.refused("bad_token", "join", token=host.token, after=0))
    while not (resuming.done() or venue.server._dealer.meter.accounts.of("127.0.0.1", 0).long_reads):
        await asyncio.sleep(0)
    await new.ok("join", token=host.token, new_token="b" * 32)
    assert not resuming.done()
    await resuming
    await new.ok("look")
    assert (await (await venue.wire()).ok("join", token="b" * 32))["seat"] == 0


async def test_large_entries_are_stored_at_a_bounded_rate_and_none_is_refused(open_venue):
    venue = await open_venue({"commands_per_s": 1000, "command_burst": 100})
    (referee,), seat = await venue.seated(1, referee=True), await venue.wire()
    await seat.ok("join", table=referee.table)
    began = time.monotonic()
    for _ in range(15):
        await seat.ok("act", action="bid", data=BIG_DATA)
        await play_a_little(referee, 1)
    assert 1024 * (100 + 1000 * (time.monotonic() - began)) >= 14 * 58_000


async def test_an_address_past_its_share_of_the_disk_is_slowed_and_another_is_not(open_venue):
    venue = await open_venue({"stored_bytes_per_address": 100_000, "command_burst": 50}, proxies=["127.0.0.1"])
    hog, other = await venue.wire(**from_address(1)), await venue.wire(**from_address(2))
    for wire in (hog, other):
        await wire.ok("create", name="ada")
    for _ in range(200):
        await hog.send("say", text="x" * 1000)
        await asyncio.sleep(0.005)
    await play_a_little(other, 20)
    assert 100 < await answered(venue, "say") - 20 < 200


async def test_a_guest_whose_command_makes_a_snapshot_due_pays_only_for_its_own_entries(open_venue):
    venue = await open_venue(proxies=["127.0.0.1"])
    hog, guest = await venue.wire(**from_address(1)), await venue.wire(**from_address(2))
    await guest.ok("join", table=(await hog.ok("create", name="ada"))["table"], name="bo")
    await fill_notes(hog, 50)
    (loaded,) = venue.server._dealer.tables.by_code.values()
    while loaded.position.entries_since_snapshot < SNAPSHOT_ENTRIES - 1:
        await hog.ok("say", text="hm")
    await guest.ok("say", text="hm")
    assert loaded.position.entries_since_snapshot == 0
    hog_paid, guest_paid = (loaded.sessions[seat].address_account.kept_bytes for seat in (0, 1))
    assert guest_paid < 1_000 and hog_paid > 2 * 50 * 4_000


@pytest.mark.parametrize("restart", [False, True])
async def test_a_guest_pays_little_for_small_commands_at_a_table_that_others_made_large(open_venue, restart):
    venue = await open_venue(NO_RATES | {"stored_bytes_per_command": 10**6}, proxies=["127.0.0.1"])
    hogs = await venue.seated(3, **SHOE)
    await fill_notes(hogs[0])
    for seat, hog in enumerate(hogs):  # A snapshot holds the cards of each seat's latest replies.
        for id in range(1_000, 1_000 + RETRY_WINDOW, 2):
            await hog.ok("move", id=id, source="deck", to=f"hand:{seat}", count=1080)
            await hog.ok("move", id=id + 1, source=f"hand:{seat}", to="deck", count=1080)
    if restart:
        await venue.restart()
    guest = await venue.wire(**from_address(2))
    await guest.ok("join", table=hogs[0].table, name="bo")
    (loaded,) = venue.server._dealer.tables.by_code.values()
    commands, snapshots = 8 * SNAPSHOT_ENTRIES, 0
    for _ in range(commands):
        await guest.ok("say", text="hm")
        snapshots += loaded.position.entries_since_snapshot == 0
    assert snapshots >= 2 and loaded.position.stored_bytes > 750_000
    assert loaded.sessions[3].address_account.kept_bytes < commands * 1_200


async def test_one_address_cannot_fill_the_store_with_tables(open_venue):
    venue = await open_venue({"tables": 10, "idle_s": 0.05}, proxies=["127.0.0.1"])
    hogs = [await venue.wire(**from_address(1)) for _ in range(6)]
    for wire in hogs[:5]:
        await wire.ok("create", name="ada")
    assert "one address" in await hogs[5].refused("limit_reached", "create", name="ada")
    await (await venue.wire(**from_address(2))).ok("create", name="bo")
    for wire in hogs[:2]:
        await wire.ok("leave")
    await until(lambda: len(venue.server._dealer.tables.by_code) == 4)
    await hogs[5].ok("create", name="ada")


async def test_an_address_keeps_only_so_many_large_tables_in_memory_and_loses_nothing(open_venue):
    venue = await open_venue({"table_bytes_per_address": 700_000})
    (ordinary,), hosts = await venue.seated(1), []
    for _ in range(5):
        hosts += await venue.seated(1)
        await fill_notes(hosts[-1], count=64 - 8 * len(hosts))
    assert (await hosts[0].closed())[0] == 1012
    assert venue.server._dealer.meter.accounts.of("127.0.0.1", 0).table_bytes <= 700_000
    await play_a_little(ordinary)
    assert len((await (await venue.wire()).ok("join", token=hosts[0].token))["view"]["notes"]) == 56


ROOM_FOR_ONE_LARGE_TABLE = {"table_bytes_per_address": 600_000} | NO_RATES


async def one_unloaded_by_another(venue):
    (first,) = await venue.seated(1)
    await fill_notes(first, count=48)
    return first, await unloading(venue, first)


async def unloading(venue, host):
    """The host of a new large table, for which this host's table has had to make room."""
    (other,) = await venue.seated(1)
    await fill_notes(other, count=48)
    assert (await host.closed())[0] == 1012
    return other


async def test_only_the_clients_of_an_unloaded_table_wait_to_come_back(open_venue):
    venue = await open_venue(ROOM_FOR_ONE_LARGE_TABLE)
    (ordinary,) = await venue.seated(1)
    with venue.time_stopped():
        first, _ = await one_unloaded_by_another(venue)
        await (returning := await venue.wire()).send("join", token=first.token)
        async with asyncio.timeout(5):
            await (await venue.wire()).ok("join", table=ordinary.table, name="bo")
            await (await venue.wire()).ok("join", token=ordinary.token)
            await (await venue.wire()).ok("create", name="cy")
        assert first.table not in venue.server._dealer.tables.by_code
    assert len((await returning.reply())["view"]["notes"]) == 48


async def test_later_unloadings_do_not_lengthen_a_tables_wait(open_venue):
    venue = await open_venue(ROOM_FOR_ONE_LARGE_TABLE)
    with venue.time_stopped() as let_pass:
        first, second = await one_unloaded_by_another(venue)
        await (returning := await venue.wire()).send("join", token=first.token)
        let_pass(0.8 * RELOAD_WAIT_S)
        await unloading(venue, second)
        let_pass(0.4 * RELOAD_WAIT_S)
        async with asyncio.timeout(5):
            assert (await returning.reply())["table"] == first.table


async def test_a_join_whose_connection_is_lost_while_it_waits_takes_no_seat(open_venue):
    venue = await open_venue(ROOM_FOR_ONE_LARGE_TABLE)
    dealer = venue.server._dealer
    with venue.time_stopped() as let_pass:
        first, _ = await one_unloaded_by_another(venue)
        await (gone := await venue.wire()).send("join", table=first.table, name="bo")
        await gone.socket.close()
        let_pass(2 * RELOAD_WAIT_S)
        await until(lambda: dealer.meter.accounts.of("127.0.0.1", 0).sessions == 1)
    assert len((await (await venue.wire()).ok("join", token=first.token))["view"]["people"]) == 1


async def test_a_record_that_waits_for_its_table_is_charged_once(open_venue):
    venue = await open_venue(ROOM_FOR_ONE_LARGE_TABLE | {"commands_per_s": 1, "command_burst": 10_000})
    with venue.time_stopped() as let_pass:
        first, second = await one_unloaded_by_another(venue)
        (session,) = venue.server._dealer.tables.by_code[second.table].sessions.values()
        before = session.command_rate.left
        await second.send("record", token=first.token)
        await until(lambda: session.job)
        let_pass(2 * RELOAD_WAIT_S)
        assert (await second.reply())["type"] == "ok"
    assert before - session.command_rate.left == RECORD_COST


async def test_house_bots_without_pauses_are_charged_to_their_table_and_address(venue):
    (host,) = await venue.seated(1, game="holdem", watch=True, options={"pause_s": 0, "bot_s": 0, "top_up": True})
    for _ in range(2):
        await host.ok("bot")
    (loaded,) = venue.server._dealer.tables.by_code.values()
    await until(lambda: loaded.account.busy_s > 2 * scheduler.LIGHT_S)
    assert venue.server._dealer.meter.accounts.of("127.0.0.1", 0).busy_s >= loaded.account.busy_s


async def test_only_so_many_of_an_address_hold_a_large_message_at_once(venue, monkeypatch):
    monkeypatch.setattr(input_budget, "LARGE_MESSAGES", 1)
    first, second, small = [await venue.wire() for _ in range(3)]
    frame = Frame(Opcode.TEXT, json.dumps({"type": "tables"}).encode().ljust(60_000)).serialize(mask=True)
    first.socket.transport.write(frame[:-1])
    for _ in range(50):
        await small.ok("games")
    second.socket.transport.write(frame)
    for _ in range(50):
        await small.ok("games")
    assert await answered(venue, "tables") == 0
    first.socket.transport.write(frame[-1:] + frame)
    assert [(await wire.reply())["type"] for wire in (first, first, second)] == ["ok"] * 3


async def test_a_lost_connection_counts_against_its_address_until_its_commands_are_done(open_venue):
    venue = await open_venue({"connections_per_address": 1, "commands_per_s": 1, "command_burst": 5})
    (host,) = await venue.seated(1)
    for _ in range(3):
        await host.ok("say", text="\N{PLAYING CARD ACE OF SPADES}" * 1000)
    await host.send("say", text="this waits for the disk")
    await host.socket.close()
    async with asyncio.timeout(20):
        while (await fetch(venue.port, "/healthz"))[0] != 200:
            await asyncio.sleep(0.02)
    (loaded,) = venue.server._dealer.tables.by_code.values()
    assert loaded.table.seq >= 4


async def test_watchers_that_flood_and_do_not_read_hold_up_no_seat(open_venue):
    venue = await open_venue(NO_RATES | {"unread_bytes": 100_000, "ping_s": 600})
    (host,), chatter = await venue.seated(1), await venue.wire()
    await deaf_watchers(venue, host.table, 1)
    await chatter.ok("join", table=host.table, watch=True)
    (loaded,) = venue.server._dealer.tables.by_code.values()
    while loaded.account.watcher_backlog <= 100_000 / 16:  # Past that, a watcher's commands wait.
        await chatter.ok("say", text="\N{PLAYING CARD ACE OF SPADES}" * 1000)
    await chatter.send("say", text="this waits")
    for _ in range(500):
        await host.ok("say", text="x" * 1000)
        if loaded.account.watcher_backlog > 70_000:
            break
    assert loaded.account.watcher_backlog > 70_000


async def test_a_table_does_not_wait_for_others_at_its_address_that_do_not_read(open_venue):
    venue = await open_venue({"unread_bytes_per_address": 100_000, "ping_s": 600})
    (host,), (quiet,) = await venue.seated(1), await venue.seated(1)
    await fill_notes(host)
    await deaf_watchers(venue, host.table, 3, looks=100)
    await until(lambda: venue.server._dealer.meter.accounts.of("127.0.0.1", 0).unread_bytes > 150_000)
    await play_a_little(quiet)


async def test_one_table_that_is_past_the_limit_by_itself_stays_in_memory(open_venue):
    (host,) = await (await open_venue({"table_bytes_per_address": 100_000})).seated(1)
    await fill_notes(host)
    assert len((await host.view())["notes"]) == 64


@pytest.mark.parametrize("who_ends_it", ["the client", "the dealer"])
async def test_a_lost_connection_keeps_no_output_while_its_commands_wait(open_venue, monkeypatch, who_ends_it):
    # Output stops anywhere above these limits, by how much the kernel takes, and this test needs 100,000 bytes of it.
    monkeypatch.setattr("cutcard_server.network.paced_socket.WINDOW_BYTES", 200_000)
    monkeypatch.setattr(scheduler, "REPLY_BYTES", 200_000)
    venue = await open_venue()
    (host,) = await venue.seated(1)
    await fill_notes(host)
    (watcher,) = await deaf_watchers(venue, host.table, 1, looks=100)
    (loaded,) = venue.server._dealer.tables.by_code.values()
    session = loaded.sessions[100]
    connection = session.transport
    await until(lambda: connection.buffered() > 100_000 and session.inbox)
    monkeypatch.setattr(scheduler.Scheduler, "must_wait", lambda self, work, now: work is session)
    if who_ends_it == "the client":
        watcher.socket.transport.abort()
    else:
        connection.close(1012, "it has stopped reading")
    await until(lambda: not session.connected and connection._lost)
    assert session.inbox
    assert connection._unsent is None
