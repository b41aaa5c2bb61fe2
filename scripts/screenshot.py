"""Makes docs/table.png: hold'em on a laptop and pinochle on a phone, against bots at a real dealer.

Needs the `test` extra and chromium on PATH. The shuffles are seeded, so the cards are the same each time.
"""

import re
import shutil
import sys
from base64 import b64encode
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from cutcard_client.sync import connect
from cutcard_tools.child_dealer import LocalServer

PICTURE = Path(__file__).parents[1] / "docs/table.png"
LAPTOP, PHONE = (1180, 760), (380, 760)
MARGIN = 20


def window(browser: Browser, size: tuple[int, int]) -> Page:
    return browser.new_page(viewport={"width": size[0], "height": size[1]}, reduced_motion="reduce")


def link_to(dealer: LocalServer, game: str, bots: int, seed: int) -> str:
    options = {"bot_s": 0, "players": bots + 1}
    with connect(dealer.url) as client:
        table = client.create(name="Ada", game=game, practice=True, seed=seed, options=options)
        for _ in range(bots):
            table.add_bot()
        return f"http://127.0.0.1:{dealer.port}/t/{table.code}#{table.token}"


def play_to_the_flop(page: Page) -> None:
    stay_in = page.get_by_role("button", name=re.compile("^(Call|Check)"))
    stay_in.wait_for()
    while not page.locator(".board .card").count():
        stay_in.click()
        stay_in.wait_for()


def play_to_the_first_trick(page: Page) -> None:
    page.get_by_role("button", name="Pass", exact=True).click()
    page.locator('.hand [aria-disabled="false"]').first.press("Space")


def side_by_side(browser: Browser, pictures: list[bytes]) -> None:
    page = window(browser, (LAPTOP[0] + PHONE[0] + MARGIN, LAPTOP[1]))
    images = "".join(
        f'<img style="border-radius: 18px" src="data:image/png;base64,{b64encode(each).decode()}">' for each in pictures
    )
    page.set_content(f'<body style="margin: 0; display: flex; gap: {MARGIN}px">{images}</body>')
    page.screenshot(path=PICTURE, omit_background=True)


def main() -> None:
    if (chromium := shutil.which("chromium")) is None:
        sys.exit("there is no chromium on PATH")
    with LocalServer("--memory") as dealer:
        links = [link_to(dealer, "holdem", bots=5, seed=23), link_to(dealer, "pinochle", bots=3, seed=5)]
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=chromium)
            pictures = []
            for link, size, play in zip(
                links, (LAPTOP, PHONE), (play_to_the_flop, play_to_the_first_trick), strict=True
            ):
                page = window(browser, size)
                page.goto(link)
                play(page)
                page.locator(".prompt").click()  # Takes the focus ring and the pointer off the controls.
                pictures.append(page.screenshot())
            side_by_side(browser, pictures)
    print(f"wrote {PICTURE}")


if __name__ == "__main__":
    main()
