"""People at a human pace: how many a search finds room for, what ended it, and that waiting is not hidden."""

import asyncio
import time
from errno import EADDRNOTAVAIL
from itertools import count

import pytest

from cutcard import commands
from cutcard_server.dealer.commands import CommandProcessor
from cutcard_server.dealer.dealer import Dealer
from cutcard_server.dealer.turn_timers import TurnTimers
from cutcard_tools import process
from cutcard_tools.load import capacity, summary
from cutcard_tools.load.figures import Period
from cutcard_tools.load.generator import watchdog
from cutcard_tools.load.generator.raw_websocket import ConnectFailed
from cutcard_tools.load.generator.stats import Tally, WorkerReport
from cutcard_tools.load.plan import Limit, LoadPlan, Stage, TablePlan
from cutcard_tools.load.schedule import Schedule
from cutcard_tools.load.search import search
from tests.support.loads import LIFTED, load_typed, playing, prepare_typed, until

HEADS_UP = "--game holdem --seats 2 --think 0.01 --option pause_s=0"
SEARCH = f"{HEADS_UP} --search --max-p99 20000 --people 2 --seconds 0.5"

PLAN = LoadPlan(urls=[], games=[TablePlan("holdem", seats=6)], people=2_000, tables=5_000, think=3, max_p99=50)


