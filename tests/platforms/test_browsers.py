"""The page in Firefox and in WebKit, which is Safari's engine."""

import time

import pytest

from cutcard_client.sync import connect
from tests.platforms.browsers import firefox, webkit

OUTAGE_S, BACK_WITHIN_S = 135, 5
SMALL_PHONE = (390, 553)

OVERFLOWING = """
    const wide = [...document.querySelectorAll("dialog[open], dialog[open] p")].filter(
        (each) => each.scrollWidth > each.clientWidth || each.getBoundingClientRect().right > innerWidth);
    return wide.map((each) => each.textContent);
"""


@pytest.fixture(params=[firefox, webkit])
def browser(request, downloads):
    with request.param(downloads) as browser:
        print(browser.name)
        yield browser


def test_a_hand_is_played_with_a_reload_and_its_shuffle_is_verified(browser, serve_process):
    with connect(serve_process("--memory").url) as client:
        host = client.create("ada", game="holdem", seats=2, options={"hands": 1})
        browser.sit(host.link, "bo")
        browser.play_a_hand(host)


def test_both_are_back_within_five_seconds_of_the_dealer_after_a_long_outage(downloads, serve_process, tmp_path):
    dealer = serve_process("--data", tmp_path)
    with firefox(downloads) as first, webkit(downloads) as second:
        browsers = [first, second]
        with connect(dealer.url) as client:
            host = client.create("ada")
            for number, browser in enumerate(browsers):
                browser.sit(host.link, f"guest {number}")
            host.deal(3)
        hands = [browser.cards(3) for browser in browsers]
        dealer.process.kill()
        time.sleep(OUTAGE_S)
        assert all("Reconnecting" in browser.text() for browser in browsers)
        serve_process("--data", tmp_path, port=dealer.port)
        started, waits = time.monotonic(), {}

        def both_are_back():
            for browser in browsers:
                if "Reconnecting" not in browser.text():
                    waits.setdefault(browser.name, round(time.monotonic() - started, 1))
            return len(waits) == len(browsers)

        first.until(both_are_back)
        print("seconds until back:", waits)
        assert max(waits.values()) < BACK_WITHIN_S
        assert [browser.cards(3) for browser in browsers] == hands


def test_webkit_fits_a_small_phone_and_leaves_the_fields_to_the_page(downloads, serve_process):
    with webkit(downloads) as browser, connect(serve_process("--memory").url) as client:
        host = client.create("ada", game="holdem", seats=2)
        browser.sit(host.link, "bo")
        browser.cards(2)
        browser.resize(*SMALL_PHONE)
        size = "const page = document.documentElement; return [page.scrollWidth, page.scrollHeight]"
        browser.until(lambda: browser.script(size) == [*SMALL_PHONE])  # The layout settles a moment after a resize.
        browser.invite_link()
        assert "works only on this computer" in browser.text() and browser.script(OVERFLOWING) == []
        styles = """
            document.body.insertAdjacentHTML("beforeend", "<select></select><input type=number>");
            return [...document.body.children].slice(-2).map((each) => getComputedStyle(each).appearance);
        """
        assert browser.script(styles) == ["none", "textfield"]
