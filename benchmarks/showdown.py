"""How long the heaviest command of poker holds the dealer: the last call of nine all-ins, each for another amount."""

import tempfile
import time
from contextlib import AsyncExitStack
from statistics import median

import cutcard_client
from benchmarks.measure import BenchmarkError, exit_on_failure, machine, pinned, two_cores
from cutcard.commands import Act
from cutcard_tools.child_dealer import LocalServer
from cutcard_tools.process import run

SEATS = 9
SHOWDOWNS = 30


def measure(game: str) -> list[float]:
    """The seconds from each last call to its reply, on a server that has just started and has nothing cached."""
    server_core, client_core = two_cores()
    with tempfile.TemporaryDirectory() as folder:
        with pinned(server_core):
            server = LocalServer("--data", folder, "--limits", "load")
        with server, pinned(client_core):
            return [run(_showdown(server.url, game)) for _ in range(SHOWDOWNS)]


async def _showdown(url: str, game: str) -> float:
    options: dict[str, str | int] = {"limit": "no", "pause_s": 0, "players": SEATS, "hands": 1, "min_buy_in": 100}
    async with AsyncExitStack() as stack:
        first, *others = [await stack.enter_async_context(cutcard_client.connect(url)) for _ in range(SEATS)]
        host = await first.create("host", game=game, seats=SEATS, options=options)
        seats = [host] + [await each.join(host.code, "guest", buy_in=100 * at) for at, each in enumerate(others, 1)]
        await host.until(lambda: host.view.state and host.view.state.hand)
        seconds = 0.0
        while (state := (await host.look()).state) and state.to_act is not None:
            own = (await seats[state.to_act].look()).state
            assert own
            began = time.perf_counter()
            await seats[state.to_act].send(Act(action=own.legal[-1].action, amount=own.legal[-1].max))
            seconds = time.perf_counter() - began
        if not state or len(state.public["result"]["hands"]) != SEATS:
            raise BenchmarkError(f"not all {SEATS} hands were shown")
    return seconds


def main() -> None:
    print(machine())
    print(f"{SHOWDOWNS} showdowns of {SEATS} hands, in ms from the last call to its reply")
    print("          first  median  longest")
    with exit_on_failure():
        for game in ("holdem", "omaha"):
            ms = [1000 * seconds for seconds in measure(game)]
            print(f"{game:8} {ms[0]:6.1f} {median(ms):7.1f} {max(ms):8.1f}")


if __name__ == "__main__":
    main()