def attempt(people, cpu_s=0, **tally):
    seated = {0: int(people) // 6}
    period = Period(PLAN, Schedule(100, [Stage(20, people, people)]), [WorkerReport(seated=seated)])
    period.add([WorkerReport(seated=seated, cpu_s=cpu_s, tallies={(0, 0): Tally(**tally)})], 120)
    return period.result([None, None], 0)


@pytest.mark.parametrize(("cpu_s", "limit"), [(5, Limit.LATENCY), (19, Limit.GENERATOR)])
@pytest.mark.parametrize("most", [700, 15_000])
async def test_a_search_comes_within_a_twentieth_in_ten_attempts_and_says_whose_limit_it_met(most, cpu_s, limit):
    async def measure(people):
        return attempt(people, cpu_s, replies=[49_000 if people <= most else 51_000]), None

    found = (await search(PLAN, measure)).search
    assert most / 1.05 <= found.people <= most and len(found.attempts) <= 10 and found.ended_by is limit


@pytest.mark.parametrize("fault", [{"untold": [1]}, {"counts": {"stalled": 1}}])
async def test_quick_replies_hold_nobody_while_a_table_is_left_waiting(fault):
    async def measure(people):
        return attempt(people, replies=[1000] * 1000, **fault), None

    assert (await search(PLAN, measure)).search.people is None


def test_a_long_wait_counts_for_every_move_that_it_held_up():
    replies = [1000] * 200 + [30_000_000]
    result = attempt(6, replies=replies, told=replies)
    assert result.commands == 201
    assert result.latency_ms.p99 == result.latency_ms.last_seat.p99 == pytest.approx(24_000, rel=0.001)


@pytest.mark.slow
async def test_a_search_ends_at_the_dealers_limit_and_says_so(open_venue):
    result = await load_typed((await open_venue(LIFTED | {"connections_per_address": 7})).url, flags=SEARCH)
    assert [each.people for each in result.search.attempts][:2] == [2, 4]
    assert (result.search.ended_by, result.failures) == (Limit.DEALER_LIMIT, [])
    assert "a limit of the dealer's" in summary.text(result)
    assert result.search.people in (4, 6)


@pytest.mark.slow
@pytest.mark.parametrize(("limit", "words"), [(Limit.OPEN_FILES, "ulimit -n"), (Limit.PORTS, "the ports")])
async def test_a_search_stays_within_the_machines_limits_and_says_so(open_venue, monkeypatch, tmp_path, limit, words):
    if limit is Limit.PORTS:
        (ports := tmp_path / "ports").write_text(f"1 {capacity.SPARE_PORTS + 6}")
        monkeypatch.setattr(capacity, "PORT_RANGE", ports)
    else:
        monkeypatch.setattr(process, "raise_open_file_limit", lambda: capacity.SPARE_FILES + 6)
    result = await load_typed((await open_venue(LIFTED)).url, flags=SEARCH)
    assert [each.people for each in result.search.attempts] == [2, 4, 6]
    assert (result.search.people, result.search.ended_by, result.failures) == (6, limit, [])
    assert words in summary.text(result)


@pytest.mark.slow
async def test_ports_that_run_out_early_are_named(open_venue, monkeypatch):
    dial, free = watchdog.dial, iter(range(2))

    async def dialled(*arguments):
        if next(free, None) is None:
            raise ConnectFailed("Cannot assign requested address", errno=EADDRNOTAVAIL)
        return await dial(*arguments)

    monkeypatch.setattr(watchdog, "dial", dialled)
    found = (await load_typed((await open_venue(LIFTED)).url, flags=SEARCH)).search
    assert (found.people, found.ended_by) == (2, Limit.PORTS)


@pytest.mark.slow
async def test_a_game_has_a_search_for_a_rate(open_venue):
    flags = "--game hearts --tables 1 --rate 200 --seconds 0.1 --search --max-p99 0.001"
    result = await load_typed((await open_venue(LIFTED)).url, flags=flags)
    assert [each.rate for each in result.search.attempts] == [200, 100]
    assert "no rate that was tried held" in result.failures[0]


@pytest.mark.slow
async def test_people_think_cut_and_read_proofs(open_venue, monkeypatch):
    apply, acts = CommandProcessor._apply, []

    def applied(self, session, command):
        if isinstance(command, commands.Act) and run.stage == "measuring":
            acts.append(time.perf_counter())
        return apply(self, session, command)

    monkeypatch.setattr(CommandProcessor, "_apply", applied)
    flags = "--game holdem --seats 2 --people 2 --think 0.04 --option pause_s=0.01 --seconds 60"
    run = await prepare_typed((await open_venue(LIFTED)).url, flags=flags)
    running = asyncio.create_task(run.result())
    await until(lambda: len(acts) > 20 and run._period._counts["proofs"])
    run.stopping = True
    result = await running
    assert acts[20] - acts[0] > 19 * 0.02
    assert result.cuts and result.proofs and (result.think_s, result.failures) == (0.04, [])


@pytest.mark.slow
async def test_a_stall_shows_in_p99_though_it_held_up_only_one_action(open_venue, monkeypatch):
    receive, acts = Dealer.receive, count()

    def received(self, session, frame, *more):
        if b"\xa3act" in frame and run.stage == "measuring" and next(acts) == 200:
            time.sleep(0.5)
            run.stopping = True
        receive(self, session, frame, *more)

    monkeypatch.setattr(Dealer, "receive", received)
    flags = "--game hearts --people 4 --think 0.002 --option pause_s=0 --seconds 60"
    run = await prepare_typed((await open_venue(LIFTED)).url, flags=flags)
    result = await run.result()
    assert result.commands > 200 and result.latency_ms.p99 > 400


@pytest.mark.slow
async def test_a_hand_that_does_not_follow_its_pause_fails_the_run(open_venue, monkeypatch):
    flags = "--game holdem --seats 2 --people 2 --think 0 --option pause_s=0.01 --option bot_s=0 --seconds 60"
    run = await prepare_typed((await open_venue(LIFTED)).url, flags=flags)
    running = asyncio.create_task(run.result())
    await playing(run)
    stopped = []
    monkeypatch.setattr(TurnTimers, "fire", lambda *arguments, **more: stopped.append(time.perf_counter()))
    await until(lambda: stopped and time.perf_counter() > stopped[0] + 0.2)
    run.stopping = True
    assert (await running).game.stalled == 1
