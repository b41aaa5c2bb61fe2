"""The dealer calls for the pledged cuts just before a shuffle, and nothing can be slipped in after that."""

import asyncio
import os

import pytest

from cutcard import commands
from cutcard_server.engine.rules import dispatch
from cutcard_server.store import NotStored
from tests.support.games import AT_ONCE
from tests.support.outside_checker import pledge_of
from tests.support.party import until

PATIENT = {"cut_s": 600}


async def pledge(wire):
    wire.cut = os.urandom(16).hex()
    await wire.ok("pledge", pledge=pledge_of(wire.cut))


async def pledged(venue, count, **create):
    wires = await venue.seated(count, **create)
    for wire in wires:
        await pledge(wire)
    return wires, (await wires[0].view())["root"]


async def called(wire):
    return (await wire.wait_for("cuts_called"))["call"]


def seats(entries):
    return [each["seat"] for each in entries]


async def test_no_pledged_cut_is_told_and_no_card_moves_until_all_are_in(open_venue):
    (ada, bo), root = await pledged(await open_venue(PATIENT), 2)
    await ada.send("deal", id=1, count=2, if_seq=1)
    assert await called(bo) == {
        "pledges": [{"seat": 0, "pledge": pledge_of(ada.cut)}, {"seat": 1, "pledge": pledge_of(bo.cut)}],
        "fresh": True,
        "deals": [{"to": ["hand:1", "hand:0"], "packet": 1, "cards": 4}],
    }
    await bo.ok("cut", root=root, cut=bo.cut)
    await bo.ok("cut", root=root, cut=bo.cut)
    assert (await bo.view())["fresh"] and bo.cut not in str(bo.frames)
    await ada.send("say", id=2, text="after the deal")
    await ada.send("cut", root=root, cut=ada.cut)
    assert [await ada.reply() for _ in range(3)] == [
        {"type": "ok", "id": 1, "seq": 4},
        {"type": "ok", "id": 2, "seq": 5},
        {"type": "ok", "seq": 5},
    ]
    assert ada.events[-3]["cuts"] == [{"seat": 0, "cut": ada.cut}, {"seat": 1, "cut": bo.cut}]


async def test_after_the_call_only_a_pledged_cut_is_taken(open_venue):
    ada, bo, cy = await (await open_venue(PATIENT)).seated(3)
    root = (await ada.view())["root"]
    await pledge(bo)
    await ada.ok("cut", root=root, cut="11" * 16)
    await ada.send("shuffle")
    assert (await called(bo))["cuts"] == [{"seat": 0, "cut": "11" * 16}]
    await cy.refused("conflict", "cut", root=root, cut="22" * 16)
    await bo.ok("pledge", pledge=pledge_of("33" * 16))
    await bo.refused("conflict", "cut", root=root, cut="33" * 16)
    await bo.ok("cut", root=root, cut=bo.cut)
    assert seats((await ada.wait_for("shuffled"))["cuts"]) == [0, 1]


async def test_a_silent_seat_holds_up_one_shuffle_for_cut_s_and_no_other(venue):
    (ada, bo), root = await pledged(venue, 2)
    await ada.ok("pledge")
    with venue.time_stopped() as let_pass:
        await ada.send("shuffle")
        assert seats((await called(bo))["pledges"]) == [1]
        let_pass(1.9)
        assert (await bo.view())["root"] == root
        let_pass(0.2)
        await bo.view()
        assert "cuts" not in await ada.wait_for("shuffled") and (await ada.reply())["type"] == "ok"
        await bo.refused("conflict", "cut", root=root, cut=bo.cut)
        await ada.ok("shuffle")
        assert [event["type"] for event in ada.events[-2:]] == ["shuffled", "shuffled"]


async def test_a_seat_that_is_away_or_has_come_back_without_a_pledge_is_not_called(open_venue):
    venue = await open_venue(PATIENT)
    (ada, bo, cy), _ = await pledged(venue, 3)
    await ada.ok("pledge")
    bo.drop()
    await ada.wait_for("went_away")
    await (await venue.wire()).ok("join", token=cy.token)
    await (await venue.wire()).ok("join", table=ada.table, watch=True, pledge="ab" * 32)
    await ada.ok("shuffle")
    assert "cuts_called" not in str(ada.events)


