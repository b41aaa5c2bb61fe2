"""Our games at a real table, whose felt is not the one that the rules' own tests use."""

import asyncio

import pytest

from cutcard import events
from cutcard.fairness.checker import check_record
from cutcard_server.games import find_game
from tests.support.games import AT_ONCE, play_out


@pytest.mark.parametrize(
    ("game", "seats", "options", "told"),
    [
        ("blackjack", 1, {"hands": 3, "penetration": 0}, "The dealer"),
        # Seven seats empty most such shoes in mid-hand, and there are at least five shoes.
        ("blackjack", 7, {"hands": 16, "decks": 1, "penetration": 90}, "shuffles the discards"),
        ("pinochle", 4, {"hands": 2}, "the bid of"),
    ],
)
async def test_bots_play_whole_hands_and_every_shuffle_can_be_checked(venue, game, seats, options, told):
    client = await venue.client()
    host = await client.create("ada", game=game, seats=seats, options=AT_ONCE | {"players": seats} | options)
    tables = [host, *[await (await venue.client()).join(host.code, name=f"bot {seat}") for seat in range(1, seats)]]

    async def play(table):
        async for turn in table.turns():
            await table.act(find_game(game).bot(turn))

    await asyncio.gather(*map(play, tables))
    record = await host.record()
    assert (host.view.state.stopped, host.view.state.hand) == (None, options["hands"])
    assert any(isinstance(event, events.Announced) and told in event.text for event in record)
    *finished, _ = (verdict.status for verdict in check_record(record))
    assert finished and set(finished) <= {"verified", "uncut"}


@pytest.mark.parametrize("game", ["hearts", "spades", "euchre", "ohhell", "gin", "cribbage"])
async def test_each_shuffle_of_a_family_game_is_verified_by_its_player(venue, game):
    table = await (await venue.client()).create("ada", game=game, options={"pause_s": 0.05, "bot_s": 0, "hands": 2})
    for _ in range(1, table.view.seats):
        await table.add_bot()
    await play_out(table, find_game(game).bot)
    verdicts = await table.verify()
    assert verdicts and {verdict.status for verdict in verdicts} == {"verified"}, verdicts
