"""Hold'em agrees with PokerKit, turn by turn, except in a few places where the rulebooks side with us.

CUTCARD_HOLDEM_HANDS=11000 plays enough seeded hands for 10,000 to be compared to the payout.
"""

import os
from random import Random

from pokerkit import Automation, ChipsPushing, NoLimitTexasHoldem

from tests.support.holdem import actions, dealt, offered, public, random_action, random_deal
from tests.support.seeded_runs import count_over_seeds

HANDS = int(os.environ.get("CUTCARD_HOLDEM_HANDS", "60"))
BY_HAND = {Automation.HOLE_DEALING, Automation.BOARD_DEALING, Automation.CARD_BURNING}


class Both:
    """One hand at our table and in PokerKit."""

    def __init__(self, stacks, holes="", board="", ante=0, big_blind_ante=0):
        self.ours = dealt(stacks, holes, board, ante=ante, big_blind_ante=big_blind_ante)
        self.board, antes = board.split(), ante or {1: big_blind_ante}
        automations = tuple(set(Automation) - BY_HAND)
        self.theirs = NoLimitTexasHoldem.create_state(automations, bool(ante), antes, (5, 10), 10, stacks, len(stacks))
        for hole in holes.split(",") if holes else ["????"] * len(stacks):
            self.theirs.deal_hole(hole.replace(" ", ""))
        self._deal()

    def _deal(self):
        while self.theirs.can_burn_card("??"):
            self.theirs.burn_card("??")
            count = self.theirs.board_dealing_count
            self.theirs.deal_board("".join(self.board[:count]) or count)
            del self.board[:count]

    def act(self, action):
        self.ours.act(action)
        if action.action == "fold":
            self.theirs.fold()
        elif action.action in ("check", "call"):
            self.theirs.check_or_call()
        else:
            self.theirs.complete_bet_or_raise_to(action.amount)
        self._deal()

    def play(self, text):
        for action in actions(text):
            self.act(action)
        return self

    def they_offer(self):
        state = self.theirs
        words = ["fold"] * state.can_fold()
        words.append(f"call {state.checking_or_calling_amount}" if state.checking_or_calling_amount else "check")
        if state.can_complete_bet_or_raise_to():
            least, most = (
                state.min_completion_betting_or_raising_to_amount,
                state.max_completion_betting_or_raising_to_amount,
            )
            words.append(f"{'raise' if any(state.bets) else 'bet'} {least}" + f" to {most}" * (most > least))
        return ", ".join(words)

    def their_stacks_with_odd_chips_spread(self):
        stacks = list(self.theirs.stacks)
        for push in self.theirs.operations:
            if isinstance(push, ChipsPushing):
                first, *others = [seat for seat, amount in enumerate(push.amounts) if amount]
                for seat in others[: max(0, push.total_amount % (len(others) + 1) - 1)]:
                    stacks[first] -= 1
                    stacks[seat] += 1
        return stacks


def compare(seed, seen):
    rng = Random(seed)
    stacks, holes, board, options = random_deal(rng)
    both = Both(stacks, holes, board, **options)
    ours, theirs = both.ours, both.theirs
    while (seat := ours.game.to_act) is not None:
        state = public(ours)
        assert sum(ours.felt.chips) + state["pot"] == sum(stacks) and min(ours.felt.chips) >= 0
        if state["street"] == "preflop" and max(theirs.bets) < 10 and offered(ours) != both.they_offer():
            seen["short big blind"] += 1
            return  # From here on the two hands have different chips in them.
        assert (seat, ours.felt.chips, state["bets"]) == (theirs.actor_index, theirs.stacks, theirs.bets)
        if offered(ours) != both.they_offer():
            # Only a seat that has limped or checked, and since then faces less than one whole bet, may differ.
            mine = [name for street, who, name, _ in state["actions"] if (street, who) == (state["street"], seat)]
            assert mine[-1] in ("call", "check") and max(theirs.bets) - theirs.bets[seat] < 10
            assert both.they_offer().startswith(f"{offered(ours)}, raise")
            seen["short all-in after a limp" if state["street"] == "preflop" else "short all-in after a check"] += 1
        action = random_action(rng, ours.legal)
        seen["short all-ins"] += action.action in ("bet", "raise") and action.amount - max(state["bets"]) < 10
        both.act(action)
    assert not theirs.status
    assert ours.felt.chips == both.their_stacks_with_odd_chips_spread()
    assert sum(ours.felt.chips) == sum(stacks) and sum(ours.game.winnings.values()) == 0
    pots = public(ours)["result"]["pots"]
    seen.update({"paid": 1, "side pots": len(pots) > 1, "split pots": any(len(pot["seats"]) > 1 for pot in pots)})
    seen["odd chips"] += ours.felt.chips != theirs.stacks


def test_random_hands_have_the_same_legal_actions_and_payouts():
    seen = count_over_seeds(compare, HANDS)
    assert seen["paid"] > 0.91 * HANDS
    assert min(seen["side pots"], seen["short all-ins"], seen["split pots"]) > HANDS / 30


def test_a_limper_cannot_raise_a_short_all_in():
    both = Both([100, 100, 100, 14]).play("call, raise 14, call, call")
    assert (offered(both.ours), both.they_offer()) == ("fold, call 4", "fold, call 4, raise 24 to 100")


def test_a_seat_that_checked_cannot_raise_a_short_all_in():
    both = Both([100, 14, 100]).play("call, call, check, check, bet 4, call")
    assert (offered(both.ours), both.they_offer()) == ("fold, call 4", "fold, call 4, raise 14 to 90")


def test_a_call_is_a_whole_big_blind_when_the_big_blind_is_short():
    both = Both([100, 7, 100])
    assert offered(both.ours) == "fold, call 10, raise 20 to 100"
    assert both.they_offer() == "fold, call 7, raise 17 to 100"


def test_odd_chips_go_one_each_from_the_left_of_the_button():
    both = Both([100] * 4, "2c 3c, 2d 3d, 2h 3h, 4c 5d", "As Ks Qs Js Ts").play("call, call, fold, check")
    both.play(", ".join(["check"] * 9))
    assert (both.ours.felt.chips, both.theirs.stacks) == ([95, 102, 102, 101], [95, 103, 101, 101])


def test_a_further_short_all_in_does_not_close_betting_that_others_reopened():
    both = Both([200, 200, 200, 42, 50, 55]).play("raise 30, raise 42, raise 50, raise 55, call, fold")
    assert (offered(both.ours), both.they_offer()) == ("fold, call 25, raise 75 to 200", "fold, call 25")


def test_heads_up_the_button_acts_first_even_with_equal_blinds():
    theirs = NoLimitTexasHoldem.create_state(tuple(Automation), True, 0, (10, 10), 10, 100, 2)
    assert (dealt([100, 100], small_blind=10).game.to_act, theirs.actor_index) == (1, 0)
