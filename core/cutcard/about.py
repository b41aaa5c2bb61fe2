"""What a game says of itself once, for menus and logs: its rules, and the words for its options and actions."""

from msgspec import Struct

OptionValue = bool | int | float | str


class OptionText(Struct, frozen=True, omit_defaults=True):
    """How a form offers one option. The dealer fills in what a game leaves out, from the option's name and type."""

    label: str = ""
    help: str = ""
    choices: list[tuple[OptionValue, str]] = []
    """Each value to offer, with its label."""
    zero: str = ""
    """What 0 means, if it is not a number like the others: "no limit"."""
    min: float | None = None
    max: float | None = None
    adjustable: bool = False
    """Whether the host may change it between hands. The dealer sets this."""


class ActionText(Struct, frozen=True, omit_defaults=True):
    """The words for one action. In a log, the amount and the choice follow `does` or `you`. One of them will do."""

    button: str = ""
    does: str = ""
    """What follows a player's name in the log: "bids"."""
    you: str = ""
    """The same for the player itself: "You bid"."""
    logged: bool = True
    """False if the game announces the action itself, or the cards that move say enough."""


class About(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A game's description. It is the same at every table."""

    summary: str = ""
    """One line for a list of games."""
    rules: list[str] = []
    """The rules, in a few paragraphs of plain text."""
    cards: list[str] = []
    """A few cards that stand for the game in a list."""
    featured: bool = False
    """Whether a list of games starts with this one."""
    options: dict[str, OptionText] = {}
    actions: dict[str, ActionText] = {}
    usual_seats: int = 0
    """The size of a table whose creator names none."""
    teams: int = 0
    """How many teams there are, or 0 if each plays alone. A seat's team is its number modulo this."""
    ends: bool = False
    """Whether a game lasts many hands and then has winners. Each hand then waits until every seat is ready."""
    ranks: str = "23456789TJQKA"
    """From lowest to highest, for sorting a hand."""
    by_suit: bool = True
    """Whether a hand is sorted by suit first."""
    pause_s: float = 6
    """The pause between hands that suits people."""
    hints: bool = False
    """Whether the command `hint` can tell a seat anything. The dealer sets this."""
    layout: str = ""
    """The game's own layout for the page: a JavaScript module in the folder `web` of the game's package."""
    terminal: str = ""
    """The game's own layout for the terminal: a Python module in the game's package."""
    formats: list[str] = []
    """What the dealer can write a record as: modules in the game's package, each with a `RecordWriter` as `WRITER`."""
