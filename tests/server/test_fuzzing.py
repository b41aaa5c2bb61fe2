"""Spoiled frames and card names: each is read or refused, and nothing crashes, hangs or swells."""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path
from random import Random

import pytest

from tests.support.wire import Wire

if sys.platform != "linux":
    pytest.skip("the caps are Linux's", allow_module_level=True)

from tests.support import fuzzing

SEED = 1


def test_the_decoders_and_the_card_parser_stay_within_their_caps():
    count = 3_000
    command = [sys.executable, "-m", "tests.support.fuzzing", str(SEED), str(count)]
    finished = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=120)
    assert (finished.returncode, finished.stderr) == (0, ""), f"seed {SEED}"
    assert all(0 < accepted < count / 2 for accepted in json.loads(finished.stdout).values())


async def test_a_real_server_answers_each_spoiled_frame_and_logs_nothing(serve_process, tmp_path):
    print(f"seed {SEED}")
    rng, outcomes = Random(SEED), Counter()
    with (tmp_path / "log").open("w") as log:
        server = serve_process("--data", tmp_path / "data", "--limits", "load", stderr=log)
    for codec in ("json", "msgpack"):
        wire, neighbour = await Wire.open(server.url, codec), await Wire.open(server.url, "msgpack")
        await wire.ok("create", name="ada", practice=True)
        await neighbour.ok("join", table=wire.table, watch=True)
        for _ in range(12):
            for _ in range(50):
                data = fuzzing.frame(rng, codec == "json")
                # Text that is not UTF-8 ends the connection before any decoder sees it.
                await wire.socket.send(data.decode(errors="ignore") if codec == "json" else data)
            outcomes.update([(await wire.reply()).get("code", "ok") for _ in range(50)])
        assert sum(map(len, (await neighbour.view())["piles"].values())) == 52
        wire.drop()
        neighbour.drop()
    server.stop()
    logged = [line for line in (tmp_path / "log").read_text().splitlines() if "slow step" not in line]
    assert (server.process.returncode, logged) == (0, [])
    assert outcomes["ok"] > 20 and outcomes["bad_message"] > 100 and not outcomes["unavailable"]
