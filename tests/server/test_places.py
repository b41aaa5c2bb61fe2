"""Taking and giving up places: join, leave, kick, the host, presence, tokens and resuming."""

import asyncio

from tests.support.folding import fold_plainly
from tests.support.spelling import seen, told, unchanged_by

TOKEN = "a token of my own making"


async def test_a_newcomer_gets_the_lowest_free_seat_or_the_one_asked_for(venue):
    (ada,) = await venue.seated(1, seats=3)
    bo, cy, dee = [await venue.wire() for _ in range(3)]
    reply = await bo.ok("join", table=ada.table.lower(), name="bo", seat=2)
    assert (reply["seat"], reply["view"]["people"][1], bo.events) == (
        2,
        {"place": 2, "name": "bo", "present": True, "bot": False},
        [],
    )
    assert await told(ada, "joined") == {"type": "joined", "seq": 1, "place": 2, "name": "bo"}
    assert "free: 1" in await cy.refused("table_full", "join", table=ada.table, seat=2)
    await cy.refused("bad_message", "join", table=ada.table, seat=3)
    await cy.refused("bad_message", "join", table=ada.table, seat=1, watch=True)
    await cy.refused("no_such_table", "join", table="AAAAAAAA")
    assert (await cy.ok("join", table=ada.table))["seat"] == 1
    assert "watch" in await dee.refused("table_full", "join", table=ada.table)


async def test_of_two_who_want_the_last_seat_one_gets_it(venue):
    (ada,) = await venue.seated(1)
    replies = await asyncio.gather(*[(await venue.wire()).ask("join", table=ada.table) for _ in range(2)])
    assert {reply.get("code") for reply in replies} == {None, "table_full"}


async def test_a_watcher_may_look_and_talk_but_not_play(venue):
    ada, _ = await venue.seated(2)
    cy = await venue.wire()
    reply = await cy.ok("join", table=ada.table, watch=True)
    assert (reply["seat"], reply["place"]) == (None, 100)
    await ada.ok("deal", count=1)
    for type, fields in [
        ("move", {"source": "deck", "to": "board", "count": 1}),
        ("deal", {"count": 1}),
        ("note", {"key": "trump", "value": 1}),
        ("cut", {"root": (await cy.view())["root"], "cut": "0" * 32}),
        ("kick", {"seat": 1}),
        *[(type, {}) for type in ("shuffle", "gather", "button", "undo")],
    ]:
        await unchanged_by(cy, "not_allowed", type, **fields)
    await cy.ok("say", text="hello")
    await cy.ok("leave")
    assert (await cy.ok("join", table=ada.table, watch=True))["place"] == 101


async def test_leaving_mucks_the_hand_and_ends_the_token(venue):
    ada, bo = await venue.seated(2, practice=True)
    await ada.ok("deal", count=2)
    await bo.ok("move", source="hand:1", to="hand:1", cards=["4c"], face="up")
    await bo.ok("leave")
    view = await ada.view()
    assert (view["piles"]["hand:1"], view["piles"]["muck"], view["shown"]) == ([], [None, None], {})
    await bo.refused("not_seated", "look")
    await bo.refused("bad_token", "join", token=bo.token)
    assert (await bo.ok("join", table=ada.table))["view"]["piles"]["hand:1"] == []


async def test_the_host_kicks_a_seat_or_a_watcher(venue):
    ada, bo = await venue.seated(2)
    await (cy := await venue.wire()).ok("join", table=ada.table, watch=True)
    await ada.ok("deal", count=2)
    await unchanged_by(bo, "not_allowed", "kick", seat=0)
    await unchanged_by(ada, "not_allowed", "kick", seat=0)
    for nobody in ({}, {"seat": 1, "watcher": 100}, {"seat": 5}, {"seat": 100}, {"watcher": 1}):
        await unchanged_by(ada, "bad_message", "kick", **nobody)
    for wire, target in ((bo, {"seat": 1}), (cy, {"watcher": 100})):
        await ada.ok("kick", **target)
        await wire.refused("not_seated", "look")
        assert wire.events[-1].items() >= {"type": "left", "place": wire.place, "kicked": True}.items()
        await wire.refused("bad_token", "join", token=wire.token)
    assert await seen(ada, "muck") == "?? ??"


async def test_a_host_cannot_keep_the_hand_of_a_seat_that_is_here_or_has_just_dropped(venue):
    ada, bo = await venue.seated(2)
    await unchanged_by(ada, "not_allowed", "kick", seat=1, keep_hand=True)
    bo.drop()
    await ada.wait_for("went_away")
    await unchanged_by(ada, "not_allowed", "kick", seat=1, keep_hand=True)


