"""Strong bots at a real dealer, with real workers. At `doors`, a search plays `BEST` and the quick bot `QUICK`."""

import asyncio
import os
import signal
import sys
from concurrent.futures import Future
from pathlib import Path

import pytest

from cutcard.turns import Action
from cutcard_server.dealer.turn_timers import TurnTimers
from cutcard_server.engine.play import runner
from cutcard_server.engine.plugin import hangs
from cutcard_server.games import LocalTable, find_game
from cutcard_server.search.pool import Pool
from tests.support.games import AT_ONCE, play_out
from tests.support.heavy import from_address
from tests.support.http import metrics
from tests.support.party import Party, until
from tests.support.search_games import BEST, DEFAULT, ORDERS, QUICK, install_everywhere
from tests.support.wire import PATIENCE_S, Wire

STRONG = AT_ONCE | {"strong_bots": True}

with_processes = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


@pytest.fixture(autouse=True)
def orders(tmp_path, monkeypatch):
    """The folder whose files the workers obey."""
    install_everywhere(monkeypatch, tmp_path / "site")
    (folder := tmp_path / "orders").mkdir()
    monkeypatch.setenv(ORDERS, str(folder))
    yield folder
    hangs._latest.clear()


@pytest.fixture(autouse=True)
def patience():
    """Until `undo`, a bot acts as soon as its worker has answered, however slow the machine is."""
    fire, think = TurnTimers.fire, Pool.think

    def fire_when_answered(timers, timer, *, may_write):
        if thinking := timer.loaded.thinking:
            unanswered = not all(each.done() for each in thinking.thoughts.values())
            if unanswered or thinking.turn != thinking.table.play.turn:
                thinking.until = timers._context.now + 0.005
        fire(timers, timer, may_write=may_write)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(runner, "LEAST_STRONG_BOT_S", 0.001)
        patch.setattr(TurnTimers, "fire", fire_when_answered)
        patch.setattr(Pool, "think", lambda pool, turn, within_s, *, bundled: think(pool, turn, 60, bundled=bundled))
        yield patch


async def eventually(condition):
    async with asyncio.timeout(PATIENCE_S):
        while not (found := condition()):
            await asyncio.sleep(0.02)
    return found


def workers(orders):
    return [int(file.stem) for file in orders.glob("*.pid")]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


async def outcomes(venue):
    found = await metrics(venue.port)
    return {key[1]: count for key, count in found.items() if key[0] == "cutcard_strong_bot_turns_total" and count}


async def host(wire, game="doors", bots=1, **options):
    """Seat 0 of a table with house bots, at its first turn."""
    options = STRONG | {"players": bots + 1} | options
    await wire.ok("create", name="ada", game=game, seats=bots + 1, options=options)
    for _ in range(bots):
        await wire.ok("bot")
    await until(wire, lambda state: state["legal"])
    return wire


async def replies(wire, count=1, *, acts=True):
    """Take seat 0's turn, and give the next actions of the other seats."""
    if acts:
        await until(wire, lambda state: state["legal"])
        wire.events.clear()
        await wire.ok("act", action=DEFAULT)
    while len(found := [each["action"] for each in wire.events if each["type"] == "acted" and each["by"]]) < count:
        await wire.receive()
    return found


async def test_a_strong_bot_searches_in_every_hand_and_another_tables_quick_bot_does_not(venue):
    ada, bo = await host(await venue.wire()), await host(await venue.wire(), strong_bots=False)
    assert [await replies(wire) for wire in (bo, ada, ada)] == [[QUICK], [BEST], [BEST]]
    assert await outcomes(venue) == {"searched": 2}


async def test_a_dealer_starts_no_worker_for_quick_bots(venue, orders):
    assert await replies(await host(await venue.wire(), strong_bots=False)) == [QUICK]
    assert (workers(orders), await outcomes(venue)) == ([], {})


