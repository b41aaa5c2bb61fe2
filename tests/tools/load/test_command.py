"""`cutcard load` as it is typed: its output, its exit status, and what it leaves behind."""

import asyncio
import json
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from cutcard_tools import process
from cutcard_tools.cli.app import app
from tests.support.loads import children, until

LOAD = [sys.executable, "-m", "cutcard_tools", "load"]


def gone(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except OSError:
        return True


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
async def test_ctrl_c_still_reports_and_leaves_no_process_or_folder(tmp_path):
    page, scratch = tmp_path / "load.html", tmp_path / "scratch"
    scratch.mkdir()
    flags = ["--tables", "3", "--processes", "2", "--seconds", "60", "--json", "--report", page]
    environment = os.environ | {"TMPDIR": str(scratch)}
    with subprocess.Popen([*LOAD, *flags], stdout=subprocess.PIPE, env=environment, start_new_session=True) as command:
        try:
            # Seating twelve writes far less than this.
            await until(lambda: sum(file.stat().st_size for file in scratch.glob("*/*")) > 1_500_000)
            started = children(command.pid)
        finally:
            os.killpg(command.pid, signal.SIGINT)
        result = json.loads(command.communicate(timeout=30)[0])
    assert command.returncode == 130
    assert result["stopped_early"] and result["seconds"] < 60 and result["commands"] > 0
    assert (result["errors"], result["violations"], result["unanswered"]) == ({}, 0, 0)
    latency = result["latency_ms"]
    assert 0 < latency["p50"] <= latency["p99"] <= latency["p999"] <= latency["max"]
    assert latency["last_seat"]["p50"] > 0 and result["server"]["memory_bytes"] > 0
    assert "<svg" in page.read_text(encoding="utf-8")
    assert len(started) == 3 and all(map(gone, started)) and not list(scratch.iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
async def test_its_children_end_even_when_it_is_killed(tmp_path):
    with subprocess.Popen([*LOAD, "--tables", "1"], env=os.environ | {"TMPDIR": str(tmp_path)}) as command:
        try:
            await until(lambda: len(children(command.pid)) == 2)
            started = children(command.pid)
        finally:
            command.kill()
    await until(lambda: all(map(gone, started)))


async def test_a_search_that_finds_no_rate_and_missed_thresholds_fail(venue, cutcard):
    flags = "--tables 1 --seconds 0.1 --search --rate 200 --max-p99 0.001 --min-rate 9999"
    done = await asyncio.to_thread(cutcard, "load", venue.url, *flags.split())
    assert done.returncode == 1
    assert "200 a second: p99" in done.stdout and "100 a second: p99" in done.stdout and "none held" in done.stdout
    assert "no rate that was tried held" in done.stderr and "--min-rate is 9,999" in done.stderr


async def test_refusals_fail_a_run_unless_they_are_tolerated(open_venue, cutcard):
    venue = await open_venue({"commands_per_s": 20, "command_burst": 5})
    command = "load", venue.url, "--tables", 1, "--seconds", 0.2, "--rate", 200
    done = await asyncio.to_thread(cutcard, *command)
    assert done.returncode == 1 and "refusals, and --max-errors is 0" in done.stderr
    assert (await asyncio.to_thread(cutcard, *command, "--max-errors", 1000)).returncode == 0


def test_an_unreachable_dealer_is_one_line(cutcard):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"ws://127.0.0.1:{unused.getsockname()[1]}"
        done = cutcard("load", url, "--json")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr == f"cutcard: cannot reach a dealer at {url}: Connection refused\n"


def test_too_few_open_files_are_named_before_anything_starts(monkeypatch):
    monkeypatch.setattr(process, "raise_open_file_limit", lambda: 256)
    done = CliRunner().invoke(app, ["load", "--tables", "100"])
    assert done.exit_code == 1 and "the open-file limit is too low: 256, where 480 are needed" in done.output


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--tables 0", "--tables takes 1 to"),
        ("--seconds nan", "--seconds takes"),
        ("--rate inf", "--rate takes"),
        ("--search", "--max-p99"),
        ("--scenario idle --rate 5", "not idle"),
        ("--think 1", "--scenario people"),
        ("--spread", "need --scenario neighbour"),
        ("--scenario neighbour --neighbour noisy", "one of: mix, views"),
        ("--scenario neighbour --search --max-p99 5", "not neighbour"),
        ("ftp://127.0.0.1", "is no address"),
        ("--report /no/such/folder/load.html", "cannot write /no/such/folder/load.html"),
    ],
)
def test_a_wrong_flag_is_one_line(flags, cause):
    done = CliRunner().invoke(app, ["load", *flags.split()])
    assert done.exit_code == 2 and cause in done.output and done.output.count("\n") == 1
