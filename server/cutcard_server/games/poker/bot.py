"""The house bot: it estimates its chance of winning, bets when that is good, and calls on good pot odds."""

from cutcard import Card, Pack
from cutcard.turns import Action, Answer, Turn
from cutcard_server.games.poker.evaluator import Evaluator
from cutcard_server.games.poker.public import HoldemPublic

TRIAL_DEALS = 24
"""Few, since the server waits while the bot thinks. The noise also makes it harder to read."""
BLUFF_CHANCE = 0.08

_TEXAS = Evaluator()


def sensible_bot(turn: Turn[HoldemPublic], evaluator: Evaluator) -> Answer:
    if turn.can("muck"):
        return "muck"
    public, call = turn.public, turn.can("call")
    board = [card for card in turn.pile("board") if card]
    bets, cost = public["bets"], (call.min or 0) if call else 0
    # The bot cannot win the part of a bet that it is too short to match.
    pot = public["pot"] - sum(max(0, bet - bets[turn.seat] - turn.chips[turn.seat]) for bet in bets)
    rivals = sum(not public["folded"][seat] for seat in public["players"]) - 1
    has_a_formula = not board and len(turn.hand) == 2 and evaluator == _TEXAS
    chance = _chance_before_flop(*turn.hand) if has_a_formula else _chance_by_trials(turn, board, evaluator)
    # Each rival makes the hand worth less, though most will fold; so does a large bet, which hints at a good hand.
    chance **= 1 + 0.15 * (rivals - 1) + 0.5 * cost / pot
    wager = turn.can("bet") or turn.can("raise")
    bluffing = board and not call and rivals == 1 and turn.rng.random() < BLUFF_CHANCE
    if wager and wager.min and wager.max and (bluffing or chance > _worth_raising(turn, bool(board))):
        amount = max(bets) + (pot + cost) * 2 // 3
        return Action(wager.action, min(max(amount, wager.min), wager.max))
    if not call:
        return "check"
    return "call" if chance > cost / (pot + cost) else "fold"


def _worth_raising(turn: Turn[HoldemPublic], flop_is_out: bool) -> float:
    """The chance that the bot wants before it bets or raises. It rises with each raise on this street."""
    public = turn.public
    raises = sum(street == public["street"] and name in ("bet", "raise") for street, _, name, _ in public["actions"])
    return min(0.95, 0.62 + 0.15 * raises if flop_is_out else 0.46 + 0.12 * raises)


def _chance_before_flop(first: Card, second: Card) -> float:
    """Roughly how often two cards beat two random ones: from a third for 3-2 to 0.85 for aces."""
    low, high = sorted((first.rank, second.rank))
    if low == high:
        return 0.47 + 0.027 * high
    return 0.245 + 0.019 * high + 0.011 * low + 0.025 * (first.suit is second.suit) + 0.01 * (high - low <= 2)


def _chance_by_trials(turn: Turn[HoldemPublic], board: list[Card], evaluator: Evaluator) -> float:
    """How often the hand beats a random one, over a few random ends to the board."""
    hole, strength = list(turn.hand), evaluator.strength
    seen = {card.code for card in hole + board}
    unseen = [card for card in Pack.of(evaluator.pack).cards if card.code not in seen]
    score = 0.0
    for _ in range(TRIAL_DEALS):
        drawn = turn.rng.sample(unseen, len(hole) + 5 - len(board))
        whole = board + drawn[len(hole) :]
        mine, theirs = strength(hole, whole), strength(drawn[: len(hole)], whole)
        score += 0.5 if mine == theirs else mine > theirs
    return score / TRIAL_DEALS
