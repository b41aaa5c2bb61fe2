"""Nothing is bought unasked, and nobody waits for ever for a player who has lost every chip."""

import time

import pytest

from tests.support.party import Party, let_the_lowest_seat_win, secret, until

REBUYS = {"tournament": "5/10, 10/20", "rebuy_levels": 1}


@pytest.fixture
def bo_busts(monkeypatch):
    let_the_lowest_seat_win(monkeypatch)

    async def play(venue, **options):
        party = await Party.of(venue, 2, **options)
        await party.deal()
        assert (await party.play("raise 1000, call"))["needs_rebuy"] == [1]
        return party

    return play


async def may_buy_in(party, name):
    return (await party.host.ok("preview", table=party.code, player=secret(name))).get("may_buy_in", False)


async def test_a_player_who_comes_back_without_chips_buys_only_what_it_asks_for(venue, bo_busts):
    party = await bo_busts(venue, min_buy_in=100)
    await party.leave("bo")
    await party.join("bo")
    assert (await party.ledger())["bo"] == (1000, 0) and (await party.state())["needs_rebuy"] == [1]
    await party.leave("bo")
    assert await may_buy_in(party, "bo")
    await party.join("bo", buy_in=200)
    assert (await party.ledger())["bo"] == (1200, 200)
    await party.leave("bo")
    await party.join("bo", buy_in=900)
    assert (await party.ledger())["bo"] == (1200, 200)


async def test_nothing_is_bought_once_the_game_is_over(venue, bo_busts):
    party = await bo_busts(venue)
    await party.leave("bo")
    await party.host.ok("finish")
    final = await party.ledger()
    assert not await may_buy_in(party, "bo") and not await may_buy_in(party, "cy")
    await (await party.join("bo", buy_in=1000)).refused("not_allowed", "rebuy")
    await party.join("cy", buy_in=1000)
    assert {name: row for name, row in (await party.ledger()).items() if any(row)} == final


async def test_a_seat_that_declines_is_not_waited_for_and_may_think_again(venue, bo_busts):
    party = await bo_busts(venue)
    ada, bo = party
    assert (await party.state())["waiting_for"] == [1]
    await ada.refused("not_allowed", "rebuy", decline=True)
    await bo.refused("bad_message", "rebuy", decline=True, amount=1000)
    await bo.ok("rebuy", decline=True)
    await bo.refused("not_allowed", "rebuy", decline=True)
    state = await party.state()
    assert (state["declined"], state.get("waiting_for"), state["chips"][1]) == ([1], None, 0)
    await bo.ok("rebuy")
    assert "declined" not in await party.state() and (await party.deal())["playing"] == [0, 1]


def standings(state):
    return [each["name"] for each in state["tournament"]["standings"]]


async def test_declining_ends_a_tournament_that_has_one_player_left(venue, bo_busts):
    party = await bo_busts(venue, level_minutes=60, **REBUYS)
    await party.wires["bo"].ok("rebuy", decline=True)
    state = await party.state()
    assert state["over"] and standings(state) == ["ada", "bo"]


@pytest.mark.parametrize(("level_s", "called_clock_s"), [(0.6, 0.01), (0.1, 0.6)])
async def test_the_wait_for_a_rebuy_ends_with_the_period_or_a_called_clock(
    open_venue, bo_busts, monkeypatch, level_s, called_clock_s
):
    monkeypatch.setattr("cutcard_server.engine.play.runner.LEAST_GATHER_WAIT_S", 0.01)
    venue = await open_venue({"called_clock_s": called_clock_s})
    party = await bo_busts(venue, level_minutes=level_s / 60, **REBUYS)
    began = time.monotonic()
    await party.host.ok("start")
    await party.host.wait_for("gathered")
    state = await until(party.host, lambda state: "over" in state)
    assert time.monotonic() - began > 0.3 and standings(state) == ["ada", "bo"]
    await party.wires["bo"].refused("not_allowed", "rebuy")


async def test_a_period_that_is_counted_in_hands_does_not_wait_for_ever(open_venue, bo_busts):
    party = await bo_busts(await open_venue({"break_s": 0.05}), **REBUYS, level_hands=10)
    await party.host.ok("start")
    assert (await until(party.host, lambda state: "over" in state))["chips"][:2] == [2000, 0]
