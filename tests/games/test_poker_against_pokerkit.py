"""Hold'em and Omaha agree with PokerKit at each limit, turn by turn, except where the rulebooks side with us.

Where the two differ, a hand goes on with an action that both allow, so that it is still compared to its payout.
CUTCARD_POKER_HANDS=10500 plays that many seeded hands of each game at each limit.
"""

import os
from functools import lru_cache, partial
from itertools import pairwise, product
from random import Random

import pytest
from pokerkit import Automation, ChipsPushing, NoLimitTexasHoldem, OmahaHoldemHand, StandardHighHand, games

from cutcard.turns import Legal
from tests.support.holdem import actions, dealt, offered, public, random_action, random_deal
from tests.support.seeded_runs import count_over_seeds

HANDS = int(os.environ.get("CUTCARD_POKER_HANDS", "40"))
BY_HAND = {Automation.HOLE_DEALING, Automation.BOARD_DEALING, Automation.CARD_BURNING}
GAMES = {"holdem": games.TexasHoldemMixin, "omaha": games.OmahaHoldemMixin}
LIMITS = {"no": games.NoLimitPokerMixin, "pot": games.PotLimitPokerMixin, "fixed": games.FixedLimitPokerMixin}
BIG_BLIND, STRADDLE, CAP = 10, 20, 4


def remembering(hand_type):
    """PokerKit values each hand many times in one showdown, which would be most of this test's time."""
    best = lru_cache(maxsize=64)(hand_type.from_game)
    return type(hand_type.__name__, (hand_type,), {"from_game": lambda hole, board=(): best((*hole,), (*board,))})


def their_game(game, limit):
    hand_type = OmahaHoldemHand if game == "omaha" else StandardHighHand
    return type(game, (LIMITS[limit], GAMES[game], games.Holdem), {"hand_types": (remembering(hand_type),)})


THEIR_GAMES = {pair: their_game(*pair) for pair in product(GAMES, LIMITS)}


