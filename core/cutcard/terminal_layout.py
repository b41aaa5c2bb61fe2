"""What a game subclasses to have its own layout in `cutcard play`, if its `display` is not enough.

The module that `About.terminal` names exports the subclass as `LAYOUT`. It runs on the player's machine, and only if
the game is installed there. If one of its methods raises, the terminal does what it would do without a layout.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Protocol

from cutcard.turns import Action, GameState, Legal
from cutcard.view import View

Codes = Sequence[str | None]
"""Cards by their codes, with None for a hidden one."""


class TextStyle(Protocol):
    """Writes with as much colour and Unicode as the player's terminal has."""

    def bold(self, text: str) -> str: ...
    def faint(self, text: str) -> str: ...

    def paint(self, text: str, colour: str) -> str:
        """The colour is red, green, yellow, blue, magenta or cyan."""

    def card(self, card: str | None, width: int = 0) -> str: ...
    def cards(self, cards: Iterable[str | None], width: int = 0) -> str: ...

    def gain(self, amount: int | None) -> str:
        """A win in green or a loss in red, with its sign. It is empty for 0."""


@dataclass
class Board:
    """A game's state, ready to draw. The terminal adds the players' names, the viewer's hand and the legal actions."""

    title: str
    """With "", the game's own."""
    stage: str = ""
    seats: dict[int, list[list[str]]] = field(default_factory=dict)
    """For each seat, rows of cells that follow its name. The cells line up in columns."""
    facts: list[str] = field(default_factory=list)
    """Short texts beneath the seats, several to a line."""
    details: list[str] = field(default_factory=list)
    """More of them, which are drawn if there is room. `look` prints them all."""
    spreads: list[tuple[str, Codes]] = field(default_factory=list)
    """Groups of cards to draw large beside the viewer's hand, each with its caption."""
    prompt: str = ""
    """What the viewer is asked on its turn, in place of "Your turn"."""
    turn_summary: str = ""
    """What the seat to act most needs to know. It is printed in a pipe, where no table stays on screen."""
    dealt_in: str = "next hand"
    """When the viewer is dealt in, if it has a seat and is not in this hand."""


class TerminalLayout:
    """Override `board`, and whatever else the game needs."""

    synonyms: ClassVar[Mapping[str, str]] = {}
    """The action that a typed word means when the word itself is not legal."""
    shortcuts: ClassVar[Sequence[str]] = ()
    """Phrases that `shortcut` turns into actions. They may be typed with a hyphen for a space, or with neither."""
    examples: ClassVar[Sequence[str]] = ()
    """Typed lines for `help` to show."""
    advice: ClassVar[str] = ""
    """A sentence for `help` to end with."""
    has_button: ClassVar[bool] = True
    """Whether a hand's heading says who has the button."""

    def board(self, view: View, state: GameState, public: Any, place: int | None, style: TextStyle) -> Board | None:
        """The table as `place` sees it. In `public`, a copy of the public state, all text is safe to print."""
        return None

    def offers(self, phrase: str, view: View) -> bool:
        """Whether one of `shortcuts` applies to this turn, where that takes more to tell than `legal`."""
        return True

    def shortcut(self, phrase: str, legal: list[Legal]) -> Action | None:
        """The action that one of `shortcuts` means now, if any."""
        return None

    def cards_line(self, source: str, pile: str, cards: Codes, style: TextStyle, earlier: Codes) -> str | None:
        """The line for cards that come to a pile: "" for no line, or None for the usual one.

        `earlier` has the cards that were dealt to that pile before, in this hand.
        """
        return None
