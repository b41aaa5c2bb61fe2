"""The time bank: a turn lasts for the clock and then the bank, and the seconds over the clock come out of it."""

from types import SimpleNamespace

import pytest

from cutcard_client import turn_clock
from cutcard_server.dealer import turn_timers
from tests.support.games import AT_ONCE
from tests.support.party import Party, until

TIMES = {"clock_s": 10, "time_bank_s": 20}


@pytest.fixture
async def venue(open_venue):
    return await open_venue({"notice_s": 0, "grace_s": 2, "called_clock_s": 6, "ping_s": 10_000})


@pytest.fixture(autouse=True)
def let_pass(venue):
    with venue.time_stopped() as let_pass:
        yield let_pass


async def playing(venue, count=2, **options):
    """The first hand has begun, and each of the next follows at once. At poker, seat 0 is to act."""
    party = await Party.of(venue, count, **TIMES | {"sit_out_after": 0} | options)
    await party.host.ok("start")
    await until(party.host, lambda state: state["hand"])
    return party


async def times(party):
    """The seat to act, its bank, and the seconds until its default is played."""
    reply = await party.host.ok("join", token=party.host.token)
    state = reply["view"]["state"]
    return state["to_act"], state.get("bank_s", 0), reply["due_ms"] / 1000 if "due_ms" in reply else None


async def next_hand(party):
    hand = (await party.state())["hand"]
    while (state := await party.state())["hand"] == hand and state["to_act"] is not None:
        await party.play("fold" if len(set(state["public"]["bets"]) - {0}) > 1 else "bet 10, fold")
    await until(party.host, lambda state: state["hand"] > hand)


async def test_the_default_is_played_after_the_clock_and_the_bank_and_the_bank_is_then_empty(venue, let_pass):
    party = await playing(venue)
    await party.play("call")
    assert await times(party) == (1, 20, 30)
    let_pass(29.5)
    assert await times(party) == (1, 20, 0.5)
    let_pass(0.6)
    await until(party.host, lambda state: state["public"]["street"] == "flop")
    assert await times(party) == (1, 0, 10)
    await party.play("check")
    assert await times(party) == (0, 20, 30)


@pytest.mark.parametrize(("taken_s", "left_s"), [(9.5, 20), (10, 20), (10.25, 19), (17, 13), (29.5, 0)])
async def test_only_the_seconds_over_the_clock_are_charged(venue, let_pass, taken_s, left_s):
    party = await playing(venue)
    let_pass(taken_s)
    await party.play("call")
    assert await times(party) == (1, 20, 30)
    await party.play("raise 20")
    assert await times(party) == (0, left_s, 10 + left_s)


async def test_charges_add_up_and_a_refused_action_costs_nothing(venue, let_pass):
    party = await playing(venue)
    let_pass(13)
    await party.host.refused("illegal_action", "act", action="check")
    assert await times(party) == (0, 20, 17)
    await party.play("call, raise 20")
    let_pass(14)
    await party.play("raise 30, raise 40")
    assert await times(party) == (0, 13, 23)


async def test_an_action_out_of_turn_is_not_charged_on_top_of_the_turn(venue, let_pass):
    party = await playing(venue, straddle="optional")
    let_pass(15)
    await party.host.ok("act", action="straddle")
    assert await times(party) == (0, 20, 15)
    await party.play("call, raise 20")
    assert await times(party) == (0, 15, 25)


async def test_each_hand_gives_a_second_back_until_the_bank_is_full(venue, let_pass):
    party, banks = await playing(venue), []
    let_pass(13)
    for _ in range(4):
        await next_hand(party)
        if (await party.state())["to_act"] == 1:
            await party.play("raise 20")
        banks.append((await times(party))[:2])
    assert banks == [(0, 18), (0, 19), (0, 20), (0, 20)]


async def test_the_bank_goes_with_the_player_and_not_with_the_seat(venue, let_pass):
    party = await playing(venue, 3)
    await party.play("fold")
    let_pass(18)
    await party.host.ok("pause")
    await party.host.ok("start")
    let_pass(18)
    await party.play("call")
    await party.host.ok("pause")
    await party.leave("bo")
    await party.join("dee", seat=1)
    await party.join("bo", seat=4)
    await party.deal()
    banks = {}
    while (state := await party.state())["public"]["street"] == "preflop":
        banks[state["to_act"]] = state["bank_s"]
        await party.play("check" if state["public"]["bets"][state["to_act"]] == 10 else "call")
    assert banks == {0: 20, 1: 20, 2: 20, 4: 5}


async def test_leaving_in_the_middle_of_a_turn_does_not_give_back_the_seconds_used(venue, let_pass):
    party = await playing(venue)
    await party.play("call")
    let_pass(25)
    await party.leave("bo")
    await party.join("bo")
    await until(party.host, lambda state: state["hand"] == 2)
    assert await times(party) == (1, 6, 16)


async def test_after_a_restart_a_seat_has_its_clock_and_what_its_bank_held(venue, let_pass, monkeypatch):
    monkeypatch.setattr(turn_timers, "RECONNECT_S", 0)
    party = await playing(venue)
    let_pass(15)
    await party.play("call, raise 20")
    let_pass(12)
    await venue.restart()
    with venue.time_stopped() as let_pass:
        await party.resume()
        assert await times(party) == (0, 15, 25)
        let_pass(12)
        await party.play("raise 30, raise 40")
        assert await times(party) == (0, 13, 23)


