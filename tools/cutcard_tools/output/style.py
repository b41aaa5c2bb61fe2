"""Cards and emphasis, in as much colour and Unicode as standard output can take."""

import os
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import typer

from cutcard import Card, Suit
from cutcard.errors import quoted
from cutcard.text import sanitize

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


@dataclass(frozen=True)
class Style:
    """Makes text with ANSI colours in it. Text from other people must pass through `sanitize` first."""

    colour: bool = False
    unicode: bool = True

    @classmethod
    def for_output(cls) -> Self:
        # Python writes UTF-8 even in the C locale, but people set that locale when their terminal cannot show UTF-8.
        locale = os.environ.get("LC_ALL") or os.environ.get("LC_CTYPE") or os.environ.get("LANG")
        unicode = (sys.stdout.encoding or "").lower().startswith("utf") and locale not in ("C", "POSIX")
        return cls(_on_screen() and not os.environ.get("NO_COLOR"), unicode)

    def bold(self, text: str) -> str:
        return typer.style(text, bold=True) if self.colour else text

    def faint(self, text: str) -> str:
        return self.paint(text, "bright_black")

    def paint(self, text: str, colour: str) -> str:
        return typer.style(text, fg=colour) if self.colour else text

    def card(self, card: Card | str | None, width: int = 0) -> str:
        """Draw a card's face, or its back if `card` is None, padded on the left to `width`."""
        if card is None:
            return self.paint(("░░" if self.unicode else "##").rjust(width), "blue")
        if isinstance(card, str):
            try:
                card = Card.parse(card)
            except ValueError:
                return sanitize(quoted(card, 8))
        face = format(card, "symbol" if self.unicode else "short").rjust(width)
        red = card.suit in (Suit.HEARTS, Suit.DIAMONDS)
        return self.bold(self.paint(face, "bright_red") if red else face)

    def cards(self, cards: Iterable[Card | str | None], width: int = 0) -> str:
        return " ".join(self.card(card, width) for card in cards)

    def gain(self, amount: int | None) -> str:
        return self.paint(f"{amount:+}", "green" if amount > 0 else "red") if amount else ""


def show(*lines: str) -> None:
    """Write lines at once. On a screen they wrap between words; in a pipe a line stays one line."""
    if not _on_screen():
        print(*lines, sep="\n", flush=True)
        return
    from rich.console import Console
    from rich.text import Text

    console = Console()
    for line in lines:
        # A link that is broken by a newline cannot be clicked or copied.
        console.print(Text.from_ansi(line), soft_wrap="://" in line)


def columns(text: str) -> int:
    """Return the width of styled text on a screen."""
    from rich.cells import cell_len

    return cell_len(_COLOUR.sub("", text))


def at_terminal() -> bool:
    """Whether input and output are both a terminal, and its screen can be redrawn."""
    return bool(sys.stdin) and sys.stdin.isatty() and _on_screen()


def _on_screen() -> bool:
    return sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
