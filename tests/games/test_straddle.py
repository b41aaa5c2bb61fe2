"""The straddle: who posts it, what it does to the betting, and asking for it out of turn."""

import pytest

from tests.support.party import Party, announced, until


@pytest.fixture
async def venue(open_venue):
    return await open_venue({"notice_s": 0})


@pytest.fixture(autouse=True)
def let_pass(venue):
    with venue.time_stopped() as let_pass:
        yield let_pass


def blinds(state):
    names = ("small_blind", "big_blind", "missed_blind", "straddle")
    return [(seat, action, amount) for _, seat, action, amount in state["public"]["actions"] if action in names]


def straddler(state):
    return next((seat for seat, action, _ in blinds(state) if action == "straddle"), None)


async def legal(party):
    """The range of each action of the seat to act."""
    seat = (await party.state())["to_act"]
    state = (await next(wire for wire in party if wire.seat == seat).view())["state"]
    return {each["action"]: (each.get("min"), each.get("max")) for each in state["legal"]}


async def offered(wire):
    return [each["action"] for each in (await wire.ok("hint"))["legal"] if "straddle" in each["action"]]


async def straddlers(party, hands):
    found = []
    for _ in range(hands):
        found.append(straddler(await party.deal()))
        await party.fold_round()
    return found


async def due_s(wire):
    return (await wire.ok("join", token=wire.token))["due_ms"] / 1000


@pytest.mark.parametrize(("count", "seat", "order"), [(3, 0, [1, 2, 0]), (5, 3, [4, 0, 1, 2, 3])])
async def test_the_straddle_acts_last_before_the_flop_and_only_then(venue, count, seat, order):
    party = await Party.of(venue, count, straddle="always")
    state = await party.deal()
    assert blinds(state) == [(1, "small_blind", 5), (2, "big_blind", 10), (seat, "straddle", 20)]
    assert (seat, "posts the straddle, 20") in await announced(party.host)
    for expected in order[:-1]:
        assert state["to_act"] == expected
        state = await party.play("call")
    assert state["to_act"] == seat and await legal(party) == {"check": (None, None), "raise": (40, 1000)}
    state = await party.play("check")
    assert (state["to_act"], state["public"]["pot"], (await legal(party))["bet"]) == (1, 20 * count, (10, 980))


async def test_the_straddle_moves_on_and_wins_the_blinds_if_all_fold(venue):
    party = await Party.of(venue, 4, straddle="always")
    assert await straddlers(party, 1) == [3] and (await party.state())["chips"][:4] == [1000, 995, 990, 1015]
    assert await straddlers(party, 3) == [0, 1, 2] and await offered(party.host) == []
    await party.host.refused("not_your_turn", "act", action="no_straddle")


@pytest.mark.parametrize(
    ("options", "raises"),
    [
        ({"limit": "no"}, [(40, 1000), (60, 1000), (80, 1000)]),
        ({"limit": "pot"}, [(40, 75), (60, 150), (80, 240)]),
        ({"limit": "pot", "ante": 1}, [(40, 79), (60, 154), (80, 244)]),
        ({"limit": "fixed"}, [(30, 30), (40, 40), None]),
    ],
)
async def test_the_least_and_the_largest_raise_over_a_straddle(venue, options, raises):
    party = await Party.of(venue, 4, straddle="always", **options)
    await party.deal()
    assert (await legal(party))["call"] == (20, 20)
    await party.host.refused("illegal_action", "act", action="raise", amount=raises[0][0] - 1)
    for bounds in raises:
        assert (await legal(party)).get("raise") == bounds
        await party.play(f"raise {bounds[0]}" if bounds else "call")


async def test_there_is_no_straddle_heads_up(venue):
    party = await Party.of(venue, 3, straddle="always")
    assert await straddlers(party, 1) == [0]
    await party.leave("cy")
    assert await straddlers(party, 2) == [None, None]


@pytest.mark.parametrize(
    ("options", "chips", "seat"),
    [({}, 20, None), ({}, 21, 3), ({"ante": 2}, 22, None), ({"ante": 2}, 23, 3), ({"big_blind_ante": 10}, 21, 3)],
)
async def test_a_straddle_puts_nobody_all_in_and_does_not_pass_to_the_next_seat(venue, options, chips, seat):
    party = await Party.of(venue, 3, straddle="always", min_buy_in=20, **options)
    await party.join("dee", buy_in=chips)
    state = await party.deal()
    assert (straddler(state), state["to_act"]) == (seat, 3 if seat is None else 0)
    assert not any(state["public"]["all_in"])


@pytest.mark.parametrize(
    ("seat", "extra"), [(4, [(4, "straddle", 20)]), (5, [(5, "missed_blind", 10), (4, "straddle", 20)])]
)
async def test_a_straddle_stands_for_its_own_players_owed_blind_and_for_no_other(venue, seat, extra):
    party = await Party.of(venue, 4, straddle="always", new_players="post")
    if seat == 5:
        await party.join("flo", seat=4)
    await straddlers(party, 1)
    await party.join("eve", seat=seat)
    assert blinds(await party.deal()) == [(2, "small_blind", 5), (3, "big_blind", 10), *extra]
    await party.fold_round()
    assert [action for _, action, _ in blinds(await party.deal())] == ["small_blind", "big_blind", "straddle"]


