"""Nobody can get a player's hand by making the player seem away: by traffic, a stall, a restart or a full dealer."""

import asyncio
import socket
import time

import pytest
from websockets.exceptions import InvalidStatus

from tests.support.heavy import answered
from tests.support.http import metrics

GRACE_S = 0.6


async def test_a_burst_from_the_host_waits_for_a_player_who_reads(open_venue):
    limits = {"unread_bytes": 100_000, "chat_chars": 60_000, "stored_bytes_per_command": 10**6}
    venue = await open_venue(limits)
    host, player = await venue.seated(2)
    player.socket.transport.pause_reading()

    async def burst():
        for _ in range(200):
            await host.ok("say", text="x" * 60_000)

    bursting = asyncio.create_task(burst())
    await asyncio.sleep(0.5)
    assert await answered(venue, "say") < 200
    player.socket.transport.resume_reading()
    await bursting
    await player.ok("look")
    assert len(player.events) == 200
    assert (await metrics(venue.port))["cutcard_slow_readers_dropped_total",] == 0
    await host.refused("not_allowed", "kick", seat=1, keep_hand=True)


async def stall(venue, host):
    time.sleep(GRACE_S * 1.5)
    return host


async def restart(venue, host):
    await venue.stop()
    await asyncio.sleep(GRACE_S * 1.5)
    await venue.start()
    await (back := await venue.wire()).ok("join", token=host.token)
    return back


async def fill_the_dealer(venue, host):
    crowd = []
    for _ in range(18):
        with pytest.raises(InvalidStatus):
            while True:
                crowd.append(await venue.wire())
        await asyncio.sleep(GRACE_S / 12)
    return host


async def fail_the_store(venue, host):
    trying = await venue.wire()
    venue.store._db.execute("ALTER TABLE keys RENAME TO lost")
    for _ in range(18):
        await trying.refused("unavailable", "join", token="t" * 22)
        await asyncio.sleep(GRACE_S / 12)
    venue.store._db.execute("ALTER TABLE lost RENAME TO keys")
    return host


@pytest.mark.parametrize(
    ("keep_out", "limits"),
    [
        (stall, {}),
        (restart, {}),
        (fail_the_store, {}),
        (fill_the_dealer, {"connections": 3}),
        (fill_the_dealer, {"connections_per_address": 3}),
    ],
)
async def test_absence_counts_only_time_in_which_the_player_could_come_back(open_venue, keep_out, limits):
    venue = await open_venue(limits | {"grace_s": GRACE_S})
    host, player = await venue.seated(2)
    await host.ok("deal", count=5)
    player.drop()
    await host.wait_for("went_away")
    host = await keep_out(venue, host)
    await host.refused("not_allowed", "kick", seat=1, keep_hand=True)
    async with asyncio.timeout(20):
        while (await host.ask("kick", seat=1, keep_hand=True))["type"] != "ok":
            await asyncio.sleep(0.05)


async def test_a_seat_that_reads_very_slowly_is_not_dropped(open_venue):
    limits = {"unread_bytes": 20_000, "ping_s": 1.5, "commands_per_s": 10**6}
    venue = await open_venue(limits)
    (host,), slow = await venue.seated(1), socket.socket()
    slow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    slow.connect(("127.0.0.1", venue.port))
    player = await venue.wire(sock=slow)
    await player.ok("join", table=host.table)
    player.socket.transport.pause_reading()

    async def flood():
        while True:
            await host.ok("say", text="x" * 1000)

    flooding = asyncio.create_task(flood())
    for _ in range(40):  # At most 80 KB a second, where a watcher would need 130.
        await asyncio.sleep(0.05)
        slow.recv(4096)
    flooding.cancel()
    assert (await metrics(venue.port))["cutcard_slow_readers_dropped_total",] == 0
