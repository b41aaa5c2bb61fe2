"""The scenarios of `cutcard load`, and its figures when the dealer or the generator is in trouble."""

import asyncio
import os
import signal
import ssl
import sys

import pytest
import trustme

from cutcard import commands
from cutcard.errors import CutcardError
from cutcard_server import MemoryStore
from cutcard_server.dealer import dealer
from cutcard_server.dealer.commands import CommandProcessor
from cutcard_tools.load.plan import Encoding, Scenario
from tests.support.loads import LIFTED, children, load, playing, prepare, until

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and SIGSTOP")


@pytest.fixture
def heard(monkeypatch):
    """Each table command that a dealer in this process has applied."""
    play, applied = CommandProcessor._apply, []

    def played(self, session, command):
        table = session.loaded.table
        reply = play(self, session, command)
        if reply:
            applied.append((type(command), table))
        return reply

    monkeypatch.setattr(CommandProcessor, "_apply", played)
    return applied


def count(heard, *kinds):
    return sum(kind in kinds for kind, _ in heard)


async def test_flat_out_counts_what_the_dealer_applied_and_leaves_the_tables(open_venue, heard):
    venue = await open_venue(LIFTED)
    result = await load(venue.url, tables=3, watchers=2, processes=2, cut=True)
    assert result.commands == count(heard, commands.Shuffle, commands.Deal) > 0
    assert 0 < result.cuts <= count(heard, commands.Cut)
    assert (result.connections, result.errors, result.failures) == (18, {}, [])
    assert count(heard, commands.Leave) == 18
    assert not any(table.members for _, table in heard)


async def test_people_draw_discard_and_cut(open_venue, heard):
    run = prepare(
        (await open_venue(LIFTED)).url, scenario=Scenario.PEOPLE, seats=12, tables=1, think=0.001, cut=True, seconds=2
    )
    running = asyncio.create_task(run.result())
    await until(lambda: count(heard, commands.Deal) > 1 or running.done())
    run.stopping = True
    result = await running
    assert count(heard, commands.Move) >= 24 and result.cuts >= 12
    assert (result.errors, result.failures) == ({}, [])


async def test_idle_connections_send_nothing(venue, heard):
    result = await load(venue.url, scenario=Scenario.IDLE, seconds=0.1, tables=1)
    assert {kind for kind, _ in heard} == {commands.Look, commands.Leave}
    assert (result.commands, result.latency_ms.p99, result.interruptions.broken, result.failures) == (0, None, 0, [])


@pytest.mark.parametrize(
    ("scenario", "codec", "limits"),
    [
        (Scenario.CHURN, Encoding.JSON, {}),
        (Scenario.CHURN, Encoding.MSGPACK, {"resume_events": 1}),
        (Scenario.STORM, Encoding.MSGPACK, {}),
    ],
)
async def test_dropped_connections_resume_and_every_command_happens_once(open_venue, heard, scenario, codec, limits):
    venue = await open_venue(LIFTED | limits)
    result = await load(venue.url, scenario=scenario, codec=codec, rate=500, drop_every=0.06, cut=True, watchers=1)
    assert result.commands == count(heard, commands.Shuffle, commands.Deal) == 100
    assert result.interruptions.dropped >= 5 and result.interruptions.away_ms.max > 0
    assert (result.errors, result.failures) == ({}, [])


async def test_a_ramp_brings_tables_in_one_by_one_and_is_not_measured(venue, heard):
    result = await load(venue.url, ramp=0.4, rate=100, seconds=0.1)
    assert result.commands == 10 < count(heard, commands.Shuffle, commands.Deal)
    assert [point.measured for point in result.series] == sorted(point.measured for point in result.series)
    assert next(point.t for point in result.series if point.measured) > 0.4


@pytest.mark.parametrize("kept", [True, False])
async def test_a_restart_is_survived_unless_the_dealer_forgets(open_venue, kept):
    venue = await open_venue(LIFTED)
    run = prepare(venue.url, rate=200, seconds=0.4)
    running = asyncio.create_task(run.result())
    await playing(run)
    await venue.stop()
    if not kept:
        venue.folder = venue.folder.with_name("empty")
    await venue.start()
    result = await running
    assert result.interruptions.broken >= 1
    assert result.commands + result.unanswered == 80
    if kept:
        assert (result.commands, result.interruptions.broken, result.failures) == (80, 8, [])
        assert result.interruptions.away_ms.max > 0
    else:
        assert set(result.violations_by_kind) == {"lost"}


