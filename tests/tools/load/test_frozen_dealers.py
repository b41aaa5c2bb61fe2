"""A dealer that stops answering, though its connections stay open, is named whenever that happens."""

import asyncio
import signal
import sys

import pytest

from cutcard.errors import CutcardError
from cutcard_tools.load import server_metrics
from cutcard_tools.load.generator.crowd import Crowd
from cutcard_tools.load.generator.table import LoadTable
from tests.support.loads import LIFTED, load_typed, playing, prepare_typed, until
from tests.support.tunnel import Tunnel

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform == "win32", reason="needs SIGSTOP")]

GAME = "--game holdem --seats 2 --think 0.01 --timeout 1"
FOR_EVER_S = 40


@pytest.fixture(autouse=True)
def short_wait_for_metrics(monkeypatch):
    monkeypatch.setattr(server_metrics, "TIMEOUT_S", 0.2)
    monkeypatch.setattr("cutcard_tools.load.run.HURRIED_S", 0.2)


@pytest.fixture
def server(serve_process):
    server = serve_process("--memory", "--limits", "load")
    server.freeze = lambda: server.process.send_signal(signal.SIGSTOP)
    yield server
    server.process.send_signal(signal.SIGCONT)


def before(monkeypatch, owner, method, act):
    """Call `act` with the instance whenever the method is about to run."""
    original = getattr(owner, method)
    monkeypatch.setattr(owner, method, lambda self, *more: (act(self), original(self, *more))[1])


@pytest.mark.parametrize("flags", [GAME, "--timeout 0.5"])
async def test_before_the_start(server, flags):
    server.freeze()
    with pytest.raises(CutcardError, match=f"{server.url}(: no answer| stopped answering)"):
        await asyncio.wait_for(load_typed(server.url, flags=flags), FOR_EVER_S)


async def test_during_seating(server, monkeypatch):
    before(monkeypatch, LoadTable, "sit", lambda table: table.number == 30 and server.freeze())
    result = await asyncio.wait_for(load_typed(server.url, flags=f"{GAME} --tables 1000"), FOR_EVER_S)
    assert result.frozen == [server.url] and f"{server.url} stopped answering" in result.failures[0]
    assert 0 < result.tables <= 30


@pytest.mark.parametrize("level", ["--tables 2", "--people 4 --option pause_s=0 --search --max-p99 50"])
async def test_during_play(server, level):
    run = await prepare_typed(server.url, flags=f"{GAME} {level} --seconds 600")
    running = asyncio.create_task(run.result())
    await playing(run)
    server.freeze()
    result = await asyncio.wait_for(running, FOR_EVER_S)
    assert result.frozen == [server.url] and f"{server.url} stopped answering" in result.failures[0]
    assert not result.search or result.search.ended_by == "no_answer"


async def test_at_the_last_comparison_of_views(server, monkeypatch):
    before(monkeypatch, Crowd, "leave", lambda crowd: server.freeze())
    result = await asyncio.wait_for(load_typed(server.url, flags=f"{GAME} --tables 2 --seconds 0.1"), FOR_EVER_S)
    assert result.failures == [f"the dealer at {server.url} stopped answering: nothing came for 1 s"]


async def test_one_of_several_urls_is_named_and_play_goes_on_through_the_other(open_venue):
    venue = await open_venue(LIFTED)
    async with Tunnel(venue.port) as tunnel:
        url = f"ws://127.0.0.1:{tunnel.port}"
        run = await prepare_typed(url, venue.url, flags="--game hearts --tables 2 --rate 20 --seconds 600 --timeout 1")
        running = asyncio.create_task(run.result())
        await playing(run)
        tunnel.whole.clear()
        await until(lambda: run._frozen)
        await until(lambda: run.connections == 8)
        await playing(run)
        run.stopping = True
        result = await running
    assert (result.frozen, result.violations, result.interruptions.broken) == ([url], 0, 4)
    assert f"{url} stopped answering" in (result.failures + result.warnings)[0]
    assert result.latency_ms.max > 500
