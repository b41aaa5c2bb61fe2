"""Says what a file is, if it is in none of the formats that the command reads."""

import re

from cutcard.errors import CutcardError

READ = (
    "cutcard reads records (JSON Lines, from `cutcard export LINK`), and `cutcard replay` also reads "
    "poker hand histories in PHH (FILE.phh or FILE.phhs)"
)

_OTHERS = {
    "a PokerStars hand history": re.compile(r"^(\*+ # \d+ \*+$|Poker(Stars)? (\w+ ){0,2}(Hand|Game) #)", re.MULTILINE),
    "an ACPC log": re.compile(r"^((MATCH)?STATE:\d+:|# name/game/hands/seed )", re.MULTILINE),
}
_OPENING_LINES = 50


def refuse_other_formats(name: str, lines: list[str]) -> None:
    opening = "\n".join(line[:200] for line in lines[:_OPENING_LINES])
    for kind, pattern in _OTHERS.items():
        if pattern.search(opening):
            raise CutcardError(f"{name} is {kind}, which cannot be read; {READ}")