@linux
async def test_a_stopped_dealer_cannot_hide(serve_process):
    server = serve_process("--memory", "--limits", "load")
    run = prepare(server.url, tables=1, rate=500, seconds=0.6)
    running = asyncio.create_task(run.result())
    await until(lambda: run.stage == "measuring")
    server.process.send_signal(signal.SIGSTOP)
    await until(lambda: run.stage != "measuring")
    server.process.send_signal(signal.SIGCONT)
    result = await running
    # Only 64 could be sent during the stall. Timed from their sending, the other 236 would make the median small.
    assert (result.commands, result.failures) == (300, [])
    assert result.latency_ms.p50 > 200 and result.latency_ms.last_seat.p50 > 200
    assert result.server.cpu_us_per_command == pytest.approx(result.server.cpu_s * 1e6 / 300, abs=1)


async def test_commands_that_are_never_answered_stay_in_the_figures(venue, monkeypatch):
    receive, deaf = dealer.Dealer.receive, []

    def received(self, session, frame, *more):
        if b"shuffle" in frame:
            deaf.append(True)
        if not deaf:
            receive(self, session, frame, *more)

    monkeypatch.setattr(dealer.Dealer, "receive", received)
    monkeypatch.setattr("cutcard_tools.load.run.HURRIED_S", 0.05)
    result = await load(venue.url, tables=1, rate=100_000, seconds=0.1, timeout=0.5)
    assert (result.commands, result.unanswered) == (0, 10_000)
    assert result.latency_ms.p50 > 500
    assert result.failures == ["10,000 commands were never answered"]


@linux
async def test_a_generator_that_falls_behind_takes_the_blame(venue):
    run = prepare(venue.url, rate=100, seconds=60, processes=1)
    running = asyncio.create_task(run.result())
    await until(lambda: run.stage == "measuring")
    (generator,) = (pid for pid, command in children().items() if "load.generator" in command)
    os.kill(generator, signal.SIGSTOP)
    await asyncio.sleep(0.3)
    os.kill(generator, signal.SIGCONT)
    # The generator notices the pause at its next tick, so the run must not end at once.
    soon = run.progress + 0.5 / run.plan.seconds
    await until(lambda: run.progress > soon)
    run.stopping = True
    result = await running
    assert result.generator.was_limit
    assert "the generator was the limit" in result.warnings[0]


async def test_limits_are_reported_by_code_with_the_way_to_lift_them(open_venue, heard):
    venue = await open_venue({"commands_per_s": 20, "command_burst": 2, "creates_per_min": 1})
    result = await load(venue.url, max_errors=0)
    assert result.errors["rate_limited"] == result.refused + 1 > 1
    assert any("serve --limits load" in warning for warning in result.warnings)
    assert result.failures[0].startswith("only 1 of 2 tables were seated (rate_limited")
    assert "--max-errors is 0" in result.failures[1]
    assert count(heard, commands.Look) == count(heard, commands.Leave) == 4


async def test_connections_that_are_turned_away_are_named(open_venue):
    with pytest.raises(CutcardError, match=r"HTTP 429.*serve --limits load"):
        await load((await open_venue({"connections_per_address": 2})).url, tables=1)


async def test_tls_a_key_and_several_urls_one_of_them_dead(open_venue, tmp_path, monkeypatch):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    venue, dead = await open_venue(store=MemoryStore(), tls=tls, create_key="k" * 200), await open_venue()
    await dead.stop()
    result = await load(dead.url, venue.url, processes=1, tables=1, create_key="k" * 200, rate=100, seconds=0.05)
    assert (result.commands, result.failures) == (5, [])
    assert any(warning.startswith("2 attempts to connect failed") for warning in result.warnings)
    assert any("CPU and memory are not available" in warning for warning in result.warnings)
