"""`replay` plays hands that a cutcard table would refuse, if their site allowed them, and ends where PokerKit does.

CUTCARD_ODD_HANDS=5000 compares that many seeded hands of each variant.
"""

import json
import os
import warnings
from functools import partial
from pathlib import Path
from random import Random

import pytest
from pokerkit import Automation, FixedLimitTexasHoldem, HandHistory, Mode, NoLimitTexasHoldem, PotLimitOmahaHoldem

from cutcard import Pack
from cutcard_server.games.poker.phh.history import history_of
from cutcard_server.games.poker.phh.notation import Unplayable
from cutcard_server.games.poker.phh.playing import play
from cutcard_tools.records.hand_histories import replay_hands
from tests.support.seeded_runs import count_over_seeds

HANDS = int(os.environ.get("CUTCARD_ODD_HANDS", "60"))
ONE_KNOWN_HAND = Path(__file__).parents[3] / "shared/hands/one-known-hand.phh"

HOLES = ["AsAd", "KsKd", "QsQd", "JsJd"]
BOARD = "d db 2c7d9h; d db 4s; d db 3s"
VARIANTS = {
    "NT": (NoLimitTexasHoldem, {"min_bet": 10}),
    "PO": (PotLimitOmahaHoldem, {"min_bet": 10}),
    "FT": (FixedLimitTexasHoldem, {"small_bet": 10, "big_bet": 20}),
}


def played(stacks, actions, blinds=(5, 10), holes=HOLES, variant="NT"):
    deal = [f"d dh p{player + 1} {holes[player]}" for player in range(len(stacks))]
    fields = {"variant": variant, "antes": [0] * len(stacks), "starting_stacks": stacks, **VARIANTS[variant][1]}
    blinds = [*blinds, *[0] * (len(stacks) - len(blinds))]
    return play(history_of(fields | {"blinds_or_straddles": blinds, "actions": deal + actions.split(";")}))


ALLOWED_ELSEWHERE = {
    "a limper re-raises a short all-in": (
        ([100, 100, 100, 14], f"p3 cc; p4 cbr 14; p1 f; p2 f; p3 cbr 40; {BOARD}"),
        [95, 90, 129, 0],
        "'p3 cbr 40': p3 may only fold or call",
    ),
    "a checker raises a short all-in": (
        ([100, 14, 100], "p3 cc; p1 cc; p2 cc; d db 2c7d9h; p1 cc; p2 cbr 4; p3 cc; p1 cbr 14; p3 f; d db 4s; d db 3s"),
        [128, 0, 86],
        "'p1 cbr 14': p1 may only fold or call",
    ),
    "a raise over a short big blind": (
        ([100, 7, 100, 100], f"p3 cc; p4 cbr 17; p1 f; p3 f; {BOARD}"),
        [95, 26, 93, 93],
        "'p4 cbr 17': a raise must be from 20 to 100",
    ),
    "equal blinds heads-up": (([100, 100], "p1 cbr 30; p2 f", (10, 10)), [110, 90], "it is p2's turn"),
    "a raise that nobody can call": (
        ([100, 100, 50], f"p3 cbr 50; p1 f; p2 cbr 100; {BOARD}"),
        [95, 155, 0],
        "p2 may only fold or call",
    ),
    "a fourth raise over the big blind, with a fixed limit": (
        ([100, 100], "p2 cbr 20; p1 cbr 30; p2 cbr 40; p1 cbr 50; p2 f", (5, 10), HOLES, "FT"),
        [140, 60],
        "'p1 cbr 50': p1 may only fold or call",
    ),
    "a whole fixed raise in place of a completion": (
        ([100, 100, 14], f"p3 cbr 14; p1 cbr 24; p2 f; {BOARD}", (5, 10), HOLES, "FT"),
        [124, 90, 0],
        "'p1 cbr 24': a raise must be exactly 20",
    ),
}


@pytest.mark.parametrize("case", ALLOWED_ELSEWHERE)
def test_a_hand_that_its_site_allowed_is_played_with_one_warning(case):
    hand, stacks, cause = ALLOWED_ELSEWHERE[case]
    outcome = played(*hand)
    assert (outcome.finished, outcome.stacks) == (True, stacks)
    (warning,) = outcome.warnings
    assert cause in warning and "played as written" in warning


def test_with_equal_blinds_the_button_may_still_act_first():
    outcome = played([100, 100], "p2 cbr 30; p1 f", (10, 10))
    assert (outcome.stacks, outcome.warnings) == ([90, 110], [])


def test_a_call_of_a_short_blind_has_a_warning_only_if_its_price_matters():
    checked_down = "d db 2c7d9h; p1 cc; p3 cc; d db 4s; p1 cc; p3 cc; d db 3s; p1 cc; p3 cc"
    outcome = played([100, 7, 100], f"p3 cc; p1 cc; {checked_down}")
    assert outcome.stacks == [117, 0, 90] and "a call is taken to be the whole blind" in outcome.warnings[0]
    assert played([100, 7, 100], f"p3 cc; p1 f; {BOARD}").warnings == []


def test_after_a_tolerated_action_the_error_is_the_real_one():
    with pytest.raises(Unplayable, match="'p1 cc': the hand is over"):
        played([100, 100], "p1 cbr 30; p2 f; p1 cc", (10, 10))


