"""Hosting an evening from the terminal: the host's verbs, the ledger, and what the board says."""

import pytest
from msgspec.structs import replace

from cutcard_tools.terminal.play.completion import completions
from tests.support.games import AT_ONCE
from tests.support.session import (
    panel_of,
    seating,  # noqa: F401
)


@pytest.fixture
async def venue(open_venue):
    return await open_venue({"notice_s": 0.01})


def board(table, leavers=None, **state):
    view = replace(table.view, state=replace(table.view.state, **state))
    return panel_of(table, view=view, leavers=leavers or {}, level_seconds=65)


async def test_a_host_runs_an_evening_by_typing(sit, tmp_path):
    ada = await sit("ada", game="holdem", options=AT_ONCE | {"manual_start": True})
    bo, cy = await sit("bo"), await sit("cy")
    assert "The game has not started. Type start to begin." in board(ada.table)
    assert completions("set max", ada.table.view, 0, []) == ["max_buy_in="]
    for line, told in [
        ("blinds 10", "Give both blinds"),
        ("blinds 10/20", "Now playing with blinds 10/20."),
        ("clock 45", "Now playing with clock 45 s."),
        ("clock off", "Now playing with no clock."),
        ("set max_buy_in=3000", "Now playing with max_buy_in 3000."),
        ("rebuy 2,000", "You rebuy"),
        ("ban cy", "The host removes cy"),
        ("admit cy", "cy may come back."),
        ("approve", "Newcomers now sit down only once"),
    ]:
        ada.types(line)
        await ada.skips_to(told)
    await sit("dee")
    await ada.skips_to("dee asks for a seat.")
    ada.types("admit", "start")
    await ada.skips_to("The host admits dee.")
    await ada.skips_to("── Hand 1")
    ada.types("pause", "host bo")
    await bo.skips_to("You are the host now.")
    assert "paused" in board(bo.table) and cy.playing.done()
    bo.types("finish")
    await ada.skips_to("This is the last hand.")
    for person in (ada, bo):
        person.types("fold")
    await ada.skips_to("The game is over.")
    ada.types("ledger", f"ledger {tmp_path}/night.csv")
    assert (await ada.skips_to("cy (left)")).split()[2:] == ["1000", "1000", "0"]
    await ada.skips_to("To settle up:")
    assert await ada.skips_to("") in ("  ada pays bo 10", "  bo pays ada 10")
    await ada.skips_to("The ledger is in")
    await ada.skips_to("The payments are in")
    assert b'"ada",2000,' in (tmp_path / "night.csv").read_bytes()
    assert b'"payer"' not in (tmp_path / "night.csv").read_bytes()
    assert b'",10,"p' in (tmp_path / "night-payments.csv").read_bytes()


async def test_the_board_says_whom_the_dealer_waits_for(venue):
    ada, _ = await venue.tables(2, game="holdem", seats=3, options={"players": 3})
    assert "Waiting for player 1 to rebuy." in board(ada, waiting_for=[1], needs_rebuy=[1])
    assert "Type bot 1 to call the clock." in board(ada, to_act=1, replaceable=[1])
    assert "player 1 (clock called)" in board(ada, stand_ins=[1])
    assert "type rebuy" in board(ada, ready=[], needs_rebuy=[0])
    ada, _ = await venue.tables(2, game="hearts", seats=4)
    assert "Type bot 1 for a stand-in." in board(ada, waiting_for=[1], replaceable=[1])
    assert "player 1 (bot plays)" in board(ada, stand_ins=[1])


async def test_a_tournament_shows_its_level_and_ends_with_standings(sit):
    ada = await sit("ada", game="holdem", options=AT_ONCE | {"tournament": "turbo"})
    bo = await sit("bo")
    ada.types("start")
    await ada.skips_to("── Hand 1")
    assert "level 1, 1:05 left   next 10/20" in board(ada.table)
    bo.types("ledger", "leave", "hand", "leave")
    await bo.skips_to("player ")
    assert [(await bo.skips_to("")).split()[0] for _ in range(3)] == ["ada", "bo", "Leaving"]
    await bo.skips_to("Your hand")
    await bo.skips_to("Type leave again to do so, or quit")
    assert bo.session.has_place
    bo.types("leave")
    await ada.skips_to("bo leaves the table.")
    await ada.skips_to("bo folds.")
    assert "1 bo (left)" in board(ada.table, ada.session.scene().leavers, to_act=0, playing=[0, 1])
    await ada.skips_to("The game is over.")
    await ada.reads("  1. ada", "  2. bo")
    assert "The game is over.  1. ada  2. bo" in board(ada.table)


async def test_a_verdict_names_who_cut_although_another_has_the_seat(sit):
    ada, bo = await sit("ada"), await sit("bo")
    await ada.table.deal(1)
    await bo.table.leave()
    await sit("cy")
    ada.types("gather")
    assert (await ada.skips_to("  shuffle")).endswith(": ada and bo")
