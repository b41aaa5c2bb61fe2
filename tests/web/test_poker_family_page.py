"""Omaha and the limits in a browser, with the hint, showing cards, the straddle, the time bank and the downloads."""

import asyncio
import re

import pytest
import pytest_asyncio
from playwright.async_api import expect

from cutcard_tools.poker import evaluate
from tests.support.party import until
from tests.web.casino_tables import all_in, assert_all_shows_at_every_size, poker_table, turn_of
from tests.web.visitor import LAN_NAME, TOUCH

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest_asyncio.fixture(loop_scope="session")
async def poker(visit, dealer):
    """`await poker("omaha", [600, 300])`: a visitor on the button, with a phone, and the other seats' wires."""
    wires = []

    async def sit(game, stacks, **options):
        wires.extend(new := await poker_table(dealer.url, stacks, game=game, **options))
        ada = await visit(f"/t/{new[0].table}#{new[0].token}", **TOUCH)
        await ada.cards(4 if game == "omaha" else 2)
        return ada, *new[1:]

    yield sit
    for wire in wires:
        wire.drop()


async def act(wire, action):
    await turn_of(wire)
    await wire.ok("act", action=action)


async def test_a_pot_limit_is_named_and_all_in_is_not_offered_beyond_it(poker):
    ada, bo = await poker("omaha", [1000, 1000])
    await expect(ada.page.locator(".felt-text")).to_have_text("Pot limit · blinds 5 / 10")
    await ada.tap("Pot")
    await expect(ada.controls.get_by_role("button")).to_have_text(["½ pot", "Pot", "Fold", "Call 5", "Raise to 30"])
    await ada.tap("Raise to 30")
    assert (await turn_of(bo))["public"]["bets"] == [30, 10]


@pytest.mark.slow
async def test_all_in_is_offered_within_a_pot_limit_and_a_fixed_limit_has_no_amounts(poker):
    ada, _ = await poker("omaha", [25, 1000])
    await ada.tap("All in")
    await expect(ada.button("All in 25")).to_be_visible()
    ada, _ = await poker("holdem", [1000, 1000], limit="fixed")
    await expect(ada.page.locator(".felt-text")).to_have_text("Fixed limit · blinds 5 / 10")
    await expect(ada.controls.get_by_role("button")).to_have_text(["Fold", "Call 5", "Raise to 20"])


@pytest.mark.slow
async def test_the_page_says_what_the_hand_is_on_each_street(poker):
    ada, bo = await poker("omaha", [1000, 1000])
    hint, hole = ada.page.locator(".hint"), await ada.cards(4)
    await expect(hint).to_have_text(re.compile("You have (.* high|a pair of )"))
    await ada.tap("Call 5")
    await act(bo, "check")
    for cards in (3, 4, 5):
        await act(bo, "check")
        await expect(ada.page.locator(".board .card")).to_have_count(cards)
        value = evaluate(hole, await bo.pile("board"), game="omaha")
        await expect(hint).to_contain_text(f"You have {value.name}")
        await expect(hint.get_by_role("img")).to_have_count(2)
        await ada.tap("Check")


@pytest.mark.slow
@pytest.mark.parametrize("game", ["holdem", "omaha"])
async def test_a_folded_card_is_shown_and_then_the_rest(poker, game):
    ada, bo = await poker(game, [1000, 1000], straddle="optional")
    hole = await ada.cards(4 if game == "omaha" else 2)
    await ada.tap("Fold")
    showing = ada.page.get_by_role("group", name="Show your cards").get_by_role("button")
    await expect(showing).to_have_count(len(hole) + 1)
    await expect(ada.page.locator(".hint")).to_have_text("")
    await ada.finger.tap(showing.first)
    await expect(ada.log).to_contain_text("You show")
    (first,) = await bo.pile("hand:0")
    await expect(ada.page.get_by_role("group", name="Your mucked cards").locator(".card")).to_have_count(len(hole))
    await bo.ok("act", action="show_one", cards=(await bo.hand())[:1])
    await expect(ada.seat(1).locator("[data-card]")).to_have_count(1)
    assert await ada.serious_faults() == []
    await ada.finger.tap(showing.last)
    await expect(showing).to_have_count(0)
    await expect(ada.seat(1)).to_contain_text("Wins 10")
    assert first in hole and sorted(await bo.pile("hand:0")) == sorted(hole)


