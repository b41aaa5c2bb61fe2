"""What a seat knows, as short text for a person or a language model."""

from typing import Any

from cutcard.turns import Turn


def text_of(turn: Turn[Any]) -> str:
    return repr(turn)
