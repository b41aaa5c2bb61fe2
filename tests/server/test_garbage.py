"""A closed connection is freed at once. The dealer collects cycles rarely, so one left in a cycle piles up."""

import asyncio
import gc

from websockets.server import ServerProtocol

from cutcard.errors import Refusal
from cutcard_server.dealer.session import Session
from cutcard_server.network.connection import Connection


def alive():
    kinds = {Connection, Session, *ServerProtocol.__subclasses__()}
    return sum(type(each) in kinds for each in gc.get_objects())


async def test_closed_and_dropped_connections_leave_no_cycles(venue):
    (host,) = await venue.seated(1, seats=3)
    gc.collect()
    gc.disable()
    try:
        before = alive()
        for abruptly in (True, False):
            wire = await venue.wire()
            await wire.ok("join", table=host.table)
            wire.drop() if abruptly else await wire.socket.close()
            await host.wait_for("went_away")
        async with asyncio.timeout(10):  # A socket closes some time after its session.
            while alive() > before:
                await host.ok("look")
    finally:
        gc.enable()


async def test_refused_frames_leave_no_cycles_that_hold_them(venue):
    (host,) = await venue.seated(1)
    marked = {"marked": 0}
    gc.collect()
    gc.disable()
    try:
        await host.refused("bad_message", "deal", **marked)
        await host.refused("bad_message", "deal", count=2.0, **marked)
        await host.refused("not_allowed", "act", action="bid", data=marked)
        await host.refused("not_allowed", "create", name="bo", options=marked)
        await host.ok("look")
        gc.set_debug(gc.DEBUG_SAVEALL)
        gc.collect()
        assert [each for each in gc.garbage if isinstance(each, Refusal)] == []
    finally:
        gc.set_debug(0)
        gc.garbage.clear()
        gc.enable()