async def test_a_stand_in_searches(open_venue):
    venue = await open_venue({"grace_s": 0.05})
    ada, bo = party = await Party.of(venue, 2, "doors", seats=2, strong_bots=True)
    await party.deal()
    bo.drop()
    await until(ada, lambda state: "replaceable" in state)
    await ada.ok("bot", seat=1)
    await ada.ok("start")
    assert (await replies(ada), await outcomes(venue)) == ([BEST], {"searched": 1})


@pytest.mark.slow
async def test_bots_that_act_at_once_all_search(venue):
    ada = await host(await venue.wire(), "together", bots=2, hands=1)
    assert (await replies(ada, 2), await outcomes(venue)) == ([BEST, BEST], {"searched": 2})


async def test_the_host_changes_the_bots_for_the_next_hand(venue):
    ada = await host(await venue.wire(), strong_bots=False)
    await ada.ok("configure", options={"strong_bots": True})
    assert await replies(ada) == [QUICK]
    await until(ada, lambda state: state["hand"] == 2)
    await ada.ok("configure", options={"strong_bots": False})
    assert [await replies(ada), await replies(ada), await outcomes(venue)] == [[BEST], [QUICK], {"searched": 1}]


async def test_a_bot_searches_where_people_cut_and_the_shuffles_are_proved(venue):
    ada, bo = tables = await venue.tables(2, game="doors", seats=3, options=STRONG | {"players": 3, "hands": 3})
    await ada.add_bot()
    async with asyncio.timeout(60):
        await asyncio.gather(*(play_out(table, lambda turn: DEFAULT) for table in tables))
    assert (bo.view.state.winnings, await outcomes(venue)) == ([-10, -10, 20], {"searched": 3})
    verdicts = [verdict for verdict in await ada.verify() if verdict.shuffles]
    assert all(verdict.ok for verdict in verdicts[:2]) and len(verdicts[1].shuffles[0].cutters) == 2


@pytest.mark.slow
@pytest.mark.parametrize("name", ["hearts", "spades", "euchre", "ohhell", "gin", "cribbage", "pinochle"])
async def test_each_turn_that_a_worker_is_given_can_be_sampled_and_has_no_hidden_card(open_venue, patience, name):
    game, turns = find_game(name), []

    def think(pool, turn, within_s, *, bundled):
        turns.append(turn)
        (thought := Future()).set_result(turn.default)
        return thought

    patience.setattr(Pool, "think", think)
    venue, seats = await open_venue({"thinking_s_per_min": 10_000}), min(4, game.seats[-1])
    table = await (await venue.client()).create("ada", game=name, seats=seats, options=STRONG | {"hands": 2})
    for _ in range(seats - 1):
        await table.add_bot()
    async with asyncio.timeout(60):
        await play_out(table, game.bot)
    assert {turn.hand_number for turn in turns} == {1, 2}
    assert await outcomes(venue) == {"searched": len(turns)}
    for turn in turns[::3]:
        sample = LocalTable.from_turn(turn, seed=0).turn()
        assert (sample.hand, sample.public, sample.legal) == (turn.hand, turn.public, turn.legal)
        ours, theirs = ([step for event in each.history.events for step in event.steps] for each in (turn, sample))
        assert ours == theirs


async def test_other_tables_and_the_bots_own_are_answered_while_it_thinks(venue, orders):
    (orders / "wait").touch()
    ada = await host(await venue.wire())
    await ada.ok("act", action=DEFAULT)
    await eventually(lambda: workers(orders))
    assert await replies(await host(await venue.wire(), strong_bots=False)) == [QUICK]
    await ada.ok("say", text="take your time")
    assert ((await ada.view())["state"]["to_act"], await outcomes(venue)) == (1, {})
    (orders / "wait").unlink()
    assert (await replies(ada, acts=False), await outcomes(venue)) == ([BEST], {"searched": 1})


async def busy_turns(venue, count):
    async with asyncio.timeout(PATIENCE_S):
        while (await outcomes(venue)).get("busy", 0) < count:
            await asyncio.sleep(0.02)


