"""`cutcard demo`, and the examples."""

import asyncio
import re
import sys
from pathlib import Path

import pytest

from cutcard.errors import CutcardError
from cutcard_tools.cli.app import app
from cutcard_tools.cli.demo_round import play_round
from cutcard_tools.output.style import Style

EXAMPLES = Path(__file__).parents[3] / "examples"
CARD = r"(?:10|[2-9JQKA])[♣♦♥♠]"


def test_the_demo_shows_each_seat_the_cards_dealt_to_it_and_proves_them(monkeypatch, capfd):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    app(["demo"], standalone_mode=False)
    told, errors = capfd.readouterr()
    assert errors == ""
    lines = told.splitlines()
    assert len(lines) <= 36 and max(map(len, lines)) <= 80
    dealt = re.findall(rf"({CARD}) to (\w+)", told)
    assert [name for _, name in dealt] == ["bo", "cy", "dee", "ada"] * 4
    for name in ("ada", "bo", "cy", "dee"):
        for row in (f"{name} sees", f"{name}  verified"):
            assert re.findall(CARD, next(line for line in lines if row in line)) == [c for c, to in dealt if to == name]


async def test_the_demo_fails_when_what_it_shows_is_false(venue, monkeypatch):
    monkeypatch.setattr("cutcard_server.engine.state.Table.seated_from", lambda table, seat: [0, 1, 2, 3])
    with pytest.raises(CutcardError, match="false: the cards went round in rotation"):
        await play_round(venue.url, Style())


async def example(name, url):
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-X", "utf8", EXAMPLES / name, url, stdout=asyncio.subprocess.PIPE
    )
    told, _ = await asyncio.wait_for(process.communicate(), 60)
    assert process.returncode == 0
    return told.decode()


async def test_the_bot_plays_its_hand_in_under_twenty_lines(venue):
    told = await example("bot.py", venue.url)
    assert told.count("played") == 5 and "round 1: verified" in told
    assert len((EXAMPLES / "bot.py").read_text().splitlines()) < 20


async def test_the_bare_client_gets_a_hand_without_the_library(venue):
    told = await example("bare_client.py", venue.url)
    assert re.search(r"^hand( \w\w){5}$", told, re.MULTILINE) and "deck 47 cards, of which we see 0" in told
    assert "import cutcard" not in (EXAMPLES / "bare_client.py").read_text()
