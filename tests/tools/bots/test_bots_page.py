"""The code of docs/bots.md runs as written."""

import asyncio
import re
import sys
from pathlib import Path

from cutcard_tools.bots import load_bot
from cutcard_tools.bots.running import run_bot
from tests.support.games import AT_ONCE

PAGE = (Path(__file__).parents[3] / "docs/bots.md").read_text(encoding="utf-8")
PAIRS, SIMULATION, HAND_OVER, CALLER = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


async def test_the_pages_programs_run(venue, tmp_path, monkeypatch, capsys):
    (tmp_path / "pairs.py").write_text(PAIRS + HAND_OVER)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.setattr(sys, "argv", ["caller.py", venue.url])

    table, faults = await (await venue.client()).create("ada", game="holdem", options=AT_ONCE | {"hands": 5}), []
    await table.add_bot()
    await run_bot(table, load_bot("pairs.py", "holdem"), faults.append)
    assert (table.view.state.hand, faults) == (5, [])
    capsys.readouterr()

    exec(SIMULATION, {})
    await asyncio.to_thread(exec, CALLER, {})
    assert re.fullmatch(r"won -?\d+\nplayed 5 hands\n", capsys.readouterr().out)
