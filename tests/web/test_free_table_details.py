"""Notes, a small phone on its side, and the words of the log and the code box."""

import pytest
from playwright.async_api import expect

from tests.web.test_free_table_games import play
from tests.web.visitor import TOUCH

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.slow]


async def test_a_tap_outside_saves_a_new_note_and_keeps_half_of_one(seated):
    ada, bo = await seated(others=1, browser=TOUCH)
    about, outside = ada.dialog.get_by_label("About"), (195, 12)
    await ada.finger.tap(ada.button("Notes"))
    await about.fill("Trump")
    await ada.finger.tap(outside, ada.button("Notes"))
    await expect(about).to_have_value("Trump")
    await ada.dialog.get_by_label("Note", exact=True).fill("Spades")
    await ada.finger.tap(outside)
    await expect(ada.page.locator(".note-strip")).to_contain_text("Spades")
    assert (await bo.view())["notes"] == {"Trump": "Spades"}
    await ada.finger.tap(ada.button("Notes"))
    await expect(about).to_have_value("")


async def test_the_hand_and_its_buttons_fit_a_small_phone_on_its_side(seated):
    ada, bo, *_ = await seated(others=3, practice=True, browser={"size": (568, 320), "touch": True})
    await play(bo, "2c", "3c")
    await bo.ok("move", source="deck", to="hand:0", count=13)
    await ada.cards(13)
    for each in [*await ada.hand.all(), *await ada.controls.get_by_role("button").all()]:
        await expect(each).to_be_in_viewport(ratio=0.99, timeout=2000)


async def test_the_log_words_a_pass_that_is_picked_up_and_a_watcher_who_sits_down(seated, visit):
    ada, bo = await seated(others=1, practice=True)
    await bo.ok("move", source="deck", to="pass:1", count=3, face="down")
    await bo.ok("move", source="pass:1", to="hand:1", keep=0)
    await expect(ada.log).to_contain_text("player 1 picks up what was passed: 3 cards")
    zed = await visit(f"/t/{bo.table}", **TOUCH)
    await zed.page.get_by_label("Your name").fill("Zed")
    await zed.finger.tap(zed.button("Just watch"))
    await zed.prompt.wait_for()
    await zed.finger.tap(zed.button("Take a seat"))
    await bo.wait_for("left")
    await bo.ok("say", text="welcome")
    for visitor in (ada, zed):
        await expect(visitor.log).to_contain_text("welcome")
        await expect(visitor.log).not_to_contain_text("Zed (")
        await expect(visitor.log).not_to_contain_text("leaves")


async def test_a_wrong_code_or_a_foreign_link_leaves_a_box_to_try_again(visit):
    ada = await visit(**TOUCH)
    await ada.page.get_by_role("radio", name="Hearts").wait_for(state="attached")
    for text, answer in [
        ("https://example.invalid/x?y=1", "not a table\u2019s code"),
        ("2222 2222", "no table with that code"),
        ("http://a.bc/d", "not a table\u2019s code"),
    ]:
        await ada.page.get_by_label("Have a table code?").fill(text)
        await ada.finger.tap(ada.button("Join by code"))
        await expect(ada.page.get_by_role("alert")).to_contain_text(answer)
        await expect(ada.page.get_by_role("alert")).to_be_in_viewport()
