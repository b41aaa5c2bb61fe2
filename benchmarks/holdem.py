"""Hold'em hands a second in one process: cutcard's referee and PokerKit, on the same hands in the same run."""

import argparse
import json
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from random import Random

import pokerkit

from benchmarks.measure import BenchmarkError, exit_on_failure, machine
from cutcard import Card, Pack
from cutcard.turns import Action
from cutcard_server.games import LocalTable

SEATS = 6
HANDS_A_LAP = 50
"""The two engines alternate this often, so that a slow spell of the machine affects both."""

_WEIGHTS = {"fold": 8, "check": 6, "call": 5, "bet": 3, "raise": 2}


@dataclass(frozen=True)
class Script:
    """One hand. Its cards are parsed for both engines before the timing starts."""

    deck: list[Card]
    their_deck: list[pokerkit.Card]
    actions: list[Action]
    shown_down: bool


@dataclass(frozen=True)
class Figures:
    """Speeds are by the process's CPU time."""

    hands: int
    actions_a_hand: float
    showdown_share: float
    cutcard_hands_a_second: float
    pokerkit_hands_a_second: float
    ratio: float


def measure(hands: int = 2000, seed: int = 0) -> Figures:
    """Raises `BenchmarkError` if the two do not end every hand on the same stacks, odd chips apart."""
    table, rng = LocalTable("holdem", SEATS, {"top_up": True}), Random(seed)
    scripts = [_script(table, rng) for _ in range(hands)]
    by_hand = {pokerkit.Automation.HOLE_DEALING, pokerkit.Automation.BOARD_DEALING, pokerkit.Automation.CARD_BURNING}
    game = pokerkit.NoLimitTexasHoldem(tuple(set(pokerkit.Automation) - by_hand), True, 0, (5, 10), 10)
    our_s = their_s = 0.0
    for start in range(0, hands, HANDS_A_LAP):
        lap = scripts[start : start + HANDS_A_LAP]
        ours, our_lap_s = _timed(lambda script: _in_cutcard(table, script), lap)
        theirs, their_lap_s = _timed(lambda script: _in_pokerkit(game, script), lap)
        our_s, their_s = our_s + our_lap_s, their_s + their_lap_s
        for number, (one, other) in enumerate(zip(ours, theirs, strict=True), start):
            if any(abs(mine - yours) >= SEATS - 1 for mine, yours in zip(one, other, strict=True)):
                raise BenchmarkError(f"hand {number} of seed {seed} ends on {one} here and {other} in PokerKit")
    return Figures(
        hands=hands,
        actions_a_hand=sum(len(script.actions) for script in scripts) / hands,
        showdown_share=sum(script.shown_down for script in scripts) / hands,
        cutcard_hands_a_second=hands / our_s,
        pokerkit_hands_a_second=hands / their_s,
        ratio=their_s / our_s,
    )


def _timed(play: Callable[[Script], list[int]], scripts: list[Script]) -> tuple[list[list[int]], float]:
    start = time.process_time()
    stacks = [play(script) for script in scripts]
    return stacks, time.process_time() - start


def _script(table: LocalTable, rng: Random) -> Script:
    deck, actions = rng.sample(Pack.of().cards, 2 * SEATS + 8), []
    table.felt.stacked = deck
    table.begin()
    while table.game.to_act is not None:
        [legal] = rng.choices(table.legal, [_WEIGHTS[each.action] for each in table.legal])
        amount = legal.min and legal.max and min(legal.min * rng.randint(1, 2), legal.max)
        actions.append(table.act(Action(legal.action, amount)))
    their_deck = list(pokerkit.Card.parse("".join(card.code for card in deck)))
    return Script(deck, their_deck, actions, table.game.public(table.felt)["street"] == "showdown")


def _in_cutcard(table: LocalTable, script: Script) -> list[int]:
    table.felt.stacked = script.deck
    table.begin()
    for action in script.actions:
        table.act(action)
    first = table.felt.button + 1
    return table.felt.chips[first:] + table.felt.chips[:first]


def _in_pokerkit(game: pokerkit.NoLimitTexasHoldem, script: Script) -> list[int]:
    state, deck, dealt = game(1000, SEATS), script.their_deck, 2 * SEATS
    for player in range(SEATS):
        state.deal_hole((deck[player], deck[SEATS + player]))
    for action in script.actions:
        if action.action == "fold":
            state.fold()
        elif action.action in ("check", "call"):
            state.check_or_call()
        else:
            state.complete_bet_or_raise_to(action.amount)
        while state.card_burning_status:
            count = 1 if state.board_cards else 3
            state.burn_card(deck[dealt])
            state.deal_board(deck[dealt + 1 : dealt + 1 + count])
            dealt += 1 + count
    return list(state.stacks)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.holdem", description=__doc__)
    parser.add_argument("--hands", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")
    arguments = parser.parse_args()
    if arguments.hands < 1:
        parser.error("--hands must be at least 1")
    with exit_on_failure():
        figures = measure(arguments.hands, arguments.seed)
    if arguments.json:
        print(json.dumps(asdict(figures) | {"machine": machine()}))
    else:
        print(machine())
        print(
            f"{figures.hands} hands of {SEATS} seats, {figures.actions_a_hand:.1f} actions each, "
            f"{figures.showdown_share:.0%} shown down\n"
            f"cutcard   {figures.cutcard_hands_a_second:6.0f} hands a second\n"
            f"PokerKit  {figures.pokerkit_hands_a_second:6.0f} hands a second\n"
            f"ratio     {figures.ratio:6.1f}"
        )


if __name__ == "__main__":
    main()
