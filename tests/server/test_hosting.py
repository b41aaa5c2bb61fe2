"""The host's controls, and who may not use them."""

import asyncio

from tests.support.party import Party, announced, posted, secret, until

GRACE = {"grace_s": 0.05}


async def test_only_the_host_may_use_the_hosts_controls(venue):
    party = await Party.of(venue, 2)
    controls = {"start": {}, "pause": {}, "finish": {}, "configure": {"options": {"clock_s": 5}}, "bot": {}}
    controls |= {"host": {"place": 1}, "access": {"access": "locked"}, "admit": {"place": 100}}
    for wire in (party.wires["bo"], await party.join("cy", watch=True)):
        for command, fields in (controls | {"kick": {"seat": 0, "ban": True}}).items():
            assert "only the host" in await wire.refused("not_allowed", command, **fields)


async def test_the_first_hand_waits_for_the_host_and_a_pause_stops_the_clock(venue):
    party = await Party.of(venue, 2, clock_s=0.05)
    await party.host.refused("not_allowed", "pause")
    await asyncio.sleep(0.05)
    assert (await party.state())["hand"] == 0
    turn = (await party.deal())["turn"]
    await asyncio.sleep(0.15)
    assert (await party.state())["turn"] == turn
    await party.host.ok("start")
    await party.host.refused("not_allowed", "start")
    await until(party.host, lambda state: state["turn"] > turn)


async def test_options_change_between_hands(open_venue):
    venue = await open_venue({"notice_s": 0.01})
    party = await Party.of(venue, 2)
    ada = party.host
    for wrong in ({"top_up": True}, {"tournament": "turbo"}, {"big_blind": 1}, {"clock_s": None}, {"min_buy_in": 5000}):
        await ada.refused("bad_message", "configure", options=wrong)
    await ada.ok("configure", options={"big_blind": 20})
    assert (await party.deal())["public"]["bets"][:2] == [5, 20]
    await ada.ok("configure", options={"big_blind": 100})
    await ada.ok("configure", options={"small_blind": 50, "clock_s": 30})
    assert (await ada.view())["options"]["big_blind"] == 20
    await venue.restart()
    await party.resume()
    assert "next_options" not in await party.fold_round()
    assert (await party.deal())["public"]["bets"][:2] == [100, 50]
    assert (await party.host.view())["options"]["clock_s"] == 30


async def test_the_last_hand_is_played_out_and_its_shuffle_can_be_checked(venue):
    party = await Party.of(venue, 2)
    await party.deal()
    await party.host.ok("finish")
    await party.host.refused("not_allowed", "finish")
    assert (await party.state())["last_hand"] and (await party.fold_round())["over"]
    for command in ("start", "pause", "finish", "rebuy"):
        await party.host.refused("not_allowed", command)
    await party.host.wait_for("gathered")
    assert "proof" in [entry["type"] for entry in (await party.host.ok("record"))["entries"]]


async def test_the_role_is_handed_to_a_person(venue):
    party = await Party.of(venue, 2)
    await party.host.ok("bot")
    for place in (0, 2, 5):
        await party.host.refused("bad_message", "host", place=place)
    await party.host.ok("host", place=1)
    await party.host.refused("not_allowed", "host", place=0)
    await party.wires["bo"].ok("configure", options={"clock_s": 5})


async def test_a_creator_who_was_away_hosts_again_whatever_the_newcomer_did(open_venue):
    party = await Party.of(await open_venue(GRACE), 1)
    party.host.drop()
    bo = await party.join("bo")
    assert (await bo.wait_for("host_changed"))["host"] == 1
    await bo.refused("not_allowed", "kick", seat=0, ban=True)
    await bo.ok("kick", seat=0)
    await bo.ok("access", access="locked")
    assert (await (await party.join("ada")).view())["host"] == 0


async def test_a_watching_host_who_takes_a_seat_stays_the_host(venue):
    watching, bo, seated = [await venue.wire() for _ in range(3)]
    await watching.ok("create", name="ada", watch=True, player=secret("ada"))
    await bo.ok("join", table=watching.table)
    await seated.ok("join", table=watching.table, player=secret("ada"))
    await seated.refused("not_allowed", "kick", seat=0)
    await watching.refused("not_allowed", "kick", seat=1, ban=True)
    await watching.ok("leave")
    assert (await seated.view())["host"] == 1


async def test_a_locked_table_takes_back_only_its_own_players(venue):
    party = await Party.of(venue, 3)
    await party.deal()
    await party.fold_round()
    await party.leave("bo")
    await party.join("eve", seat=4)
    await party.leave("eve")
    await party.host.ok("access", access="locked")
    await party.host.ok("kick", seat=2)
    for name, fields in (("dee", {}), ("dee", {"watch": True}), ("cy", {}), ("eve", {})):
        assert "locked" in await party.refused("not_allowed", name, **fields)
    await party.join("bo")
    await party.host.ok("access", access="open")
    await party.join("dee")


