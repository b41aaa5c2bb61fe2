"""Makes a sample with a release's own dealer: `python -m tests.stored.pinochle.make COMMIT`."""

import asyncio
import io
import json
import lzma
import os
import re
import subprocess
import sys
import tempfile
import zipfile
from contextlib import contextmanager
from pathlib import Path

from tests.stored.test_pinochle_tables import play_on
from tests.support.wire import Wire

PARTS = ("client", "core", "server", "tools")
STOPS = {
    "in the auction": lambda state, public: state["hand"] == 2 and any(public["passed"]),
    "in the pass": lambda state, public: public["phase"] == "passing",
    "with the meld shown": lambda state, public: public["phase"] == "playing",
    "in the eighth trick": lambda state, public: (
        state["hand"] == 2 and sum(public["tricks"]) == 7 and state["to_act"] != public["leader"]
    ),
    "late, in a last trick": lambda state, public: max(public["scores"]) >= 1400 and sum(public["tricks"]) == 11,
    "after a game": lambda state, public: public["winners"],
}


@contextmanager
def dealer(release, data):
    env = os.environ | {"PYTHONPATH": os.pathsep.join(str(release / part) for part in PARTS)}
    limits = ["--limit", "commands_per_s=100000", "--limit", "command_burst=100000"]
    command = [sys.executable, "-m", "cutcard_tools", "serve", "--port", "0", "--data", data, *limits]
    with subprocess.Popen(command, env=env, cwd=release, stdout=subprocess.PIPE, text=True) as child:
        try:
            port = next(found[1] for line in child.stdout if (found := re.search(r"://[\w.]+:(\d+)", line)))
            yield f"ws://127.0.0.1:{port}/"
        finally:
            child.terminate()


async def table_stopped(url, stored, seed):
    """A table played by defaults up to that stop, or None if its first game ends before."""
    wires = [await Wire.open(url) for _ in range(4)]
    await wires[0].ok("create", name="ada", game="pinochle", practice=True, seed=seed, options={"pause_s": 0})
    for name, wire in zip(("bo", "cy", "dee"), wires[1:], strict=True):
        await wire.ok("join", table=wires[0].table, name=name)
    while not STOPS[stored](state := (await wires[0].view())["state"], state["public"]):
        if state["public"]["winners"] or state["hand"] > 12:
            break
        if state["to_act"] is None:
            await wires[0].ok("sit")
            await asyncio.sleep(0.005)
        else:
            await wires[0].ok("sit", out=True)  # So that the table rests at the end of the hand.
            wire = wires[state["to_act"]]
            await wire.ok("act", **(await wire.view())["state"]["default"])
    for wire in wires:
        wire.drop()
    table = {"stored": stored, "code": wires[0].table, "tokens": [wire.token for wire in wires]}
    return table if STOPS[stored](state, state["public"]) else None


async def make(commit, work):
    archive = subprocess.run(["git", "archive", "--format=zip", commit, *PARTS], capture_output=True, check=True).stdout
    zipfile.ZipFile(io.BytesIO(archive)).extractall(work)
    sample, data, tables = Path(__file__).with_name(commit), work / "data", []
    with dealer(work, work / "trials") as trials, dealer(work, data) as url:
        for stored in STOPS:
            seed = 0
            while not await table_stopped(trials, stored, seed):
                seed += 1
            tables.append(await table_stopped(url, stored, seed))
    sample.mkdir()
    (sample / "cutcard.db.xz").write_bytes(lzma.compress((data / "cutcard.db").read_bytes()))
    with dealer(work, data) as url:
        for table in tables:
            wires = [await Wire.open(url) for _ in table["tokens"]]
            for wire, token in zip(wires, table["tokens"], strict=True):
                await wire.ok("join", table=table["code"], token=token)
            table["then"] = await play_on(wires)
    (sample / "tables.json.xz").write_bytes(lzma.compress(json.dumps(tables).encode()))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(make(sys.argv[1], Path(folder)))
