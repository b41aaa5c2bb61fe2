"""Firefox and WebKit through WebDriver. Things on the page are found by their roles, labels and words."""

import os
import shutil
import time
from pathlib import Path

from selenium import webdriver
from selenium.common import exceptions
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait
from selenium.webdriver.webkitgtk.service import Service as WebKitService

PATIENCE_S = 60
_WHILE_REDRAWING = (
    exceptions.StaleElementReferenceException,
    exceptions.ElementClickInterceptedException,
    exceptions.ElementNotInteractableException,
)
_COLLECT_ERRORS = """
    window.errors = [];
    addEventListener("error", (event) => errors.push(event.message));
    addEventListener("unhandledrejection", (event) => errors.push(String(event.reason)));
    addEventListener("securitypolicyviolation", (event) => errors.push(`blocked: ${event.blockedURI}`));
"""

READING_S = 0.7
"""The page ignores a tap on a button that is too new for a person to have aimed at it."""


def firefox(downloads, profile=None):
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr")
    options.accept_insecure_certs = False
    options.add_argument("-headless")
    options.set_preference("network.proxy.type", 0)
    options.set_preference("network.websocket.delay-failed-reconnects", True)  # The default, which a test relies on.
    if profile:
        options.add_argument("-profile")
        options.add_argument(str(profile))
    return Browser(webdriver.Firefox(options, webdriver.FirefoxService(str(downloads / "linux/bin/geckodriver"))))


def webkit(downloads):
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-4.1/MiniBrowser")))
    options.add_argument("--automation")
    # With its usual toolbar, the window cannot be as narrow as a phone.
    (theme := downloads / "settings/gtk-3.0").mkdir(parents=True, exist_ok=True)
    (theme / "gtk.css").write_text("* { min-width: 0; margin: 0; padding: 0 }")
    env = os.environ | {"XDG_CONFIG_HOME": str(theme.parent)}
    return Browser(webdriver.WebKitGTK(options, WebKitService(shutil.which("WebKitWebDriver"), env=env)))


class Browser:
    def __init__(self, driver):
        self.driver, self.script = driver, driver.execute_script
        self.name = f"{driver.capabilities['browserName']} {driver.capabilities['browserVersion']}"

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.driver.quit()

    def open(self, url):
        self.driver.get(url)
        self.script(_COLLECT_ERRORS)

    def reload(self):
        assert self.errors() == []
        self.driver.refresh()
        self.script(_COLLECT_ERRORS)

    def resize(self, width, height):
        """Give the page itself this size, whatever the window has round it."""
        for _ in range(3):
            window, (now_wide, now_high) = (
                self.driver.get_window_size(),
                self.script("return [innerWidth, innerHeight]"),
            )
            self.driver.set_window_size(window["width"] + width - now_wide, window["height"] + height - now_high)
        self.until(lambda: self.script("return [innerWidth, innerHeight]") == [width, height])

    def errors(self):
        return self.script("return errors")

    def until(self, condition):
        try:
            return WebDriverWait(self.driver, PATIENCE_S, 0.1, _WHILE_REDRAWING).until(lambda _: condition())
        except exceptions.TimeoutException:
            raise AssertionError(f"{self.name} waited in vain, and shows:\n{self.text()}") from None

    def text(self):
        return self.script("return document.body.innerText")

    def visible(self, xpath):
        return [
            each for each in self.driver.find_elements(By.XPATH, xpath) if each.is_displayed() and each.is_enabled()
        ]

    def try_to_press(self, *beginnings):
        """Press a button whose name begins with one of these, if there is one."""
        named = " or ".join(
            f"starts-with(normalize-space(), '{x}') or starts-with(@aria-label, '{x}')" for x in beginnings
        )
        within = "//dialog[@open]" if self.visible("//dialog[@open]") else ""
        buttons = self.visible(f"{within}//button[{named}]")
        if buttons:
            time.sleep(READING_S)
            buttons[0].click()
        return bool(buttons)

    def press(self, beginning):
        self.until(lambda: self.try_to_press(beginning))

    def field(self, label):
        xpath = f"//input[@aria-label='{label}'] | //label[starts-with(normalize-space(), '{label}')]//input"
        return self.until(lambda: self.visible(xpath))[0]

    def sit(self, link, name):
        self.open(link)
        self.field("Your name").clear()
        self.field("Your name").send_keys(name)
        self.press("Take a seat")
        self.until(lambda: self.visible("//*[@aria-label='Your place']"))

    def cards(self, count):
        """The codes of the cards in the hand, once it has so many."""
        code = (
            """return [...document.querySelectorAll('[aria-label="Your hand"] [data-card]')].map(c => c.dataset.card)"""
        )
        return self.until(lambda: len(cards := self.script(code)) == count and cards)

    def invite_link(self):
        """A dialog that is in the way, such as the ledger at the end of a game, is closed."""

        def shown():
            if fields := self.visible("//input[@aria-label='Link']"):
                return fields[0].get_property("value")
            if not self.try_to_press("Invite") and "Invite friends" not in self.text():
                self.try_to_press("Close")
            return None

        return self.until(shown)

    def play_a_hand(self, host):
        """Play the hold'em hand to its showdown, with a reload, while the program `host` checks and calls."""
        hand = self.cards(2)
        self.reload()
        assert self.cards(2) == hand and not set(hand) & {card.code for card in host.hand}

        def step():
            if turn := host.turn:
                host.act("call" if any(each.action == "call" for each in turn.legal) else "check")
            self.try_to_press("Call", "Check")
            return self.visible("//button[contains(@aria-label, 'Shuffle verified')]")

        self.until(step)
        assert self.errors() == []
