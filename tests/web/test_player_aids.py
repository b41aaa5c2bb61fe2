"""Alerts, keys, earlier hands and downloads, which every game has."""

import json
import re

import pytest
from playwright.async_api import expect

from tests.support.games import AT_ONCE
from tests.support.party import until
from tests.support.wire import Wire
from tests.web.casino_tables import turn_of

pytestmark = pytest.mark.asyncio(loop_scope="session")

HEADS_UP = {"game": "holdem", "seats": 2, "practice": True, "seed": 1, "options": AT_ONCE}

COUNT_ALERTS = """() => {
  window.alerts = {notes: 0, vibrations: 0};
  const {start} = OscillatorNode.prototype;
  OscillatorNode.prototype.start = function (at) { alerts.notes++; start.call(this, at); };
  navigator.vibrate = () => alerts.vibrations++;
}"""


@pytest.mark.slow
async def test_a_turn_rings_vibrates_and_changes_the_title_until_each_is_muted(seated):
    ada, bo = await seated(others=1, **HEADS_UP)
    await ada.press("Call 5")
    await ada.page.evaluate(COUNT_ALERTS)
    await turn_of(bo)
    await expect(ada.page).to_have_title(re.compile("^Texas"))
    await bo.ok("act", action="raise", amount=20)
    await expect(ada.page).to_have_title(re.compile("^Your turn"))
    await ada.press("Menu")
    assert await ada.page.evaluate("alerts") == {"notes": 2, "vibrations": 1}

    for label in ("Sound", "Vibration", "Tab title"):
        await ada.dialog.get_by_label(label).uncheck()
    await ada.page.reload()
    await ada.press("Call 10")
    await ada.page.evaluate(COUNT_ALERTS)
    await turn_of(bo)
    await bo.ok("act", action="check")
    await expect(ada.prompt).to_have_text("Your turn")
    assert await ada.page.evaluate("alerts") == {"notes": 0, "vibrations": 0}
    await expect(ada.page).to_have_title(re.compile("^Texas"))


@pytest.mark.slow
async def test_a_letter_presses_its_button_but_not_in_the_chat_or_once_switched_off(seated):
    ada, bo = await seated(others=1, **HEADS_UP)
    await expect(ada.button("Fold")).to_have_attribute("aria-keyshortcuts", "F")
    await ada.page.get_by_label("Chat", exact=True).press("f")
    await ada.prompt.click()
    await ada.page.keyboard.press("Control+f")
    await ada.page.keyboard.press("c")
    await turn_of(bo)
    await bo.ok("act", action="raise", amount=20)
    await ada.press("Menu")
    await ada.page.keyboard.press("f")
    await ada.dialog.get_by_label("Keyboard shortcuts").uncheck()
    await ada.press("Close")
    await ada.page.keyboard.press("f")
    await ada.press("Call 10")
    await expect(ada.log).to_contain_text(re.compile("You call 5.*You call 10"))


@pytest.mark.slow
async def test_a_game_of_cards_is_played_by_keys_alone(seated):
    ada, *_ = await seated(bots=3, game="hearts", practice=True, seed=1, options=AT_ONCE)
    await ada.cards(13)
    for key in ("ArrowRight", "Space") * 3:
        await ada.page.keyboard.press(key)
    await ada.page.keyboard.press("p")
    await expect(ada.log).to_contain_text("You pass")


@pytest.mark.slow
async def test_a_digit_presses_the_button_of_that_number(seated):
    ada, *_ = await seated(bots=3, game="spades", practice=True, seed=1, options=AT_ONCE)
    await expect(ada.button("Bid 4")).to_have_attribute("aria-keyshortcuts", "4")
    await ada.page.keyboard.press("4")
    await expect(ada.log).to_contain_text("You bid 4")


