"""The antes and blinds of a hand history, and who acts first after them."""

from cutcard_server.games.holdem.blinds import Forced
from cutcard_server.games.holdem.phh.history import HandHistory


def posted_blinds(history: HandHistory) -> list[int]:
    """As much of each blind as its player could pay after the ante."""
    each = zip(history.blinds, history.stacks, history.antes, strict=True)
    return [min(abs(blind), max(stack - ante, 0)) for blind, stack, ante in each]


def forced_bets(history: HandHistory, *, loose: bool) -> Forced:
    """The largest blind or straddle acts last, and a tie goes to the later player.

    At a cutcard table a short blind counts in full, and heads-up the button acts first even with equal blinds. With
    `loose`, as in PokerKit, only what was posted counts, and heads-up is no exception.
    """
    blinds, players = history.blinds, range(len(history.blinds))
    if loose:
        blinds = [
            -posted if blind < 0 else posted for blind, posted in zip(blinds, posted_blinds(history), strict=True)
        ]
    button_first = len(players) == 2 and any(blinds) and not loose
    return Forced(
        antes=dict(enumerate(history.antes)),
        matched_antes=history.matched_antes,
        blinds=[(player, "blind", abs(blind)) for player, blind in enumerate(blinds)],
        last=max(players if button_first else reversed(players), key=blinds.__getitem__),
        least_bet=history.least_bet,
    )
