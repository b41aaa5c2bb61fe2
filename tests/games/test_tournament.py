"""A one-table tournament at a real dealer."""

import asyncio
import time
from types import SimpleNamespace

import pytest

from tests.support.party import NAMES, Party, announced, let_the_highest_seat_win, let_the_lowest_seat_win, until
from tests.support.wire import Wire


def standings(state):
    return [(each["rank"], each["name"]) for each in state["tournament"].get("standings", [])]


@pytest.mark.parametrize(
    "options",
    [
        {"tournament": "fast"},
        {"tournament": "10/5"},
        {"tournament": "turbo", "level_minutes": 1, "level_hands": 1},
        {"tournament": "5/10", "rebuy_levels": 1},
        {"tournament": "turbo", "top_up": True},
        {"level_hands": 3},
    ],
)
async def test_a_schedule_that_cannot_be_played_is_refused(venue, options):
    await (await venue.wire()).refused("bad_message", "create", name="ada", game="holdem", options=options)


async def test_levels_go_up_by_hands_and_the_last_one_lasts(venue):
    party, seen = await Party.of(venue, 2, tournament="1/2, 5/10/1", level_hands=2), []
    await party.host.refused("bad_message", "configure", options={"big_blind": 50})
    for _ in range(5):
        state = await party.deal()
        seen.append((state["tournament"]["level"], state["tournament"].get("hands_left"), state["public"]["pot"]))
        await party.fold_round()
    assert seen == [(1, 1, 3), (1, 0, 3), *[(2, None, 17)] * 3]


async def test_levels_go_up_by_minutes_but_only_between_hands(venue):
    party = await Party.of(venue, 2, tournament="1/2, 5/10", level_minutes=0.001)
    await party.host.ok("start")
    await until(party.host, lambda state: state["hand"])
    await asyncio.sleep(0.1)
    await party.host.ok("pause")
    shown = (await party.fold_round())["tournament"]
    assert (shown["level"], shown["left_ms"], shown["next_options"]["big_blind"]) == (1, 0, 10)
    assert (await party.deal())["public"]["pot"] == 15


async def test_the_levels_clock_stops_during_a_pause_and_while_the_dealer_is_down(venue):
    party = await Party.of(venue, 2, tournament="turbo")
    paused_at = (await party.deal())["tournament"]["left_ms"]
    await asyncio.sleep(0.05)
    began = time.monotonic()
    await party.host.ok("start")
    shown = (await party.state())["tournament"]
    assert (shown["left_ms"], shown["running"]) == (paused_at, True)
    await asyncio.sleep(0.05)
    await party.play("call")
    await venue.stop()
    await asyncio.sleep(0.3)
    await venue.start()
    await party.resume()
    left_ms = (await party.host.ok("join", token=party.host.token))["level_ms"]
    assert 40 <= paused_at - left_ms <= (time.monotonic() - began - 0.25) * 1000


async def test_of_two_who_bust_in_one_hand_the_bigger_stack_ranks_higher(venue, monkeypatch):
    let_the_lowest_seat_win(monkeypatch)
    party = await Party.of(venue, 4, tournament="slow")
    await party.deal()
    assert (await party.play("fold, raise 100, fold, fold"))["chips"][:4] == [1015, 995, 990, 1000]
    await party.deal()
    state = await party.play("raise 1015, call, call, fold")
    assert standings(state) == [(3, "bo"), (4, "cy")] and "over" not in state
    assert (await announced(party.host))[-2:] == [(2, "finishes 4th"), (1, "finishes 3rd")]
    assert "no rebuys" in await party.wires["bo"].refused("not_allowed", "rebuy")
    await party.refused("table_full", "eve")
    await party.leave("dee")
    state = await party.state()
    assert standings(state) == [(1, "ada"), (2, "dee"), (3, "bo"), (4, "cy")] and state["over"]


async def test_equal_stacks_that_bust_together_share_a_rank(venue, monkeypatch):
    let_the_lowest_seat_win(monkeypatch)
    party = await Party.of(venue, 3, tournament="slow")
    await party.deal()
    assert standings(await party.play("raise 1000, call, call")) == [(1, "ada"), (2, "bo"), (2, "cy")]


async def test_rebuys_and_entries_end_with_the_rebuy_period(venue, monkeypatch):
    let_the_lowest_seat_win(monkeypatch)
    party = await Party.of(venue, 2, tournament="5/10, 10/20", level_hands=1, rebuy_levels=1)
    bo = party.wires["bo"]
    await party.deal()
    await bo.refused("not_allowed", "rebuy")
    state = await party.play("raise 1000, call")
    assert (state["needs_rebuy"], state.get("over")) == ([1], None)
    await bo.ok("rebuy")
    await bo.refused("not_allowed", "rebuy")
    assert not standings(await party.deal())
    await party.refused("table_full", "cy")
    assert standings(await party.play("raise 1000, call")) == [(1, "ada"), (2, "bo")]
    assert await party.ledger() == {"ada": (1000, 3000), "bo": (2000, 0)}
    assert (await party.host.ok("ledger"))["payments"] == []


async def test_it_ends_even_if_the_blinds_alone_decide_it(venue, monkeypatch):
    let_the_lowest_seat_win(monkeypatch)
    party = await Party.of(venue, 2, tournament="1000/1000")
    await party.host.ok("start")
    state = await until(party.host, lambda state: state["hand"])
    assert state["over"] and standings(state) == [(1, "ada"), (2, "bo")]


