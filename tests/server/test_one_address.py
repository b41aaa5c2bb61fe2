"""A crowd at one address neither holds up that address's other tables nor times itself out."""

import asyncio
from contextlib import asynccontextmanager
from types import SimpleNamespace

from cutcard.limits import Limits
from cutcard_server.network import connection
from cutcard_server.quota import scheduler
from cutcard_server.quota.accounts import Account, AddressAccount, TableAccount
from cutcard_server.quota.input_budget import InputBudget
from tests.support.loads import until


class Connection:
    def __init__(self, address, *, seated):
        self.account, self.address_account = Account(Limits(), 0), address
        self.loaded = SimpleNamespace(account=TableAccount(Limits(), 0)) if seated else None


def test_a_seat_and_a_crowd_of_newcomers_take_turns():
    address, turns, served = AddressAccount("", Limits(), 0), scheduler.Scheduler(Limits(), 0), []
    seat, crowd = Connection(address, seated=True), [Connection(address, seated=False) for _ in range(20)]
    seat.account.busy_s = 0.001
    for each in [*crowd, seat]:
        turns.add(each)
    for _ in range(6):
        turns.begin_batch(0)
        for work in turns.batch():
            served.append(work)
            turns.charge(work, None, scheduler.BATCH_S)
        turns.add(seat)
    assert served == [crowd[0], seat, crowd[1], seat, crowd[2], seat]


def serve(turns, seconds_for, until_s):
    """Keep all this work ready, with a batch for each turn. Gives the order in which it was served."""
    served, now = [], 0
    while now < until_s:
        for each in seconds_for:
            turns.add(each)
        turns.begin_batch(now)
        served.append(work := next(turns.batch()))
        turns.charge(work, work.loaded.account, seconds_for[work])
        now += seconds_for[work]
    return served


def test_a_table_that_has_taken_more_than_each_of_a_crowd_still_has_a_turn_in_each_round():
    address, turns = AddressAccount("", Limits(), 0), scheduler.Scheduler(Limits(), 0)
    quiet, *crowd = [Connection(address, seated=True) for _ in range(51)]
    serve(turns, {quiet: 0.0002}, 0.01)
    served = serve(turns, dict.fromkeys([*crowd, quiet], 0.0002), 0.05)
    assert quiet in served[:102] and set(served) == {quiet, *crowd}


def test_a_crowd_of_tables_gets_no_more_time_than_one_table_at_another_address():
    address, turns = AddressAccount("", Limits(), 0), scheduler.Scheduler(Limits(), 0)
    crowd, alone = (
        [Connection(address, seated=True) for _ in range(50)],
        Connection(AddressAccount("", Limits(), 0), seated=True),
    )
    served = serve(turns, dict.fromkeys([*crowd, alone], 0.0002), 0.05)
    assert served.count(alone) >= len(served) // 2


def test_slow_commands_stand_back_for_quick_ones_and_are_not_starved():
    address, turns = AddressAccount("", Limits(), 0), scheduler.Scheduler(Limits(), 0)
    quick, *slow = [Connection(address, seated=True) for _ in range(11)]
    served = serve(turns, {quick: 0.0001} | dict.fromkeys(slow, 0.002), 0.2)
    assert all(5 <= served.count(each) < served.count(quick) / 5 for each in slow)


async def test_a_command_passes_the_house_bots_of_its_address_that_never_pause(venue, monkeypatch):
    monkeypatch.setattr(scheduler, "QUICK_S", 60)  # However slow this machine is, no table is slow or heavy.
    monkeypatch.setattr(scheduler, "HEAVY_S", 60)
    monkeypatch.setattr(scheduler, "BATCH_S", 1e-9)
    options = {"pause_s": 0, "bot_s": 0, "top_up": True, "manual_start": True}
    hosts = [(await venue.seated(1, game="holdem", watch=True, options=options))[0] for _ in range(40)]
    (quiet,) = await venue.seated(1)
    for host in hosts:
        await host.ok("bot")
        await host.ok("bot")
    for _ in range(300):
        await quiet.ok("say", text="hello")
    for host in hosts:
        await host.send("start")
    for host in hosts:
        await host.reply()
    tables = [venue.server._dealer.tables.by_code[host.table].table for host in hosts]
    for _ in range(5):
        before = [table.seq for table in tables]
        await quiet.ok("say", text="hello")
        assert 0 < sum(table.seq > seq for table, seq in zip(tables, before, strict=True)) < len(tables) / 2


@asynccontextmanager
async def all_input_waiting(monkeypatch):
    """Gives the list of the readers that wait. The dealer reads again after the block."""
    waiting, wait = [], InputBudget.wait
    with monkeypatch.context() as patch:
        patch.setattr(InputBudget, "allows", lambda self, now, small: False)
        patch.setattr(InputBudget, "wait", lambda self, reader: waiting.append(reader))
        yield waiting
    for reader in waiting:
        wait(reader.budget, reader)


async def test_a_command_overtakes_a_queue_of_handshakes_which_go_oldest_first(venue, monkeypatch):
    (seat,), read, parse = await venue.seated(1), [], connection.Connection.parse
    monkeypatch.setattr(connection.Connection, "parse", lambda self, data: (read.append(data), parse(self, data)))
    writers = [(await asyncio.open_connection("127.0.0.1", venue.port))[1] for _ in range(8)]
    async with all_input_waiting(monkeypatch) as waiting:
        for number in reversed(range(8)):
            writers[number].write(b"GET /healthz?%d HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n" % number)
            await until(lambda number=number: len(waiting) == 8 - number)
        await seat.send("look")
        await until(lambda: len(waiting) == 9)
    await until(lambda: len(read) == 9)
    order = [int(data[13:14]) if data.startswith(b"GET") else "look" for data in read]
    assert order.index("look") <= 1 and [each for each in order if each != "look"] == list(range(8))
    for writer in writers:
        writer.close()


async def test_a_handshake_that_the_dealer_has_kept_waiting_is_not_late(open_venue, monkeypatch):
    venue = await open_venue({"handshake_s": 0.5})
    async with all_input_waiting(monkeypatch):
        reader, writer = await asyncio.open_connection("127.0.0.1", venue.port)
        writer.write(b"GET /healthz HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
        await asyncio.sleep(0.7)
    assert (await reader.read()).startswith(b"HTTP/1.1 200")
    writer.close()
