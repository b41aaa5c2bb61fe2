"""A crowd that arrives from one address neither holds up that address's other tables nor times itself out."""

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
    address, turns, served = AddressAccount(Limits(), 0), scheduler.Scheduler(Limits(), 0), []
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
