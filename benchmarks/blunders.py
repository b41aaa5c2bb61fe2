"""Where a game's house bot loses most against a long search, in hands of house against house.

One search picks the best action and a second, on other deals, measures it. A loss is thus not inflated by the luck of
the pick, and may be below 0.
"""

import argparse
import json
import time
from collections import defaultdict
from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple

from cutcard import Card
from cutcard.turns import Action, Turn, codes_of
from cutcard_server.games import Game, LocalTable, TrickGame, find_game
from cutcard_server.search import Search

SHOWN_KEYS = ("trump", "upcard", "maker", "alone", "bidder", "bid", "bids", "tricks", "points", "known")
SHOWN_PILES = ("trick", "count", "discard")


class Blunder(NamedTuple):
    loss: float
    kind: str
    position: str


def kind_of(game: Game, turn: Turn[Any], house: Action, better: Action) -> str:
    """The kind of decision, and how the better action differs."""
    if house.action != better.action:
        return f"{house.action}: {better.action}"
    numbers = [str(each.amount or each.choice) for each in (house, better)]
    if all(map(str.isdigit, numbers)):
        return f"{house.action}: {'more' if int(numbers[1]) > int(numbers[0]) else 'less'}"
    if not (isinstance(game, TrickGame) and game.order and house.cards and better.cards):
        return house.action
    ranking, trick = game.ranking(), [card for card in turn.pile("trick") if card]
    played, wanted = Card.parse(house.cards[0]), Card.parse(better.cards[0])
    if ranking.suit_of(played) == ranking.suit_of(wanted):
        change = "higher" if ranking.beats(wanted, played) else "lower"
    else:
        change = "a trump" if ranking.is_trump(wanted) else "no trump" if ranking.is_trump(played) else "another suit"
    if not trick:
        return f"lead: {change}"
    place = "last" if len(trick) == len(game.order) - 1 else "not last"
    return f"{'follow' if ranking.suit_of(played) == ranking.suit_of(trick[0]) else 'void'}, {place}: {change}"


def position_of(turn: Turn[Any], house: Action, better: Action) -> str:
    def words(action: Action) -> str:
        return " ".join(
            str(each) for each in (action.action, action.amount, action.choice, *(action.cards or ())) if each
        )

    hand = sorted(turn.hand, key=lambda card: (card.suit_str, card.rank))
    parts = [f"{words(better)}, not {words(house)}", f"seat {turn.seat} holds {' '.join(codes_of(hand))}"]
    parts += [f"{name} {' '.join(codes_of(filter(None, turn.pile(name))))}" for name in SHOWN_PILES if turn.pile(name)]
    parts += [f"{key} {turn.public[key]}" for key in SHOWN_KEYS if turn.public.get(key) not in (None, "")]
    return "; ".join([*parts, f"button {turn.button}"])


def blunders_in_a_hand(table: LocalTable, search: Search, share: float, rng: Random) -> Iterator[Blunder]:
    table.begin()
    while table.game.to_act is not None:
        turn = table.turn()
        if rng.random() < share:
            values = search.values(turn)
            house, (better, _) = values[0][0], max(values, key=lambda each: each[1])
            if better != house:
                again = search.values(turn)
                for action, value in again:
                    if action == better:
                        kind = kind_of(table.game, turn, house, better)
                        yield Blunder(value - again[0][1], kind, position_of(turn, house, better))
        table.act(table.game.bot(turn))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("--options", type=json.loads, default={}, help="the game's options, as JSON")
    parser.add_argument("--seconds", type=float, default=60, help="no hand begins after this much CPU time")
    parser.add_argument("--samples", type=int, default=60, help="deals for each search")
    parser.add_argument("--share", type=float, default=0.25, help="the share of turns that is searched")
    parser.add_argument("--positions", type=int, default=15, help="how many to print")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if not (0 < args.share <= 1 and args.samples > 0 and args.seconds > 0):
        parser.error("--samples and --seconds must be above 0, and --share above 0 and at most 1")
    game = find_game(args.game)
    seats = game.about.usual_seats or game.seats[0]
    table, search = LocalTable(args.game, seats, args.options, seed=args.seed), Search(samples=args.samples)
    rng, until = Random(args.seed), time.process_time() + args.seconds
    found: list[Blunder] = []
    while not table.hand or time.process_time() < until:
        found += blunders_in_a_hand(table, search, args.share, rng)
    losses = defaultdict(list)
    for each in found:
        losses[each.kind].append(each.loss)
    print(
        f"{args.game}, {table.hand} hands\n\n| decision: what is better | turns | loss a seat and hand |\n|---|---|---|"
    )
    for kind in sorted(losses, key=lambda kind: -sum(losses[kind])):
        print(f"| {kind} | {len(losses[kind])} | {sum(losses[kind]) / (table.hand * seats * args.share):.3f} |")
    print()
    for each in sorted(found, reverse=True)[: args.positions]:
        print(f"{each.loss:7.2f}  {each.position}")


if __name__ == "__main__":
    main()
