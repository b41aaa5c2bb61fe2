"""What hold'em and blackjack show between two states, after a hand, and of a player who has left."""

import re

import pytest
from playwright.async_api import expect

from tests.support.party import until
from tests.web.casino_tables import all_in, turn_of
from tests.web.test_casino_page import poker as poker

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.slow]

SMALL, SIDEWAYS = (320, 568), (568, 320)
BLACKJACK = {"game": "blackjack", "seats": 3, "practice": True, "seed": 3}


def without_states(is_withheld):
    """A `tamper` that keeps the page as it is while an action's cards move."""

    def tamper(frame):
        withheld = frame["type"] == "state_changed" and is_withheld(frame["state"])
        return {"type": "unknown", "seq": frame["seq"]} if withheld else frame

    return tamper


def seat(visitor, number):
    return visitor.page.locator(f'.seat[data-seat="{number}"]')


async def test_the_last_call_and_the_true_pot_show_while_an_all_in_board_is_dealt(poker):
    tamper = without_states(lambda state: state["winnings"])
    ada, bo, cy = await poker([1000, 3000, 1000], {"tamper": tamper, "size": SMALL})
    await ada.press("Raise to 20")
    await all_in(bo)
    await all_in(cy)
    await ada.press("Call 980, all in")
    await expect(ada.page.locator(".board .card")).to_have_count(5)
    await expect(ada.page.locator(".pot")).to_have_text("Pot 3,000")
    await expect(ada.page.locator(".nameplate .line")).to_have_text(["all in", "2,000", "all in"])
    await expect(ada.page.locator(".seat .tags")).to_have_text(["", "", ""])
    await expect(ada.log).to_contain_text("player 1 takes back 2,000, uncalled")


async def test_a_call_that_closes_a_street_is_in_the_pot_while_the_flop_is_dealt(poker):
    tamper = without_states(lambda state: state["public"]["street"] == "flop")
    ada, bo, cy = await poker([1000] * 3, {"tamper": tamper})
    await ada.press("Raise to 20")
    await turn_of(bo)
    await bo.ok("act", action="fold")
    await cy.ok("act", action="call")
    await expect(ada.page.locator(".board .card")).to_have_count(3)
    await expect(ada.page.locator(".pot")).to_have_text("Pot 45")
    await expect(ada.page.locator(".nameplate .line")).to_have_text(["980", "995", "980"])


async def test_the_last_blackjack_bet_shows_while_the_cards_are_dealt(seated):
    tamper = without_states(lambda state: state["public"]["dealer_total"])
    (ada,) = await seated(**BLACKJACK, browser={"tamper": tamper})
    await ada.press("Bet 10")
    await expect(seat(ada, 0).locator(".nameplate .line")).to_have_text("990")
    await expect(seat(ada, 0).locator(".tags")).to_have_text("10")


async def test_a_blackjack_result_stays_until_the_next_bet(seated):
    ada, bo = await seated(others=1, **BLACKJACK, options={"players": 2, "pause_s": 0}, browser={"size": SMALL})
    await ada.press("Bet 10")
    await turn_of(bo)
    await bo.ok("act", action="bet", amount=10)
    await ada.press("Stand")
    await turn_of(bo)
    await bo.ok("act", action="stand")
    await expect(ada.prompt).to_have_text("Place your bet")
    result = ada.page.locator(".last-result")
    await expect(result).to_have_text(re.compile(r"Last handThe dealer .* You (win 10|lose 10|break even)\."))
    await expect(result).to_be_in_viewport(ratio=1)
    await ada.press("Bet 10")
    await expect(result).to_have_count(0)


async def test_a_holdem_leaver_keeps_the_seat_until_the_next_hand(poker):
    ada, bo, cy = await poker([1000] * 3, {"size": SMALL}, pause_s=0.1, bot_s=0)
    await bo.ok("leave")
    await expect(seat(ada, 1).locator(".nameplate")).to_have_text("player 1left")
    await expect(seat(ada, 1).locator(".tags")).to_have_text("5")
    await ada.press("Fold")
    await until(cy, lambda state: state["hand"] == 2)
    await expect(seat(ada, 1)).to_have_text("Add bot")


async def test_a_blackjack_leaver_keeps_its_cards_and_bet(seated):
    ada, bo = await seated(others=1, **BLACKJACK, options={"players": 2, "pause_s": 0}, browser={"size": SMALL})
    await ada.press("Bet 10")
    await turn_of(bo)
    await bo.ok("act", action="bet", amount=20)
    await bo.ok("leave")
    await expect(seat(ada, 1).locator(".nameplate")).to_have_text("player 1left")
    await expect(seat(ada, 1).locator("[data-card]")).to_have_count(2)
    await expect(seat(ada, 1).locator(".tags")).to_have_text("20")


async def test_earlier_hands_fits_a_small_phone_either_way_up_and_explains_phh(poker):
    ada, bo = await poker([1000] * 2, {"size": SIDEWAYS})
    await ada.press("All in", "All in 1,000")
    await all_in(bo)
    await expect(ada.page.locator(".pots-won")).to_be_visible()
    await ada.press("Menu", "Earlier hands")
    await expect(ada.dialog).to_contain_text("Step 1 of")
    await ada.page.keyboard.press("End")
    for width, height in (SIDEWAYS, SMALL):
        await ada.page.set_viewport_size({"width": width, "height": height})
        await expect(ada.dialog.locator(".history-rows [data-card]")).to_have_count(9)
        for part in await ada.dialog.locator(".history-rows [data-card], button").all():
            await expect(part).to_be_in_viewport(ratio=0.99)
        for note in ("PHH is a text format", "Trackers read"):
            await expect(ada.dialog.get_by_text(note)).to_be_in_viewport(ratio=0.99)
