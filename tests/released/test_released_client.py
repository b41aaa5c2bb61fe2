"""The last release's Python client, taken from git, plays at today's dealer."""

import asyncio
import io
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

RELEASE = "d4b9a56"
ROOT = Path(__file__).parents[2]
PROGRAM = Path(__file__).with_name("program.py")
PATIENCE_S = 60


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    if not (git := shutil.which("git")):
        pytest.skip("there is no git on PATH")
    archive = subprocess.run([git, "archive", "--format=zip", RELEASE, "client", "core"], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip(f"git cannot read commit {RELEASE}: {archive.stderr.decode(errors='replace').strip()}")
    folder = tmp_path_factory.mktemp("release")
    zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(folder)
    return folder


@pytest.mark.parametrize("codec", ["msgpack", "json"])
async def test_it_plays_resumes_and_verifies(venue, release, codec):
    env = os.environ | {"PYTHONPATH": os.pathsep.join(str(release / part) for part in ("client", "core"))}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    child = await asyncio.create_subprocess_exec(sys.executable, PROGRAM, venue.url, codec, release, env=env, **pipes)
    try:
        async with asyncio.timeout(PATIENCE_S):
            if (await child.stdout.readline()).strip() == b"restart":
                await venue.restart()
            printed, errors = await child.communicate(b"\n")
    finally:
        if child.returncode is None:
            child.kill()
            await child.wait()
    assert (child.returncode, printed.strip()) == (0, b"done"), errors.decode()
