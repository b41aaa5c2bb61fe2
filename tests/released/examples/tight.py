"""A hold'em bot to start from: it plays few hands, and bets when it has a pair."""

from cutcard import Rank
from cutcard.turns import Action, Turn


def bot(turn: Turn) -> Action | str:
    first, second = turn.hand
    board = [card.rank for card in turn.pile("board") if card]
    if board:
        good = first.rank == second.rank or first.rank in board or second.rank in board
    else:
        good = first.rank == second.rank or min(first.rank, second.rank) >= Rank.TEN

    if not good:
        return turn.default  # Check if that is free, or else fold.
    if bet := turn.can("bet"):
        return Action("bet", min(max(turn.public["pot"] // 2, bet.min), bet.max))
    return "call" if turn.can("call") else turn.default
