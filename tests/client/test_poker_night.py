"""The reference client's players, ledger and host's commands."""

import asyncio

import pytest

from cutcard.events import Event
from cutcard_client import NotAllowed, PlaceMoved

SECRET = "a secret of bo's own making"


async def test_a_host_runs_a_game_to_its_ledger_and_every_round_verifies(venue):
    options = {"manual_start": True, "max_buy_in": 2000, "pause_s": 0, "clock_s": 30}
    ada = await (await venue.client()).create("ada", game="holdem", options=options, buy_in=1500)
    bo = await (await venue.client()).join(ada.code, "bo", player=SECRET, buy_in=1200)
    await bo.rebuy(1300)
    await ada.start()
    await ada.until(lambda: ada.view.state.to_act is not None)
    await ada.pause()
    assert ada.seconds_left is None
    await ada.start()
    assert 29 < ada.seconds_left <= 30
    await ada.configure(small_blind=10, big_blind=20)
    await ada.access("approve")
    cy = await (await venue.client()).join(ada.code, "cy")
    await ada.admit(cy.place)
    await ada.host(bo.place)
    await bo.finish()

    async def fold(table):
        async for _ in table.turns():
            await table.act("fold")

    await asyncio.gather(fold(ada), fold(bo))
    ledger = await cy.ledger()
    assert {row.name: row.bought_in for row in ledger.players} == {"ada": 1500, "bo": 1300}
    assert [payment.amount for payment in ledger.payments] == [5] and ada.view.options["big_blind"] == 20
    await ada.until(lambda: ada.view.fresh)
    assert [verdict.status for verdict in await ada.verify()] == ["verified"]
    assert all(entry.at for entry in await ada.record(times=True) if isinstance(entry, Event))


async def test_a_secret_returns_to_its_seat_and_a_ban_keeps_it_out(venue):
    [ada] = await venue.tables(1, game="holdem", options={"manual_start": True})
    first = await (await venue.client()).join(ada.code, "bo", player=SECRET)
    client = await venue.client()
    assert (await client.join(ada.code, player=SECRET)).seat == first.seat
    await ada.kick(first.seat, ban=True)
    with pytest.raises(NotAllowed):
        await (await venue.client()).join(ada.code, player=SECRET)
    await ada.admit(player=next(row.player for row in (await ada.ledger()).players if row.banned))
    await (await venue.client()).join(ada.code, player=SECRET)


async def test_a_moved_place_refuses_its_old_token(venue):
    [phone] = await venue.tables(1)
    laptop = await (await venue.client()).join(phone.seat_link, move=True)
    assert laptop.seat == phone.seat and laptop.token != phone.token
    with pytest.raises(PlaceMoved):
        await (await venue.client()).join(phone.seat_link)


async def test_a_levels_time_counts_down_except_in_a_pause(venue):
    ada, _ = await venue.tables(2, game="holdem", options={"tournament": "turbo", "pause_s": 0})
    await ada.start()
    await ada.until(lambda: ada.view.state.tournament.running)
    assert 300 >= ada.level_seconds_left > ada.level_seconds_left > 280
    await ada.pause()
    watcher = await (await venue.client()).join(ada.code, watch=True)
    assert watcher.level_seconds_left == ada.level_seconds_left


async def test_a_verdict_names_who_cut_after_another_takes_the_seat(venue):
    ada, bo = await venue.tables(2)
    await ada.deal(1)
    await bo.leave()
    await (await venue.client()).join(ada.code, "cy")
    await ada.gather()
    [verdict] = await ada.verify()
    assert verdict.shuffles[0].cutters == ["ada", "player 1"]
