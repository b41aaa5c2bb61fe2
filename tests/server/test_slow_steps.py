"""A game that holds the dealer up shows in the metrics and the log, and so does the wait of everyone else."""

import json
import logging
import time

import pytest

from cutcard_server import MemoryStore
from cutcard_server.dealer import slow_steps
from cutcard_server.games.hearts.game import Hearts
from tests.support.games import AT_ONCE, install
from tests.support.http import metrics
from tests.support.loads import until

meanwhile = []
"""What happens while the bot thinks, one call for each turn."""


class Pondering(Hearts):
    @staticmethod
    def bot(turn):
        if meanwhile:
            meanwhile.pop()()
            time.sleep(0.3)
        return turn.default


@pytest.fixture(autouse=True)
def pondering(monkeypatch, caplog):
    install(monkeypatch, "pondering", f"{__name__}:Pondering")
    monkeypatch.setattr(slow_steps.log, "disabled", False)
    caplog.set_level(logging.INFO, "cutcard")


async def among_bots(venue):
    (host,) = await venue.seated(1, game="pondering", seats=4, options=AT_ONCE)
    for _ in range(3):
        await host.ok("bot")
    return host


def masked(message):
    data = json.dumps(message).encode()
    return bytes([0x81, 0x80 + len(data), 0, 0, 0, 0]) + data


async def test_a_slow_bot_is_timed_and_logged_by_its_game_and_the_wait_of_another_table_counts(venue, caplog):
    (talker,) = await venue.seated(1)
    meanwhile.append(lambda: talker.socket.transport.write(masked({"type": "say", "text": "hello"})))
    host = await among_bots(venue)
    assert (await talker.reply())["type"] == "ok"
    found = await metrics(venue.port)
    assert found["cutcard_command_seconds_count",] - found["cutcard_command_seconds_bucket", "0.25"] >= 1
    assert found["cutcard_step_seconds_sum", "pondering", "bot"] >= 0.3
    assert found["cutcard_step_seconds_count", "pondering", "timer"] >= 1
    assert found["cutcard_step_seconds_count", "", "command"] >= 2
    (line,) = [record for record in caplog.records if "bot's turn" in record.message]
    assert line.levelname == "WARNING" and f"at pondering ({host.table[:3]}...)" in line.message
    assert host.table not in caplog.text


async def test_a_command_that_comes_after_a_slow_step_is_not_charged_with_it(venue):
    meanwhile.append(lambda: None)
    host = await among_bots(venue)
    await until(lambda: not meanwhile)
    before = await metrics(venue.port)
    began = time.perf_counter()
    await host.ok("say", text="hello")
    waited = time.perf_counter() - began
    after = await metrics(venue.port)
    assert 0 < after["cutcard_command_seconds_sum",] - before["cutcard_command_seconds_sum",] <= waited


def test_steps_that_are_always_slow_get_a_line_now_and_then_which_counts_the_rest(caplog):
    steps = slow_steps.SlowSteps()
    for second in range(12):
        steps.report("commit", None, second, second + 0.125)
    assert [(record.levelname, record.message.partition(" for ")[2]) for record in caplog.records] == [
        ("INFO", "0.12 s"),
        ("INFO", "0.12 s, as did 9 more since the last such line"),
    ]


async def test_the_wait_behind_a_commit_that_blocks_counts(open_venue, monkeypatch):
    venue = await open_venue(store=MemoryStore())
    (host,), (talker,), commit = await venue.seated(1), await venue.seated(1), venue.store.commit

    def blocking(writes):
        monkeypatch.setattr(venue.store, "commit", commit)
        talker.socket.transport.write(masked({"type": "say", "text": "hello"}))
        time.sleep(0.3)
        return commit(writes)

    monkeypatch.setattr(venue.store, "commit", blocking)
    await host.ok("deal", count=1)
    await talker.reply()
    found = await metrics(venue.port)
    assert found["cutcard_command_seconds_count",] - found["cutcard_command_seconds_bucket", "0.25"] >= 2
