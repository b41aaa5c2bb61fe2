"""A hand of each game in a browser, played to its result against house bots."""

import re
from itertools import combinations

import pytest
from playwright.async_api import expect

from tests.web.visitor import PHONE

pytestmark = pytest.mark.asyncio(loop_scope="session")


def one_hand(game, bots, **options):
    options |= {"bot_s": 0, "pause_s": 0, "hands": 1, "players": bots + 1}
    return {"game": game, "bots": bots, "seats": bots + 1, "practice": True, "seed": 1, "options": options}


async def my_turn(visitor):
    """Waits for the visitor's turn, or gives False at the hand's end."""
    turn = visitor.page.locator(".action-bar.mine")
    await turn.or_(visitor.page.get_by_text("That was the last hand")).wait_for()
    return await turn.count() > 0


async def test_one_click_on_the_start_page_deals_cards_against_bots(visit):
    ada = await visit(size=PHONE)
    await expect(ada.button("Play against bots")).to_be_enabled()
    assert await ada.serious_faults() == []
    await ada.press("Play against bots", "Add bot")
    await ada.cards(2)
    await expect(ada.page.locator(".seat .name", has_text="bot")).to_have_count(4)


@pytest.mark.slow
async def test_holdem_for_ten_fits_a_small_phone_and_is_played_to_its_result(seated):
    ada, *_ = await seated(**one_hand("holdem", 9, clock_s=60), name="W" * 40, browser={"size": PHONE})
    assert await my_turn(ada)
    await expect(ada.page.get_by_role("timer")).to_have_text(re.compile(r"\d+ s"))
    await expect(ada.controls.locator("> button")).to_have_text([re.compile(x) for x in ("Fold", "Call", "Raise to")])
    nameplates = [await nameplate.bounding_box() for nameplate in await ada.page.locator(".nameplate, .board").all()]
    assert len(nameplates) == 11
    assert all(0 <= box["x"] <= PHONE[0] - box["width"] for box in nameplates)
    for a, b in combinations(nameplates, 2):
        axes = (("x", "width"), ("y", "height"))
        assert any(a[at] + a[size] <= b[at] or b[at] + b[size] <= a[at] for at, size in axes), (a, b)
    assert await ada.serious_faults() == []

    await ada.page.get_by_label("Amount", exact=True).fill("222")
    await ada.press("Raise to 222")
    await expect(ada.log).to_contain_text("You raise to 222")
    while await my_turn(ada):
        await ada.press(re.compile("^(Call|Check)"))
    await expect(ada.prompt).to_contain_text(re.compile(r"wins? [\d,]+"))
    chips = await ada.page.locator(".nameplate .line").all_inner_texts()
    assert sum(int(each.replace(",", "")) for each in chips) == 10_000


async def test_with_top_up_a_busted_seat_is_not_waited_for(seated):
    options = {"top_up": True, "pause_s": 60}
    ada, bo = await seated(others=1, game="holdem", seats=2, practice=True, seed=1, options=options)
    await ada.press("All in", "All in 1,000")
    while (await bo.wait_for("state_changed"))["state"]["to_act"] != bo.seat:
        pass
    await bo.ok("act", action="call")
    await expect(ada.log).to_contain_text("End of hand 1")
    assert sorted((await bo.view())["state"]["chips"]) == [0, 2000]
    await expect(ada.controls).to_have_text("The next hand is on its way.")
    await expect(ada.log).to_contain_text("You have queen high")

    await bo.ok("sit", out=True)
    await expect(ada.controls).to_have_text("Waiting for player 1")


async def test_blackjack_is_played_to_its_result(seated):
    ada, *_ = await seated(**one_hand("blackjack", 2))
    await ada.press("50", "Bet 50")
    while await my_turn(ada):
        await ada.press(re.compile("Stand|Decline"))
    await expect(ada.log).to_contain_text("You stand")
    await expect(ada.page.locator(".dealer .back")).to_have_count(0)
    outcome = re.fullmatch(r"The dealer .*\. You (win 50|lose 50|break even)\.", await ada.prompt.inner_text())
    chips = {"win 50": "1,050", "lose 50": "950", "break even": "1,000"}[outcome[1]]
    await expect(ada.page.locator(".mine .nameplate .line")).to_have_text(chips)


async def test_pinochle_is_bid_melded_and_played_to_its_score(seated):
    ada, *_ = await seated(**one_hand("pinochle", 3))
    await ada.page.get_by_label("Amount", exact=True).fill("900")
    await ada.press("Bid 900", "Hearts")
    await expect(ada.button("Pass 0 of 4")).to_be_disabled()
    await ada.pick(*list(dict.fromkeys(await ada.cards(16)))[:4])
    await ada.press("Pass 4 of 4")
    playable, restricted = ada.hand.and_(ada.page.locator('[aria-disabled="false"]')), False
    for held in range(12, 0, -1):
        assert await my_turn(ada)
        restricted |= await playable.count() < held
        await playable.first.dblclick(position={"x": 8, "y": 30})
    assert restricted
    await expect(ada.prompt).to_have_text("You miss the bid of 900.")
    await expect(ada.page.get_by_role("row", name="Game")).to_contain_text("−900")


@pytest.mark.slow
async def test_a_game_that_the_page_does_not_know_gets_plain_buttons(seated):
    def renamed(frame):
        return frame | {"view": frame["view"] | {"game": "binokel"}} if "view" in frame else frame

    ada, *_ = await seated(**one_hand("pinochle", 3), browser={"tamper": renamed})
    await expect(ada.page.get_by_role("heading", level=1)).to_contain_text("Binokel")
    await ada.page.get_by_label("Amount", exact=True).fill("900")
    await ada.press("Bid 900", "Trump spades")
    await expect(ada.button("Give")).to_be_disabled()
    await ada.pick(*list(dict.fromkeys(await ada.cards(16)))[:4])
    await ada.press("Give")
    await ada.cards(12)
    await expect(ada.page.get_by_role("region", name="The game")).to_contain_text("Trumpspades")
