"""The bot `search` against OpenSpiel's ISMCTS at hearts, with the same time for a turn.

Each deal is played in both libraries at once, and twice: each bot has two opposite seats, and then the other two.
Nobody passes, as OpenSpiel 2.0.2's ISMCTS crashes in the pass.
"""

import argparse
import statistics
import time
from collections.abc import Callable
from typing import Any

import pyspiel  # type: ignore[import-not-found]

from cutcard import Card
from cutcard.turns import Action, Answer, Turn, only_action
from cutcard_server.games import LocalTable, find_game
from cutcard_server.search import Search

SEATS = 4
NO_PASS = 0
UNLIMITED = 10**9


class Hand:
    """OpenSpiel's state, kept in step with a table on which a hand has begun."""

    def __init__(self, table: LocalTable) -> None:
        self.table = table
        self.state = pyspiel.load_game("hearts", {"qs_breaks_hearts": False}).new_initial_state()
        self.state.apply_action(NO_PASS)
        for cards in zip(*(table.felt.cards(f"hand:{seat}") for seat in range(SEATS)), strict=True):
            self.follow([card.code for card in cards])

    def _code(self, action: int) -> str:
        return Card.parse(self.state.action_to_string(action)).code

    def follow(self, codes: list[str]) -> None:
        for code in codes:
            self.state.apply_action(next(each for each in self.state.legal_actions() if self._code(each) == code))

    def choice_of(self, bot: Any) -> Action:
        return Action("play", cards=[self._code(bot.step(self.state))])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=30)
    parser.add_argument("--seconds", type=float, default=0.3)
    parser.add_argument("--exploration", type=float, default=10, help="ISMCTS's uct_c; a hand is worth 0 to 26")
    parser.add_argument("--ours", choices=["search", "house"], default="search")
    given = parser.parse_args()
    ours: Callable[[Turn[Any]], Answer] = Search(given.seconds) if given.ours == "search" else find_game("hearts").bot
    rollouts, most_visited = pyspiel.RandomRolloutEvaluator(1, 0), pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT
    ismcts = pyspiel.ISMCTSBot(
        0, rollouts, given.exploration, UNLIMITED, -1, most_visited, max_wall_clock_time=given.seconds
    )
    cpu_s = {True: 0.0, False: 0.0}
    leads, dealer = [], LocalTable("hearts", SEATS, {"passing": False}, seed=1)
    for _ in range(given.deals):
        dealer.begin()
        lead = 0.0
        for side in (0, 1):
            hand = Hand(table := dealer.copy())
            while (seat := table.game.to_act) is not None:
                began, is_ours = time.process_time(), seat % 2 == side
                answer = only_action(table.legal) or (ours(table.turn()) if is_ours else hand.choice_of(ismcts))
                cpu_s[is_ours] += time.process_time() - began
                hand.follow(table.act(answer).cards or [])
            points = table.view(0).public["hand_scores"]
            lead += (sum(points[1 - side :: 2]) - sum(points[side::2])) / SEATS
        leads.append(lead)
    margin = 1.96 * statistics.stdev(leads) / len(leads) ** 0.5
    print(f"{given.ours} takes {statistics.mean(leads):.1f} ± {margin:.1f} fewer points a hand than ISMCTS")
    print(f"it used {cpu_s[True]:.0f} s of CPU, and ISMCTS {cpu_s[False]:.0f} s")


if __name__ == "__main__":
    main()