async def test_one_address_cannot_fill_the_pool(open_venue, orders):
    venue = await open_venue({"bot_processes": 1}, proxies=["127.0.0.1"])
    (orders / "wait").touch()
    ada = await host(await venue.wire(**from_address(1)), "together", bots=5, hands=1)
    await busy_turns(venue, 2)
    assert await replies(await host(await venue.wire(**from_address(1)))) == [QUICK]
    bo = await host(await venue.wire(**from_address(2)))
    await bo.ok("act", action=DEFAULT)
    await asyncio.sleep(0.1)  # For the dealer to ask its bot while the first address still has its three turns.
    (orders / "wait").unlink()
    assert await replies(bo, acts=False) == [BEST]
    assert sorted(await replies(ada, 5)) == sorted([BEST] * 3 + [QUICK] * 2)
    assert await outcomes(venue) == {"busy": 3, "searched": 4}


@pytest.mark.slow
async def test_the_quick_bot_plays_while_the_pool_is_full(open_venue, orders):
    venue = await open_venue({"bot_processes": 1}, proxies=["127.0.0.1"])
    (orders / "wait").touch()
    hosts = [await host(await venue.wire(**from_address(each)), "together", bots=4, hands=1) for each in (1, 2)]
    await busy_turns(venue, 2)
    cy = await host(await venue.wire(**from_address(3)))
    assert (await replies(cy), await outcomes(venue)) == ([QUICK], {"busy": 3})
    (orders / "wait").unlink()
    for wire in hosts:
        await replies(wire, 4)
    assert (await replies(cy), len(workers(orders))) == ([BEST], 1)


@pytest.mark.slow
async def test_the_quick_bot_plays_once_the_address_has_used_up_its_time(open_venue):
    venue = await open_venue({"thinking_s_per_min": 1}, proxies=["127.0.0.1"])
    ada = await host(await venue.wire(**from_address(1)))
    played = [action for _ in range(12) for action in await replies(ada)]
    assert played[0] == BEST and QUICK in played
    assert await outcomes(venue) == {"searched": played.count(BEST), "busy": played.count(QUICK)}
    assert await replies(await host(await venue.wire(**from_address(2)))) == [BEST]


@pytest.mark.slow
@with_processes
async def test_the_quick_bot_plays_for_a_worker_that_is_killed_and_a_new_one_takes_over(venue, orders):
    (orders / "wait").touch()
    ada = await host(await venue.wire())
    await ada.ok("act", action=DEFAULT)
    (worker,) = await eventually(lambda: workers(orders))
    os.kill(worker, signal.SIGKILL)
    assert await replies(ada, acts=False) == [QUICK]
    (orders / "wait").unlink()
    assert (await replies(ada), await outcomes(venue)) == ([BEST], {"failed": 1, "searched": 1})


@pytest.mark.slow
@with_processes
async def test_the_quick_bot_plays_for_a_worker_that_hangs_which_then_ends(venue, orders):
    (orders / "hang").touch()
    ada = await host(await venue.wire())
    assert (await replies(ada), await outcomes(venue)) == ([QUICK], {"failed": 1})
    await eventually(lambda: not any(map(is_running, workers(orders))))
    (orders / "hang").unlink()
    assert await replies(ada) == [BEST]


async def test_a_bot_acts_after_the_same_time_whether_its_answer_is_early_late_or_needless(venue, patience):
    """Otherwise its pace would tell the table that it holds only one card of the suit."""
    patience.undo()
    thoughts = []

    def think(pool, turn, within_s, *, bundled):
        thoughts.append(thought := Future())
        thought.set_running_or_notify_cancel()
        return thought

    patience.setattr(Pool, "think", think)
    ada = await host(await venue.wire(), "narrowing", bot_s=1)
    with venue.time_stopped() as let_pass:
        for answer, played in ((Action(BEST), BEST), (None, QUICK), (None, DEFAULT)):
            await until(ada, lambda state: state["legal"])
            ada.events.clear()
            await ada.ok("act", action=DEFAULT)
            await ada.ok("look")
            if answer:
                (await eventually(lambda: thoughts))[0].set_result(answer)
            let_pass(0.9)
            assert [(await ada.view())["state"]["to_act"] for _ in range(3)] == [1, 1, 1]
            let_pass(0.11)
            await ada.ok("look")
            assert await replies(ada, acts=False) == [played]
    assert (len(thoughts), await outcomes(venue)) == (2, {"searched": 1, "failed": 1})


