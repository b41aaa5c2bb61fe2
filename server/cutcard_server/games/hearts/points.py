"""What the cards of hearts cost."""

from collections.abc import Iterable

QUEEN = "Qs"
ALL_POINTS = 26
JACK = "Jd"
JACK_POINTS = -10


def penalty(codes: Iterable[str]) -> int:
    return sum(13 if code == QUEEN else code[1] == "h" for code in codes)
