"""Three node processes behind HAProxy, under the load generator, while things break.

`CUTCARD_TEST_FAULTS=50 pytest -s tests/cluster/test_faults.py` runs so many mixed faults with the default lease, and
prints how long play paused. `CUTCARD_TEST_SEED` picks their order.
"""

import asyncio
import json
import os
import random
import signal
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from statistics import median

import pytest
from websockets.exceptions import InvalidStatus

from cutcard_tools.child_dealer import LocalServer
from cutcard_tools.load.plan import Scenario
from tests.support import haproxy
from tests.support.http import fetch, metrics
from tests.support.loads import prepare, until
from tests.support.postgres import free_port, query
from tests.support.testimony import Testimony as ReplyFrames
from tests.support.wire import Wire

MIXED = int(os.environ.get("CUTCARD_TEST_FAULTS", 0))
SEED = int(os.environ.get("CUTCARD_TEST_SEED", 1))
TABLES, SEATS = 12 if MIXED else 5, 4
GUESSES = 100

pytestmark = pytest.mark.skipif(not haproxy.PROGRAM, reason="HAProxy is not installed")


class Cluster:
    def __init__(self, postgres, stack):
        self.postgres, self.url, self._stack = postgres, postgres.database(), stack
        self.ports, self.peer_ports = ([free_port() for _ in range(3)] for _ in range(2))
        self.nodes = {}
        self.balancer = haproxy.Balancer(self.ports)
        stack.callback(self.balancer.close)
        with ThreadPoolExecutor() as together:
            list(together.map(self.start, range(3)))

    def start(self, number):
        flags = ["--database", self.url, "--peer-port", str(self.peer_ports[number]), "--trust-proxy", "127.0.0.1"]
        flags += ["--limits", "load", "--limit", f"failed_joins_per_min={GUESSES}"]
        flags += ["--cert", str(self.balancer.node_pem)]
        flags += [] if MIXED else ["--lease", "1.5"]
        self.nodes[number] = self._stack.enter_context(LocalServer(*flags, port=self.ports[number]))

    async def whole(self):
        async with asyncio.timeout(30):
            while await self.balancer.states() != ["UP"] * 3 or any(
                [(await fetch(port, "/readyz", tls=self.balancer.tls))[0] != 200 for port in self.ports]
            ):
                await asyncio.sleep(0.02)

    async def owners(self, codes):
        """The number of each table's node."""
        held = "SELECT address FROM cutcard.owners JOIN cutcard.nodes ON node = id WHERE code = ANY ($1)"
        return [self.peer_ports.index(int(row[0].rpartition(":")[2])) for row in await query(self.url, held, codes)]


@pytest.fixture(scope="module")
def cluster(postgres):
    with ExitStack() as stack:
        yield Cluster(postgres, stack)


@pytest.fixture
def told(cluster, monkeypatch):
    monkeypatch.setattr("cutcard_tools.load.generator.raw_websocket.tls", lambda: cluster.balancer.tls)
    return ReplyFrames(monkeypatch)


class Trial:
    """One load, and one fault in the middle of it."""

    def __init__(self, cluster, told):
        self.cluster, self.told = cluster, told
        people = {"scenario": Scenario.PEOPLE, "think": 0.05 if MIXED else 0.02, "cut": True}
        self.run = prepare(cluster.balancer.url, tables=TABLES, seats=SEATS, seconds=300, timeout=30, **people)

    async def playing(self):
        """Wait until everyone is connected, and every table has played on."""
        since = time.monotonic()

        def played():
            assert not self._running.done(), self._running.result().failures
            tables = sum(len(each) > 4 and each[-5] > since for each in self.told.moments.values())
            return (tables, self.run.connections) == (TABLES, TABLES * SEATS)

        try:
            await until(played)
        except TimeoutError:
            pauses = [round(time.monotonic() - each[-1], 1) for each in self.told.moments.values()]
            sessions = await self.cluster.balancer.ask("show sess")
            pytest.fail(f"{self.run.connections} are connected, and tables last played {pauses} s ago\n{sessions}")

    async def owners(self):
        return await self.cluster.owners(list(self.told.moments))

    async def busiest(self):
        owners = await self.owners()
        return max(owners, key=owners.count)

    async def suffer(self, fault):
        """How long play paused."""
        self.told.forget()
        await self.cluster.whole()
        self._running = asyncio.create_task(self.run.result())
        try:
            await self.playing()
            await fault(self)
            await self.cluster.whole()
            await self.playing()
        finally:
            self.run.stopping, ended = True, time.monotonic()
            result = await self._running
        assert (result.violation_details, result.failures, result.unanswered) == ([], [], 0)
        assert set(result.errors) <= {"unavailable", "http_502", "http_503", "http_504", "stale_id"}
        await self.told.hold_against(self.cluster.url)
        return self.told.longest_pause_s(ended)


