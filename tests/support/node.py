"""Runs the page's client and checker under node."""

import asyncio
import json
import shutil
from contextlib import asynccontextmanager
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@asynccontextmanager
async def javascript():
    """Gives `await js("return a + b", a=1, b=2)`. node.js lists the other names that the code can use."""
    if (node := shutil.which("node")) is None:
        pytest.skip("there is no node on PATH")
    pipes = {"stdin": asyncio.subprocess.PIPE, "stdout": asyncio.subprocess.PIPE, "limit": 2**26}
    script = Path(__file__).with_suffix(".js")
    process = await asyncio.create_subprocess_exec(node, "--experimental-websocket", "--no-warnings", script, **pipes)

    async def js(code, **values):
        process.stdin.write(f"{json.dumps([code, values])}\n".encode())
        answer = json.loads(await asyncio.wait_for(process.stdout.readline(), 60))
        assert "thrown" not in answer, answer["thrown"]
        return answer.get("value")

    js.process = process
    try:
        yield js
    finally:
        process.stdin.close()
        await process.wait()
