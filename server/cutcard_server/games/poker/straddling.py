"""Who straddles. `asked` has the players who have asked to, each with the big blind for which alone that holds."""

from cutcard.turns import Legal
from cutcard_server.engine.plugin.interface import Felt
from cutcard_server.games.poker.blinds import REMEMBERED_PLAYERS
from cutcard_server.games.poker.options import PokerOptions


def will_straddle(felt: Felt, seat: int, options: PokerOptions, asked: dict[int, int]) -> bool:
    """For the seat after the big blind. A straddle puts nobody all in."""
    is_willing = options.straddle == "always" or _has_asked(felt, seat, options, asked)
    return is_willing and felt.chips[seat] > 2 * options.big_blind + options.ante


def legal(felt: Felt, seat: int, options: PokerOptions, asked: dict[int, int]) -> list[Legal]:
    if options.straddle != "optional":
        return []
    return [Legal("no_straddle" if _has_asked(felt, seat, options, asked) else "straddle")]


def after_asking(felt: Felt, seat: int, options: PokerOptions, asked: dict[int, int], *, to: bool) -> dict[int, int]:
    player, promise = felt.players[seat] or 0, "straddle after the big blind" if to else "not straddle"
    felt.announce(f"will {promise}", seat, you=f"You will {promise}")
    others = [each for each in asked.items() if each[0] != player]
    return dict(others[-REMEMBERED_PLAYERS:]) | ({player: options.big_blind} if to else {})


def _has_asked(felt: Felt, seat: int, options: PokerOptions, asked: dict[int, int]) -> bool:
    return asked.get(felt.players[seat] or 0) == options.big_blind
