"""protocol.md's "Order and retries", on the wire: on one connection, on a new one, and after a restart."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from websockets.exceptions import ConnectionClosed

from cutcard_server.journal import entries

DRAW = {"source": "deck", "to": "hand:0", "count": 1}
TOKEN = "a token of the client's own making"


@pytest.fixture(params=["same connection", "new connection", "restart", "restart from a snapshot"])
def later(request, venue, monkeypatch):
    """`await later(wire)`: a wire at the same place, once the break has happened. A new one speaks the other codec."""
    if "snapshot" in request.param:
        monkeypatch.setattr(entries, "SNAPSHOT_BYTES", 1)

    async def resume(wire):
        if request.param == "same connection":
            return wire
        if "restart" in request.param:
            await venue.restart()
        again = await venue.wire("msgpack")
        await again.ok("join", token=wire.token)
        return again

    return resume


@asynccontextmanager
async def commits_held(venue, monkeypatch, dealer):
    """The dealer is in the middle of committing a deal for the length of the block."""
    commit, reached, proceed = venue.store.commit, asyncio.Event(), asyncio.Event()

    async def held(writes):
        reached.set()
        await proceed.wait()
        await commit(writes)

    monkeypatch.setattr(venue.store, "commit", held)
    await dealer.send("deal", count=1)
    await reached.wait()
    try:
        yield
    finally:
        proceed.set()


async def test_a_repeat_gets_the_first_reply_and_no_event_whatever_the_table_now_says(venue, later):
    (ada,) = await venue.seated(1, practice=True)
    first = await ada.ok("move", id=1, if_seq=0, **DRAW)
    played = await ada.ok("move", id=2, source="hand:0", to="discard", cards=["2c"])
    ada = await later(ada)
    heard = len(ada.events)
    assert await ada.ok("move", id=1, if_seq=0, **DRAW) == first == {"type": "ok", "id": 1, "seq": 1, "cards": ["2c"]}
    assert await ada.ok("move", id=2, source="hand:0", to="discard", cards=["2c"], at="top") == played
    assert (len(ada.events), len(await ada.pile("deck"))) == (heard, 51)


async def test_an_old_id_with_other_content_is_bad_and_one_never_applied_is_stale(venue, later):
    (ada,) = await venue.seated(1)
    await ada.ok("move", id=5, **DRAW)
    ada = await later(ada)
    assert "next id is 6" in await ada.refused("bad_message", "move", id=5, **DRAW | {"count": 2})
    await ada.refused("bad_message", "gather", id=5)
    await ada.refused("stale_id", "move", id=4, **DRAW)
    assert len(await ada.hand()) == 1


async def test_exactly_the_last_64_applied_commands_are_remembered(venue, later):
    (ada,) = await venue.seated(1, decks=2)
    for id in range(0, 130, 2):
        await ada.send("move", id=id, **DRAW)
    replies = [await ada.reply() for _ in range(65)]
    ada = await later(ada)
    await ada.refused("stale_id", "move", id=0, **DRAW)
    for first in replies[1:]:
        await ada.send("move", id=first["id"], **DRAW)
    assert [await ada.reply() for _ in range(64)] == replies[1:]
    assert len(await ada.hand()) == 65


async def test_refusals_are_not_remembered_and_last_id_is_the_highest_applied(venue, later):
    (ada,) = await venue.seated(1, practice=True)
    assert ada.frames[-1]["last_id"] == 0
    await ada.ok("move", id=3, **DRAW)
    discard = {"id": 9, "source": "hand:0", "to": "discard", "cards": ["3c"]}
    await ada.refused("no_such_card", "move", **discard)
    ada = await later(ada)
    assert (await ada.ok("join", token=ada.token))["last_id"] == 3
    await ada.ok("move", id=4, **DRAW)
    await ada.ok("move", **discard)


async def test_a_cut_is_remembered_though_it_has_no_event(venue, later):
    (ada,) = await venue.seated(1)
    cut = {"id": 1, "root": (await ada.view())["root"], "cut": "ab" * 16}
    first = await ada.ok("cut", **cut)
    ada = await later(ada)
    await ada.ok("shuffle", id=2)
    assert (ada.events[-1]["root"], ada.events[-1]["cuts"]) == (cut["root"], [{"seat": 0, "cut": cut["cut"]}])
    assert await ada.ok("cut", **cut) == first


async def test_a_repeat_is_answered_past_the_rate_limit(open_venue):
    (ada,) = await (await open_venue({"commands_per_s": 0.001, "command_burst": 2})).seated(1)
    first = await ada.ok("move", id=1, **DRAW)
    await ada.refused("rate_limited", "move", id=2, **DRAW)
    assert await ada.ok("move", id=1, **DRAW) == first


async def test_a_repeat_in_the_same_commit_as_the_first_happens_once(venue):
    (ada,) = await venue.seated(1)
    for _ in range(3):
        await ada.send("move", id=1, **DRAW)
    assert await ada.reply() == await ada.reply() == await ada.reply()
    assert len(await ada.hand()) == 1


async def test_a_command_without_an_id_happens_each_time(venue):
    (ada,) = await venue.seated(1)
    await ada.ok("move", **DRAW)
    await ada.ok("move", **DRAW)
    assert len(await ada.hand()) == 2


async def test_ids_belong_to_a_place_and_its_next_occupant_starts_afresh(venue):
    ada, bo = await venue.seated(2)
    await ada.ok("say", id=7, text="hello")
    said = await bo.ok("say", id=1, text="hello")
    left = await bo.ok("leave", id=2)
    assert await bo.ok("leave", id=2) == left
    assert (await bo.ok("join", table=ada.table))["last_id"] == 0
    assert (await bo.ok("say", id=1, text="hello"))["seq"] > said["seq"]


async def test_finding_and_reading_a_table_stand_outside_the_count(venue):
    ada = await venue.wire()
    await ada.ok("create", id=50, name="ada")
    await ada.ok("move", id=2, **DRAW)
    for id in (1, 2, 99):
        for read in ("look", "tables", "record"):
            await ada.ok(read, id=id)
        assert (await ada.ok("join", id=id, token=ada.token))["last_id"] == 2
    await ada.ok("move", id=3, **DRAW)


@pytest.mark.parametrize("restart", [False, True])
async def test_new_token_makes_create_and_join_safe_to_repeat(venue, restart):
    places = []
    for _ in range(2):
        ada, bo = await venue.wire(), await venue.wire()
        await ada.ok("create", name="ada", new_token=TOKEN)
        await bo.ok("join", table=ada.table, new_token=TOKEN + "2")
        places.append((ada.table, ada.place, bo.place))
        assert (len((await bo.view())["people"]), await venue.store.count()) == (2, 1)
        if restart:
            await venue.restart()
    assert places[0] == places[1]


async def test_a_repeat_just_behind_a_takeover_is_not_told_that_it_did_not_happen(venue, monkeypatch):
    (ada,), (bo,), phone = await venue.seated(1), await venue.seated(1), await venue.wire()
    await ada.ok("move", id=1, **DRAW)
    async with commits_held(venue, monkeypatch, bo):  # So that both frames are taken in one turn.
        await phone.send("join", token=ada.token)
        await (await phone.socket.ping())
        await ada.send("move", id=1, **DRAW)
        await (await ada.socket.ping())
    assert (await ada.closed())[0] == 4000
    with pytest.raises(ConnectionClosed):
        await ada.receive()


async def test_no_frame_leaves_before_what_it_tells_of_is_stored(venue, monkeypatch):
    ada, bo = await venue.seated(2, practice=True)
    await ada.view()
    async with commits_held(venue, monkeypatch, ada):
        await bo.send("look")
        for wire in (ada, bo):
            await (await wire.socket.ping())  # Anything written earlier would have come before the pong.
            assert not wire.socket.recv_messages.frames
    assert [(await ada.receive())["type"] for _ in range(2)] == ["dealt", "ok"]
    assert (await bo.reply())["view"]["piles"]["hand:1"] == ["2c"]


async def test_a_restart_in_the_middle_of_a_hand_keeps_seats_hands_turn_and_deck_order(venue):
    """Two tables with one seed play alike, so the first can give away the order of the second's deck."""
    twins = [await venue.seated(3, practice=True, seed=5) for _ in range(2)]
    for ada, *_ in twins:
        await ada.ok("shuffle")
        await ada.ok("deal", count=5)
        await ada.ok("note", key="turn", value=2)
        await ada.ok("button")
    rest = {"source": "deck", "to": "hand:0", "keep": 0}
    order = (await twins[0][0].ok("move", **rest))["cards"]
    views = [await wire.view() for wire in twins[1]]
    await venue.restart()
    assert (await twins[1][0].closed())[0] == 1012

    back = [await venue.wire() for _ in views]
    for wire, old in zip(back, twins[1], strict=True):
        await wire.ok("join", token=old.token)
    assert [await wire.view() for wire in back] == views
    assert (await back[0].ok("move", **rest))["cards"] == order