async def test_a_newcomer_waits_for_approval_in_one_place(venue):
    party = await Party.of(venue, 1)
    await party.host.ok("access", access="approve")
    for _ in range(2):
        asking = await party.join("bo")
        assert (asking.seat, (await party.host.view())["asking"]) == (None, [100])
    await party.host.ok("admit", place=100)
    assert (await asking.wait_for("admitted"))["place"] == 100
    assert (await party.join("bo")).seat == 1


async def test_a_banned_player_loses_every_place_and_stays_out_until_admitted(venue):
    party = await Party.of(venue, 2)
    await party.deal()
    await (await venue.wire()).ok("join", table=party.code, player=secret("bo"), watch=True)
    await party.host.ok("kick", watcher=100, ban=True)
    assert [person["place"] for person in (await party.host.view())["people"]] == [0, 1]
    await party.play("raise 30, fold")
    assert (await party.wires["bo"].wait_for("left"))["kicked"]
    await party.wires.pop("bo").refused("not_allowed", "join", table=party.code)
    await venue.restart()
    await party.resume()
    assert "has you down 10" in await party.refused("not_allowed", "bo", watch=True)
    (row,) = [row for row in (await party.host.ok("ledger"))["players"] if row.get("banned")]
    await party.host.ok("admit", player=row["player"])
    await party.host.refused("bad_message", "admit", player=row["player"])
    await party.join("bo")
    assert (await party.state())["chips"][1] == 990


async def test_a_buy_in_is_within_the_hosts_range(venue):
    party = await Party.of(venue, 1, min_buy_in=500, max_buy_in=2000)
    for amount in (499, 2001):
        assert "from 500 to 2000" in await party.refused("bad_message", "bo", buy_in=amount)
    bo = await party.join("bo", buy_in=500)
    await bo.refused("bad_message", "rebuy", amount=2001)
    await bo.ok("rebuy", amount=800)
    await bo.refused("not_allowed", "rebuy", amount=800)
    await party.deal()
    for _ in range(2):
        await bo.ok("rebuy", amount=2000)
    await party.fold_round()
    await party.deal()
    assert (await party.ledger())["bo"] == (1995, 2000)
    assert (await announced(bo)).count((1, "rebuys to 2,000")) == 1


async def with_a_newcomer(venue, rule):
    party = await Party.of(venue, 3, new_players=rule)
    await party.deal()
    await party.fold_round()
    await party.deal()
    await party.join("dee")
    await party.fold_round()
    return party


async def test_a_newcomer_posts(venue):
    party = await with_a_newcomer(venue, "post")
    assert posted(await party.deal()) == {0: "small_blind", 1: "big_blind", 3: "missed_blind"}


async def test_a_newcomer_waits_for_the_big_blind(venue):
    party = await with_a_newcomer(venue, "wait")
    for _ in range(2):
        state = await party.deal()
        assert (state["playing"], state["public"]["waiting_for_big_blind"]) == ([0, 1, 2], [3])
        await party.fold_round()
    assert posted(await party.deal()) == {2: "small_blind", 3: "big_blind"}


async def test_a_ban_holds_against_a_new_secret_and_hides_the_record(venue):
    party = await Party.of(venue, 3)
    await party.join("dee", watch=True)
    await party.host.ok("kick", seat=2, ban=True)
    assert "locked" in await party.refused("not_allowed", "cy in a wig", watch=True)
    reader = await venue.wire()
    for name in ("cy", "cy in a wig"):
        await reader.refused("not_allowed", "record", table=party.code, player=secret(name))
    await reader.refused("not_allowed", "record", table=party.code)
    for name in ("bo", "dee"):
        await reader.ok("record", table=party.code, player=secret(name))
    assert [entry async for entry in (await venue.client()).record(party.code, player=secret("bo"))]


async def test_a_lock_ends_the_place_of_a_watcher_who_has_gone(open_venue):
    party = await Party.of(await open_venue({"grace_s": 0.01}), 1)
    (visitor := await party.join("bo", watch=True)).drop()
    while len((await party.host.view())["people"]) > 1:
        await party.host.ok("access", access="locked")
    await party.refused("not_allowed", "bo", watch=True)
    await (await party.venue.wire()).refused("bad_token", "join", token=visitor.token)


async def test_a_player_who_has_gone_can_be_turned_away_and_let_back_at_any_table(venue):
    for game in ({}, {"game": "holdem"}):
        (ada,), bo = await venue.seated(1, **game), await venue.wire()
        await bo.ok("join", table=ada.table, name="bo", player=secret("bo"))
        await ada.ok("access", access="locked")
        await bo.ok("leave")
        (number,) = [row["player"] for row in (await ada.ok("ledger"))["players"] if row["name"] == "bo"]
        await ada.ok("kick", player=number, ban=True)
        await bo.refused("not_allowed", "join", table=ada.table, player=secret("bo"))
        await ada.ok("admit", player=number)
        await bo.ok("join", table=ada.table, player=secret("bo"))
