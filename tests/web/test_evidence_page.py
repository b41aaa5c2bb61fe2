"""The page's evidence outlasts its tab and its seat, and is added up for the evening."""

import pytest
from playwright.async_api import expect

from tests.web.visitor import PHONE

pytestmark = pytest.mark.asyncio(loop_scope="session")

HIDE = """(hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


async def play_a_round(host):
    await host.ok("deal", count=2)
    await host.ok("gather")


async def test_a_round_is_verified_though_its_tab_was_closed(visit, wire):
    host = await wire("create", name="ada")
    first = await (await visit(f"/t/{host.table}")).sit("bo")
    await host.ok("deal", count=2)
    await first.cards(2)
    second = await visit("/web/icon.svg", beside=first)
    await first.page.close()
    await host.wait_for("went_away")
    await host.ok("deal", count=1)
    await second.page.goto(second.page.url.replace("/web/icon.svg", f"/t/{host.table}"))
    await second.press("Return as bo")
    await second.cards(3)
    await host.ok("gather")
    await second.press("Shuffle verified")
    await expect(second.dialog).to_contain_text("3 cards proved")
    await expect(second.dialog).to_contain_text("Whoever runs the dealer can still look at the cards.")


async def test_the_round_that_was_left_is_checked_on_a_later_visit(visit, wire):
    host = await wire("create", name="ada")
    bo = await (await visit(f"/t/{host.table}", size=PHONE)).sit("bo")
    await play_a_round(host)
    await host.ok("deal", count=2)
    await host.ok("move", source="hand:0", to="table", cards=(await host.hand())[:1], face="up")
    await bo.cards(2)
    await bo.press("Menu", "Leave the table", "Leave")
    await expect(bo.page.get_by_role("heading", name="Pull up a chair.")).to_be_visible()
    await bo.page.reload()
    await expect(bo.page.locator(".evenings")).to_contain_text("will be checked when its hand is over")
    await host.ok("gather")
    words = "Your last round: shuffle verified. 2 of 2 rounds verified. None had a cut withheld."
    await expect(bo.page.locator(".evenings")).to_contain_text(words)
    assert await bo.page.evaluate("localStorage['cutcard.page.round_logs']") == "[]"


async def test_a_phone_that_is_put_away_holds_nobody_up_and_the_evening_says_who_did(visit, wire):
    host = await wire("create", name="ada")
    bo = await (await visit(f"/t/{host.table}", size=PHONE, touch=True)).sit("bo")
    for hidden in (True, False):
        answered = len(bo.frames)
        await bo.page.evaluate(HIDE, hidden)
        while not any(frame.startswith('{"type":"ok","seq"') for frame in bo.frames[answered:]):
            await host.view()
        await play_a_round(host)
    assert [event["type"] for event in host.events].count("cuts_called") == 1
    await wire("join", table=host.table, name="<b>cy", pledge="ab" * 32)
    await play_a_round(host)
    await bo.press("A cut was withheld")
    summary = "1 of 3 rounds verified, 1 without your cut. Cuts late or withheld: <b>cy once."
    await expect(bo.dialog).to_contain_text(summary)
    await bo.page.reload()
    await bo.press("A cut was withheld")
    await expect(bo.dialog).to_contain_text(summary)