async def test_a_stand_in_gets_the_kept_hand_but_none_of_its_history(open_venue):
    venue = await open_venue(limits={"grace_s": 0.05})
    ada, bo = await venue.seated(2, practice=True)
    await ada.ok("deal", count=2)
    await ada.ok("move", source="deck", to="hand:1", count=1)
    await ada.ok("move", source="hand:0", to="muck", keep=0)
    ada.drop()
    await bo.wait_for("host_changed")
    await bo.ok("move", source="deck", to="hand:0", count=1)
    await bo.ok("kick", seat=0, keep_hand=True)
    await (cy := await venue.wire()).ok("join", table=bo.table)
    assert await seen(cy, "hand:0") == "7c"
    assert "missed" not in await cy.ok("join", token=cy.token, after=0)
    assert [entry["type"] for entry in (await cy.ok("record"))["entries"]] == ["start", "end"]


async def test_a_leaving_host_hands_over_to_the_next_seat_that_is_present(venue):
    ada, bo, cy = await venue.seated(3)
    await (dee := await venue.wire()).ok("join", table=ada.table, watch=True)
    bo.drop()
    await ada.wait_for("went_away")
    await ada.ok("leave")
    assert (await told(dee, "host_changed"))["host"] == 2
    await cy.ok("kick", seat=1)
    await cy.ok("leave")
    assert (await told(dee, "host_changed"))["host"] is None
    assert (await cy.ok("join", table=ada.table, seat=1))["view"]["host"] == 1


async def test_when_the_host_closes_the_laptop_the_others_play_on(open_venue):
    venue = await open_venue(limits={"grace_s": 0.05})
    ada, bo, cy = await venue.seated(3, practice=True)
    await bo.refused("not_allowed", "deal", count=1)
    ada.drop()
    assert (await cy.wait_for("host_changed"))["host"] == 1
    await bo.ok("deal", count=1)
    view = (await (await venue.wire()).ok("join", token=ada.token))["view"]
    assert (view["host"], view["piles"]["hand:0"]) == (0, ["4c"])


async def test_a_short_absence_is_told_and_costs_nothing(venue):
    ada, bo = await venue.seated(2)
    await ada.ok("deal", count=5)
    hand = await ada.hand()
    ada.drop()
    assert await bo.wait_for("went_away") == {"type": "went_away", "seq": 4, "place": 0}
    assert [person["present"] for person in (await bo.view())["people"]] == [False, True]
    reply = await (await venue.wire()).ok("join", token=ada.token)
    assert (reply["seat"], reply["view"]["host"], reply["view"]["piles"]["hand:0"]) == (0, 0, hand)
    assert await told(bo, "returned") == {"type": "returned", "seq": 5, "place": 0}


async def test_a_token_takes_its_place_over_and_the_old_socket_cannot_unseat_it(venue):
    ada, old = await venue.seated(2)
    old.socket.transport.pause_reading()  # As far as this end knows, it still has the seat.
    await (new := await venue.wire()).ok("join", token=old.token)
    await old.send("leave")
    old.socket.transport.resume_reading()
    assert (await old.closed())[0] == 4000
    await new.ok("move", source="deck", to="hand:1", count=1)
    assert (await ada.view())["people"][1]["present"]
    assert [event["type"] for event in ada.events] == ["joined", "shuffled", "moved"]


async def test_a_token_opens_only_its_own_table_and_is_shown_to_nobody_else(venue):
    ada, bo = await venue.seated(2)
    (other,) = await venue.seated(1)
    cy = await venue.wire()
    await cy.refused("bad_token", "join", token="f" * 32)
    await cy.refused("bad_token", "join", table=other.table, token=bo.token)
    await cy.refused("bad_token", "join", token="f" * 32, new_token=TOKEN)
    await ada.ok("look")
    await ada.ok("record")
    assert bo.token not in str(ada.frames)


async def test_a_new_token_makes_create_and_join_safe_to_repeat(venue):
    first = await (await venue.wire()).ok("create", name="ada", new_token=TOKEN)
    assert await (await venue.wire()).ok("create", name="ada", new_token=TOKEN) == first
    join = {"table": first["table"], "new_token": TOKEN.upper()}
    joined = await (await venue.wire()).ok("join", **join)
    assert await (await venue.wire()).ok("join", **join) == joined
    assert (first["token"], joined["seat"]) == (TOKEN, 1)


async def test_resuming_sends_every_missed_event_or_none(open_venue):
    venue = await open_venue(limits={"resume_events": 5})
    ada, bo = await venue.seated(2)
    before = await bo.ok("look")
    bo.drop()
    await ada.wait_for("went_away")
    await ada.ok("deal", count=3)
    await ada.ok("say", text="psst", to=[1])
    reply = await (bo2 := await venue.wire()).ok("join", token=bo.token, after=before["seq"])
    for _ in range(reply["missed"]):
        fold_plainly(before["view"], await bo2.receive())
    assert [event["type"] for event in bo2.events] == ["went_away", "shuffled", "dealt", "said", "returned"]
    assert (before["view"], bo2.events[3]["text"]) == (reply["view"], "psst")
    assert (await bo2.ok("join", token=bo.token, after=reply["seq"]))["missed"] == 0
    await ada.ok("gather")
    for after in (before["seq"], 99):
        assert "missed" not in await bo2.ok("join", token=bo.token, after=after)
