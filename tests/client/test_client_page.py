"""The programs in docs/client.md run."""

import asyncio
import re
from pathlib import Path

PAGE = (Path(__file__).parents[2] / "docs" / "client.md").read_text(encoding="utf-8")


async def test_each_program_prints_what_the_page_says(venue, capsys):
    printed = []
    for program in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL):
        await asyncio.to_thread(exec, program.replace("ws://127.0.0.1:8765", venue.url), {})
        printed.append(capsys.readouterr().out)
    dealt, drawn, inside, protocol_only = printed
    assert "/t/" in dealt and "round 1: verified" in dealt
    assert drawn.count(",") == 2
    assert f"# {inside}" in PAGE
    assert f"# {protocol_only}" in PAGE
