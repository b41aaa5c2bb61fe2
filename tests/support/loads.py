"""Small, short load tests, run from the test's own event loop, and a way to make their dealer wrong."""

import asyncio
import os
from contextlib import AbstractAsyncContextManager
from pathlib import Path

import msgspec
from typer.main import get_command
from websockets.frames import Frame, Opcode
from websockets.protocol import Protocol, Side

from cutcard_server.network.connection import Connection
from cutcard_tools.cli.app import app
from cutcard_tools.load.capacity import sized
from cutcard_tools.load.flags import given, plan_of
from cutcard_tools.load.game_plan import fit_to_games
from cutcard_tools.load.generator.worker import Worker
from cutcard_tools.load.plan import LoadPlan, TablePlan
from cutcard_tools.load.run import LoadRun

LIFTED = {"commands_per_s": 10**9, "command_burst": 10**9}


class OwnLoop(AbstractAsyncContextManager):
    """The real generator without a process around it, whose start would take longer than most of these tests."""

    def __init__(self, plan):
        self._crashes = []
        self._worker = Worker(plan, 0, self._crashes.append)

    async def __aexit__(self, *exception):
        assert not self._crashes

    async def ask(self, call):
        return [self._worker.report_after(call)]


def prepare(*urls, **flags):
    """A run, which has generator processes only if `processes` is given."""
    run = LoadRun(LoadPlan(urls=list(urls), **{"tables": 2, "seconds": 0.2} | flags))
    if "processes" not in flags:
        run._pool = OwnLoop(run.plan)
    return run


def typed(*urls, flags):
    """The plan of a command line, before a dealer has been asked."""
    context = get_command(app).commands["load"].make_context("load", [*urls, *flags.split()])
    return plan_of(given(context.params))


async def prepare_typed(*urls, flags):
    """The run of a command line, which has generator processes only if it asks for several."""
    plan = typed(*urls, flags=flags)
    run = LoadRun(sized(await fit_to_games(plan) if plan.games else plan, has_own_dealer=False))
    if plan.processes == 1:
        run._pool = OwnLoop(run.plan)
    return run


async def load_typed(*urls, flags):
    return await (await prepare_typed(*urls, flags=flags)).result()


async def load(*urls, **flags):
    return await prepare(*urls, **flags).result()


async def load_game(url, game, house=False, **flags):
    """One table with a watcher, which plays until it has finished two hands or has gone wrong."""
    flags = {"tables": 1, "seats": 0, "watchers": 1, "seconds": 20, "think": 0} | flags
    run = LoadRun(await fit_to_games(LoadPlan(urls=[url], games=[TablePlan(game, house=house)], **flags)))
    run._pool = OwnLoop(run.plan)
    running = asyncio.create_task(run.result())

    def hands():
        return sum(each.counts["hands"] for each in run._period._totals.values()) if run._period else 0

    await until(lambda: running.done() or hands() > 1 or run.violations)
    run.stopping = True
    return await running


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.005)


async def playing(run):
    """Wait until the run has had replies since this call."""
    known = len(run.series.points)
    await until(lambda: any(point.measured and point.commands_per_s for point in run.series.points[known:]))


def children(pid=None):
    """The command line of each child process, by its id."""
    found = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            if int(stat.read_text().rpartition(")")[2].split()[1]) == (pid or os.getpid()):
                found[int(stat.parent.name)] = stat.with_name("cmdline").read_text()
        except OSError:
            pass
    return found


def rewrite(monkeypatch, change):
    """Let `change(message, place)` edit each message as it leaves the dealer."""
    send, places = Connection.send, {}

    def sent(connection, data):
        if data[:1] != b"\x82":  # The handshake, a control frame, or JSON.
            return send(connection, data)
        reader = Protocol(Side.CLIENT)
        reader.receive_data(data)
        messages = [msgspec.msgpack.decode(frame.data) for frame in reader.events_received()]
        for message in messages:
            if message["type"] == "ok" and "place" in message:
                places[connection] = message["place"]
            change(message, places.get(connection))
        frames = (Frame(Opcode.BINARY, msgspec.msgpack.encode(message)) for message in messages)
        return send(connection, b"".join(frame.serialize(mask=False) for frame in frames))

    monkeypatch.setattr(Connection, "send", sent)
