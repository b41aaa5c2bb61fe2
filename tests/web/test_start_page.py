"""The start page's list of games and their options, which come from what each game says of itself."""

import pytest
from playwright.async_api import expect

from tests.support.wire import Wire
from tests.web.visitor import PHONE, TOUCH

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def picking(visit, title, **browser):
    ada = await visit(**browser)
    await ada.page.get_by_role("radio", name=title).check()
    await ada.page.get_by_text("Table options").click()
    return ada


@pytest.mark.slow
async def test_every_game_is_listed_with_its_rules_and_the_buttons_stay_in_sight(visit, dealer):
    wire = await Wire.open(dealer.url)
    games = (await wire.ok("games"))["games"]
    wire.drop()
    ada = await visit(size=(320, 568))
    await expect(ada.button("Play against bots")).to_be_enabled()
    await expect(ada.button("Play against bots")).to_be_in_viewport(ratio=1)
    await ada.page.get_by_text("Rules", exact=True).click()
    assert len(games) >= 9
    for game in games:
        await ada.page.get_by_role("radio", name=game["title"]).check()
        await expect(ada.page.locator(".game-summary")).to_contain_text(game["about"]["summary"])
        await expect(ada.page.locator(".rules p")).to_have_text(game["about"]["rules"])


@pytest.mark.slow
async def test_a_games_options_reach_its_table_and_wrong_ones_are_named_by_their_labels(visit):
    ada = await picking(visit, "Oh hell", size=PHONE)
    await ada.page.get_by_label("Seats").select_option("7")
    await ada.page.get_by_label("The bids may not add up").uncheck()
    slips = {"0": "at least 1", "1,000": "at most 17", "five": "a number", "2.5": "a whole number", " 5 ": ""}
    for typed, rule in slips.items():
        await ada.page.get_by_label("Cards in the first hand").fill(typed)
        await ada.button("Play against bots").press("Enter")
        if rule:
            await expect(ada.page.get_by_role("alert")).to_have_text(f"“Cards in the first hand” must be {rule}.")
    await ada.cards(5)
    await expect(ada.page.locator(".nameplate")).to_have_count(7)
    assert any('"manual_rematch":true' in frame for frame in ada.frames)
    await ada.press("Menu", "Rules")
    await expect(ada.dialog).to_contain_text("Cards in the first hand5")
    await expect(ada.dialog).to_contain_text("The bids may not add up to the tricksNo")


@pytest.mark.slow
async def test_a_choice_keeps_its_type_and_a_blank_field_means_zero_where_the_game_says_so(visit):
    ada = await picking(visit, "Cribbage")
    await ada.page.get_by_label("Play to").select_option("61")
    await ada.press("Play with friends")
    await expect(ada.dialog).to_be_visible()
    assert any('"target":61' in frame for frame in ada.frames)

    bo = await picking(visit, "Spades")
    await bo.page.get_by_label("A side loses at").fill("")
    await bo.press("Play with friends")
    await expect(bo.dialog).to_be_visible()
    await bo.press("Close", "Menu", "Rules")
    await expect(bo.dialog).to_contain_text("A side loses at minusNever")


@pytest.mark.slow
@pytest.mark.parametrize(("address", "name"), [("/", "Join by code"), ("/t/{}", "Take a seat")])
async def test_no_control_is_shown_before_its_place_on_the_page_is_known(visit, wire, address, name):
    host = await wire("create", name="ada", game="holdem", options={"min_buy_in": 100, "max_buy_in": 2000})
    bo = await visit(address.format(host.table), **TOUCH)
    await bo.button(name).wait_for()
    with bo.stalled():
        await bo.page.reload()
        await bo.page.get_by_role("heading").wait_for()
        assert await bo.page.locator("button, input").count() == 0
    await expect(bo.button(name)).to_be_enabled()
