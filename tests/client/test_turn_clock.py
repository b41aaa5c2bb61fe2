"""The client's copy of the dealer's clock."""

from types import SimpleNamespace

from pytest import approx

from cutcard_client import turn_clock
from tests.support.games import AT_ONCE


async def test_one_clock_runs_for_all_who_choose_at_once(venue, monkeypatch):
    now = 0
    monkeypatch.setattr(turn_clock, "time", SimpleNamespace(monotonic=lambda: now))
    first, second, *_ = await venue.tables(4, game="hearts", options=AT_ONCE | {"clock_s": 100})
    for seconds, table in ((30, first), (50, second)):
        await table.until(lambda table=table: table.turn)
        now = seconds
        await table.act(table.turn.default)
    await first.until(lambda: first.view.state.choosing == [2, 3])
    assert first.seconds_left == 50


async def test_whoever_joins_under_a_called_clock_learns_the_turns_time_once_the_call_is_lifted(open_venue):
    venue = await open_venue({"grace_s": 0.05})
    ada = await (await venue.client()).create("ada", game="holdem", options=AT_ONCE | {"clock_s": 600})
    bo = await (first := await venue.client()).join(ada.code, "bo")
    await ada.until(lambda: ada.turn)
    await ada.act("call")
    await first.close()
    await ada.until(lambda: ada.view.state.replaceable == [1])
    await ada.add_bot(1)
    cy = await (await venue.client()).join(ada.code, "cy", watch=True)
    assert (ada.seconds_left, cy.seconds_left) == (approx(25, abs=5), approx(25, abs=5))

    bo = await (await venue.client()).join(token=bo.token)
    for table in (ada, bo, cy):
        await table.until(lambda table=table: not table.view.state.called_s)
        await table.look()
        assert table.seconds_left == approx(590, abs=10)
