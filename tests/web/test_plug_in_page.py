"""An installed game with no JavaScript, at a real dealer."""

import os
import re
from pathlib import Path
from unittest.mock import patch

import pytest
from playwright.async_api import expect

from cutcard_tools.child_dealer import LocalServer

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.slow]


@pytest.fixture(scope="module")
def dealer(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    (info := site / "pointing-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: pointing\nVersion: 1\n")
    games = "pointing = tests.support.pointing_game:Pointing\nslipping = tests.support.slipping_game:Slipping\n"
    games += "boasting = tests.support.pointing_game:Boasting\n"
    (info / "entry_points.txt").write_text(f"[cutcard.games]\n{games}")
    path = f"{site}{os.pathsep}{Path(__file__).parents[2]}"
    with patch.dict(os.environ, PYTHONPATH=path), LocalServer("--memory") as server:
        yield server


async def test_a_choice_that_names_a_player_is_a_button_with_the_name(seated):
    ada, _ = await seated(game="pointing", seats=3, others=1, bots=1, options={"pause_s": 0, "players": 3})
    await ada.page.get_by_role("button", name="Point at player 1").click()
    await expect(ada.page.locator("body")).to_contain_text("You startle player 1")
    await expect(ada.page.locator("body")).to_contain_text("You point at player 1")


async def test_an_amount_beside_another_actions_arguments_names_its_action(seated):
    ada, _ = await seated(game="boasting", seats=3, others=1, bots=1, options={"pause_s": 0, "players": 3})
    await expect(ada.page.get_by_role("button", name="Boast 2")).to_have_text("Boast 2")


async def test_after_a_fault_in_the_rules_the_host_deals_the_next_hand(seated, visit):
    ada, bo = await seated(game="slipping", others=1, options={"pause_s": 0, "at": "act", "slip": "value error"})
    guest = await visit(f"/t/{bo.table}#{bo.token}")
    for path in (["Deal the next hand"], ["Menu", "Deal the next hand"]):
        await ada.press("Pass")
        await expect(guest.prompt).to_contain_text("its rules raised ValueError. Waiting for ada to deal the next hand")
        await ada.press(*path)
        await guest.cards(1)
    await expect(ada.log).to_contain_text(re.compile("called off.*End of hand 1.*called off.*End of hand 2"))


async def test_the_host_can_seat_a_bot_for_a_player_who_leaves_in_mid_hand(seated):
    ada, bo = await seated(game="gin", others=1, options={"pause_s": 0, "bot_s": 60})
    await ada.page.get_by_text("Waiting for player 1").wait_for()
    await bo.ok("leave")
    await ada.page.locator(".action-bar").get_by_role("button", name="Add a bot").click()
    await ada.page.get_by_text("Waiting for bot 1").wait_for()