@pytest.mark.slow
async def test_a_ticked_straddle_is_posted_when_the_seat_is_after_the_big_blind(poker):
    ada, bo, cy, dee = await poker("holdem", [1000] * 4, straddle="optional", pause_s=0.01, bot_s=0)
    await ada.tap("Straddle")
    await expect(ada.button("Straddle")).to_have_attribute("aria-pressed", "true")
    await act(dee, "fold")
    await ada.tap("Fold")
    await act(bo, "fold")
    state = await until(cy, lambda state: state["hand"] == 2)
    assert (state["public"]["bets"], state["to_act"]) == ([20, 0, 5, 10], 1)
    await expect(ada.button("Check, in advance")).to_be_visible()


@pytest.mark.slow
async def test_the_time_bank_follows_the_clock(poker):
    ada, _ = await poker("holdem", [1000, 1000], clock_s=4, time_bank_s=30)
    await expect(ada.page.get_by_role("timer")).to_have_text(re.compile(r"Time bank 2\d s"))


@pytest.mark.slow
async def test_nine_shown_hands_of_omaha_hide_nothing(poker):
    ada, *others = await poker("omaha", [1000, 2000, 1300, 600, 1500, 100, 300, 1200, 400], limit="no")
    for wire in others[2:]:
        await all_in(wire)
    await ada.tap("Call 1,000, all in")
    for wire in others[:2]:
        await all_in(wire)
    await expect(ada.page.locator(".table [data-card]")).to_have_count(41)
    await expect(ada.prompt.locator(".pots-won")).to_be_visible()
    await assert_all_shows_at_every_size(ada)
    assert await ada.serious_faults() == []


@pytest.mark.slow
async def test_the_page_saves_the_same_file_for_a_tracker_as_the_command(poker, dealer, cutcard):
    ada, bo = await poker("omaha", [1000, 1000])
    await ada.tap("Fold")
    await until(bo, lambda state: state["winnings"])
    await ada.tap("Menu", "Earlier hands")
    async with ada.page.expect_download() as download:
        await ada.tap("Download for trackers")
    saved = (await (await download.value).path()).read_text()
    token = await ada.page.evaluate(f"JSON.parse(sessionStorage['cutcard.page.token.{bo.table}'])")
    exported = cutcard("export", bo.table, "--server", dealer.url, "--token", token, "--format", "pokerstars")
    assert saved == exported.stdout and re.search(r"Omaha Pot Limit .*Dealt to ada \[.{11}\]", saved, re.DOTALL)


@pytest.mark.slow
async def test_an_invite_says_what_is_unusual_about_the_game(visit, wire):
    ada = await wire("create", name="ada", game="holdem", options={"limit": "fixed", "straddle": "always"})
    bo = await visit(f"/t/{ada.table}", **TOUCH)
    await expect(bo.page.locator(".join-page")).to_contain_text("Betting: fixed limit; straddle: always")
    await bo.sit("bo")
    await expect(bo.page.locator(".felt-text")).to_have_text("Fixed limit · blinds 5 / 10, straddle 20")


@pytest.mark.slow
async def test_no_plain_button_stands_in_for_the_straddle_while_the_layout_loads(visit, wire, dealer):
    ada = await wire("create", name="ada", game="holdem", options={"straddle": "optional"})
    page, held = await visit("/healthz", **TOUCH), []
    await page.page.route("**/out_of_turn.js", lambda route: held.append(route))
    await page.page.goto(f"http://{LAN_NAME}:{dealer.port}/t/{ada.table}#{ada.token}")
    while not (held and any('"action":"straddle"' in frame for frame in page.frames)):
        await asyncio.sleep(0.02)
    await page.page.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
    assert await page.button("Straddle").count() == 0
    await held[0].continue_()
    await expect(page.button("Straddle")).to_have_attribute("aria-pressed", "false")
