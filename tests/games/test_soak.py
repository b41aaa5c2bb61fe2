"""Every game and its house bot, across its options. `CUTCARD_SOAK_HANDS` sets how many hands of each are played."""

import os
from random import Random

import pytest

from cutcard.errors import BadMessage
from cutcard.turns import Action, checked, random_bot
from cutcard_server.engine.play.options import checked_game
from cutcard_server.engine.plugin.description import described, display_of, prompt_of
from cutcard_server.games import LocalTable, find_game, game_names
from tests.support.positions import stack
from tests.support.tabletop import naming

HANDS = int(os.environ.get("CUTCARD_SOAK_HANDS", 50))
HANDS_A_TABLE = 25


def random_table(game, rng):
    """A table of any size. Each of the game's own options is its default, or anything else that it allows."""
    kind = find_game(game)
    usual = LocalTable(game, kind.seats[0]).game.options
    while True:
        options, seats = {}, rng.choice(kind.seats)
        for name, text in described(kind).options.items():
            value = getattr(usual, name)
            if rng.random() < 0.5 or name.startswith(("tournament", "level_", "rebuy_")):
                continue
            if text.choices:
                options[name] = rng.choice(text.choices)[0]
            elif isinstance(value, bool):
                options[name] = not value
            else:
                least = int(text.min or 0)
                most = int(min(text.max or 10**9, 4 * value + 20))
                options[name] = rng.choice([least, most, rng.randint(least, most)])
        try:
            checked_game(kind, options, seats)
        except BadMessage:
            continue
        return LocalTable(game, seats, options, seed=rng.getrandbits(32))


@pytest.mark.parametrize("game", game_names())
def test_no_hand_breaks_the_rules_or_the_bot(game):
    """The bot is asked at every turn. Some seats then play at random, which leads it into odd positions."""
    for seed in range(HANDS // HANDS_A_TABLE):
        with naming(seed):
            table = random_table(game, rng := Random(seed))
            careless = [rng.random() < 0.3 for _ in range(table.felt.seats)]
            for _ in range(HANDS_A_TABLE):
                table.begin()
                while (seat := table.game.to_act) is not None:
                    turn = table.turn()
                    assert display_of(table.game, table.felt) or table.game.about.layout
                    prompt_of(table.game, table.felt)
                    choice = checked(table.game.bot(turn), turn.legal)
                    table.act(random_bot(turn) if careless[seat] else choice)
                display_of(table.game, table.felt)
                assert min(table.felt.chips) >= 0
                assert game == "blackjack" or sum(table.game.winnings.values()) == 0


def test_the_cribbage_bot_plays_the_fourth_of_a_kind():
    table = LocalTable("cribbage", 2)
    stack(table, "2c 2d 2h 2s Kc 9d Qc 8d Kd Ks Qd Qs 5h")
    table.begin()
    while table.turn().can("crib"):
        table.act(Action.of("crib", cards=table.turn().hand[-2:]))
    for card in ("2c", "2d", "2h"):
        table.act(Action.of("play", cards=card))
    assert table.game.bot(table.turn()) == Action.of("play", cards="2s")
