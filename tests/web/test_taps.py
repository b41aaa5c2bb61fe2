"""One tap is one action, on a touch screen."""

import re

import pytest
from playwright.async_api import expect

from tests.web.finger import point_on
from tests.web.visitor import TOUCH

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def sizes(visitor, wire):
    """The piles that have cards, once the dealer has had all that the visitor sent."""
    await visitor.page.evaluate("""() => {
        const box = document.querySelector("[aria-label=Chat]");
        box.value = "done";
        box.form.requestSubmit();
    }""")
    await wire.wait_for("said")
    return {name: len(cards) for name, cards in (await wire.view())["piles"].items() if cards and name != "deck"}


async def dealt(seated, others=1):
    ada, bo, *_ = await seated(others=others, practice=True, browser=TOUCH)
    await ada.press("Deal…", "Deal")
    await ada.cards(5)
    return ada, bo


@pytest.mark.slow
async def test_a_double_tap_draws_or_discards_once_and_two_taps_draw_twice(seated):
    ada, bo = await dealt(seated)
    await ada.finger.double_tap(ada.button("Draw"), ada.cards(6))
    await ada.finger.double_tap(ada.button(re.compile("^Deck, ")), ada.cards(7))
    assert await sizes(ada, bo) == {"hand:0": 7, "hand:1": 5}
    await ada.finger.tap(ada.hand.last)
    await ada.finger.double_tap(ada.button("Discard"), ada.cards(6))
    await expect(ada.dialog).to_be_hidden()
    assert await sizes(ada, bo) == {"hand:0": 6, "hand:1": 5, "discard": 1}
    await ada.finger.tap(ada.button("Draw"))
    await ada.cards(7)
    await ada.finger.tap(ada.button("Draw"))
    await ada.cards(8)


@pytest.mark.slow
async def test_a_tap_that_closes_a_dialog_does_nothing_to_the_table_under_it(seated):
    ada, bo = await dealt(seated)
    deck = await point_on(ada.button(re.compile("^Deck, ")))
    await ada.finger.double_tap(ada.button("Notes"), ada.dialog.wait_for())
    await expect(ada.dialog).to_have_accessible_name("Notes")
    await ada.finger.double_tap(deck, ada.dialog.wait_for(state="hidden"))
    await ada.finger.tap(ada.hand.last)
    player = await point_on(ada.button(re.compile("^Pass to player 1")))
    await ada.finger.tap(ada.button("Pass or put…"))
    await ada.dialog.wait_for()
    await ada.finger.double_tap((player[0], 12), ada.dialog.wait_for(state="hidden"))
    await ada.finger.tap(ada.button("Shuffle check"))
    await ada.dialog.wait_for()
    await ada.finger.double_tap(player, ada.dialog.wait_for(state="hidden"))
    assert await sizes(ada, bo) == {"hand:0": 5, "hand:1": 5}


@pytest.mark.slow
async def test_on_a_stalled_connection_a_button_waits_and_acts_once(seated):
    ada, bo = await dealt(seated)
    draw, deck = await point_on(ada.button("Draw")), await point_on(ada.button(re.compile("^Deck, ")))
    with ada.stalled():
        await ada.finger.tap(draw, draw, draw, deck)
        await expect(ada.button("Draw")).to_have_attribute("aria-busy", "true")
        await expect(ada.page.get_by_text("Waiting for the dealer")).to_be_visible()
    await ada.cards(6)
    await ada.finger.tap(ada.hand.last)
    discard = await point_on(ada.button("Discard"))
    with ada.stalled():
        await ada.finger.tap(discard, discard, draw)
    assert await sizes(ada, bo) == {"hand:0": 5, "hand:1": 5, "discard": 1}
    await expect(ada.page.locator("[aria-busy], .toast")).to_have_count(0)


@pytest.mark.slow
async def test_leave_and_then_stay_on_a_dead_connection_stays(seated):
    ada, bo = await dealt(seated)
    with ada.stalled():
        await ada.finger.tap(ada.button("Menu"), ada.button("Leave the table"), ada.button("Leave"))
        await expect(ada.button("Leave")).to_have_attribute("aria-busy", "true")
        await ada.finger.tap(ada.button("Stay"))
        await expect(ada.dialog).to_be_hidden()
    await ada.finger.tap(ada.button("Draw"))
    await ada.cards(6)
    with ada.stalled():
        await ada.finger.tap(ada.button("Menu"), ada.button("Leave the table"), ada.button("Leave"))
    assert (await bo.wait_for("left"))["name"] == "ada"


@pytest.mark.slow
async def test_a_double_tap_on_remove_only_asks_and_one_on_the_answer_removes_one(seated):
    ada, bo = await dealt(seated, others=3)
    await ada.finger.tap(ada.button("Menu"))
    await ada.finger.double_tap(ada.button("Remove player 3"), ada.button("Cancel").wait_for())
    await expect(ada.dialog).to_have_accessible_name("Remove player 3?")
    await ada.finger.double_tap(ada.button("Remove"), ada.dialog.wait_for(state="hidden"))
    assert await sizes(ada, bo) == {"hand:0": 5, "hand:1": 5, "hand:2": 5, "muck": 5}
    await expect(ada.dialog).to_be_hidden()


@pytest.mark.slow
async def test_holding_enter_on_a_button_presses_it_once(seated):
    ada, bo = await dealt(seated)
    await ada.button("Draw").focus()
    await ada.page.keyboard.down("Enter")
    await ada.cards(6)
    await ada.page.keyboard.down("Enter")
    assert await sizes(ada, bo) == {"hand:0": 6, "hand:1": 5}


@pytest.mark.slow
async def test_a_double_tap_on_insure_does_not_double_the_hand(seated):
    options = {"manual_start": True, "pause_s": 60}
    (ada,) = await seated(game="blackjack", seats=1, practice=True, seed=32, options=options, browser=TOUCH)
    await ada.press("Start the game", re.compile("^Bet "))
    double = ada.button(re.compile("^Double"))
    insure = await point_on(ada.button(re.compile("^Insure")))
    await ada.finger.double_tap(insure, double.wait_for())
    await ada.finger.tap(ada.button("Stand"))
    await expect(ada.log).to_contain_text("End of hand 1")
    await expect(ada.log).to_contain_text("You stand")
    await expect(ada.log).not_to_contain_text(re.compile("You (double|hit|split)"))


@pytest.mark.slow
async def test_a_double_tap_turns_a_pile_over_once_and_gathering_asks_first(seated):
    ada, bo = await seated(others=1, practice=True, browser=TOUCH)
    await bo.ok("move", source="deck", to="hand:1", count=2)
    await bo.ok("move", source="deck", to="crib", count=4, face="down")
    await ada.finger.tap(ada.button(re.compile("^Crib, ")))
    await ada.finger.double_tap(ada.button("Turn all over"), ada.button(re.compile("^Crib, .*clubs")).wait_for())
    await expect(ada.dialog).to_be_hidden()
    await ada.finger.double_tap(ada.button("Gather"), ada.dialog.wait_for())
    await expect(ada.dialog).to_contain_text("player 1 still holds cards")
    await ada.finger.tap(ada.button("Play on"))
    assert await sizes(ada, bo) == {"hand:1": 2, "crib": 4}
    await ada.finger.tap(ada.button("Gather"), ada.dialog.get_by_role("button", name="Gather"))
    await bo.wait_for("gathered")
