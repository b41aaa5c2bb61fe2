"""Hold'em and blackjack in a browser: results that can be read, full tables, and advance actions."""

import re

import pytest
import pytest_asyncio
from playwright.async_api import expect

from tests.support.party import until
from tests.web.casino_tables import (
    all_in,
    assert_all_shows_at_every_size,
    poker_table,
    splits_everywhere,
    turn_of,
)
from tests.web.visitor import TOUCH

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest_asyncio.fixture(loop_scope="session")
async def poker(visit, dealer):
    """`await poker([600, 300])`: a visitor on the button, and the other seats' wires."""
    wires = []

    async def sit(stacks, browser=None, **options):
        wires.extend(new := await poker_table(dealer.url, stacks, **options))
        ada = await visit(f"/t/{new[0].table}#{new[0].token}", **browser or {})
        await ada.cards(2)
        return ada, *new[1:]

    yield sit
    for wire in wires:
        wire.drop()


@pytest.mark.slow
async def test_ten_all_ins_hide_nothing_and_each_pot_gets_a_line(poker):
    ada, *others = await poker([1000, 2000, 1300, 600, 1500, 100, 300, 1200, 400, 2500])
    for wire in others[2:]:
        await all_in(wire)
    await expect(ada.prompt).to_have_text("Your turn: 1,000 to call, all in")
    await assert_all_shows_at_every_size(ada)
    await ada.press("Call 1,000, all in")
    for wire in others[:2]:
        await all_in(wire)
    await expect(ada.prompt.locator(".pots-won > span")).to_have_text(
        [
            "Main pot: player 5 wins 1,000 with two pair, sixes and fours.",
            "Side pots 1 to 8: player 9 wins 9,400 with a pair of aces, king kicker.",
        ]
    )
    await expect(ada.page.locator(".table [data-card]")).to_have_count(25)
    await assert_all_shows_at_every_size(ada)
    assert await ada.serious_faults() == []


@pytest.mark.slow
async def test_seven_blackjack_seats_with_four_split_hands_hide_nothing_and_insurance_is_told(seated):
    table = {"game": "blackjack", "seats": 7, "options": {"players": 7, "pause_s": 0}}
    ada, *_ = await seated(others=6, **table, browser={"tamper": splits_everywhere})
    await expect(ada.prompt).to_have_text(
        "The dealer has 17. You lose 25 on insurance, and lose 100 overall: +50, +50, +50 and +50."
    )
    await expect(ada.page.locator(".table [data-card]")).to_have_count(47)
    await assert_all_shows_at_every_size(ada)


@pytest.mark.slow
async def test_the_result_stays_when_the_only_opponent_is_bust_and_leaves(poker):
    ada, bo = await poker([1000, 100], seed=5, pause_s=0.1, bot_s=0)
    await ada.press("All in", "All in 1,000")
    await all_in(bo)
    await expect(ada.prompt).to_have_text(re.compile(r"You win 200 with .*"))
    result = await ada.prompt.inner_text()
    await bo.ok("leave")
    await expect(ada.controls).to_contain_text("Waiting for one more player")
    await expect(ada.page.locator(".board .card")).to_have_count(0)
    await expect(ada.prompt).to_have_text(result)


@pytest.mark.slow
async def test_no_label_of_the_last_hand_is_left_while_the_next_is_dealt(poker):
    def held_in_the_deal(frame):
        is_second = frame["type"] == "state_changed" and frame["state"]["hand"] > 1
        return {"type": "unknown", "seq": frame["seq"]} if is_second else frame

    ada, bo, cy = await poker([1000, 100, 1000], {"tamper": held_in_the_deal}, pause_s=0.1, bot_s=0)
    await ada.press("Fold")
    await all_in(bo)
    await expect(ada.page.locator(".seats")).to_contain_text("all in")
    await cy.ok("act", action="fold")
    await expect(ada.prompt).to_have_text("Dealing…")
    await expect(ada.page.locator(".seats")).not_to_contain_text(re.compile("all in|Wins|Fold"))
    await expect(ada.page.locator(".occupant.out, .occupant.won, .hand .dim")).to_have_count(0)


@pytest.mark.slow
async def test_an_advance_call_is_played_at_its_price_and_cancelled_by_a_raise(poker):
    ada, bo, cy, dee = await poker([1000] * 4, TOUCH)
    await ada.finger.tap(ada.button("Call 10, in advance"))
    await expect(ada.button("Call 10, in advance")).to_have_attribute("aria-pressed", "true")
    await dee.ok("act", action="call")
    await turn_of(bo)
    await expect(ada.log).to_contain_text("You call 10")

    await bo.ok("act", action="raise", amount=30)
    await ada.press("Call 20, in advance")
    await cy.ok("act", action="raise", amount=90)
    await expect(ada.button("Call 80, in advance")).to_have_attribute("aria-pressed", "false")
    await dee.ok("act", action="fold")
    await expect(ada.prompt).to_have_text("Your turn: 80 to call")
    assert (await bo.view())["state"]["to_act"] == 0


@pytest.mark.slow
async def test_an_advance_check_never_becomes_a_fold_and_a_second_tap_takes_it_back(poker):
    ada, bo = await poker([1000] * 2)
    await ada.press("Call 5")
    await turn_of(bo)
    await bo.ok("act", action="check")
    await ada.press("Check, in advance")
    await bo.ok("act", action="check")
    await until(bo, lambda state: state["public"]["street"] == "turn")
    await ada.press("Check, in advance", "Check, in advance")
    await expect(ada.button("Check, in advance")).to_have_attribute("aria-pressed", "false")
    await ada.press("Check, in advance")
    await bo.ok("act", action="bet", amount=50)
    await expect(ada.prompt).to_have_text("Your turn: 50 to call")


@pytest.mark.slow
async def test_a_tap_meant_for_an_advance_action_does_not_call_a_new_raise(poker):
    ada, _, _, dee = await poker([1000] * 4)
    await expect(ada.button("Call 10, in advance")).to_be_visible()
    await ada.page.evaluate("""() => new MutationObserver((_, observer) => {
        const call = document.querySelector(".mine .controls .primary");
        if (call) observer.disconnect();
        call?.click();
    }).observe(document.body, {subtree: true, childList: true})""")
    await dee.ok("act", action="raise", amount=500)
    await ada.press("Fold")
    await expect(ada.log).to_contain_text("You fold")


@pytest.mark.slow
async def test_digits_go_to_the_amount_and_enter_plays_only_a_legal_one(poker):
    ada, _ = await poker([1000] * 2)
    await expect(ada.button("Raise to 20")).to_be_visible()
    await ada.page.keyboard.type("7\n")
    amount = ada.page.get_by_label("Amount", exact=True)
    await expect(amount).to_have_value("20")
    await amount.blur()
    await ada.page.keyboard.type("150\n")
    await expect(ada.log).to_contain_text("You raise to 150")