async def killed_node(trial):
    node = trial.cluster.nodes[victim := await trial.busiest()]
    node.process.kill()
    try:
        await trial.playing()
        assert victim not in await trial.owners()
    finally:
        await asyncio.to_thread(trial.cluster.start, victim)


async def frozen_node(trial):
    node = trial.cluster.nodes[victim := await trial.busiest()]
    node.process.send_signal(signal.SIGSTOP)
    try:
        await trial.playing()
        assert victim not in await trial.owners()
    finally:
        node.process.send_signal(signal.SIGCONT)


async def rolling_restart(trial):
    for number, node in list(trial.cluster.nodes.items()):
        await asyncio.to_thread(node.stop)
        await asyncio.to_thread(trial.cluster.start, number)
        assert node.process.returncode == 0
        await trial.cluster.whole()


async def database_restart(trial, mode="fast"):
    await asyncio.to_thread(trial.cluster.postgres.stop, mode)
    try:
        await until(lambda: trial.run.errors)
    finally:
        await asyncio.to_thread(trial.cluster.postgres.start)


async def database_crash(trial):
    await database_restart(trial, "immediate")


FAULTS = [killed_node, frozen_node, rolling_restart, database_restart]


@pytest.mark.parametrize("faults", [MIXED] if MIXED else FAULTS)
@pytest.mark.slow
async def test_nothing_told_is_lost_repeated_or_contradicted_and_play_resumes(cluster, told, faults):
    order = [([*FAULTS, database_crash] * MIXED)[number] for number in range(MIXED)] or [faults]
    random.Random(SEED).shuffle(order)
    pauses, commands = defaultdict(list), 0
    for fault in order:
        print(f"seed {SEED}: {fault.__name__}", flush=True)
        pauses[fault.__name__].append(await Trial(cluster, told).suffer(fault))
        commands += sum(map(len, told.acknowledged.values()))
    for name, each in pauses.items():
        print(f"{name} × {len(each)}: play paused for {median(each):.1f} s at the median, {max(each):.1f} s at most")
    print(f"{commands:,} commands were checked against the journal")


async def test_the_audit_notices_a_lost_command_and_another_history(cluster, told):
    await Trial(cluster, told).suffer(Trial.playing)
    code = next(iter(told.events))
    place, event = told.events[code].pop()
    told.events[code].append((place, event | {"by": 11}))
    with pytest.raises(AssertionError, match="another history"):
        await told.hold_against(cluster.url)
    told.events[code].pop()
    last = "SELECT max(seq) FROM cutcard.entries WHERE code = $1"
    await query(cluster.url, f"DELETE FROM cutcard.snapshots WHERE code = $1 AND seq = ({last})", code)
    await query(cluster.url, f"DELETE FROM cutcard.entries WHERE code = $1 AND seq = ({last})", code)
    with pytest.raises(AssertionError, match="was lost"):
        await told.hold_against(cluster.url)


async def test_the_balancer_names_the_real_client_and_exposes_no_metrics(cluster):
    await cluster.whole()
    url, tls = cluster.balancer.url, cluster.balancer.tls

    async def wire_to_each_node(source, **options):
        return [await Wire.open(url, ssl=tls, local_addr=(source, 0), **options) for _ in range(3)]

    guessers = await wire_to_each_node("127.0.0.2", additional_headers={"X-Forwarded-For": "127.0.0.3"})
    for wire in guessers:
        assert "rate_limited" in [(await wire.ask("join", table=str(code)))["code"] for code in range(GUESSES + 20)]
    for wire in (neighbours := await wire_to_each_node("127.0.0.3")):
        assert {(await wire.ask("join", table=str(code)))["code"] for code in range(10)} == {"no_such_table"}
    for wire in guessers + neighbours:
        wire.drop()
    with pytest.raises(InvalidStatus, match="401"):
        await Wire.open(f"{url}/metrics", ssl=tls)


async def test_the_load_command_spreads_a_table_over_several_urls(cluster, cutcard):
    async def deals():
        pages = [await metrics(port, cluster.balancer.tls) for port in cluster.ports]
        return [page.get(("cutcard_commands_total", "ok", "deal"), 0) for page in pages]

    await cluster.whole()
    before, urls = await deals(), [node.url for node in cluster.nodes.values()]
    flags = "--tables", 3, "--rate", 200, "--seconds", 0.3, "--cut", "--max-errors", 0, "--json"
    done = cutcard("load", *urls, *flags, env={"SSL_CERT_FILE": str(cluster.balancer.root_pem)})
    assert done.returncode == 0, done.stderr
    assert (json.loads(done.stdout)["commands"], json.loads(done.stdout)["violations"]) == (60, 0)
    assert [now - then for now, then in zip(await deals(), before, strict=True)] == [10, 10, 10]
