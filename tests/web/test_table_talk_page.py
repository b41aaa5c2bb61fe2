"""The log, the chat and the verdicts outlast the tab, and links work as they are pasted."""

import re

import pytest
from playwright.async_api import expect

from tests.support.wire import Wire
from tests.web.visitor import TOUCH

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.slow]


async def say(visitor, text):
    await visitor.page.get_by_label("Chat", exact=True).fill(text)
    await visitor.press("Send")


async def test_the_log_and_the_verdicts_outlast_the_tab_and_catch_up(seated, visit):
    ada, bo = await seated(others=1)
    await ada.press("Deal…", "Deal", "Deck…", "Gather all the cards", "Gather")
    await expect(ada.log).to_contain_text("Round 1: shuffle verified")
    await ada.page.close()
    await bo.wait_for("went_away")
    await bo.ok("say", text="are you there?")
    await bo.ok("move", source="deck", to="hand:1", count=1)
    back = await visit(f"/t/{bo.table}", beside=ada)
    await back.press("Return as ada")
    await expect(back.button("Shuffle verified")).to_be_visible()
    await bo.ok("say", text="welcome back")
    await expect(back.log).to_contain_text(re.compile("You deal.*verified.*are you there.*draws a card.*welcome back"))
    await back.page.reload()
    await bo.ok("say", text="during the reload")
    await expect(back.log.locator(".chat")).to_have_text([re.compile(each) for each in ("there", "back", "reload")])


async def test_chat_is_not_lost_to_a_reload_a_pasted_tab_or_a_refusal(seated):
    refusing = False

    def tamper(frame):
        return (
            {"type": "error", "code": "unavailable", "message": "no"}
            if refusing and "seq" in frame and frame["type"] == "ok"
            else frame
        )

    ada, bo = await seated(others=1, browser=TOUCH | {"size": (1280, 800), "tamper": tamper})
    await say(ada, "ada\t12")
    assert (await bo.wait_for("said"))["text"] == "ada 12"
    with ada.stalled(dropped=True):
        await say(ada, "just before the reload")
    await ada.page.reload()
    await expect(ada.log.locator(".chat")).to_have_text(["You: ada 12", "You: just before the reload"])
    refusing = True
    await say(ada, "keep this")
    await expect(ada.page.get_by_role("alert")).to_be_visible()
    await expect(ada.page.get_by_label("Chat", exact=True)).to_have_value("keep this")


async def test_the_invitation_stays_open_through_a_deal(seated):
    ada, bo = await seated(others=1)
    await ada.press("Deck…", "Pass the button", "Invite")
    await bo.wait_for("button_moved")
    await bo.ok("deal", count=1)
    await expect(ada.log).to_contain_text("player 1 deals")
    await expect(ada.dialog).to_have_accessible_name("Invite friends")


async def test_a_link_works_as_it_is_pasted_and_a_full_or_gone_table_says_so(visit, dealer):
    host, guest = await Wire.open(dealer.url), await Wire.open(dealer.url)
    await host.ok("create", name="ada", seats=2)
    await guest.ok("join", table=host.table, name="bo")
    dee = await visit()
    home = dee.page.url
    for ending in (".", ").", "?utm_source=chat"):
        await dee.page.goto(f"{home}t/{host.table}{ending}")
        await expect(dee.page.get_by_text("Every seat is taken")).to_be_visible()
    await dee.page.goto(f"{home}t/ZZZZZZZZ#{'0' * 32}")
    await expect(dee.page.get_by_role("heading")).to_have_text("No table here")
    await expect(dee.page.get_by_role("alert")).to_contain_text("no table with that code")
    await expect(dee.button("Take a seat")).to_have_count(0)

    async def paste(text):
        await dee.page.goto(home)
        await dee.page.get_by_label("Your name").fill("dee")
        await dee.page.get_by_label("Have a table code?").fill(text)
        await dee.press("Join by code")

    await paste(f"Come and play: {home}t/{host.table.lower()}?utm_source=chat, see you!")
    await dee.press("Just watch")
    await expect(dee.prompt).to_have_text("You are watching.")
    await paste(f"({home}t/{host.table}#{guest.token}).")
    await expect(dee.page.locator(".mine .name")).to_have_text("bo")
    await dee.page.goto(f"{home}t/{host.table}?fbclid=1#{host.token}.")
    await expect(dee.page.locator(".mine .name")).to_have_text("ada")


async def test_a_private_dealer_asks_for_its_key_in_plain_words(visit, serve_process):
    private = serve_process("--memory", "--create-key", "open sesame")
    ada = await visit(f"http://127.0.0.1:{private.port}/")
    await ada.press("Play with friends")
    await expect(ada.page.get_by_role("alert")).to_contain_text("type the key that you got")
    await ada.page.get_by_label("This dealer’s key").fill("open sesame")
    await ada.press("Play with friends")
    await expect(ada.dialog).to_have_accessible_name("Invite friends")
