"""PHH's codes for games. The format lists `NT`, `FT` and `PO`, and the other three follow its pattern."""

from cutcard_server.games.poker import Limit

_LIMITS: dict[str, Limit] = {"N": "no", "P": "pot", "F": "fixed"}
_GAMES = {"T": "Hold'em", "O": "Omaha"}

VARIANTS = {first + second: (_LIMITS[first], _GAMES[second]) for second in _GAMES for first in _LIMITS}
"""Each with its limit, and its game's name in `WELL_KNOWN`."""

IN_WORDS = "hold'em ('NT', 'PT', 'FT') and Omaha ('NO', 'PO', 'FO') with no limit, a pot limit or a fixed limit"


def code_of(limit: str, game: str) -> str:
    return next(code for code, variant in VARIANTS.items() if variant == (limit, game))