async def test_the_quick_bot_plays_if_the_game_raises_in_a_worker_and_the_log_names_no_card(venue, orders, caplog):
    (orders / "raise").touch()
    ada = await host(await venue.wire())
    assert await replies(ada) == [QUICK]
    (orders / "raise").unlink()
    assert (await replies(ada), await outcomes(venue)) == ([BEST], {"failed": 1, "searched": 1})
    assert "ZeroDivisionError" in caplog.text and "the secret" not in caplog.text
    assert len(workers(orders)) == 1


@pytest.mark.slow
async def test_after_a_restart_the_quick_bot_finishes_the_hand_and_the_strong_one_plays_the_next(venue):
    old = await host(await venue.wire(), "corridor")
    assert await replies(old) == [BEST]
    await venue.restart()
    await (ada := await venue.wire()).ok("join", token=old.token)
    assert [await replies(ada), await replies(ada)] == [[QUICK], [BEST]]


@pytest.mark.slow
@with_processes
@pytest.mark.parametrize("order", ["rest", "hang"])
@pytest.mark.parametrize("ending", ["terminate", "kill"])
async def test_no_worker_outlives_its_dealer(serve_process, orders, ending, order):
    (orders / order).touch()
    server = serve_process("--memory")
    ada = await host(await Wire.open(server.url), "together", bots=2, hands=1, bot_s=2)
    await eventually(lambda: len(workers(orders)) == 2)
    if order == "rest":
        await replies(ada, 2)
    getattr(server.process, ending)()
    ada.drop()
    await eventually(lambda: server.process.poll() is not None and not any(map(is_running, workers(orders))))


@pytest.mark.parametrize("game", ["holdem", "blackjack"])
async def test_a_game_that_cannot_be_sampled_refuses_strong_bots(venue, game):
    ada = await venue.wire()
    assert "only quick bots" in await ada.refused("bad_message", "create", name="ada", game=game, options=STRONG)
    await ada.ok("create", name="ada", game=game)
    assert "only quick bots" in await ada.refused("bad_message", "configure", options={"strong_bots": True})
    offered = {each["game"]: "strong_bots" in each["options"] for each in (await ada.ok("games"))["games"]}
    assert (offered[game], offered["hearts"]) == (False, True)


async def test_the_hand_that_is_kept_for_strong_bots_counts_towards_its_addresss_memory(open_venue):
    used = {}
    for strong in (False, True):
        venue = await open_venue()
        party = await Party.of(venue, 2, "gin", seats=2, strong_bots=strong)
        await party.deal()
        for _ in range(120):  # Each takes the other's discard, and the hand goes on.
            state = await party.state()
            wire = next(wire for wire in party if wire.seat == state["to_act"])
            own = (await wire.view())["state"]
            await wire.ok("act", **(own["default"] if own["default"].get("cards") else {"action": "take"}))
        (loaded,) = venue.server._dealer.tables.by_code.values()
        used[strong] = loaded.sessions[0].address_account.table_bytes
    assert used[True] > used[False] + 30_000


async def test_a_shuffle_in_mid_hand_is_not_taken_for_the_start_of_a_hand(venue):
    old = await host(await venue.wire(), "reshuffling")
    await venue.restart()
    await (ada := await venue.wire()).ok("join", token=old.token)
    await ada.ok("act", action=DEFAULT)
    assert (await replies(ada, acts=False), await outcomes(venue)) == ([QUICK], {})
