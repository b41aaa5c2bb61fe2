"""The free table in a browser: by tap, by drag and by keyboard, and the shuffle's verdict."""

import re
from hashlib import sha256

import pytest
from playwright.async_api import expect

from tests.web.visitor import PHONE

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.mark.slow
async def test_cards_are_played_passed_shown_and_taken_back_by_tap_and_drag(seated):
    ada, bo = await seated(others=1, practice=True)
    await ada.press("Deal…", "Deal")
    assert await ada.cards(5) == ["3c", "5c", "7c", "9c", "Jc"]
    await ada.pick("3c", "5c")
    await ada.drag(ada.card("5c"), ada.page.locator('[data-pile="discard"]'))
    await ada.cards(3)
    await ada.press("Undo")
    await expect(ada.prompt).to_contain_text("waits for player 1")
    await bo.ok("undo", agree=False)
    await ada.pick("7c")
    await ada.press(re.compile("^Pass to player 1"))
    await ada.cards(2)
    await ada.pick("9c")
    await ada.press("Show", re.compile("^Deck, "))
    await ada.cards(3)
    await ada.press(re.compile("^Discard, "), "three of clubs", "Take 1 card", "Sort")
    await ada.cards(4)
    await ada.press("Deck…", "Cut", "Notes")
    await ada.dialog.get_by_label("About").fill("trump")
    await ada.dialog.get_by_label("Note", exact=True).fill("hearts")
    await ada.press("Add", "Close")
    await ada.page.get_by_label("Chat", exact=True).fill("good luck")
    await ada.press("Send")
    assert (await bo.wait_for("said"))["text"] == "good luck"
    view = await bo.view()
    assert (view["piles"]["hand:0"], view["piles"]["discard"]) == (["9c", None, None, None], ["5c"])
    assert "7c" in view["piles"]["hand:1"]
    assert view["notes"] == {"trump": "hearts"}
    for words in ("You discard", "player 1 declines the undo", "You show", "You draw", "You cut the deck"):
        await expect(ada.log).to_contain_text(words)

    await ada.press("Deal…")
    await ada.dialog.get_by_label("Cards each").fill("40")
    await ada.press("Deal")
    await expect(ada.page.get_by_role("alert")).to_contain_text(re.compile("deck has 41"))


@pytest.mark.slow
async def test_thirteen_cards_are_sorted_rearranged_and_played_by_keyboard_on_a_small_phone(seated):
    ada, bo = await seated(others=1, practice=True, browser={"size": PHONE})
    keyboard = ada.page.keyboard

    async def tab_to(name):
        for _ in range(30):
            if await ada.button(name).and_(ada.page.locator(":focus")).count():
                return await keyboard.press("Enter")
            await keyboard.press("Tab")
        pytest.fail(f"Tab never reaches {name}")

    await tab_to("Deal…")
    await keyboard.press("Tab")
    await keyboard.type("13\n")
    await ada.cards(13)
    await tab_to("Sort")
    first, second, *rest = await ada.cards(13)
    assert (first, second, rest[-1]) == ("Kc", "Jc", "2d")
    for box in [await card.bounding_box() for card in (ada.hand.first, ada.hand.last)]:
        assert 0 <= box["x"] <= PHONE[0] - box["width"]
    await tab_to("king of clubs")
    for key in ("Shift+ArrowRight", "ArrowRight", "Space"):
        await keyboard.press(key)
    assert await ada.serious_faults() == []
    await tab_to("Play")
    assert await ada.cards(11) == [second, *rest[1:]]
    assert sorted(await bo.pile("table")) == sorted([first, rest[0]])


@pytest.mark.slow
async def test_cards_fly_out_one_by_one_in_dealing_order(seated):
    ada, bo, _ = await seated(others=2, browser={"motion": True})
    await ada.page.evaluate("""() => {
        window.flights = [];
        const note = (card) => flights.push([card.getAnimations()[0].effect.getTiming().delay, card.dataset.to]);
        new MutationObserver((changes) => changes.forEach((change) => change.addedNodes.forEach(note)))
            .observe(document.getElementById("floating-cards"), {childList: true});
    }""")
    await ada.press("Deck…", "Pass the button")
    await bo.wait_for("button_moved")
    await bo.ok("deal", count=2)
    await ada.cards(2)
    flights = dict(await ada.page.evaluate("flights"))
    assert [flights[delay] for delay in sorted(flights)] == ["hand:2", "hand:0", "hand:1"] * 2
    await expect(ada.page.locator("#floating-cards .card")).to_have_count(0)


def with_other_salts(value):
    if isinstance(value, dict):
        return {key: "00" * 16 if key == "salt" else with_other_salts(each) for key, each in value.items()}
    return [with_other_salts(each) for each in value] if isinstance(value, list) else value


async def test_the_page_verifies_an_honest_round_and_fails_a_tampered_proof(seated):
    cheating = False
    ada, bo = await seated(others=1, browser={"tamper": lambda frame: with_other_salts(frame) if cheating else frame})
    await ada.press("Deal…", "Deal", "Deck…", "Gather all the cards", "Gather")
    await expect(ada.dialog).to_be_hidden()
    await ada.press("Shuffle verified")
    await expect(ada.dialog).to_contain_text(f"{fingerprint(await bo.wait_for('shuffled'))}, cut by you")
    await expect(ada.dialog).to_contain_text("5 cards proved")
    assert await ada.serious_faults() == []
    await expect(ada.page.locator(".check-failed")).to_have_count(0)
    cheating = True
    await ada.press("Close", "Draw", "Deck…", "Gather all the cards", "Gather")
    await expect(ada.button("Check failed")).to_be_visible()
    await expect(ada.page.get_by_role("alert")).to_contain_text("round 2 failed")


def fingerprint(shuffled):
    public = bytes.fromhex(shuffled["root"] + "".join(f"{cut['seat']:02x}{cut['cut']}" for cut in shuffled["cuts"]))
    return sha256(b"cutcard.v1.fingerprint" + public).digest()[:10].hex("-", 2)