@pytest.mark.slow
async def test_any_earlier_hand_is_stepped_through_with_only_the_cards_that_were_seen(visit, dealer, cutcard):
    ada, bo = [await Wire.open(dealer.url) for _ in range(2)]
    await ada.ok("create", name="ada", game="holdem", seats=2, options=AT_ONCE)
    await bo.ok("join", table=ada.table, name="bo")
    held = {}
    for hand in range(1, 61):
        state = await until(ada, lambda state, hand=hand: state["hand"] == hand)
        held[hand] = sorted(await ada.hand())
        await (ada, bo)[state["to_act"]].ok("act", action="fold")
    page = await visit(f"/t/{ada.table}#{ada.token}")
    await page.press("Menu", "Earlier hands")
    await expect(page.dialog.get_by_label("Which")).to_have_value("60")
    faces = page.dialog.locator("dl [data-card]")
    for hand in (60, 1, 23):
        await page.dialog.get_by_label("Which").select_option(str(hand))
        await expect(page.dialog).to_contain_text("Step 1 of 2")
        await expect(page.dialog).to_contain_text("the big blind, 10")
        assert await faces.evaluate_all("all => all.map((card) => card.dataset.card).sort()") == held[hand]
    await page.press("Next step")
    await expect(page.dialog).to_contain_text(re.compile("You fold.*bo wins 10"))
    assert await page.serious_faults() == []

    token = await page.page.evaluate(f"JSON.parse(sessionStorage['cutcard.page.token.{ada.table}'])")
    for label, format, read in (("Download the record", "jsonl", json.loads), ("Download PHH", "phh", str)):
        async with page.page.expect_download() as download:
            await page.press(label)
        saved = (await (await download.value).path()).read_text()
        exported = cutcard("export", ada.table, "--server", dealer.url, "--token", token, "--format", format).stdout
        assert len(saved) > 10_000 and [*map(read, saved.splitlines())] == [*map(read, exported.splitlines())]
    bo.drop()


@pytest.mark.slow
async def test_a_late_watcher_is_told_what_led_to_the_present_and_can_step_through_it(visit, dealer):
    ada, bo = [await Wire.open(dealer.url) for _ in range(2)]
    await ada.ok("create", name="ada", **HEADS_UP)
    await bo.ok("join", table=ada.table, name="bo")
    await turn_of(ada)
    await ada.ok("act", action="raise", amount=35)
    await ada.ok("say", text="between us")
    cy = await Wire.open(dealer.url)
    await cy.ok("join", table=ada.table, name="cy", watch=True)
    late = await visit(f"/t/{ada.table}#{cy.token}")
    await late.prompt.wait_for()
    await bo.ok("act", action="call")
    await expect(late.log).to_contain_text(re.compile("bo posts the big blind, 10.*ada raises to 35.*bo calls 25"))
    await expect(late.log).not_to_contain_text("between us")
    await late.press("Menu", "Earlier hands")
    await expect(late.dialog).to_contain_text("Step 1 of 3")
    await expect(late.dialog.locator("[data-card]")).to_have_count(0)
    await late.page.keyboard.press("End")
    await expect(late.dialog.locator("dl [data-card]")).to_have_count(3)
    for wire in (ada, bo):
        wire.drop()


@pytest.mark.slow
async def test_a_free_tables_rounds_are_stepped_through_move_by_move(seated):
    ada, bo = await seated(others=1, seats=2)
    await bo.ok("move", source="deck", to="table", count=2, face="up")
    laid = await bo.pile("table")
    await ada.press("Menu", "Earlier rounds")
    await ada.dialog.get_by_label("Step", exact=True).wait_for()
    await expect(ada.dialog).to_contain_text("Step 1 of")
    await ada.page.keyboard.press("End")
    await expect(ada.dialog).to_contain_text("from the deck to the table")
    shown = await ada.dialog.locator("dl [data-card]").evaluate_all("all => all.map((card) => card.dataset.card)")
    assert sorted(shown) == sorted(laid)
