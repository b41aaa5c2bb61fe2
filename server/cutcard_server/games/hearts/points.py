"""What the cards of hearts cost."""

from collections.abc import Iterable

QUEEN = "Qs"
ALL_POINTS = 26
JACK = "Jd"
JACK_POINTS = -10


def penalty(codes: Iterable[str]) -> int:
    text = "".join(codes)
    return text.count("h") + 13 * text.count(QUEEN)
