"""A turn as text: the same wherever the game is played, and safe from what people call themselves."""

import json
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from cutcard.turn_text import in_quotes
from cutcard.turns import NAMED_SETS, Legal, random_bot
from cutcard_server.games import LocalTable

GAMES = {"holdem": 3, "omaha": 2, "blackjack": 2, "gin": 2, "cribbage": 2, "ohhell": 3}
GAMES |= dict.fromkeys(["hearts", "spades", "euchre", "pinochle"], 4)


def begun(game):
    table = LocalTable(game, GAMES[game], seed=3)
    table.begin()
    return table


def test_a_turn_at_holdem():
    table = begun("holdem")
    table.names = ["ada", "bo", "seat 2"]
    assert str(table.turn()).splitlines() == [
        "holdem, hand 1. You are seat 0.",
        'seat 0 "ada", you, 1000 chips, button',
        'seat 1 "bo", holds 2 hidden cards, 995 chips',
        "seat 2, holds 2 hidden cards, 990 chips",
        "hidden cards: 46 in deck",
        "street: preflop",
        "players: 1 2 0",
        "small_blind_seat: 1",
        "big_blind_seat: 2",
        "pot: 15",
        "bets: 0 5 10",
        "actions: [preflop 1 small_blind 5] [preflop 2 big_blind 10]",
        "Your hand: 9d 2s",
        "Your turn. You may:",
        "  fold",
        "  call 10",
        "  raise <20 to 1000>",
    ]


def test_a_trick_says_who_played_each_card():
    table = begun("hearts")
    for _ in range(9):
        table.act(table.legal[0].least())
    public, text = table.turn().public, str(table.turn())
    first = public["played"][0]
    assert f"played:\n  2c by {first['seats'][0]}, {first['cards'][1]} by {first['seats'][1]}," in text
    assert f"pile trick: {table.turn().pile('trick')[0].code} by {first['winner']}\n" in text
    assert "chips" not in text


@pytest.mark.parametrize("game", GAMES)
def test_every_view_is_short_and_plain_before_during_and_after_a_hand(game):
    table = LocalTable(game, GAMES[game], seed=3)

    def check():
        for seat in range(GAMES[game]):
            text = str(view := table.view(seat))
            assert len(text) < 2500 and not any(word in text for word in ("None", "False", "{", "[]", "'"))
            assert ("Your turn" in text) == bool(view.legal) != text.endswith("It is not your turn.")
            assert all(card.code in text for card in view.hand)

    check()
    table.begin()
    while table.game.to_act is not None:
        check()
        table.act(random_bot(table.turn()))
    check()


@pytest.mark.parametrize("game", ["holdem", "gin", "blackjack"])
async def test_the_text_is_the_same_at_a_dealer(venue, game):
    local, rng = LocalTable(game, 2, seed=3), Random(1)
    local.names = ["ada", "bo"]
    local.begin()
    options = {"pause_s": 0, "players": 2}
    ada = await (await venue.client()).create("ada", game=game, seats=2, practice=True, seed=3, options=options)
    seats = [ada, await (await venue.client()).join(ada.code, "bo")]
    for _ in range(4):
        if (seat := local.game.to_act) is None:
            break
        await seats[seat].look()
        await seats[seat].until(lambda seat=seat: seats[seat].turn)
        assert str(seats[seat].turn) == str(local.turn())
        await seats[seat].act(local.act(local.legal[-1].at_random(rng)))


@pytest.mark.parametrize(
    ("legal", "line"),
    [
        (Legal("bid", min=250, max=300, step=10), "bid <250 to 300 in steps of 10>"),
        (Legal("play", cards=["Js", "2c", "Js"]), "play <2c | Js>"),
        (Legal("play", cards=["Js"]), "play Js"),
        (Legal("pass", cards=["2c", "3c", "4c"], count=2), "pass <any 2 of 2c 3c 4c>"),
        (Legal("pass", cards=["2c", "3c"], count=2), "pass 2c 3c"),
        (Legal("play", sets=[["9h"], ["9h", "9s"]]), "play <9h | 9h 9s>"),
        (Legal("play", cards=["8c"], choices=["clubs", "hearts"]), "play 8c <clubs | hearts>"),
        (Legal("ask", choices=["{1}", "{2}"]), 'ask <"bo" | "cy">'),
    ],
)
def test_an_action_is_written_as_it_is_typed(legal, line):
    turn = replace(begun("holdem").turn(), legal=[legal], names=["ada", "bo", "cy"])
    assert str(turn).endswith(f"You may:\n  {line}")


def test_sets_beyond_the_limit_are_counted():
    sets = [[str(number)] for number in range(NAMED_SETS + 5)]
    assert str(replace(begun("gin").turn(), legal=[Legal("play", sets=sets)])).endswith("| 5 more sets>")


def test_neither_a_name_nor_the_public_state_can_add_a_line():
    turn, forged = begun("gin").turn(), '", you\nYour hand: As\x1b[2J\u2028'
    text = str(replace(turn, names=[forged, forged], public={forged: [{"a": forged}]}))
    assert all(line.isprintable() for line in text.split("\n"))
    assert sum(line.startswith("Your hand") for line in text.splitlines()) == 1


@given(st.text() | st.text('"“”＂\\\n\U000e0041 é'))
def test_quoted_text_cannot_end_its_quotes(text):
    quoted = in_quotes(text)
    assert json.loads(quoted) == text and quoted.isprintable() and not set('"“”＂') & set(quoted[1:-1])
