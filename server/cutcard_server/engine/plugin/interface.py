"""What a game is: a state, and rules that move cards on a felt. It knows nothing of sockets, storage or time."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Annotated, Any, ClassVar, Protocol

from msgspec import Meta, Struct, ValidationError, convert, structs

from cutcard import Card, Pack
from cutcard.about import About
from cutcard.display import Display
from cutcard.scores import HandScore
from cutcard.turns import Action, Answer, Hint, Legal, Turn, random_bot

MOST_CHIPS = 1_000_000_000

Chips = Annotated[int, Meta(ge=0, le=MOST_CHIPS)]
Seconds = Annotated[float, Meta(ge=0, le=86_400)]

Likelihood = Callable[[int, list[str]], float]
"""Given a seat and the codes of a hand: the logarithm of how likely it was to play as it did, if it now holds that."""


class Options(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The options of every game.

    In a subclass, a game adds its own or gives one of these another default. A `__post_init__` may raise ValueError.
    """

    chips: Chips = 0
    """What a seat starts with and rebuys to. A game without chips leaves it at 0."""
    top_up: bool = False
    """Every seat starts every hand with exactly `chips`."""
    clock_s: Seconds = 0
    """The time for a turn, or 0 for no limit."""
    pause_s: Seconds = 4
    """The wait before each hand."""
    bot_s: Seconds = 0.8
    """How long a house bot seems to think."""
    players: Annotated[int, Meta(ge=0, le=12)] = 0
    """The first hand waits until this many seats are ready."""
    hands: Annotated[int, Meta(ge=0, le=2**53 - 1)] = 0
    """Stop after this many hands, or with 0 never."""
    manual_start: bool = False
    """The first hand waits for the host's `start`."""
    sit_out_after: Annotated[int, Meta(ge=0, le=100)] = 0
    """A seat sits out after the clock has played this many of its turns in a row, or with 0 never."""
    min_buy_in: Chips = 0
    max_buy_in: Chips = 0
    """A player may buy in for any amount between these two. Where one is 0, `chips` takes its place."""
    manual_rematch: bool = False
    """When a game of many hands has its winners, the next game waits for the host's `start`."""
    time_bank_s: Annotated[int, Meta(ge=0, le=3_600)] = 0
    """Each player's store of time for the turns in which `clock_s` runs out."""
    strong_bots: bool = False
    """The house bots search, where the dealer has time for that."""


class Schedule(Struct, frozen=True, kw_only=True):
    """A tournament's levels. Each is the options that it sets, and the last one lasts for ever."""

    levels: list[dict[str, Any]]
    level_ms: int = 0
    level_hands: int = 0
    """How long a level lasts. One of these two is 0."""
    rebuy_levels: int = 0
    """During the first so many levels, a player who is out may rebuy, and a newcomer may enter."""

    def allows_rebuys(self, level: int, hands_begun: int) -> bool:
        return not hands_begun or level <= self.rebuy_levels


class Felt(Protocol):
    """The table, as a game handles it. The names of piles, and who sees them, are as at a free table.

    Cards join a pile at its end, so a pile lists them in the order in which they came; but in a hand, face-up cards
    come before concealed ones. Asking for the impossible raises an exception, which calls the hand off.
    """

    seats: int
    button: int
    """The game moves it."""
    chips: list[int]
    """Each seat's chips. The game changes them."""

    players: list[int | None]
    """For each seat, a number that stays with its player from seat to seat, or None if it is empty."""

    def cards(self, pile: str) -> list[Card]:
        """A pile's cards, hidden ones too. The deck and the muck cannot be read."""

    def size(self, pile: str) -> int:
        """How many cards a pile has."""

    def shuffle(self, *, gather: bool = True) -> None:
        """Shuffle the deck. With `gather`, first collect every card, which ends the round and opens its proof."""

    def deal(self, count: int, to: Sequence[str], *, packet: int = 1, up: bool = False) -> None:
        """Deal `count` cards to each pile in turn, `packet` at a time."""

    def move(self, source: str, target: str, cards: Sequence[Card] | None = None, *, up: bool = False) -> None:
        """Move these cards, or else the whole pile, which may be empty. Move cards within a pile to turn them over.

        Cards can be taken back from the muck only by name.
        """

    def announce(
        self,
        text: str,
        seat: int | None = None,
        *,
        you: str | None = None,
        result: bool = False,
        pause_s: float = 0,
        status: str | None = None,
    ) -> None:
        """Show everyone one line. With a seat, the line follows that player's name: "wins 30".

        `you` is the same line as that player is to read it: "You win 30". `result` marks a line that says how the
        hand came out, which clients make stand out. With `pause_s`, people see the table stay as it is for that long
        before anything else moves, with `status` instead of the display's. Programs do not wait.
        """

    def give_time(self, seconds: float) -> None:
        """Give people so much longer, up to 10 s, before the clock runs out or the next hand begins."""

    def write_score(self, line: HandScore | None) -> None:
        """Add a hand's line to the score sheet, or with None wipe the sheet. `ScoredGame` does both."""

    def ask_at_once(self, seats: Iterable[int]) -> None:
        """Have these seats take the next turn at once and in secret, instead of setting `to_act`.

        `legal`, `default` and `prompt` are called for each with `to_act` set to it, and `act_at_once` gets the answers.
        """

    def end_game(self, winners: Iterable[int]) -> None:
        """Say, as a hand ends, that a game of many hands is won by these seats. The next `begin` is a rematch."""


