"""Players who are away or asleep: sitting out, and the house bot that plays a seat and gives it back."""

from tests.support.party import Party, until

GRACE = {"grace_s": 0.05}


async def test_a_stand_in_plays_the_seat_and_gives_it_back(open_venue):
    party = await Party.of(await open_venue(GRACE), 2, "cribbage", seats=2)
    ada, bo = party
    await party.deal()
    await ada.refused("table_full", "bot", seat=1)
    bo.drop()
    assert (await until(ada, lambda state: "replaceable" in state))["replaceable"] == [1]
    await ada.ok("bot", seat=1)
    await ada.refused("table_full", "bot", seat=1)
    await ada.ok("start")
    await ada.ok("act", **(await party.state())["default"])
    state = await until(ada, lambda state: state["to_act"] == 0 and "choosing" not in state)
    assert (state["stand_ins"], state.get("replaceable")) == ([1], None)
    view = (await (await party.venue.wire()).ok("join", token=bo.token))["view"]
    assert "stand_ins" not in view["state"] and len(view["piles"]["hand:1"]) == 3 and all(view["piles"]["hand:1"])


async def test_a_player_who_walks_off_is_sat_out_and_loses_no_more(venue):
    party = await Party.of(venue, 1, "blackjack", clock_s=0.01, sit_out_after=2)
    await party.host.ok("start")
    state = await until(party.host, lambda state: state["sitting_out"] and state["to_act"] is None)
    assert state["hand"] <= 2 and (state["needed"], state["waiting_for"], state.get("replaceable")) == (1, [0], None)
    await party.host.ok("sit")
    await until(party.host, lambda later: later["hand"] > state["hand"])


async def test_without_the_option_nobody_is_sat_out(venue):
    party = await Party.of(venue, 1, "blackjack", clock_s=0.005)
    await party.host.ok("start")
    assert not (await until(party.host, lambda state: state["hand"] > 4))["sitting_out"]


async def test_pinochle_says_whom_it_waits_for_and_takes_a_stand_in_between_hands(open_venue):
    party = await Party.of(await open_venue(GRACE), 4, "pinochle", seats=4)
    party.wires["cy"].drop()
    state = await until(party.host, lambda state: "replaceable" in state)
    assert (state["needed"], state["waiting_for"], state["replaceable"]) == (1, [2], [2])
    await party.host.ok("bot", seat=2)
    assert (await party.deal())["playing"] == [0, 1, 2, 3]
