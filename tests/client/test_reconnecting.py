"""The reference client through lost replies, restarts, and a second device that played while it was away."""

import asyncio
from contextlib import AsyncExitStack

import pytest
from websockets.exceptions import ConnectionClosed

from cutcard.codecs import JSON
from cutcard.links import parse_server
from cutcard_client import Client, Disconnected, TakenOver
from cutcard_client.network.dialing import dial
from cutcard_client.protocol.channel import Channel
from tests.support.wire import PATIENCE_S


class LossyConnection:
    """A real connection that can lose the next frame, and stay down until `up` is set."""

    def __init__(self, url):
        self._url, self._losing, self._spared = url, False, 0
        self.up, self.lost = asyncio.Event(), asyncio.Event()
        self.up.set()

    async def dial(self):
        await self.up.wait()
        socket = await dial(self._url, JSON)
        recv = socket.recv

        async def lossy_recv(decode):
            frame = await recv(decode)
            self._spared -= 1
            if not self._losing or self._spared >= 0:
                return frame
            self._losing = False
            socket.transport.abort()
            self.lost.set()
            raise ConnectionClosed(None, None)

        socket.recv = lossy_recv
        return socket

    async def lose_reply_to(self, command, after_frames=0):
        """Start the command, and return its task once the dealer's reply has been lost."""
        self._losing, self._spared = True, after_frames
        self.up.clear()
        task = asyncio.create_task(command)
        await asyncio.wait_for(self.lost.wait(), PATIENCE_S)
        return task


@pytest.fixture
async def lossy(venue):
    connection = LossyConnection(venue.url)
    async with AsyncExitStack() as stack:
        connection.client = await stack.enter_async_context(
            Client(Channel(connection.dial, JSON, 60), parse_server(venue.url))
        )
        yield connection


@pytest.mark.parametrize("restart", [False, True])
async def test_a_draw_whose_reply_was_lost_returns_its_one_card(venue, lossy, restart):
    table = await lossy.client.create("ada")
    drawing = await lossy.lose_reply_to(table.draw())
    if restart:
        await venue.restart()
    lossy.up.set()
    assert await drawing == table.hand
    assert len((await table.look()).piles["deck"]) == 51


async def test_a_create_whose_reply_was_lost_makes_one_table(venue, lossy):
    creating = await lossy.lose_reply_to(lossy.client.create("ada"))
    lossy.up.set()
    await (await creating).draw()
    assert await venue.store.count() == 1


async def test_a_leave_whose_reply_was_lost_has_happened(lossy):
    table = await lossy.client.create("ada")
    leaving = await lossy.lose_reply_to(table.leave())
    lossy.up.set()
    await leaving
    assert (await lossy.client.join(table.code, "ada")).seat == 0


async def test_a_command_that_the_dealer_has_forgotten_is_not_sent_again(venue, lossy):
    table = await lossy.client.create("ada", practice=True)
    drawing = await lossy.lose_reply_to(table.draw())
    looking = asyncio.create_task(table.look())
    phone = await (await venue.client()).join(token=table.token)
    await asyncio.gather(*(phone.note("count", value) for value in range(70)))
    lossy.up.set()
    with pytest.raises(Disconnected, match="another connection played at this place"):
        await drawing
    assert (await looking).piles["hand:0"] == (await table.look()).piles["hand:0"] == ["2c"]


@pytest.mark.parametrize("shuffles_too", [False, True])
async def test_a_shuffle_from_ones_other_device_does_not_convict_the_dealer(venue, lossy, shuffles_too):
    table = await lossy.client.create("ada")
    waiting = [await lossy.lose_reply_to(table.look())]
    if shuffles_too:
        waiting += [asyncio.create_task(command) for command in (*(table.look() for _ in range(9)), table.shuffle())]
    phone = await (await venue.client()).join(token=table.token)
    await phone.shuffle()
    lossy.up.set()
    await asyncio.gather(*waiting)
    await table.deal(2)
    await table.gather()
    assert [verdict.ok for verdict in await table.verify()] == [True]


async def test_a_leave_has_happened_when_only_its_event_arrived(lossy):
    table = await lossy.client.create("ada")
    leaving = await lossy.lose_reply_to(table.leave(), after_frames=1)
    lossy.up.set()
    await leaving


async def test_a_cancelled_create_whose_reply_was_lost_is_left_after_the_break(venue, lossy):
    (await lossy.lose_reply_to(lossy.client.create("ada", listed=True))).cancel()
    lossy.up.set()
    table = await lossy.client.create("ada", listed=True)
    assert [each.table for each in await lossy.client.tables() if each.present] == [table.code]


async def test_a_place_that_moved_during_a_break_is_not_taken_back(venue, lossy):
    phone = await lossy.client.create("ada")
    asking = await lossy.lose_reply_to(phone.look())
    laptop = await (await venue.client()).join(phone.seat_link, move=True)
    lossy.up.set()
    with pytest.raises(TakenOver, match="moved"):
        await asking
    await laptop.draw()
