"""Makes the home-screen icons from the page's icon.svg. Needs the `test` extra and chromium on PATH."""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

WEB = Path(__file__).parents[1] / "server/cutcard_server/web"

# A phone may crop the icon to a circle, so the cards keep to the middle.
STYLE = "body { margin: 0; background: #176446 } svg { display: block; width: 68vw; margin: 16vw }"

with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    for size in (192, 512):
        page = browser.new_page(viewport={"width": size, "height": size})
        page.set_content(f"<style>{STYLE}</style>{(WEB / 'icon.svg').read_text(encoding='utf-8')}")
        page.screenshot(path=WEB / f"icon-{size}.png")
