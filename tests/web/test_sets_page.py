"""Picking sets of cards, forms of one action, and a game's refusal, at a real dealer."""

import os
from pathlib import Path
from unittest.mock import patch

import pytest
from playwright.async_api import expect

from cutcard_tools.child_dealer import LocalServer
from tests.web.tables import table
from tests.web.visitor import TOUCH

pytestmark = pytest.mark.asyncio(loop_scope="session")

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def dealer(chromium, tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    (info := site / "sets-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: sets\nVersion: 1\n")
    games = [f"{name.lower()} = tests.support.laying_game:{name}" for name in ("Laying", "Bidding", "Showing")]
    (info / "entry_points.txt").write_text("\n".join(["[cutcard.games]", *games]))
    with patch.dict(os.environ, PYTHONPATH=f"{site}{os.pathsep}{ROOT}"), LocalServer("--memory") as server:
        yield server


async def lit(visitor):
    cards = visitor.page.locator(".hand [data-card]:not(.dim)")
    return set(await cards.evaluate_all("all => all.map(card => card.dataset.card)"))


async def test_a_finger_picks_a_set_and_tries_again_after_a_refusal(seated):
    ada, _ = await seated(**table("laying", 2, others=1), browser=TOUCH)
    await expect(ada.controls.get_by_role("button")).to_have_text(["Pass", "Lay"])
    await ada.touch("Kh")
    await expect(ada.card("Kh")).to_have_attribute("aria-pressed", "true")
    await expect(ada.button("Lay")).to_be_disabled()
    assert await lit(ada) == {"Kh", "Kd"}
    await ada.touch("Kd")
    await ada.tap("Lay")
    await expect(ada.page.get_by_role("alert")).to_have_text("Kings stay in the hand.")

    await ada.touch("9d", "9h")
    await expect(ada.button("Lay")).to_be_enabled()
    assert await lit(ada) == {"9d", "9h"}
    await ada.tap("Lay")
    assert set(await ada.cards(5)) == {"4c", "8s", "9s", "Kh", "Kd"}
    await expect(ada.card("9s")).to_have_attribute("aria-disabled", "true")


async def test_each_form_is_played_by_drag_keyboard_or_second_tap(seated):
    ada, _ = await seated(**table("laying", 2, others=1))
    await expect(ada.button("Lay")).to_be_disabled()
    await ada.pick("9s", "9h")
    await ada.drag(ada.card("9s"), ada.page.locator('[data-pile="laid"]'))
    await ada.cards(5)

    await expect(ada.card("8s")).to_have_attribute("aria-disabled", "false")
    await ada.card("8s").press("Enter")
    await expect(ada.controls.get_by_role("button")).to_have_text(["Pass", "Lay red", "Lay black"])
    await ada.page.keyboard.press(await ada.button("Lay black").get_attribute("aria-keyshortcuts"))
    await ada.cards(4)

    await expect(ada.card("4c")).to_have_attribute("aria-disabled", "false")
    await ada.pick("4c", "4c")
    await expect(ada.log).to_contain_text("You play 4")


async def test_two_ranges_of_one_action_share_a_slider_and_a_button(seated):
    ada, _ = await seated(**table("bidding", 2, others=1))
    for typed, label in [("30", "Bid 30"), ("60", "Bid 50"), ("148", "Bid 150")]:
        await ada.page.get_by_label("Amount", exact=True).fill(typed)
        await expect(ada.page.locator(".controls > button")).to_have_text([label])


async def test_a_set_is_picked_out_of_turn(seated):
    ada, _ = await seated(**table("showing", 2, others=1))
    await expect(ada.button("Show")).to_be_disabled()
    await ada.pick("9d", "9s")
    await ada.press("Show")
    await ada.cards(5)
