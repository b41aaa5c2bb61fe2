"""Each game's house bot against random play, and the CPU time of its turns."""

import argparse
import statistics
import time
from typing import Any

from cutcard.turns import Answer, Turn, random_bot
from cutcard_server.games import LocalTable, find_game, game_names


def measure(name: str, hands: int) -> str:
    kind, turn_us = find_game(name), []
    seats = kind.about.usual_seats or kind.seats[0]

    def timed(turn: Turn[Any]) -> Answer:
        began = time.thread_time()
        answer = kind.bot(turn)
        turn_us.append((time.thread_time() - began) * 1e6)
        return answer

    sides = kind.about.teams or seats
    table = LocalTable(name, seats, seed=0)
    won = [table.play([random_bot if seat % sides else timed for seat in range(seats)])[0] for _ in range(hands)]
    margin = 1.96 * statistics.stdev(won) / hands**0.5
    times = f"{statistics.mean(turn_us):.0f} | {max(turn_us):.0f}"
    return f"| `{name}` | {statistics.mean(won):+.1f} ± {margin:.1f} | {times} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=1000)
    hands = parser.parse_args().hands
    if hands < 2:
        parser.error("--hands must be at least 2")
    print("| game | winnings a hand | mean µs | longest µs |\n|---|---|---|---|")
    for name in game_names():
        if find_game(name).about.ends:
            print(measure(name, hands), flush=True)


if __name__ == "__main__":
    main()
