"""Leaving a table and coming back on a phone: the history and the ledger follow, and nothing is bought unasked."""

import json
import re

import pytest
from playwright.async_api import expect

from cutcard_tools.child_dealer import LocalServer
from tests.support.party import until
from tests.support.wire import Wire
from tests.web.tables import join_page, seed_where
from tests.web.visitor import TOUCH

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.slow]

RANGE = {"min_buy_in": 100, "max_buy_in": 2000}


async def bought(wire):
    return {row["name"]: row["bought_in"] for row in (await wire.ok("ledger"))["players"]}


async def leave(visitor):
    await visitor.tap("Menu", "Leave the table", "Leave")
    await expect(visitor.page.get_by_text("Your tables")).to_be_visible()


async def fold_a_hand(host, guest):
    """One hand of a paused table. Gives the guest's cards."""
    await host.ok("start")
    state = await until(host, lambda state: state["to_act"] is not None)
    await host.ok("pause")
    cards = await guest.cards(2)
    await (host.ok("act", action="fold") if state["legal"] else guest.tap("Fold"))
    await until(host, lambda state: state["to_act"] is None)
    return cards


async def test_earlier_hands_and_both_downloads_hold_every_visit(visit, wire):
    ada = await wire("create", name="ada", game="holdem", seats=3, options={"pause_s": 0, "manual_start": True})
    bo = await join_page(visit, ada.table, "bo")
    await bo.tap("Take a seat")
    hands = [await fold_a_hand(ada, bo) for _ in range(2)]
    await leave(bo)
    await bo.tap("Ledger")
    await expect(bo.page.get_by_role("region", name="Ledger").get_by_role("row")).to_have_count(3)
    assert await bo.serious_faults() == []
    async with bo.page.expect_download() as download:
        await bo.tap("Download CSV")
    assert '"bo",1000,' in (await (await download.value).path()).read_text()
    await bo.tap("Return as bo")
    await expect(bo.log).to_contain_text("Round 1: shuffle verified")
    hands.append(await fold_a_hand(ada, bo))

    await bo.tap("Menu", "Earlier hands")
    await bo.dialog.get_by_label("Which").select_option("1")
    for card in hands[0]:
        await expect(bo.dialog.locator(f'.history-rows [data-card="{card}"]')).to_be_visible()
    saved = []
    for label in ("Download the record", "Download PHH"):
        async with bo.page.expect_download() as download:
            await bo.tap(label)
        saved.append((await (await download.value).path()).read_text())
    assert [json.loads(line)["type"] for line in saved[0].splitlines()].count("start") == 2
    assert len(re.findall("^variant", saved[1], re.M)) == 3
    assert all(card in text for text in saved for hand in hands for card in hand)


async def bust(visit, wire, **options):
    """The guest sits down, goes all in and loses."""

    def guest_loses(table):
        while table.game.to_act is not None:
            table.act("call" if table.turn().can("call") else "check")
        return table.winnings()[1] < 0

    create = {"game": "holdem", "seats": 2, "practice": True, "seed": seed_where("holdem", 2, guest_loses)}
    ada = await wire("create", name="ada", **create, options={"pause_s": 0.1, "players": 2} | options)
    bo = await join_page(visit, ada.table, "bo")
    if "min_buy_in" in options:
        await bo.page.get_by_label("Buy in for").fill("100")
    await bo.tap("Take a seat")
    await until(ada, lambda state: state["legal"])
    await ada.ok("act", action="raise", amount=1000)
    await bo.tap(re.compile("^Call|^All in"))
    await expect(bo.controls).to_contain_text("You are out of chips")
    return ada, bo


async def test_a_busted_player_who_returns_buys_nothing_before_or_after_the_end(visit, wire):
    ada, bo = await bust(visit, wire, **RANGE)
    for ending in (False, True):
        if ending:
            await ada.ok("finish")
            await bo.tap("Close")
        await leave(bo)
        await bo.tap("Ledger", "Return as bo")
        await expect(bo.controls).to_contain_text("The game is over" if ending else "You are out of chips")
        assert await bought(ada) == {"ada": 1000, "bo": 100}


