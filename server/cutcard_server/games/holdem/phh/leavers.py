"""Fits a leaver's fold into a hand history. The dealer folds a leaver at once, but PHH has only folds in turn."""

from typing import Any

from cutcard_server.games.holdem.phh.history import history_of
from cutcard_server.games.holdem.phh.notation import Unplayable, read_lines
from cutcard_server.games.holdem.phh.playing import HandInPlay


def with_folds_in_turn(fields: dict[str, Any], left_at: dict[int, int]) -> list[str] | None:
    """Return the hand's actions with each leaver folding at its next turn, or mucking if it has no more turns.

    `left_at` gives, for each leaver's index, how many actions came before it left. Returns None if the hand would then
    end with other stacks, as when a player leaves while its own raise is still unanswered.
    """
    actions: list[str] = []

    def add(action: str) -> None:
        hand.follow(read_lines([action], len(history.stacks))[0])
        actions.append(action)

    try:
        history = history_of(fields)
        hand = HandInPlay(history)
        for index, action in enumerate([*fields["actions"], None]):
            gone = [player for player, at in left_at.items() if at <= index]
            while hand.to_bet in gone:
                add(f"p{(hand.to_bet or 0) + 1} f")
            for player in gone:
                if hand.game.street == "showdown" and player not in hand.game.betting.out:
                    add(f"p{player + 1} sm")
            if action:
                add(action)
        outcome = hand.outcome()
    except Unplayable:
        return None
    return actions if outcome.finished and outcome.stacks == fields["finishing_stacks"] else None