async def test_a_pause_costs_nothing(venue, let_pass):
    party = await playing(venue)
    await party.host.ok("pause")
    let_pass(100)
    assert await times(party) == (0, 20, None)
    await party.play("call")
    let_pass(100)
    await party.host.ok("start")
    assert await times(party) == (1, 20, 30)
    await party.play("raise 20")
    assert await times(party) == (0, 20, 30)


async def test_a_pause_does_not_give_back_the_seconds_used(venue, let_pass):
    party = await playing(venue)
    let_pass(25)
    await party.host.ok("pause")
    await party.host.ok("start")
    assert await times(party) == (0, 5, 15)


async def under_a_called_clock(venue, let_pass):
    party = await playing(venue)
    await party.play("call")
    party.wires["bo"].drop()
    await party.host.wait_for("went_away")
    let_pass(3)
    await until(party.host, lambda state: state.get("replaceable"))
    await party.host.ok("bot", seat=1)
    assert await times(party) == (1, 0, 6)
    return party


async def come_back(party, name):
    token, party.wires[name] = party.wires[name].token, await party.venue.wire()
    await party.wires[name].ok("join", token=token)


async def test_a_called_clock_runs_out_without_the_bank_and_leaves_it_whole(venue, let_pass):
    party = await under_a_called_clock(venue, let_pass)
    let_pass(6.1)
    await until(party.host, lambda state: state["to_act"] == 0)
    await come_back(party, "bo")
    await party.play("bet 10")
    assert await times(party) == (1, 20, 30)


async def test_whoever_returns_under_a_called_clock_has_the_rest_of_the_clock_and_the_bank(venue, let_pass):
    party = await under_a_called_clock(venue, let_pass)
    let_pass(5)
    await come_back(party, "bo")
    assert await times(party) == (1, 20, 22)
    let_pass(6)
    await party.play("check")
    assert await times(party) == (1, 16, 26)


async def test_a_house_bot_takes_its_own_time_and_no_more(venue):
    party = await Party.of(venue, 1, bot_s=2, **TIMES)
    await party.host.ok("bot")
    await party.host.ok("start")
    await until(party.host, lambda state: state["hand"])
    await party.play("call")
    seat, _, due_s = await times(party)
    assert (seat, due_s) == (1, 2)


async def test_a_seat_that_the_clock_has_sat_out_is_not_waited_for(venue, let_pass):
    party = await playing(venue, sit_out_after=1)
    await party.play("call")
    let_pass(30.1)
    state = await until(party.host, lambda state: state["to_act"] == 0)
    assert (state["sitting_out"], state["public"]["street"]) == ([1], "flop")


async def test_without_a_clock_there_is_no_bank(venue):
    assert await times(await playing(venue, clock_s=0)) == (0, 0, None)


async def test_a_turn_that_is_taken_at_once_has_no_bank_and_the_next_has_it_whole(venue, let_pass):
    party = await playing(venue, 4, game="hearts", seats=4)
    assert (await times(party))[1:] == (0, 10)
    let_pass(9)
    await party.host.ok("act", **(await party.state())["default"])
    assert (await times(party))[1:] == (0, 1)
    let_pass(1.1)
    await until(party.host, lambda state: not state.get("choosing"))
    assert (await times(party))[1:] == (20, 30)


async def test_a_bank_is_charged_in_a_game_without_chips(venue, let_pass):
    party = await playing(venue, game="gin", seats=2)
    first = (await party.state())["to_act"]
    let_pass(14)
    await party.play("pass, pass")
    assert await times(party) == (first, 16, 26)


@pytest.mark.parametrize(("before_s", "after_s", "left_s"), [(20, 60, 56), (20, 0, 0), (0, 20, 20)])
async def test_the_host_changes_the_bank_from_the_next_hand_on(venue, let_pass, before_s, after_s, left_s):
    party = await playing(venue, time_bank_s=before_s)
    await party.host.ok("configure", options={"time_bank_s": after_s})
    assert await times(party) == (0, before_s, 10 + before_s)
    let_pass(15 if before_s else 5)
    await next_hand(party)
    assert await times(party) == (1, after_s, 10 + after_s)
    await party.play("raise 20")
    assert await times(party) == (0, left_s, 10 + left_s)


async def test_a_bank_that_the_host_has_made_smaller_still_gains_a_second_a_hand(venue, let_pass):
    party = await playing(venue)
    await party.host.ok("configure", options={"time_bank_s": 5})
    let_pass(29.5)
    for _ in range(2):
        await next_hand(party)
    assert await times(party) == (0, 2, 12)


@pytest.mark.parametrize("seconds", [-1, 1.5, "30", 10**12])
async def test_a_bank_is_a_sensible_whole_number_of_seconds(venue, seconds):
    party = await Party.of(venue, 1)
    assert "time_bank_s" in await party.host.refused("bad_message", "configure", options={"time_bank_s": seconds})


async def test_the_clients_seconds_left_count_the_bank(venue, let_pass, monkeypatch):
    now = 0
    monkeypatch.setattr(turn_clock, "time", SimpleNamespace(monotonic=lambda: now))
    ada, bo = await venue.tables(2, game="holdem", options=AT_ONCE | TIMES | {"straddle": "optional"})
    await ada.until(lambda: ada.turn)
    assert ada.seconds_left == 30
    let_pass(now := 14)
    await bo.act("straddle")
    cy = await (await venue.client()).join(ada.code, "cy", watch=True)
    await ada.look()
    assert [table.seconds_left for table in (ada, bo, cy)] == [16] * 3
    await ada.act("call")
    await bo.until(lambda: bo.turn)
    await bo.act("raise", 20)
    for table in (ada, bo, cy):
        assert ((await table.look()).state.bank_s, table.seconds_left) == (16, 26)
    await ada.pause()
    assert ada.seconds_left is None
