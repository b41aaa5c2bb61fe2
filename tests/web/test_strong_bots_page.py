"""The choice between quick and strong bots, on the start page and in the game's settings."""

import pytest
from playwright.async_api import expect

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.slow]

WAITING = {"manual_start": True}


def bots(place):
    return place.get_by_role("combobox", name="Bots", exact=True)


def chosen(place):
    return bots(place).locator("option:checked")


async def test_the_start_page_offers_strong_bots_where_the_game_has_them(visit):
    ada = await visit()
    await ada.page.get_by_role("radio", name="hold").check()
    await ada.page.get_by_text("Table options").click()
    await expect(ada.page.get_by_label("Small blind")).to_be_visible()
    await expect(bots(ada.page)).to_have_count(0)
    await ada.page.get_by_role("radio", name="Cribbage").check()
    await expect(chosen(ada.page)).to_have_text("Quick")
    await bots(ada.page).select_option(label="Strong")
    await ada.press("Play against bots")
    await ada.cards(6)
    assert any('"strong_bots":true' in frame for frame in ada.frames)
    await ada.press("Menu", "Game settings")
    await expect(chosen(ada.dialog)).to_have_text("Strong")


async def test_strong_bots_chosen_for_one_game_do_not_spoil_a_table_of_holdem(visit):
    ada = await visit()
    await ada.page.get_by_role("radio", name="Cribbage").check()
    await ada.page.get_by_text("Table options").click()
    await bots(ada.page).select_option(label="Strong")
    await ada.page.get_by_role("radio", name="hold").check()
    await ada.press("Play against bots")
    await ada.cards(2)


async def test_the_host_changes_the_bots_in_the_game_settings(seated):
    ada, bo = await seated(game="hearts", seats=4, others=1, bots=2, options=WAITING)
    for before, after in [("Quick", "Strong"), ("Strong", "Quick")]:
        await ada.press("Menu", "Game settings")
        await expect(chosen(ada.dialog)).to_have_text(before)
        await bots(ada.dialog).select_option(label=after)
        await ada.press("Save")
        await expect(ada.log).to_contain_text(f"{after.lower()} bots")
        assert (await bo.view())["options"]["strong_bots"] is (after == "Strong")


async def test_the_settings_of_holdem_have_no_choice_of_bots(seated):
    (ada,) = await seated(game="holdem", bots=1, options=WAITING)
    await ada.press("Menu", "Game settings")
    await expect(ada.dialog.get_by_label("Small blind")).to_be_visible()
    await expect(bots(ada.dialog)).to_have_count(0)