async def test_an_optional_straddle_is_posted_by_whoever_has_asked_until_they_say_no(venue):
    party = await Party.of(venue, 3, straddle="optional")
    ada, bo, _ = party
    await bo.refused("not_your_turn", "act", action="no_straddle")
    await bo.ok("act", action="straddle")
    await bo.refused("not_your_turn", "act", action="straddle")
    assert (await offered(ada), await offered(bo)) == (["straddle"], ["no_straddle"])
    assert (1, "will straddle after the big blind") in await announced(ada)
    await venue.restart()
    await party.resume()
    assert await straddlers(party, 5) == [None, 1, None, None, 1]
    await party.wires["bo"].ok("act", action="no_straddle")
    assert await straddlers(party, 3) == [None] * 3


async def test_asking_in_mid_hand_changes_nothing_in_that_hand(venue):
    party = await Party.of(venue, 3, straddle="optional")
    await party.host.ok("act", action="straddle")
    before = await party.deal()
    await party.host.ok("act", action="no_straddle")
    await party.wires["bo"].ok("act", action="straddle")
    assert straddler(before) == 0 and await party.state() == before
    await party.wires["cy"].refused("illegal_action", "act", action="straddle", amount=40)
    await party.wires["cy"].refused("illegal_action", "act", action="straddle", cards=["As"])
    watcher = await party.join("dee", watch=True)
    await watcher.refused("not_allowed", "act", action="straddle")
    assert await offered(watcher) == []


@pytest.mark.parametrize("bot_s", [0, 1])
async def test_asking_restarts_neither_the_clock_nor_the_pause(venue, let_pass, bot_s):
    party = await Party.of(venue, 3, straddle="optional", clock_s=10, time_bank_s=5, pause_s=8, bot_s=bot_s)
    ada, bo, _ = party

    async def ask_and_take_back():
        before = await due_s(ada)
        for wire, action in ((ada, "straddle"), (bo, "straddle"), (ada, "no_straddle"), (bo, "no_straddle")):
            let_pass(0.25)
            await wire.ok("act", action=action)
        assert await due_s(ada) == before - 1

    await ada.ok("start")
    await ask_and_take_back()
    let_pass(0.6)
    await until(ada, lambda state: state["hand"])
    await ask_and_take_back()
    result = await party.play("fold, fold")
    await ask_and_take_back()
    assert await party.state() == result


async def test_a_straddler_who_leaves_forfeits_the_straddle_and_the_big_blind_acts_last(venue):
    party = await Party.of(venue, 4, straddle="always")
    await party.deal()
    await party.leave("dee")
    public = (await party.play("call, call, call"))["public"]
    assert (public["street"], public["pot"], public["folded"][3]) == ("flop", 80, True)


async def test_a_newcomer_does_not_inherit_the_seats_wish(venue):
    party = await Party.of(venue, 4, straddle="optional")
    await party.wires["dee"].ok("act", action="straddle")
    await party.leave("dee")
    eve = await party.join("eve", seat=3)
    assert await offered(eve) == ["straddle"] and await straddlers(party, 1) == [None]


async def test_after_a_change_of_seats_nobody_straddles_until_asking_again(venue):
    party = await Party.of(venue, 4, straddle="optional")
    await party.wires["bo"].ok("act", action="straddle")
    await party.host.ok("reseat", swap=[1, 3])
    assert await offered(party.wires["bo"]) == ["straddle"]
    assert straddler(await party.deal()) is None


async def test_what_others_ask_meanwhile_does_not_change_the_wish_of_a_player_who_returns(venue):
    found = []
    for another_asks in (False, True):
        party = await Party.of(venue, 3, straddle="optional")
        await party.wires["cy"].ok("act", action="straddle")
        await party.leave("cy")
        if another_asks:
            await party.host.ok("act", action="straddle")
        found.append(await offered(await party.join("cy")))
    assert found[0] == found[1]


async def test_a_tournament_has_no_straddle(venue):
    for straddle in ("optional", "always"):
        options = {"tournament": "turbo", "straddle": straddle}
        wire = await venue.wire()
        assert "straddle" in await wire.refused("bad_message", "create", name="ada", game="holdem", options=options)
    party = await Party.of(venue, 3, tournament="turbo")
    assert "straddle" in await party.host.refused("bad_message", "configure", options={"straddle": "always"})
    assert await offered(party.host) == [] and await straddlers(party, 1) == [None]


async def test_the_host_changes_the_straddle_from_the_next_hand_on(venue):
    party = await Party.of(venue, 3)
    before = await party.deal()
    await party.host.ok("configure", options={"straddle": "always"})
    assert (await party.state())["public"] == before["public"] and (await legal(party))["call"] == (10, 10)
    await party.fold_round()
    assert await straddlers(party, 1) == [1]

    await party.host.ok("configure", options={"straddle": "optional"})
    for wire in party:
        await wire.ok("act", action="straddle")
    assert await straddlers(party, 1) == [2]
    await party.host.ok("configure", options={"straddle": "off"})
    assert await straddlers(party, 1) == [None] and await offered(party.host) == []


@pytest.mark.parametrize(("straddle", "sat_out"), [("always", [3]), ("optional", [])])
async def test_a_forced_straddle_is_a_raised_cost_that_a_short_stack_must_agree_to(venue, straddle, sat_out):
    party = await Party.of(venue, 3, min_buy_in=20)
    await party.join("dee", buy_in=90)
    await party.host.ok("configure", options={"straddle": straddle})
    assert (await party.state())["sitting_out"] == sat_out


async def test_a_wish_to_straddle_does_not_hold_for_other_blinds(open_venue):
    party = await Party.of(await open_venue({"notice_s": 0.01}), 4, straddle="optional")
    await party.wires["dee"].ok("act", action="straddle")
    await party.host.ok("configure", options={"small_blind": 50, "big_blind": 100})
    assert await offered(party.wires["dee"]) == ["straddle"]
    assert straddler(await party.deal()) is None