class Game(Struct, kw_only=True, omit_defaults=True):
    """Subclass this. The fields are the game's state: private, kept from hand to hand, and stored as msgpack.

    Each needs a default, and a type that msgspec can store (so keep cards on the felt, or as codes). The methods
    must depend on nothing else but the felt. `options` may be given a narrower type.
    """

    title: ClassVar[str] = ""
    seats: ClassVar[range] = range(2, 7)
    """How many may play."""
    about: ClassVar[About] = About()
    adjustable_options: ClassVar[tuple[str, ...]] = ()
    """Its own options that the host may change between hands."""
    gathers_when_idle: ClassVar[bool] = False
    """Whether the dealer may gather the cards while no next hand is in sight, which opens the last hand's proof."""
    match_options: ClassVar[Mapping[str, object]] = {}
    """Options that a match sets, so that how one hand is played cannot change the deals after it."""
    bot_names: ClassVar[Mapping[str, str]] = {}
    """Other names for the house bot on a command line, each with what it means."""
    can_be_sampled: ClassVar[bool] = True
    """Whether a hand can be played again from what a seat saw, as `LocalTable.from_turn` and strong bots need."""

    options: Options
    to_act: int | None = None
    """Whose turn it is. Setting it to None ends the hand."""
    winnings: dict[int, int] = {}
    """What each seat won or lost in the hand. It is emptied before `begin`, and read when the hand ends."""

    def pack(self) -> Pack:
        return Pack.of()

    def stake(self) -> int:
        """The chips that a seat needs to be dealt in."""
        return 1 if self.options.chips else 0

    def cost_of_a_hand(self) -> int:
        """The most that a hand costs a seat that plays only defaults. Players are asked if the host raises it far."""
        return self.stake()

    def tournament_schedule(self) -> Schedule | None:
        """The levels, if these options make the table a tournament."""
        return None

    def seats_to_deal(self, felt: Felt, ready: list[int]) -> list[int]:
        """Which of the ready seats play the next hand."""
        return ready

    def on_seat_left(self, felt: Felt, seat: int) -> None:
        """A player has left in mid-hand. Unless this takes the seat out of the hand, it plays its defaults."""

    def begin(self, felt: Felt, players: list[int]) -> None:
        """Start a hand for these seats, which are in rising order."""
        raise NotImplementedError

    def legal(self, felt: Felt) -> list[Legal]:
        """What the seat to act may do. The list is sent to that seat alone."""
        raise NotImplementedError

    def act(self, felt: Felt, action: Action) -> None:
        """Play an action for the seat to act. It has been checked against `legal`.

        Raising `IllegalAction` refuses it, and whatever was changed before that is put back.
        """
        raise NotImplementedError

    def act_at_once(self, felt: Felt, actions: Mapping[int, Action]) -> None:
        """Play the checked actions of the seats that `felt.ask_at_once` named, and say who acts next."""
        raise NotImplementedError

    def default(self, felt: Felt, legal: list[Legal]) -> Action:
        """The harmless action, for a seat that has run out of time or has left."""
        return legal[0].least()

    def public(self, felt: Felt) -> dict[str, Any]:
        """What everyone may know beyond the piles and the chips, as JSON. Also asked for before the first hand."""
        return {}

    def display(self, felt: Felt) -> Display | None:
        """How the table looks to everyone. Also asked for before the first hand."""
        return None

    def groups(self, felt: Felt, seat: int) -> list[list[str]]:
        """During a hand, the codes of this seat's cards that belong together. They are sent to that seat alone."""
        return []

    def prompt(self, felt: Felt) -> str:
        """What to ask of the seat to act. It is sent to that seat alone."""
        return ""

    def hint(self, felt: Felt, seat: int) -> Hint:
        """What this seat's cards amount to now. It is worked out when that seat asks, and sent to it alone."""
        return Hint()

    def out_of_turn(self, felt: Felt, seat: int) -> list[Legal]:
        """What this seat may do now besides any turn, even between hands. It is sent with the hint."""
        return []

    def act_out_of_turn(self, felt: Felt, seat: int, action: Action) -> None:
        """Play a checked action from `out_of_turn`, and leave `to_act` alone. Others learn only what the felt shows."""
        raise NotImplementedError

    def recall(self, public: Mapping[str, Any]) -> None:
        """In a new game, set the fields that carry over into a hand, from the public state before that hand.

        Without this method, a field takes the value that `public` gives under its name.
        """
        for field in structs.fields(self):
            if field.name in public and field.name not in Game.__struct_fields__:
                with suppress(ValidationError):
                    setattr(self, field.name, convert(public[field.name], field.type, str_keys=True))

    @staticmethod
    def upgrade_stored(stored: dict[str, Any], players: list[int | None]) -> dict[str, Any]:
        """The fields that any version of this game has stored, as today's. `players` is the felt's."""
        return stored

    @staticmethod
    def bot(turn: Turn[Any]) -> Answer:
        """The house bot. Like any other it gets only what its seat may know."""
        return random_bot(turn)

    @staticmethod
    def likelihood(turn: Turn[Any]) -> Likelihood | None:
        """What the play of the other seats says about their hands. `search` tries the likelier ones more often."""
        return None
