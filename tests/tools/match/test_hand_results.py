"""What a bot hears when a hand ends, and what its seat's log holds, at a real table and at a local one."""

import asyncio
from contextlib import ExitStack
from itertools import count
from random import Random

import pytest
from msgspec.structs import replace

from cutcard.fairness.checker import check_record
from cutcard.turns import random_bot
from cutcard_server.games import LocalTable, find_game, game_names
from cutcard_tools.arena.match.plan import make_plan
from cutcard_tools.arena.match.seat_record import SeatRecord
from cutcard_tools.arena.match.seating import lineup
from cutcard_tools.records.reading import read_record

HANDS = 2


def chosen(turn):
    """Random, but the same wherever the same turn comes up."""
    turn.rng = Random(repr((turn.hand_number, turn.seat, turn.legal, turn.public)))
    return random_bot(turn)


async def at_a_real_table(venue, plan):
    tables = await venue.tables(
        plan.seats, game=plan.game, seats=plan.seats, options=plan.options, practice=True, seed=7
    )
    results = [[] for _ in tables]

    async def play(table):
        async for turn in table.turns(results[table.seat].append):
            assert len(results[table.seat]) == turn.hand_number - 1
            await table.act(chosen(turn))

    await asyncio.gather(*map(play, tables))
    return results


def first_lineup(plan):
    return lineup(next(plan.orders()), 0, plan.seats)


def at_a_local_table(plan):
    table, seats = LocalTable(plan.game, plan.seats, plan.options, seed=7), range(plan.seats)
    table.note_everything()
    for member in table.felt.table.members.values():
        member.name = plan.names[member.place]
    logs = ExitStack()
    records, results = [SeatRecord(plan, 0, first_lineup(plan), seat, logs) for seat in seats], [[] for _ in seats]
    for _ in range(HANDS):
        table.begin()
        while table.game.to_act is not None:
            table.act(chosen(table.turn()))
        for seat, happened in zip(seats, table.events(seats), strict=True):
            results[seat].append(records[seat].add_hand(happened))
    logs.close()
    return results


@pytest.mark.parametrize("game", game_names())
async def test_a_local_table_tells_a_seat_exactly_what_a_real_one_does(venue, tmp_path, game):
    bots = max(2, find_game(game).seats[0])
    plan = make_plan(game, ["random"] * bots, HANDS * bots)
    names = ["ada", "player 1", "player 2", "player 3"][:bots]
    plan = replace(plan, names=names, folders=[str(tmp_path)] * bots, keeps_logs=True)
    plan = replace(
        plan, seed=next(seed for seed in count() if first_lineup(replace(plan, seed=seed)) == [*range(bots)])
    )
    real = await at_a_real_table(venue, plan)
    assert at_a_local_table(plan) == real
    assert [[result.hand_number for result in seat] for seat in real] == [[1, 2]] * plan.seats
    for log in tmp_path.glob("*.jsonl"):
        assert [verdict.ok for verdict in check_record(read_record(str(log)))] == [True] * HANDS


async def test_a_result_has_folds_shown_cards_and_no_others(venue):
    plan = make_plan("holdem", ["random"] * 2, 2 * 30)
    ours, theirs = await at_a_real_table(venue, plan)
    assert [result.hand_number for result in ours] == list(range(1, 31))
    endings = set()
    for mine, other in zip(ours, theirs, strict=True):
        assert (mine.actions, mine.winnings, mine.names) == (other.actions, other.winnings, ["ada", "player 1"])
        seen = {card for move in mine.moves for card in move.cards} | {
            card for pile in mine.piles.values() for card in pile
        }
        assert seen & set(other.hand) == set(mine.shown.get(1, []))
        assert len(other.hand) == 2
        endings.add("shown" if 1 in mine.shown else mine.actions[-1].action)
    assert {"shown", "fold"} <= endings


async def test_played_cards_are_seen_and_passed_cards_are_not(venue):
    results = await at_a_real_table(venue, make_plan("hearts", ["random"] * 4, 4))
    passes, plays = results[0][0].actions[:4], results[0][0].actions[4:]
    assert [bool(action.cards) for action in passes] == [True, False, False, True]  # Seat 3 passes to seat 0.
    assert len({action.cards[0] for action in plays}) == 52
