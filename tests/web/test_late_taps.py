"""A tap acts on what the player saw, or not at all."""

import asyncio
import re
import time

import pytest
from playwright.async_api import expect

from tests.web.casino_tables import turn_of
from tests.web.finger import point_on
from tests.web.test_free_table_games import play
from tests.web.test_player_aids import HEADS_UP
from tests.web.test_taps import sizes
from tests.web.visitor import TOUCH

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.slow]

MOVED_ON = "The table moved on"


async def in_a_trick(seated):
    """Two cards lie on the table, and ada holds 4c and 5c."""
    ada, bo = await seated(others=1, practice=True, browser=TOUCH)
    await play(bo, "2c")
    await play(bo, "3c")
    await bo.ok("move", source="deck", to="hand:0", count=2)
    await ada.cards(2)
    return ada, bo


async def take_trick(wire):
    await wire.ok("move", source="table", to="tricks:1", keep=0, face="down")


async def test_a_stalled_tap_neither_takes_nor_leads_the_next_trick(seated):
    ada, bo = await in_a_trick(seated)
    with ada.stalled():
        await ada.finger.tap(ada.button("Take trick"))
        await take_trick(bo)
        await play(bo, "6c", "7c")
    await expect(ada.page.get_by_role("alert")).to_contain_text(MOVED_ON, timeout=5000)
    with ada.stalled():
        await ada.finger.tap(ada.card("4c"), ada.button("Play"))
        await take_trick(bo)
    await expect(ada.page.get_by_role("alert")).to_contain_text(MOVED_ON)
    assert await sizes(ada, bo) == {"hand:0": 2, "tricks:1": 4}


async def test_a_play_at_the_same_time_as_others_counts_but_not_one_that_they_overtook_long_ago(seated):
    ada, bo = await in_a_trick(seated)
    await ada.finger.tap(ada.card("4c"))
    with ada.stalled():
        await ada.finger.tap(ada.button("Play"))
        await play(bo, "6c")
    assert await ada.cards(1) == ["5c"]
    with ada.stalled():
        await ada.finger.tap(ada.card("5c"), ada.button("Play"))
        await play(bo, "7c")
        await asyncio.sleep(2.1)
    await expect(ada.page.get_by_role("alert")).to_contain_text(MOVED_ON, timeout=5000)
    assert await sizes(ada, bo) == {"hand:0": 1, "table": 5}


async def test_a_move_is_refused_while_offline_and_one_that_was_lost_happens_once(seated):
    ada, bo = await in_a_trick(seated)
    await ada.page.route("**/healthz", lambda route: route.abort())
    with ada.stalled(dropped=True):
        await ada.finger.tap(ada.button("Draw"))
        await ada.disconnect()
    await expect(ada.page.get_by_text("Reconnecting")).to_be_visible()
    await ada.finger.drag(ada.card("4c"), ada.page.locator(".felt"))
    await expect(ada.page.get_by_role("alert")).to_contain_text("You are offline", timeout=5000)
    await ada.page.unroute("**/healthz")
    await ada.cards(3)
    assert await sizes(ada, bo) == {"hand:0": 3, "table": 2}


async def test_take_trick_ignores_a_late_tap_on_play_and_play_takes_a_quick_one(seated):
    ada, bo = await in_a_trick(seated)
    await ada.button("Take trick").wait_for()
    await ada.finger.tap_at(time.time(), ada.card("4c"))
    spot, start = await point_on(ada.button("Play")), time.time()
    await ada.finger.tap_at(start, spot)
    await ada.cards(1)
    await expect(ada.controls).to_have_attribute("aria-disabled", "false")
    await ada.finger.tap_at(start + 0.5, ada.button("Take trick"))
    assert "tricks:0" not in await sizes(ada, bo)
    await ada.finger.tap(ada.button("Take trick"))
    await expect(ada.log).to_contain_text("You take the trick")


async def test_a_tap_aimed_at_an_advance_call_does_not_raise(seated):
    options = HEADS_UP["options"] | {"manual_start": True}
    ada, bo, cy = await seated(others=2, browser=TOUCH, **HEADS_UP | {"seats": 3, "options": options})
    await ada.press("Start the game", "Call 10")
    await turn_of(bo)
    await bo.ok("act", action="raise", amount=20)
    await expect(ada.button("Call 10, in advance")).to_be_enabled()
    await turn_of(cy)
    start = time.time()
    await cy.ok("act", action="call")
    await ada.finger.tap_at(start + 0.25, ada.button(re.compile("^Raise to")))
    await ada.finger.tap(ada.button("Call 10"))
    await expect(ada.log).to_contain_text(re.compile("You call 10.*You call 10"))
    await expect(ada.log).not_to_contain_text("You raise")


async def test_a_second_tap_does_nothing_on_the_next_page(visit):
    ada = await visit("/t/22222222", **TOUCH)
    link = ada.page.get_by_role("link", name="Start a table of your own")
    gone = ada.page.get_by_role("heading", name="No table here")
    count_clicks = "window.clicks = 0; document.addEventListener('click', () => window.clicks++)"
    await ada.page.add_init_script(count_clicks)
    await gone.wait_for()
    box = await link.bounding_box()
    spot = box["x"] + box["width"] - 60, box["y"] + box["height"] / 2
    await ada.finger.double_tap(spot, ada.page.get_by_role("radio", name="Hearts").wait_for(state="attached"))
    assert await ada.page.evaluate("clicks") == 0

    # The start page is scrolled until Join by code lies where the link will be.
    await ada.page.get_by_label("Have a table code?").fill("2222 2222")
    await ada.page.locator("main").evaluate("main => (main.style.paddingBottom = '100vh')")
    _, y = await point_on(ada.button("Join by code"))
    await ada.page.evaluate("by => scrollBy(0, by)", y - spot[1])
    await asyncio.sleep(1.5)  # The finger's clock has run ahead.
    start = time.time()
    await ada.finger.tap_at(start, spot)
    await gone.wait_for()
    await ada.finger.tap_at(start + 0.5, spot)
    assert await ada.page.evaluate("clicks") == 1