class Both:
    """One hand at our table and in PokerKit."""

    def __init__(self, stacks, holes="", board="", game="holdem", limit="no", **options):
        self.ours = dealt(stacks, holes, board, game, limit=limit, **options)
        self.board, self.limit, ante = board.split(), limit, options.get("ante", 0)
        # PokerKit is told who straddles, and how much of its ante the big blind has left after the blind.
        straddles = options.get("straddle") == "always" and len(stacks) > 2 and stacks[2] > STRADDLE + ante
        blinds = (5, BIG_BLIND, STRADDLE) if straddles else (5, BIG_BLIND)
        spare = max(0, stacks[1 if len(stacks) > 2 else 0] - BIG_BLIND)
        self.has_short_ante = spare < options.get("big_blind_ante", 0)
        antes = ante or {1: min(spare, options.get("big_blind_ante", 0))}
        bets = BIG_BLIND, 2 * BIG_BLIND if limit == "fixed" else BIG_BLIND
        rules = THEIR_GAMES[game, limit](tuple(set(Automation) - BY_HAND), bool(ante), antes, blinds, *bets)
        self.theirs = rules(stacks, len(stacks))
        for hole in holes.split(",") if holes else ["??" * rules.hole_dealing_count] * len(stacks):
            self.theirs.deal_hole(hole.replace(" ", ""))
        self.levels = [blinds[-1]]
        """The bets to match on this street so far: the whole blind or straddle, or 0, and then each bet or raise."""
        self.posted = max(self.theirs.bets)
        """How much of the first of those was posted."""
        self.acted_at = {}
        """The bet that each seat last matched or made on this street."""
        self._deal()

    def _deal(self):
        while self.theirs.can_burn_card("??"):
            self.theirs.burn_card("??")
            count = self.theirs.board_dealing_count
            self.theirs.deal_board("".join(self.board[:count]) or count)
            del self.board[:count]
            self.levels, self.posted, self.acted_at = [0], 0, {}

    def act(self, action):
        seat = self.theirs.actor_index
        self.ours.act(action)
        if action.action == "fold":
            self.theirs.fold()
        elif action.action in ("check", "call"):
            self.theirs.check_or_call()
        else:
            self.theirs.complete_bet_or_raise_to(action.amount)
            self.levels.append(action.amount)
        self.acted_at[seat] = self.levels[-1]
        self._deal()

    def play(self, text):
        for action in actions(text):
            self.act(action)
        return self

    def their_legal(self):
        state = self.theirs
        cost, least = state.checking_or_calling_amount, state.min_completion_betting_or_raising_to_amount
        legal = [Legal("fold")] * state.can_fold() + [Legal("call", cost, cost) if cost else Legal("check")]
        if state.can_complete_bet_or_raise_to():
            most = state.max_completion_betting_or_raising_to_amount
            legal.append(Legal("raise" if self.levels[-1] else "bet", least, most))
        return legal

    def offers(self):
        return offered(self.ours), ", ".join(map(str, self.their_legal()))

    def legal_in_both(self):
        theirs, shared = {legal.action: legal for legal in self.their_legal()}, []
        for ours in self.ours.legal:
            if ours == (other := theirs.get(ours.action)):
                shared.append(ours)
            elif other and (least := max(ours.min, other.min)) <= (most := min(ours.max, other.max)):
                shared.append(Legal(ours.action, least, most))
        return shared

    def difference(self):
        """The known difference of rules that accounts for two unequal offers, or None.

        Each holds only in its own position, and only if our offer is exactly what the rule gives.
        """
        (our_call, ours), (their_call, theirs) = split(self.ours.legal), split(self.their_legal())
        if self.levels == [BIG_BLIND] and self.posted < BIG_BLIND:
            return self._short_big_blind(our_call, their_call, ours)
        if our_call != their_call:
            return None
        return (self._fixed_difference if self.limit == "fixed" else self._unfixed_difference)(ours, theirs)

    def _short_big_blind(self, our_call, their_call, ours):
        state, seat = self.theirs, self.theirs.actor_index
        cost = min(BIG_BLIND - state.bets[seat], state.stacks[seat])
        can_be_matched = any(state.stacks[other] for other in self._rivals())
        call = [Legal("fold"), Legal("call", cost, cost)] if can_be_matched else their_call
        return "short big blind" if (our_call, ours) == (call, self._wager_from(2 * BIG_BLIND)) else None

    def _unfixed_difference(self, ours, theirs):
        blind, high, acted_at = self.levels[0], self.levels[-1], self.acted_at.get(self.theirs.actor_index)
        largest = max((after - before for before, after in pairwise(self.levels)), default=0)
        full = max(BIG_BLIND, blind, largest)
        is_open = acted_at is None or high - acted_at >= full
        if ours != (self._wager_from(high + full) if is_open else None):
            return None
        if ours and theirs and ours[1] != theirs[1]:
            return None
        if theirs and not ours and not is_open and largest < full:
            return "short all-in after a limp" if blind else "short all-in after a check"
        if ours and theirs and blind == STRADDLE > largest and theirs[0] < ours[0]:
            return "least raise after a straddle"
        if ours and self.posted < blind and self.levels[1] - self.posted > full:
            return "raise over a short big blind"
        return "a further short all-in" if ours and not theirs and self._ends_in_short_all_ins(full) else None

    def _fixed_difference(self, ours, theirs):
        blind, high, acted_at = self.levels[0], self.levels[-1], self.acted_at.get(self.theirs.actor_index)
        size = self.theirs.street.min_completion_betting_or_raising_amount
        count, full_at = blind // BIG_BLIND, blind
        for level in self.levels[1:]:
            if level - full_at >= size / 2:
                count, full_at = count + 1, level
        is_open = acted_at is None or acted_at < full_at
        if ours != (self._wager_from(full_at + size) if is_open and count < CAP else None):
            return None
        if ours and theirs:
            return "completion" if full_at < high else None
        if theirs and count == CAP:
            return "the blinds count towards the cap" if blind else None
        if theirs:
            is_short = not is_open and all(after - before < size for before, after in pairwise(self.levels))
            return ("short all-in after a limp" if blind else "short all-in after a check") if is_short else None
        if len(self.levels) - 1 == CAP:
            return "under half a bet does not count towards the cap"
        if acted_at is not None and high - acted_at < size:
            return "half a bet reopens"
        return "a further short all-in" if self._ends_in_short_all_ins(size) else None

    def _ends_in_short_all_ins(self, full):
        """Whether the seat has acted, and PokerKit is adding up all-ins that are not yet a full raise."""
        return self.theirs.actor_index in self.acted_at and 0 < sum(self.theirs.consecutive_short_all_in_amounts) < full

    def _rivals(self):
        return [seat for seat, is_in in enumerate(self.theirs.statuses) if is_in and seat != self.theirs.actor_index]

    def _wager_from(self, least):
        """The bounds of a wager from `least` to the limit, or None if the seat or all of its rivals are too short."""
        state, seat, high = self.theirs, self.theirs.actor_index, self.levels[-1]
        stacks = [bet + chips for bet, chips in zip(state.bets, state.stacks, strict=True)]
        if min(stacks[seat], max(stacks[other] for other in self._rivals())) <= high:
            return None
        pot = high + state.total_pot_amount + high - state.bets[seat]
        most = {"no": stacks[seat], "pot": max(least, pot), "fixed": least}[self.limit]
        return min(least, stacks[seat]), min(most, stacks[seat])

    def their_stacks_with_odd_chips_spread(self):
        stacks = list(self.theirs.stacks)
        for push in self.theirs.operations:
            if isinstance(push, ChipsPushing):
                first, *others = [seat for seat, amount in enumerate(push.amounts) if amount]
                for seat in others[: max(0, push.total_amount % (len(others) + 1) - 1)]:
                    stacks[first] -= 1
                    stacks[seat] += 1
        return stacks


