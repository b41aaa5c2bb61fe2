"""After a fault in the rules the hand is called off, and the host can deal the next."""

import pytest

import cutcard_client
from cutcard import events
from cutcard_server.engine.state import Table
from cutcard_server.games import find_game, game_names
from tests.support.games import AT_ONCE


async def act_and_fail(table, monkeypatch):
    """The game's rules raise at this seat's next action, and work again afterwards."""
    await table.until(lambda: table.turn and not table.view.state.choosing)
    with monkeypatch.context() as patch:
        patch.setattr(find_game(table.view.game), "act", lambda *_: 1 / 0)
        await table.act(table.turn.default)


async def play_until(table, condition):
    bot = find_game(table.view.game).bot
    while True:
        await table.until(lambda: table.turn or condition())
        if condition():
            return
        await table.act(bot(table.turn))


@pytest.mark.parametrize("game", game_names())
async def test_the_host_deals_the_next_hand_from_where_the_game_stood(venue, monkeypatch, game):
    options = AT_ONCE | {"manual_start": True, "top_up": True}  # Or the player might be out of chips too soon.
    table = await (await venue.client()).create("ada", game=game, options=options)
    for _ in range(table.view.seats - 1):
        await table.add_bot()
    await table.start()
    await play_until(table, lambda: table.view.state.hand > 1 and table.turn and not table.view.state.choosing)
    hand, button, ledger = table.view.state.hand, table.view.button, await table.ledger()
    states = [each.state for each in await table.record() if isinstance(each, events.StateChanged)]
    before = [state for state in states if state.to_act is None][-1]

    await act_and_fail(table, monkeypatch)
    state = table.view.state
    assert (state.stopped, state.paused, state.over) == ("its rules raised ZeroDivisionError", True, False)
    assert (state.public, state.winnings, table.view.fresh) == (before.public, None, True)
    assert await table.ledger() == ledger
    assert (await table.verify())[-1].status == "unchecked"

    await table.start()
    await table.until(lambda: table.view.state.hand > hand)
    assert table.view.state.stopped is None
    if game == "cribbage":  # Its first turn waits for this seat, so this is still the hand that is dealt again.
        assert table.view.button == button
    await play_until(table, lambda: table.view.state.hand > hand + 2 or table.view.state.stopped)
    assert table.view.state.stopped is None


async def test_a_tournament_goes_on_at_its_level_even_after_a_restart(venue, monkeypatch):
    options = AT_ONCE | {"tournament": "5/10, 20/40", "level_hands": 1, "players": 2}
    ada, bo = await venue.tables(2, game="holdem", options=options)
    await ada.until(lambda: ada.turn)
    await ada.act("fold")
    await bo.until(lambda: bo.turn)
    await venue.restart()
    await act_and_fail(bo, monkeypatch)
    assert bo.view.state.chips == [995, 1005] and not bo.view.state.tournament.standings
    with pytest.raises(cutcard_client.NotAllowed, match="only the host"):
        await bo.start()
    await ada.configure(bot_s=0.001)
    assert ada.view.state.winnings is None
    await ada.start()
    await bo.until(lambda: bo.turn)
    assert bo.view.state.public["bets"] == [40, 20]


async def test_a_hand_with_no_earlier_state_to_go_back_to_stays_called_off(venue, monkeypatch):
    """A snapshot of format 2 that was taken in mid-hand has none."""
    monkeypatch.setattr(Table, "mark_between_hands", lambda table: None)
    ada, _ = await venue.tables(2, game="holdem", options=AT_ONCE)
    await act_and_fail(ada, monkeypatch)
    await ada.configure(pause_s=0.001)
    assert (ada.view.state.to_act, ada.view.state.chips) == (None, [1000, 1000])
    await ada.start()
    await ada.until(lambda: ada.view.state.hand == 2)
    assert sum(ada.view.state.chips) + ada.view.state.public["pot"] == 2000
