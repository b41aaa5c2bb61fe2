"""Real dealers on loopback, and connections to them that end with the test."""

import logging
import os
import signal
import subprocess
import sys
from contextlib import AsyncExitStack, ExitStack, contextmanager

import pytest
from hypothesis import settings

import cutcard_client
import cutcard_server
from cutcard_server import Limits, SqliteStore
from cutcard_tools.child_dealer import METRICS_KEY, LocalServer
from tests.support.admin import ADMIN_KEY
from tests.support.postgres import Postgres, programs
from tests.support.wire import Wire

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config):
    """The whole suite runs on every core, unless `-n` says otherwise. Tests that are named run in this process."""
    whole = not (config.option.file_or_dir or config.option.usepdb or "PYTEST_XDIST_WORKER" in os.environ)
    if whole and getattr(config.option, "numprocesses", 0) is None:
        config.option.numprocesses, config.option.maxprocesses, config.option.dist = "auto", 8, "worksteal"
    # Hundreds of child processes would each compile the project again. They get a cache outside the sources.
    if os.environ.pop("PYTHONDONTWRITEBYTECODE", None):
        os.environ.setdefault("PYTHONPYCACHEPREFIX", str(config.rootpath / ".pytest_cache" / "bytecode"))


def pytest_sessionstart():
    """A script's background job ignores SIGINT, and so would the commands that the tests start and then interrupt."""
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def own_state_folder(tmp_path_factory):
    """A terminal session in this process saves its cuts, and must not do so among the user's own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture(scope="session", autouse=True)
def no_log_of_slow_steps():
    """On a busy machine any step can be slow, and some tests expect an empty log."""
    logging.getLogger("cutcard.slow").disabled = True


def pytest_collection_modifyitems(config, items):
    """Tests marked `slow` run in CI, and when their file is named."""
    if not (os.environ.get("CI") or config.option.file_or_dir):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


def fail_a_skip_in_ci(report):
    """CI has everything that any test needs, so there a skip is a failure."""
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"skipped in CI: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    return fail_a_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return fail_a_skip_in_ci((yield))


class Venue:
    """A dealer in the test's own event loop, on a real port and a real SQLite file."""

    def __init__(self, folder, store, limits, options):
        self.folder, self.given_store, self._limits, self._options = folder, store, limits, options
        self._options.setdefault("metrics_key", METRICS_KEY)
        self._options.setdefault("admin_key", ADMIN_KEY)
        self._running, self._guests, self._wires = AsyncExitStack(), AsyncExitStack(), []
        self.port = 0

    async def start(self):
        """Start, or after `stop` start again on the same port and folder."""
        self.store = self.given_store or SqliteStore(self.folder)
        if not self.given_store:
            self._running.push_async_callback(self.store.close)
        serving = cutcard_server.serve(port=self.port, store=self.store, limits=self._limits, **self._options)
        self.server = await self._running.enter_async_context(serving)
        self.url = self.server.url
        self.port = int(self.url.rpartition(":")[2])

    async def stop(self):
        await self._running.aclose()

    async def restart(self):
        await self.stop()
        await self.start()

    @contextmanager
    def time_stopped(self):
        """No turn's clock runs out meanwhile, however slow the machine is. Gives a function that lets seconds pass."""
        clock = self.server._dealer.clock
        running, now = clock.monotonic, clock.monotonic()
        clock.monotonic = lambda: now

        def let_pass(seconds):
            clock._now += seconds

        try:
            yield let_pass
        finally:
            clock.monotonic = running

    async def wire(self, codec="json", **options):
        self._wires.append(wire := await Wire.open(self.url, codec, **options))
        return wire

    async def seated(self, count, **create):
        """Wires in seats 0 and up of a new table."""
        wires = [await self.wire() for _ in range(count)]
        await wires[0].ok("create", **{"name": "ada", "seats": max(2, count)} | create)
        for seat, wire in enumerate(wires[1:], 1):
            await wire.ok("join", table=wires[0].table, name=f"player {seat}")
        return wires

    async def client(self, **options):
        return await self._guests.enter_async_context(cutcard_client.connect(self.url, **options))

    async def tables(self, count, **create):
        """The reference client's tables, in seats 0 and up of a new table."""
        host = await (await self.client()).create(**{"name": "ada", "seats": max(2, count)} | create)
        return [host] + [await (await self.client()).join(host.code, f"player {seat}") for seat in range(1, count)]

    async def close(self):
        await self._guests.aclose()
        for wire in self._wires:
            wire.drop()
        await self.stop()


@pytest.fixture
async def open_venue(tmp_path):
    """`await open_venue(limits={"grace_s": 0.1}, store=..., create_key=...)`."""
    venues = []

    async def start(limits=None, store=None, **options):
        venues.append(venue := Venue(tmp_path / f"data{len(venues)}", store, Limits(**limits or {}), options))
        await venue.start()
        return venue

    yield start
    for venue in venues:
        await venue.close()


@pytest.fixture
async def venue(open_venue):
    return await open_venue()


@pytest.fixture(scope="session")
def postgres():
    if not programs():
        pytest.skip("PostgreSQL is not installed")
    yield (server := Postgres())
    server.close()


@pytest.fixture
def serve_process():
    """`serve_process("--memory", port=0)`: a `cutcard serve` in a process of its own."""
    with ExitStack() as stack:
        yield lambda *flags, **options: stack.enter_context(LocalServer(*map(str, flags), **options))


@pytest.fixture
def cutcard(tmp_path):
    """`cutcard("verify", path, input="")`: the finished command, run with a home folder of its own."""

    def run(*arguments, input="", env=None, timeout=60):
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("CUTCARD_", "XDG_"))}
        return subprocess.run(
            [sys.executable, "-m", "cutcard_tools", *map(str, arguments)],
            input=input,
            capture_output=True,
            encoding="utf-8",
            timeout=timeout,
            cwd=tmp_path,
            env=inherited
            | {"HOME": str(tmp_path), "PYTHONUTF8": "1", "CUTCARD_METRICS_KEY": METRICS_KEY}
            | (env or {}),
        )

    return run
