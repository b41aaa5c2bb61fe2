"""Installed games that bring a layout of their own, in good order or not."""

import os
import re
from unittest.mock import patch

import pytest
import pytest_asyncio
from playwright.async_api import expect

from cutcard_server.network.static_files import FOLDER_BYTES, FOLDER_ENTRIES
from cutcard_tools.child_dealer import LocalServer
from tests.support.http import fetch

pytestmark = pytest.mark.asyncio(loop_scope="session")

GAME = """
from cutcard.about import About
from cutcard.turns import Legal
from cutcard_server.games import Game

class Knock(Game, kw_only=True):
    about = About(layout="layout.js")
    knocks: int = 0

    def begin(self, felt, players):
        self.to_act = players[0]

    def legal(self, felt):
        return [Legal("knock")]

    def act(self, felt, action):
        self.knocks += 1

    def public(self, felt):
        return {"knocks": self.knocks}
"""

LAYOUT = """
import { counted, h } from "/web/kit.js";

export default {
  stylesheet: "look/door.css",
  centre: ({ view }) => h("p.door", null, counted(view.state.public.knocks, "knock")),
};
"""

WEB = {"layout.js": LAYOUT, "look/door.css": ".door { color: rgb(1, 2, 3) }", ".secret.js": "", "notes.py": ""}

PACKAGES = {
    "good": WEB,
    "unparsable": {"layout.js": "export default {"},
    "unstyled": {"layout.js": LAYOUT},
    "throwing": {"layout.js": "export default { centre() { throw new Error('no door'); }, prompt: () => 'Knock!' }"},
    "empty": {},
    "heavy": WEB | {"big.js": " " * FOLDER_BYTES},
    "crowded": WEB | {f"{number}.txt": "" for number in range(FOLDER_ENTRIES)},
    "deep": WEB | {"a/b/c/d/e/f.js": ""},
}


@pytest.fixture(scope="module")
def dealer(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    files = {f"knock_{name}/web/{path}": text for name, web in PACKAGES.items() for path, text in web.items()}
    files |= {f"knock_{name}/__init__.py": GAME for name in PACKAGES}
    files |= {"knock_single.py": GAME, "web/layout.js": LAYOUT, "knock_failing.py": "raise OSError"}
    files["knock_heir.py"] = "import knock_good\nclass Knock(knock_good.Knock): pass"
    points = "".join(f"{name} = knock_{name}:Knock\n" for name in (*PACKAGES, "single", "failing", "heir"))
    files["knock-1.dist-info/METADATA"] = "Name: knock\nVersion: 1\n"
    files["knock-1.dist-info/entry_points.txt"] = f"[cutcard.games]\n{points}"
    for path, text in files.items():
        (site / path).parent.mkdir(parents=True, exist_ok=True)
        (site / path).write_text(text)
    with patch.dict(os.environ, PYTHONPATH=str(site)):
        server = LocalServer("--memory")
    with server:
        yield server


@pytest_asyncio.fixture(loop_scope="session")
async def knocking(seated):
    async def sit(game):
        ada, *_ = await seated(bots=1, game=game, seats=2, options={"pause_s": 0})
        await ada.press("Knock")
        return ada

    return sit


async def test_a_games_folder_is_served_and_nothing_beside_it(dealer):
    for game in ("good", "heir"):
        status, head, body = await fetch(dealer.port, f"/web/games/{game}/layout.js")
        assert (status, body) == (200, LAYOUT) and "text/javascript" in head
    for path in ("good/.secret.js", "good/notes.py", "good/../__init__.py", "good/%2e%2e/x.js", "good/", "no/a.js"):
        assert (await fetch(dealer.port, f"/web/games/{path}"))[0] == 404, path


async def test_a_game_whose_files_cannot_be_served_spoils_only_itself(dealer):
    for game in ("single", "failing", "empty", "heavy", "crowded", "deep"):
        assert (await fetch(dealer.port, f"/web/games/{game}/layout.js"))[0] == 404, game
    for path in ("/", "/web/games/good/look/door.css", "/web/games/holdem/layout.js"):
        assert (await fetch(dealer.port, path))[0] == 200, path


@pytest.mark.slow
async def test_the_page_draws_a_game_with_its_own_layout_and_loads_no_other(knocking):
    ada = await knocking("good")
    await expect(ada.page.locator(".door")).to_have_text("1 knock")
    await expect(ada.page.locator(".door")).to_have_css("color", "rgb(1, 2, 3)")
    loaded = await ada.page.evaluate("performance.getEntriesByType('resource').map(({name}) => name)")
    assert set(re.findall(r"/web/games/(\w+)/", " ".join(loaded))) == {"good"}


@pytest.mark.slow
@pytest.mark.parametrize("game", ["unparsable", "unstyled", "single"])
async def test_a_game_whose_layout_does_not_load_is_played_without_it(knocking, game):
    ada = await knocking(game)
    await expect(ada.page.locator(".centre")).to_contain_text("Knocks: 1")


@pytest.mark.slow
async def test_a_part_that_throws_is_reported_and_drawn_the_usual_way(knocking):
    ada = await knocking("throwing")
    await expect(ada.page.locator(".centre")).to_contain_text("Knocks: 1")
    await expect(ada.prompt).to_have_text("Knock!")
    assert set(ada.faults) == {"no door"}
    await ada.page.close()
    ada.faults.clear()