@pytest.mark.parametrize(
    ("stacks", "holes", "shows", "after", "warning"),
    [
        ([50] * 3, ["????", "????", "QsQd"], "???? ???? ????", [0, 0, 150], "known cards of p3"),
        ([50] * 3, ["????", "KsKd", "QsQd"], "???? Ks?? ????", [0, 150, 0], "known cards of p2 and p3"),
        ([20, 50, 50], ["AsAd", "????", "QsQd"], "AsAd ???? ????", [60, 0, 60], "known cards of p3"),
        ([50] * 3, ["AsAd", "????", "????"], "???? KsKd ????", [0, 150, 0], "p1's cards are known but not shown"),
    ],
)
def test_known_cards_win_a_pot_for_which_nobody_shows(stacks, holes, shows, after, warning):
    showdown = "; ".join(f"p{player} sm {cards}" for player, cards in enumerate(shows.split(), 1))
    outcome = played(stacks, f"p3 cbr 50; p1 cc; p2 cc; {BOARD}; {showdown}", holes=holes)
    assert outcome.stacks == after and len(outcome.warnings) == 1 and warning in outcome.warnings[0]


@pytest.mark.skipif(not ONE_KNOWN_HAND.exists(), reason=f"the hand is kept outside the project, at {ONE_KNOWN_HAND}")
def test_the_one_known_hand_wins_with_a_warning(capsys):
    replay_hands(str(ONE_KNOWN_HAND), as_json=True)
    out, errors = capsys.readouterr()
    line = json.loads(out)
    assert (line["finishing_stacks"], line["finished"]) == ([102, 98, 100], True)
    assert errors == f"cutcard: hand 1: warning: {line['warnings'][0]}\n"


def odd_hand(rng, variant):
    """A hand that PokerKit plays at random, with short stacks, straddles, and equal, missing or late blinds."""
    count = rng.choice([2, 2, 3, 3, 4, 5, 6, 9])
    blinds = [*rng.choice([(5, 10), (5, 10), (10, 10), (0, 10), (10, 0), (10, 5), (0, 0)]), *[0] * (count - 2)]
    if count > 2 and rng.random() < 0.3:
        blinds[rng.randrange(2, count)] = rng.choice([20, 10, -10, -5])
    antes = rng.choice([[0] * count, [2] * count, [0, 7, *[0] * (count - 2)]]) if any(blinds) else [2] * count
    stacks = [rng.randint(1, rng.choice([14, 30, 60, 300])) for _ in range(count)]
    by_hand = {Automation.HOLE_DEALING, Automation.BOARD_DEALING, Automation.CARD_BURNING}
    trimmed = len(set(antes)) == 1 and rng.random() < 0.5
    kind, bets = VARIANTS[variant]
    game = kind(tuple(set(Automation) - by_hand), trimmed, antes, blinds, **bets, mode=Mode.TOURNAMENT)
    state, deck = game(stacks, count), rng.sample([card.code for card in Pack.of().cards], 52)
    while state.status:
        if state.can_burn_card("??"):
            state.burn_card("??")
        elif state.can_deal_hole():
            state.deal_hole("".join(deck.pop() for _ in range(game.hole_dealing_count)))
        elif state.can_deal_board():
            state.deal_board("".join(deck.pop() for _ in range(state.board_dealing_count)))
        elif rng.random() < 0.4 and state.can_complete_bet_or_raise_to():
            least = state.min_completion_betting_or_raising_to_amount
            state.complete_bet_or_raise_to(
                rng.choice([least, least, state.max_completion_betting_or_raising_to_amount])
            )
        elif rng.random() < 0.25 and state.can_fold():
            state.fold()
        else:
            state.check_or_call()
    history = HandHistory.from_game_state(game, state)
    names = ["variant", "antes", "blinds_or_straddles", "starting_stacks", "actions", *bets]
    return {name: getattr(history, name) for name in names} | {"ante_trimming_status": trimmed}, state.stacks


def compare(variant, seed, seen):
    with warnings.catch_warnings(action="ignore"):
        fields, theirs = odd_hand(Random(seed), variant)
    assert fields["variant"] == variant
    outcome = play(history_of(fields))
    assert outcome.finished and sum(outcome.stacks) == sum(fields["starting_stacks"])
    if any("the whole blind" in warning for warning in outcome.warnings):
        seen["the price of a call differs, with a warning"] += 1
        return
    # PokerKit gives all the odd chips of a split pot to one player.
    split = len(set(fates := [fate for fate in outcome.fates if fate not in ("", "folded", "mucked")])) < len(fates)
    assert max(abs(ours - other) for ours, other in zip(outcome.stacks, theirs, strict=True)) <= 3 * split
    seen["the same stacks" if outcome.stacks == theirs else "odd chips differ"] += 1
    seen["tolerated"] += bool(outcome.warnings)


@pytest.mark.parametrize("variant", VARIANTS)
def test_odd_hands_that_pokerkit_plays_end_on_its_stacks(variant):
    seen = count_over_seeds(partial(compare, variant), HANDS)
    assert seen["the same stacks"] > 0.9 * HANDS and seen["tolerated"] > 0.05 * HANDS