async def test_a_leaver_is_not_waited_for_and_its_cards_are_not_told_to_the_next(open_venue):
    venue = await open_venue(PATIENT)
    ada, bo, cy = await venue.seated(3)
    await ada.ok("deal", count=1)
    root, (card,) = (await bo.view())["root"], await bo.hand()
    await pledge(bo)
    await pledge(cy)
    await bo.send("move", source="hand:1", to="deck", cards=[card], shuffle=True)
    assert (await called(bo))["steps"][0]["was"] == [card] and "was" not in (await called(ada))["steps"][0]
    await ada.ok("kick", seat=1)
    view = (await (await venue.wire()).ok("join", table=ada.table, seat=1))["view"]
    assert view["call"]["steps"] == [{"from": "hand:1", "to": "deck", "cards": [None]}]
    await cy.ok("cut", root=root, cut=cy.cut)
    await ada.ok("shuffle")
    assert seats(ada.events[-1]["cuts"]) == [2]


async def test_whoever_sits_down_after_the_call_waits_for_the_next_hand(open_venue):
    venue = await open_venue(PATIENT)
    (ada, bo), root = await pledged(venue, 2, game="holdem", seats=3, options=AT_ONCE | {"manual_start": True})
    await ada.ok("start")
    await called(bo)
    await (await venue.wire()).ok("join", table=ada.table)
    for wire in (ada, bo):
        await wire.ok("cut", root=root, cut=wire.cut)
    assert (await until(bo, lambda state: state["hand"] == 1))["playing"] == [0, 1]


async def test_a_call_outlasts_a_restart(open_venue):
    venue = await open_venue(PATIENT)
    (ada, bo), root = await pledged(venue, 2)
    await ada.send("shuffle", id=1)
    call = await called(bo)
    await bo.ok("cut", root=root, cut=bo.cut)
    await venue.restart()
    again = await venue.wire()
    assert (await again.ok("join", token=ada.token, pledge="ab" * 32))["view"]["call"] == call
    await again.send("shuffle", id=1)
    await again.send("cut", root=root, cut=ada.cut)
    assert seats((await again.wait_for("shuffled"))["cuts"]) == [0, 1]


async def test_a_shuffle_whose_call_cannot_be_stored_is_refused(open_venue, monkeypatch):
    (ada,), _ = await pledged(venue := await open_venue(PATIENT), 1)

    async def refuse(writes):
        raise NotStored("the disk is full")

    monkeypatch.setattr(venue.store, "commit", refuse)
    await ada.refused("unavailable", "shuffle")
    assert ada.events == []


async def test_a_fault_in_a_cut_that_is_applied_early_stops_no_dealer(open_venue, monkeypatch):
    (ada,), root = await pledged(await open_venue(PATIENT), 1)
    await ada.send("shuffle", id=1)
    await called(ada)
    monkeypatch.setitem(dispatch._RULES, commands.Cut, lambda *_: 1 / 0)
    await ada.send("cut", root=root, cut=ada.cut)
    replies = [await ada.reply() for _ in range(2)]
    assert [(each.get("id"), each["code"]) for each in replies] == [(1, "unavailable"), (None, "unavailable")]
    assert (await ada.view())["root"] == root


async def test_only_the_command_that_waits_is_excused_its_if_seq(open_venue):
    (ada,), root = await pledged(await open_venue(PATIENT), 1)
    await ada.send("shuffle", id=1)
    await called(ada)
    await ada.send("cut", root=root, cut=ada.cut, if_seq=0)
    await ada.send("cut", root=root, cut=ada.cut)
    assert [(await ada.reply()).get("code") for _ in range(3)] == [None, "conflict", None]


async def test_a_cut_is_found_behind_all_the_commands_that_a_client_may_send(open_venue):
    host, guest = await (await open_venue(PATIENT)).tables(2)
    await asyncio.wait_for(asyncio.gather(*(host.shuffle() for _ in range(100))), 30)
    await host.gather()
    (verdict,) = await guest.verify()
    assert (verdict.status, len(verdict.shuffles)) == ("verified", 100)


@pytest.mark.parametrize("text", ["", "ab" * 31, "zz" * 32, "ab" * 32 + "\n"])
async def test_a_pledge_is_a_hash(venue, text):
    (ada,) = await venue.seated(1)
    assert "pledge" in str(await ada.refused("bad_message", "pledge", pledge=text))