def split(legal):
    """The actions other than a bet or raise, and that one's bounds or None."""
    *rest, last = legal
    return (rest, (last.min, last.max)) if last.action in ("bet", "raise") else (list(legal), None)


def compare(game, limit, seed, seen):
    """`seen` counts hands, however often one of them meets the same thing."""
    rng = Random(f"{game} {limit} {seed}")
    stacks, holes, board, options = random_deal(rng, GAMES[game].hole_dealing_count)
    both = Both(stacks, holes, board, game, limit, straddle=rng.choice(["off", "off", "always"]), **options)
    ours, theirs = both.ours, both.theirs
    met = {"straddles": both.levels == [STRADDLE], "the blind before its ante": both.has_short_ante}
    while (seat := ours.game.to_act) is not None:
        state = public(ours)
        assert sum(ours.felt.chips) + state["pot"] == sum(stacks) and min(ours.felt.chips) >= 0
        assert (seat, ours.felt.chips, state["bets"]) == (theirs.actor_index, theirs.stacks, theirs.bets)
        if (legal := both.their_legal()) != ours.legal:
            difference, legal = both.difference(), both.legal_in_both()
            assert difference, both.offers()
            met[difference] = True
            if not legal:  # The antes have taken all that the blinds had, so one side calls where the other checks.
                assert difference == "short big blind" and not both.posted
                seen.update(met | {"ended early": 1})
                return
        action = random_action(rng, legal)
        if action.action in ("bet", "raise") and action.amount - max(state["bets"]) < BIG_BLIND:
            met["short all-ins"] = True
        both.act(action)
    assert not theirs.status
    assert ours.felt.chips == both.their_stacks_with_odd_chips_spread()
    assert sum(ours.felt.chips) == sum(stacks) and sum(ours.game.winnings.values()) == 0
    pots = public(ours)["result"]["pots"]
    met |= {"side pots": len(pots) > 1, "split pots": any(len(pot["seats"]) > 1 for pot in pots)}
    seen.update(met | {"paid": 1, "odd chips": ours.felt.chips != theirs.stacks})


@pytest.mark.parametrize(("game", "limit"), THEIR_GAMES)
def test_random_hands_have_the_same_legal_actions_and_payouts(game, limit):
    seen = count_over_seeds(partial(compare, game, limit), HANDS)
    assert seen["paid"] > 0.999 * HANDS
    assert min(seen["side pots"], seen["short all-ins"], seen["split pots"], seen["straddles"]) > HANDS / 50


def test_a_limper_cannot_raise_a_short_all_in():
    both = Both([100, 100, 100, 14]).play("call, raise 14, call, call")
    assert both.offers() == ("fold, call 4", "fold, call 4, raise 24 to 100")
    assert both.difference() == "short all-in after a limp"


def test_a_seat_that_checked_cannot_raise_a_short_all_in():
    both = Both([100, 14, 100]).play("call, call, check, check, bet 4, call")
    assert both.offers() == ("fold, call 4", "fold, call 4, raise 14 to 90")
    assert both.difference() == "short all-in after a check"


