"""The client's copy of the dealer's clock."""

from types import SimpleNamespace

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