async def test_a_bot_that_rebuys_is_no_longer_out(venue, monkeypatch):
    let_the_lowest_seat_win(monkeypatch)
    party = await Party.of(venue, 1, chips=10, tournament="5/10, 5/10", level_hands=5, rebuy_levels=1)
    await party.host.ok("bot")
    await party.deal()
    assert standings(await party.play("call")) == [(2, "bot 1")]
    await party.host.ok("configure", options={"bot_s": 60})
    assert not standings(await party.deal())


async def test_sitting_out_dodges_no_blind_and_gains_no_time(venue):
    party = await Party.of(venue, 2, tournament="slow", bot_s=60)
    await party.deal()
    await party.host.ok("start")
    await party.host.ok("sit", out=True)
    state = await until(party.host, lambda state: state["hand"] == 2)
    assert state["chips"][:2] == [985, 1000]


async def test_six_players_play_to_the_end_through_a_kill(serve_process, tmp_path):
    flags = "--data", tmp_path, "--limits", "load"
    server, wires = serve_process(*flags), []

    async def connect():
        wires.append(await Wire.open(server.url))
        return wires[-1]

    async def play_until(condition):
        """Whoever can, calls. So the rising blinds knock people out."""
        while not condition(
            state := await until(party.host, lambda state: "over" in state or state["to_act"] is not None)
        ):
            assert sum(state["chips"]) + state["public"]["pot"] == 6000
            wire = next(wire for wire in party if wire.seat == state["to_act"])
            if (await wire.ask("act", action="call"))["type"] == "error":
                await wire.ok("act", action="check")
        return state

    schedule = "25/50, 100/200, 250/500/50, 1000/2000, 3000/6000"
    party = await Party.of(SimpleNamespace(wire=connect), 6, tournament=schedule, level_hands=1)
    await party.host.ok("start")
    before = await play_until(lambda state: state["hand"] == 2 and state["public"]["street"] == "flop")
    hands = [await wire.hand() for wire in party]
    server.process.kill()
    server.process.wait()
    server = await asyncio.to_thread(serve_process, *flags)
    await party.resume()
    after = await party.state()
    assert (after["turn"], after["chips"], after["tournament"]) == (
        before["turn"],
        before["chips"],
        before["tournament"],
    )
    assert [await wire.hand() for wire in party] == hands
    result = standings(await play_until(lambda state: "over" in state))
    assert sorted(name for _, name in result) == list(NAMES) and [rank for rank, _ in result[:2]] == [1, 2]
    assert await party.ledger() == dict.fromkeys(NAMES, (1000, 0)) | {result[0][1]: (1000, 6000)}
    for wire in wires:
        wire.drop()


async def test_joining_any_listed_table_passes_over_a_closed_tournament(venue):
    ada, _ = await venue.seated(2, game="holdem", seats=3, listed=True, options={"tournament": "slow", "pause_s": 0})
    await ada.ok("start")
    await until(ada, lambda state: state["hand"])
    await (await venue.wire()).refused("no_such_table", "join")


async def test_a_tournament_waits_for_its_host(venue):
    ada, *_ = await venue.seated(3, game="holdem", options={"tournament": "turbo", "pause_s": 0})
    assert (await ada.view())["state"]["paused"]
    await ada.ok("start")
    assert (await until(ada, lambda state: state["hand"]))["playing"] == [0, 1, 2]


@pytest.mark.parametrize(
    ("options", "levels"),
    [
        ({"tournament": "50/100, 100/200", "ante": 10}, [(50, 100, 10, 0), (100, 200, 10, 0)]),
        ({"tournament": "50/100,100/200/0", "big_blind_ante": 10}, [(50, 100, 0, 10), (100, 200, 0, 0)]),
        ({"tournament": "5/10/10bb; 500 / 1,000 / 1,000 BBA"}, [(5, 10, 0, 10), (500, 1000, 0, 1000)]),
        ({"tournament": "1,000/2,000,\n1.5k/3K/300"}, [(1000, 2000, 0, 0), (1500, 3000, 300, 0)]),
        ({"tournament": " Turbo"}, [(5, 10, 0, 0), (10, 20, 0, 0)]),
    ],
)
async def test_levels_are_read_as_people_write_them_and_their_antes_are_posted(venue, options, levels):
    party = await Party.of(venue, 2, chips=10**6, level_hands=1, **options)
    for small, big, ante, table_ante in levels:
        assert (await party.deal())["public"]["pot"] == small + big + 2 * ante + table_ante
        now = (await party.host.view())["options"]
        assert (now["big_blind"], now["ante"], now["big_blind_ante"]) == (big, ante, table_ante)
        await party.fold_round()


@pytest.mark.parametrize(("text", "item"), [("5/10, 10-20, 20/40", "10-20"), ("5/10 1,00/200", "1,00/200")])
async def test_a_level_that_cannot_be_read_is_named(venue, text, item):
    wire = await venue.wire()
    assert item in await wire.refused("bad_message", "create", name="ada", game="holdem", options={"tournament": text})


@pytest.mark.parametrize(("stack", "wins"), [(100, 300), (60, 180), (150, 350)])
async def test_a_short_big_blind_posts_the_blind_before_the_ante(venue, monkeypatch, stack, wins):
    let_the_highest_seat_win(monkeypatch)
    party = await Party.of(venue, 2, small_blind=50, big_blind=100, big_blind_ante=100, min_buy_in=1)
    await party.join("cy", buy_in=stack)
    await party.deal()
    await party.play("call, call")
    assert (await party.fold_round())["chips"][2] == wins
    history = (await party.host.ok("record", format="phh"))["text"]
    assert f"antes = [0, {max(0, stack - 100)}, 0]" in history