def test_a_call_is_a_whole_big_blind_when_the_big_blind_is_short():
    both = Both([100, 7, 100])
    assert both.offers() == ("fold, call 10, raise 20 to 100", "fold, call 7, raise 17 to 100")
    assert both.difference() == "short big blind"


def test_a_raise_is_measured_from_the_whole_big_blind_when_it_is_short():
    both = Both([100, 7, 100]).play("raise 20")
    assert both.offers() == ("fold, call 15, raise 30 to 100", "fold, call 15, raise 33 to 100")
    assert both.difference() == "raise over a short big blind"


def test_a_big_blind_that_cannot_also_pay_its_ante_pays_the_blind_first():
    theirs = NoLimitTexasHoldem.create_state(tuple(Automation), False, {1: 7}, (5, 10), 10, [100, 12, 100], 3)
    assert (public(dealt([100, 12, 100], big_blind_ante=7))["bets"], theirs.bets) == ([5, 10, 0], [5, 5, 0])


def test_odd_chips_go_one_each_from_the_left_of_the_button():
    both = Both([100] * 4, "2c 3c, 2d 3d, 2h 3h, 4c 5d", "As Ks Qs Js Ts").play("call, call, fold, check")
    both.play(", ".join(["check"] * 9))
    assert (both.ours.felt.chips, both.theirs.stacks) == ([95, 102, 102, 101], [95, 103, 101, 101])


def test_a_further_short_all_in_does_not_close_betting_that_others_reopened():
    both = Both([200, 200, 200, 42, 50, 55]).play("raise 30, raise 42, raise 50, raise 55, call, fold")
    assert both.offers() == ("fold, call 25, raise 75 to 200", "fold, call 25")
    assert both.difference() == "a further short all-in"


def test_heads_up_the_button_acts_first_even_with_equal_blinds():
    theirs = NoLimitTexasHoldem.create_state(tuple(Automation), True, 0, (10, 10), 10, 100, 2)
    assert (dealt([100, 100], small_blind=10).game.to_act, theirs.actor_index) == (1, 0)


def test_the_least_raise_after_a_straddle_is_to_twice_the_straddle():
    both = Both([100] * 4, straddle="always")
    assert both.offers() == ("fold, call 20, raise 40 to 100", "fold, call 20, raise 30 to 100")
    assert both.difference() == "least raise after a straddle"


def test_an_all_in_that_raises_by_less_than_the_straddle_is_short():
    both = Both([35, 100, 100, 100], straddle="always").play("call, raise 35, call, call")
    assert both.offers() == ("fold, call 15", "fold, call 15, raise 50 to 100")
    assert both.difference() == "short all-in after a limp"


@pytest.mark.parametrize(
    ("straddle", "raises"), [("off", "raise 20, raise 30, raise 40"), ("always", "raise 30, raise 40")]
)
def test_the_big_blind_and_a_straddle_count_towards_the_fixed_limits_cap(straddle, raises):
    both = Both([100] * 4, limit="fixed", straddle=straddle).play(raises)
    assert both.offers() == ("fold, call 30", "fold, call 30, raise 50")
    assert both.difference() == "the blinds count towards the cap"


def test_an_all_in_for_half_a_fixed_bet_reopens_the_betting():
    both = Both([100, 25, 100], limit="fixed").play("call, call, check, bet 10, raise 15, call")
    assert both.offers() == ("fold, call 5, raise 25", "fold, call 5")
    assert both.difference() == "half a bet reopens"


def test_an_all_in_for_less_than_half_a_fixed_bet_is_completed_and_reopens_nothing():
    both = Both([100, 24, 100], limit="fixed").play("call, call, check, bet 10, raise 14")
    assert both.offers() == ("fold, call 14, raise 20", "fold, call 14, raise 24")
    assert both.difference() == "completion"
    assert both.play("call").offers() == ("fold, call 4", "fold, call 4")


def test_an_all_in_for_less_than_half_a_fixed_bet_does_not_count_towards_the_cap():
    both = Both([100, 100, 100, 44, 100], limit="fixed").play("call, call, call, call, check")
    both.play("bet 10, raise 20, raise 30, raise 34")
    assert both.offers() == ("fold, call 34, raise 40", "fold, call 34")
    assert both.difference() == "under half a bet does not count towards the cap"
