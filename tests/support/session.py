"""A person at `cutcard play`, without a process: lines are typed into a real session, and its output is read."""

import asyncio
from dataclasses import replace

import pytest

from cutcard_tools.output.style import Style
from cutcard_tools.terminal.drawing.game_info import installed_game
from cutcard_tools.terminal.drawing.scene import Scene
from cutcard_tools.terminal.drawing.table_view import panel
from cutcard_tools.terminal.play.session import PlaySession

PATIENCE_S = 30


def scene_of(table, style=None, **changes):
    scene = Scene(table.code, table.view, table.place, style or Style(), installed_game(table.view.game))
    return replace(scene, **changes)


def panel_of(table, style=None, seconds=None, **changes):
    """The table as it is drawn on a screen of 80 by 24."""
    scene = scene_of(table, style, **changes)
    return panel(scene, scene.hand_of(table.place), (80, 24), "", seconds)


class Person:
    def __init__(self, client, table, **how):
        self.table, self.session = table, PlaySession(client, table, Style(), **how)
        self._typed, self._shown = asyncio.Queue(), asyncio.Queue()
        self.session.out = lambda *lines: [self._shown.put_nowait(line) for line in lines]
        self.playing = asyncio.create_task(self.session.run(self._typed.get))

    def types(self, *lines):
        for line in lines:
            self._typed.put_nowait(line)

    async def reads(self, *expected):
        """The next lines must be exactly these."""
        for line in expected:
            assert await asyncio.wait_for(self._shown.get(), PATIENCE_S) == line

    async def skips_to(self, start):
        while not (line := await asyncio.wait_for(self._shown.get(), PATIENCE_S)).startswith(start):
            pass
        return line


@pytest.fixture(name="sit")
async def seating(venue):
    people = []

    async def sit(name, **options):
        client = await venue.client()
        table = await (client.join(people[0].table.code, name, **options) if people else client.create(name, **options))
        people.append(Person(client, table, resumed="token" in options))
        return people[-1]

    yield sit
    for person in people:
        person.playing.cancel()
    await asyncio.gather(*(person.playing for person in people), return_exceptions=True)
