"""Hold'em hands a second through a real dealer, with random bots on the reference client."""

import argparse
import asyncio
import tempfile
import time
from contextlib import AsyncExitStack
from dataclasses import dataclass
from random import Random

import cutcard_client
from benchmarks.measure import BenchmarkError, cpu_seconds, exit_on_failure, machine, pinned, two_cores
from cutcard.turns import random_bot
from cutcard_tools.child_dealer import LocalServer
from cutcard_tools.output.messages import fail
from cutcard_tools.process import run

MOST_TABLES = 100
MOST_HANDS = 100_000


@dataclass(frozen=True)
class ServedHands:
    seats: int
    hands: int
    actions: int
    seconds: float
    server_cpu_s: float
    client_cpu_s: float

    @property
    def hands_per_s(self) -> float:
        return self.hands / self.seconds

    def __str__(self) -> str:
        limit = "; the clients set the pace, not the dealer" if self.client_cpu_s > self.server_cpu_s else ""
        return (
            f"{self.hands_per_s:,.0f} hands a second at {self.seats} seats, with {self.actions / self.hands:.1f} "
            f"actions and {self.server_cpu_s / self.hands * 1000:.2f} ms of the dealer's CPU a hand{limit}"
        )


def measure_served_hands(tables: int = 20, seats: int = 2, hands: int = 200) -> ServedHands:
    """Play `hands` at each table, as people do: stored in SQLite, with every shuffle committed to and cut."""
    server_core, client_core = two_cores()
    with tempfile.TemporaryDirectory() as folder:
        with pinned(server_core):
            server = LocalServer("--data", folder, "--limits", "load")
        with server, pinned(client_core):
            return run(_play(server, tables, seats, hands))


async def _play(server: LocalServer, tables: int, seats: int, hands: int) -> ServedHands:
    options = {"top_up": True, "pause_s": 0, "players": seats, "hands": hands}
    async with AsyncExitStack() as stack:
        places = []
        for _ in range(tables):
            host, *guests = [await stack.enter_async_context(cutcard_client.connect(server.url)) for _ in range(seats)]
            table = await host.create("host", game="holdem", seats=seats, options=options)
            places += [table] + [await guest.join(table.code, "guest") for guest in guests]
        began, server_began, client_began = time.perf_counter(), cpu_seconds(server.process.pid), time.process_time()
        actions = await asyncio.gather(*(_take_turns(place, Random(seed)) for seed, place in enumerate(places)))
        seconds, client_cpu_s = time.perf_counter() - began, time.process_time() - client_began
        server_cpu_s = cpu_seconds(server.process.pid) - server_began
        played = sum(state.hand for place in places[::seats] if (state := place.view.state) and state.winnings)
    if played != tables * hands:
        raise BenchmarkError(f"only {played} of {tables * hands} hands were played")
    return ServedHands(seats, played, sum(actions), seconds, server_cpu_s, client_cpu_s)


async def _take_turns(table: cutcard_client.Table, rng: Random) -> int:
    actions = 0
    async for turn in table.turns():
        turn.rng = rng
        await table.act(random_bot(turn))
        actions += 1
    return actions


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.served_hands", description=__doc__)
    parser.add_argument("--tables", type=int, default=20, help="tables at once (%(default)s)")
    parser.add_argument("--seats", type=int, default=2, help="seats at each (%(default)s)")
    parser.add_argument("--hands", type=int, default=200, help="hands at each (%(default)s)")
    plan = parser.parse_args()
    if not (1 <= plan.tables <= MOST_TABLES and 2 <= plan.seats <= 10 and 1 <= plan.hands <= MOST_HANDS):
        fail(f"--tables takes 1 to {MOST_TABLES}, --seats 2 to 10, and --hands 1 to {MOST_HANDS:,}", 2)
    with exit_on_failure():
        print(measure_served_hands(plan.tables, plan.seats, plan.hands), machine(), sep="\n")


if __name__ == "__main__":
    main()