async def test_the_join_page_offers_the_range_of_now_however_long_the_table_has_played(visit, wire):
    ada = await wire("create", name="ada", game="holdem", options={"manual_start": True} | RANGE)
    for _ in range(3):  # More events than three pages of a record hold.
        talker = await wire("join", table=ada.table, watch=True)
        for _ in range(520):
            await talker.ok("say", text="hm")
    await ada.ok("configure", options={"chips": 5000, "min_buy_in": 4000, "max_buy_in": 8000})
    bo = await join_page(visit, ada.table, "bo")
    await expect(bo.page.get_by_label("Buy in for 4,000 to 8,000")).to_have_value("5000")
    await bo.tap("Take a seat")
    await expect(bo.seat(1)).to_contain_text("5,000")


async def test_a_removed_player_is_not_asked_for_a_buy_in_that_would_not_count(visit, wire):
    ada = await wire("create", name="ada", game="holdem", options={"manual_start": True} | RANGE)
    bo = await join_page(visit, ada.table, "bo")
    await bo.page.get_by_label("Buy in for").fill("300")
    await bo.tap("Take a seat")
    await expect(bo.prompt).to_be_visible()
    await ada.ok("kick", seat=1)
    await expect(bo.page.get_by_text("You have 300 chips here. Nothing is bought")).to_be_visible()
    await expect(bo.page.get_by_label("Buy in for")).to_have_count(0)
    await bo.tap("Take a seat")
    await expect(bo.seat(1)).to_contain_text("300")


async def test_a_host_who_sets_a_range_is_asked_for_a_buy_in(visit):
    ada = await visit(**TOUCH)
    await ada.finger.tap(ada.page.get_by_text("Table options"))
    await ada.page.get_by_label("Smallest buy-in").fill("200")
    await ada.tap("Play with friends", "Back")
    await expect(ada.page.get_by_label("Smallest buy-in")).to_have_value("200")
    await ada.tap("Play with friends")
    await ada.page.get_by_label("Buy in for 200 to 1,000").fill("250")
    await ada.tap("Open the table")
    await expect(ada.seat(0)).to_contain_text("250")


async def test_heads_up_in_the_rebuy_period_a_busted_player_can_say_im_out(visit, wire):
    ada, bo = await bust(visit, wire, tournament="turbo", rebuy_levels=3)
    await bo.tap("I’m out")
    await expect(bo.log).to_contain_text("ada wins the tournament")
    assert [each["name"] for each in (await until(ada))["tournament"]["standings"]] == ["ada", "bo"]


async def test_the_table_waits_for_a_rebuy_no_longer_than_the_period(visit):
    with LocalServer("--memory", "--limit", "called_clock_s=1") as dealer:

        async def wire(type, **fields):
            await (host := await Wire.open(dealer.url)).ok(type, **fields)
            return host

        def visit_there(path, **options):
            return visit(f"http://127.0.0.1:{dealer.port}{path}", **options)

        ada, bo = await bust(visit_there, wire, tournament="turbo", rebuy_levels=1, level_minutes=0.05)
        await expect(bo.log).to_contain_text("The rebuy period is over")
        await expect(bo.log).to_contain_text("ada wins the tournament")
        ada.drop()


async def test_a_watcher_who_returns_in_a_shared_browser_buys_nothing(visit, wire):
    ada = await wire("create", name="ada", game="holdem", options={"manual_start": True})
    tab = await join_page(visit, ada.table, "cy")
    link = tab.page.url
    await tab.tap("Just watch")
    await leave(tab)
    await tab.page.goto(link)
    await tab.tap("Join as someone else")
    await tab.page.get_by_label("Your name").fill("bo")
    await tab.tap("Take a seat")
    await leave(tab)
    await tab.page.goto(link)
    await tab.tap("Return as cy")
    await expect(tab.button("Take a seat")).to_be_visible()
    assert await bought(ada) == {"ada": 1000, "bo": 1000}
