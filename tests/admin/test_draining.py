"""A draining dealer lets the hands in play finish, and begins none."""

import asyncio

from cutcard import events
from cutcard_server.dealer.turn_timers import DRAINING
from tests.support.admin import admin
from tests.support.games import AT_ONCE
from tests.support.http import fetch
from tests.support.loads import until


async def hands(venue):
    (node,) = (await admin(venue, "status"))["nodes"]
    return node["hands_in_play"], node["hands_halted"]


async def in_a_hand(venue, **options):
    tables = await venue.tables(2, game="holdem", options=AT_ONCE | options)
    async with asyncio.timeout(10):
        for table in tables:
            await table.until(lambda table=table: table.view.state.to_act is not None)
    return tables


async def drained_after_a_fold(venue, tables):
    await admin(venue, "drain")
    await tables[tables[0].view.state.to_act].act("fold")
    async for event in tables[0].events():
        if isinstance(event, events.Announced) and event.text == DRAINING:
            return


async def test_the_hand_in_play_finishes_the_table_is_told_once_and_the_next_waits_for_undrain(venue):
    tables = await in_a_hand(venue)
    watcher = await venue.wire()
    await watcher.ok("join", table=tables[0].code, watch=True)
    assert await hands(venue) == (1, 0)
    await drained_after_a_fold(venue, tables)
    await tables[1].sit_out()
    await tables[1].sit_in()
    await asyncio.sleep(0.05)
    assert (await watcher.view())["state"]["hand"] == 1 and await hands(venue) == (0, 0)
    assert [event.get("text") for event in watcher.events].count(DRAINING) == 1
    assert (await fetch(venue.port, "/readyz"))[0] == 200, "a player who drops out of a hand has to get back"
    assert (await admin(venue, "undrain"))["changed"] is True
    await tables[0].until(lambda: tables[0].view.state.hand == 2)


async def test_a_new_table_begins_no_hand_until_the_dealer_has_restarted(venue):
    await admin(venue, "drain")
    (host,) = await venue.tables(1, game="holdem", options=AT_ONCE)
    await host.add_bot()
    await until(lambda: venue.server._dealer.tables.by_code[host.code].drained_at)
    assert host.view.state.hand == 0
    await venue.restart()
    await host.until(lambda: host.view.state.hand)


async def test_a_hand_whose_cuts_were_called_counts_as_in_play_and_is_dealt(open_venue):
    venue = await open_venue({"cut_s": 600})
    host, guest = await venue.seated(2, game="holdem", options=AT_ONCE | {"manual_start": True})
    await guest.ok("pledge", pledge="00" * 32)
    await host.ok("start")
    await guest.wait_for("cuts_called")
    assert (await admin(venue, "drain"))["nodes"][0]["hands_in_play"] == 1
    with venue.time_stopped() as let_pass:
        let_pass(601)
        await host.ok("look")
    await guest.wait_for("dealt")


async def test_a_hand_that_nobody_is_playing_is_not_waited_for(venue):
    wires = await venue.seated(2, game="holdem", options=AT_ONCE)
    await wires[0].wait_for("dealt")
    for wire in wires:
        wire.drop()
    await until(lambda: not venue.server._dealer.tables.by_code[wires[0].table].sessions)
    assert await hands(venue) == (0, 1)


async def test_a_tournaments_blinds_do_not_rise_while_it_is_held_back(venue):
    tables = await in_a_hand(venue, tournament="turbo", players=2, level_minutes=10)
    await drained_after_a_fold(venue, tables)
    with venue.time_stopped() as let_pass:
        let_pass(3_000)
        await tables[0].say("still here")
        await admin(venue, "undrain")
    await tables[0].until(lambda: tables[0].view.state.hand == 2)
    assert tables[0].view.state.tournament.level == 1
