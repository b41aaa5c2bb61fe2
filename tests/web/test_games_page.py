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


@pytest.mark.slow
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
