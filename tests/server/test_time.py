"""A seat gets the time that it was told, whatever the system's clock does."""

import asyncio
import time

import pytest

from cutcard_server.dealer import turn_timers
from tests.support.games import AT_ONCE
from tests.support.loads import until

YEAR_S = 365 * 86_400


async def at_a_turn(venue, clock_s):
    """Two wires at hold'em, the one that is to act first."""
    wires = await venue.seated(2, game="holdem", options=AT_ONCE | {"players": 2, "clock_s": clock_s})
    while (to_act := (await wires[0].wait_for("state_changed"))["state"].get("to_act")) is None:
        pass
    return wires[to_act], wires[1 - to_act]


async def test_after_a_restart_the_seat_to_act_has_the_time_that_it_is_told(venue, monkeypatch):
    monkeypatch.setattr(turn_timers, "RECONNECT_S", 1.5)
    with venue.time_stopped():
        acting, other = await at_a_turn(venue, 0.2)
        await venue.restart()
    back, began = await venue.wire(), time.monotonic()
    told_ms = (await back.ok("join", token=acting.token))["due_ms"]
    await (await venue.wire()).ok("join", token=other.token)
    assert (await back.wait_for("acted"))["auto"]
    assert time.monotonic() - began > told_ms / 1000 - 0.01 > 1


@pytest.mark.parametrize("step_s", [YEAR_S, -YEAR_S])
async def test_a_step_of_the_wall_clock_neither_fires_nor_freezes_timers(open_venue, step_s):
    venue = await open_venue({"idle_s": 0.05})
    (unused,), loaded_tables = await venue.seated(1), venue.server._dealer.tables.by_code
    unused.drop()
    await until(lambda: not loaded_tables)
    (patient, away), (hurried, _) = await at_a_turn(venue, 600), await at_a_turn(venue, 0.3)
    away.drop()
    venue.server._dealer.clock.wall = lambda: time.time() + step_s
    assert (await hurried.wait_for("acted"))["auto"]
    await asyncio.sleep(0.2)
    await patient.ok("act", action="call")
    assert (await patient.view())["host"] == 0
    await (await venue.wire()).ok("join", token=unused.token)


async def test_a_stall_does_not_use_up_a_turn(open_venue):
    venue = await open_venue({"grace_s": 0.2})
    acting, _ = await at_a_turn(venue, 1)
    time.sleep(1.2)
    await asyncio.sleep(0.02)
    await acting.ok("act", action="call")


async def test_an_answer_that_was_sent_in_time_goes_before_the_clock(open_venue):
    venue = await open_venue({"commands_per_s": 1, "command_burst": 10, "chat_chars": 13_000})
    acting, _ = await at_a_turn(venue, 0.5)
    await acting.ok("say", text="x" * 13_000)  # Its next command waits most of a second for the disk.
    await acting.ok("act", action="call")
