"""A dealer that referees cannot try decks until it likes one and be `verified`."""

from itertools import product

import pytest

from cutcard.commands import Act
from cutcard.errors import Conflict
from cutcard.fairness.checker import SECOND_TRY
from cutcard.fairness.deck_rules import RESHUFFLED, UNPLAYED
from cutcard.limits import REFEREE
from cutcard_server.engine.play import runner
from cutcard_server.engine.rules import cutting, shuffles
from cutcard_server.engine.rules.dispatch import decide
from tests.support import outside_checker as outside
from tests.support.rounds import Game, judged


def begin(game):
    game.cut()
    game.apply(lambda: runner.proceed(game.table, game.context))
    game.cut()


def play_out(game):
    while (play := game.table.play).to_act is not None:
        action = play.default
        game.do(play.to_act, Act, action=action.action, amount=action.amount, cards=action.cards, choice=action.choice)


def shuffle_again(game):
    """The seats' cuts are waited for, so that none is missing from the verdict."""
    game.cut()
    table = game.table
    game.apply(lambda: [shuffles.shuffled(table, table.piles["deck"], REFEREE, "asked", game.context)])


def gather(game):
    game.transaction.apply_and_journal(game.loaded, [shuffles.gathered(game.table, REFEREE)])


def shuffle_anew(game):
    gather(game)
    shuffle_again(game)


async def first_round(steps, name="holdem"):
    game = Game(1, seats=4, game=name)
    for step in [*steps, gather]:
        step(game)
    return await game.record(0)


CASES = {
    "honest": ([begin, play_out], []),
    "a shuffle in mid-hand": ([begin, shuffle_again, play_out], [RESHUFFLED]),
    "a deck thrown away": ([shuffle_again], [UNPLAYED]),
    "a deal thrown away": ([begin], [UNPLAYED]),
    "several shuffles thrown away": ([shuffle_again, shuffle_again], [RESHUFFLED, UNPLAYED]),
}


@pytest.mark.parametrize(
    ("case", "name"),
    [*product(CASES, ["holdem", "blackjack"]), *product(["honest", "a deal thrown away"], ["pinochle"])],
)
async def test_a_second_try_is_named_in_the_verdict(case, name):
    steps, reasons = CASES[case]
    (verdict,) = judged(record := await first_round(steps, name))
    assert (verdict.status, verdict.reasons) == ("unchecked" if reasons else "verified", reasons)
    assert [finding.second_try for finding in outside.check(record)] == [bool(reasons)]


async def test_the_round_after_a_deal_that_was_thrown_away_is_not_verified_and_the_next_is():
    verdicts = judged(await first_round([begin, play_out, shuffle_anew, gather, begin, play_out, begin, play_out]))
    assert [each.reasons for each in verdicts] == [[], [UNPLAYED], [SECOND_TRY], []]


async def spent_shoe():
    """A record whose first shoe runs out in mid-hand."""
    for seed in range(100):
        game = Game(seed, seats=6, game="blackjack", options={"decks": 1, "penetration": 90})
        while game.table.round == 1:
            shuffles = game.table.shuffles
            begin(game)
            play_out(game)
        if shuffles == 2:
            return await game.record(0)
    raise AssertionError("no shoe ran out")


def test_an_action_that_led_to_a_call_for_cuts_cannot_be_changed():
    """The call shows that the house must draw, which says something of its hidden card."""
    for seed in range(100):
        game = Game(seed, seats=3, game="blackjack", options={"decks": 1, "penetration": 90})
        table = game.table
        while table.round == 1:
            begin(game)
            while (play := table.play).to_act is not None:
                seat, default = play.to_act, Act(action=play.default.action, amount=play.default.amount)
                if default.action == "stand" and cutting.shuffles(
                    decided := decide(table, seat, default, game.context)
                ):
                    table.apply(cutting.call_before(table, decided, {seat: bytes(32)}))
                    with pytest.raises(Conflict, match="stand is being played"):
                        decide(table, seat, Act(action="hit"), game.context)
                    assert decide(table, seat, default, game.context)[0] == decided[0]
                    assert runner.proceed(table, game.context)[0] == decided[0]
                    return
                game.do(seat, Act, action=default.action, amount=default.amount)
    raise AssertionError("no shoe ran out")


async def test_shuffling_the_discards_when_the_shoe_runs_out_is_no_second_try():
    verdict, _ = judged(record := await spent_shoe())
    assert (verdict.status, len(verdict.shuffles), outside.check(record)[0].second_try) == ("verified", 2, False)
