"""A command belongs to the place that it was made for, and a cancelled call leaves no place behind."""

import asyncio

import pytest

from cutcard.replies import Error
from cutcard_client import Disconnected, Kicked, NotSeated, TakenOver
from tests.support.wire import PATIENCE_S


def start(*commands):
    return [asyncio.create_task(command) for command in commands]


def hold_back(client, word, reply):
    """Give the next command that holds `word` this reply, without sending it. Returns an event that is then set."""
    channel, done = client._channel, asyncio.Event()
    send = channel._socket.send

    async def intercept(frame, text):
        if done.is_set() or word not in frame:
            return await send(frame, text=text)
        channel._calls.answer(reply)
        return done.set()

    channel._socket.send = intercept
    return done


def rate_limited(ms):
    return Error(id=None, code="rate_limited", message="too fast", retry_after_ms=ms)


async def said(table):
    return [entry.text for entry in await table.record() if getattr(entry, "type", "") == "said"]


async def names(table):
    return [person.name for person in (await table.look()).people]


@pytest.mark.parametrize("ending", ["leave", "leave and join at once", "kick", "takeover"])
async def test_queued_commands_never_reach_the_next_table(open_venue, ending):
    venue = await open_venue({"command_burst": 100, "commands_per_s": 1000})
    (host,), (other,), client = await venue.tables(1), await venue.tables(1), await venue.client()
    first = await client.join(host.code, "bo")
    saying = start(*(first.say(f"line {number}") for number in range(400)))
    await saying[0]
    if ending == "leave and join at once":
        leaving, joining = start(first.leave(), client.join(other.code, "bo"))
        saying += start(first.say("behind the join"))
        await asyncio.gather(leaving, joining)
    elif ending == "takeover":
        await (await venue.client()).join(token=first.token)
        with pytest.raises(TakenOver):
            await first.until(lambda: False)
    else:
        await (host.kick(1) if ending == "kick" else first.leave())
        await client.join(other.code, "bo")
    outcomes = await asyncio.gather(*saying, return_exceptions=True)
    assert await said(other) == []
    assert len(await said(host)) == outcomes.count(None) or ending == "takeover"
    expected = {"kick": Kicked, "takeover": TakenOver}.get(ending, NotSeated)
    assert all(isinstance(outcome, expected) for outcome in outcomes if outcome)


async def test_a_command_behind_a_join_does_not_follow_it_from_a_place_that_was_kicked(venue):
    (host,), (other,), client = await venue.tables(1), await venue.tables(1), await venue.client()
    first = await client.join(host.code, "bo")
    client._channel._socket.transport.pause_reading()
    await host.kick(1)
    joining, saying = start(client.join(other.code, "bo"), first.say("meant for the first table"))
    await other.until(lambda: len(other.view.people) == 2)
    client._channel._socket.transport.resume_reading()
    await joining
    with pytest.raises(Kicked):
        await saying
    assert await said(other) == []


async def test_a_join_waits_for_a_leave_that_was_rate_limited(venue):
    (other,), client = await venue.tables(1), await venue.client()
    first = await client.create("bo")
    hold_back(client, b"leave", rate_limited(20))
    _, second = await asyncio.gather(first.leave(), client.join(other.code, "bo"))
    assert second.seat == 1


@pytest.mark.parametrize("turns", [1, 2, 4, 8, 9, 10, 11, 16, 32])
@pytest.mark.parametrize("call", ["create", "join", "token"])
async def test_a_call_cancelled_at_any_point_leaves_the_client_free(venue, call, turns):
    (host, guest), client = await venue.tables(2, seats=3), await venue.client(reconnect_s=0)
    token = guest.token if call == "token" else None
    (sitting,) = start(client.create("cy") if call == "create" else client.join(host.code, "cy", token=token))
    for _ in range(turns):
        await asyncio.sleep(0)
    if not sitting.cancel():
        return
    assert len(await (await client.create("cy")).draw()) == 1
    assert await names(host) == ["ada", "player 1"]


async def test_a_cancelled_join_frees_the_client_even_if_the_dealer_refuses_its_leave(venue):
    (host,), client = await venue.tables(1), await venue.client()
    refused = hold_back(client, b"leave", Error(id=None, code="unavailable", message="no store"))
    (joining,) = start(client.join(host.code, "bo"))
    await asyncio.sleep(0)
    joining.cancel()
    await client.create("bo")
    assert refused.is_set()


async def test_a_cancelled_join_of_ones_own_place_keeps_its_table(venue):
    client = await venue.client()
    table = await client.create("ada")
    (joining,) = start(client.join(token=table.token))
    await asyncio.sleep(0)
    joining.cancel()
    assert len(await table.draw()) == 1


async def test_a_cancelled_leave_either_happens_or_keeps_the_table(venue):
    client = await venue.client()
    table = await client.create("ada")
    delayed = hold_back(client, b"leave", rate_limited(60_000))
    (leaving,) = start(table.leave())
    await asyncio.wait_for(delayed.wait(), PATIENCE_S)
    leaving.cancel()
    await asyncio.wait_for(table.draw(), PATIENCE_S)
    await table.look()

    (leaving,) = start(table.leave())
    await asyncio.sleep(0)
    leaving.cancel()
    assert (await client.create("ada")).code != table.code


async def test_a_command_cancelled_during_a_break_is_never_sent(venue):
    broke = asyncio.Event()
    table = await (await venue.client(on_connection=lambda _: broke.set())).create("ada")
    await venue.stop()
    await broke.wait()
    (shuffling,) = start(table.shuffle())
    await asyncio.sleep(0)
    shuffling.cancel()
    await venue.start()
    assert (await table.look()).fresh
    assert table._shuffle_check.round_log.shuffles_asked == 0  # Or the dealer could shuffle once in this seat's name.


async def test_closing_ends_a_wait_for_the_rate_limit(venue):
    client = await venue.client()
    table = await client.create("ada")
    delayed = hold_back(client, b"say", rate_limited(600_000))
    (saying,) = start(table.say("hello"))
    await asyncio.wait_for(delayed.wait(), PATIENCE_S)
    await client.close()
    with pytest.raises(Disconnected):
        await asyncio.wait_for(saying, PATIENCE_S)
