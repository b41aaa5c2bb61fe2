"""Events as the journal keeps them, secrets included. No fact ever goes to a client.

A card is its index in the pack, so two copies of a card are told apart. A fact holds all that `visibility` needs,
so an old event can be rebuilt without the table as it was at the time.

These types are the stored format, and are kept as arrays: add a field only at the end, with a default.
"""

from collections.abc import Iterator
from typing import Any, get_args

from cutcard.commands import Admission, Data, NoteValue
from cutcard.events import Cause, PlannedDeal
from cutcard.limits import PROOF_EVENT_TYPES
from cutcard.scores import HandScore
from cutcard.turns import Action
from cutcard_server.engine.piles import DECK, HOLDER
from cutcard_server.engine.progress import GameProgress, Stored


class CardMove(Stored, frozen=True):
    """Cards go from the positions `take` of one pile to the positions `put` of another.

    `source_shown` counts the face-up cards of the source before, and `target_shown` those of the target after; both
    are 0 for anything but a hand. If `shuffled` is set, the cards are listed in their new order.
    """

    source: str
    target: str
    cards: list[int]
    take: list[int]
    put: list[int]
    was_up: list[int]
    now_up: list[int]
    source_shown: int
    target_shown: int
    shuffled: bool = False


class DealtPile(Stored, frozen=True):
    """What one pile got in a deal, in the order dealt.

    The cards lie side by side from position `at`. If `at` is None, each goes on top of the pile. For a hand, `shown`
    counts the cards that were face up before the deal.
    """

    pile: str
    cards: list[int]
    up: bool
    at: int | None
    shown: int


class Commitment(Stored, frozen=True):
    """A shuffle that is fixed but not yet used. `root` and `indexes` follow from `secret`."""

    secret: bytes
    root: bytes
    indexes: list[int]


class Player(Stored, frozen=True):
    """A person or a house bot, as the table remembers it from one seat to the next.

    `keys` are the hashes of the secrets by which it is known. `chips` are its chips while they are on no seat. An
    `admitted` player may sit down whatever the table's access is.
    """

    name: str
    keys: list[bytes]
    bot: bool = False
    has_sat: bool = False
    admitted: bool = False
    bought_in: int = 0
    chips: int = 0
    banned: bool = False
    wanted_buy_in: int | None = None
    played_terms: int = 0
    """The game's `terms` when it was last dealt in, or 0 if it never was."""
    from_bots: int = 0
    """The part of its net that it won from house bots, or lost to them."""
    id: str = ""
    came_at: int | None = None
    left_at: int | None = None
    """These three are the ledger's. Without an `id`, the ledger makes one that holds for this table alone."""

    @property
    def has_played(self) -> bool:
        """For a player who has no seat: whether it has been in a hand, or has won or lost."""
        return self.played_terms > 0 or self.chips != self.bought_in


class Joined(Stored, frozen=True, tag=1):
    place: int
    name: str
    key: bytes
    bot: bool = False
    identity: bytes = b""
    """The key of its player."""
    asking: bool = False


class Left(Stored, frozen=True, tag=2):
    place: int
    name: str
    kicked: bool
    card_moves: list[CardMove]


class WentAway(Stored, frozen=True, tag=3):
    place: int
    at: float


class Returned(Stored, frozen=True, tag=4):
    place: int


class HostChanged(Stored, frozen=True, tag=5):
    host: int | None
    interim_for: bytes | None = None
    """The key of the player who hosts again on coming back."""
    then_for: list[bytes] = []
    """The keys of those who stood in for that player and went away too, in that order."""


class ButtonMoved(Stored, frozen=True, tag=6):
    by: int
    button: int


class Shuffled(Stored, frozen=True, tag=7):
    """`secret` and `root` come from the commitment that this shuffle used. A practice table has none."""

    by: int
    cause: Cause
    deck: list[int]
    secret: bytes | None = None
    root: bytes | None = None
    cuts: list[tuple[int, bytes]] = []
    next: Commitment | None = None


class Gathered(Stored, frozen=True, tag=8):
    """`sizes` has the size of each pile that goes back into the deck. `shown` names the hands with face-up cards."""

    by: int
    round: int
    began: int
    sizes: dict[str, int]
    shown: list[str]


class Dealt(Stored, frozen=True, tag=9):
    by: int
    packet: int | bool
    dealt_piles: list[DealtPile]

    @property
    def card_moves(self) -> list[CardMove]:
        """The deal, packet by packet."""
        return list(self._single_cards() if self.packet == 1 else self._packets())

    def _packets(self) -> Iterator[CardMove]:
        for dealt in range(0, len(self.dealt_piles[0].cards), self.packet):
            for dealt_pile in self.dealt_piles:
                if cards := dealt_pile.cards[dealt : dealt + self.packet]:
                    take = list(range(len(cards)))
                    put = take[::-1] if dealt_pile.at is None else [dealt_pile.at + dealt + index for index in take]
                    up = cards if dealt_pile.up else []
                    shown = dealt_pile.shown + (
                        dealt + len(cards) if dealt_pile.up and dealt_pile.pile in HOLDER else 0
                    )
                    yield CardMove(DECK, dealt_pile.pile, cards, take, put, [], up, 0, shown)

    def _single_cards(self) -> Iterator[CardMove]:
        """The fast path for packets of one card, which make the longest deals. A test holds it equal to `_packets`."""
        top = [0]
        for dealt in range(len(self.dealt_piles[0].cards)):
            for dealt_pile in self.dealt_piles:
                if cards := dealt_pile.cards[dealt : dealt + 1]:
                    put = top if dealt_pile.at is None else [dealt_pile.at + dealt]
                    shown = dealt_pile.shown + (dealt + 1 if dealt_pile.up and dealt_pile.pile in HOLDER else 0)
                    yield CardMove(DECK, dealt_pile.pile, cards, top, put, [], cards if dealt_pile.up else [], 0, shown)


class Moved(Stored, frozen=True, tag=10):
    by: int
    random: bool
    card_moves: list[CardMove]


class Stacked(Stored, frozen=True, tag=11):
    by: int
    count: int
    deck: list[int]


class Noted(Stored, frozen=True, tag=12):
    by: int
    key: str
    value: NoteValue | None


class Said(Stored, frozen=True, tag=13):
    by: int
    text: str
    to: list[int] | None


class UndoAsked(Stored, frozen=True, tag=14):
    by: int
    waiting: list[int]


class UndoDeclined(Stored, frozen=True, tag=15):
    by: int


class Undone(Stored, frozen=True, tag=16):
    by: int
    of: int
    card_moves: list[CardMove]


class CutGiven(Stored, frozen=True, tag=17):
    """Nobody is told of a pledged cut until the shuffle that uses it."""

    seat: int
    cut: bytes


class Acted(Stored, frozen=True, tag=18):
    """`for_referee` marks an act at a referee's table. Only the referee and the sender may see what it was."""

    by: int
    action: Action
    auto: bool
    data: Data | None = None
    for_referee: bool = False


class Announced(Stored, frozen=True, tag=19):
    text: str
    seat: int | None
    you: str | None = None
    result: bool = False
    pause_ms: int = 0
    status: str | None = None


class StateChanged(Stored, frozen=True, tag=20):
    play: GameProgress


class OptionsChanged(Stored, frozen=True, tag=21):
    options: dict[str, Any]


class AccessChanged(Stored, frozen=True, tag=22):
    access: Admission


class Admitted(Stored, frozen=True, tag=23):
    place: int


class PlayerChanged(Stored, frozen=True, tag=24):
    """With None the player is forgotten."""

    number: int
    player: Player | None


class TokenReplaced(Stored, frozen=True, tag=25):
    place: int
    key: bytes


class Restored(Stored, frozen=True, tag=26):
    """`piles` has the new order of each pile with hidden cards that is no hand."""

    generation: str
    commitment: Commitment | None
    piles: dict[str, list[int]]


class CutsCalled(Stored, frozen=True, tag=27):
    """All that will go into the next shuffle. `deck_moves` will touch the deck before it.

    In a game it is made in this `turn`. `ready` has the seats that were ready for a hand, and `acted` the actions that
    lead to the shuffle.
    """

    pledges: list[tuple[int, bytes]]
    cuts: list[tuple[int, bytes]]
    fresh: bool
    deck_moves: list[CardMove]
    skipped: list[int]
    deals: list[PlannedDeal]
    ready: list[int]
    turn: int
    acted: list[Acted]


class Reseated(Stored, frozen=True, tag=28):
    """`seats` has the new number of each seat."""

    by: int
    seats: list[int]
    drawn: bool

    def place_after(self, place: int) -> int:
        return self.seats[place] if place < len(self.seats) else place


class Renamed(Stored, frozen=True, tag=29):
    place: int
    name: str


class Scored(Stored, frozen=True, tag=30):
    line: HandScore | None


class Unlisted(Stored, frozen=True, tag=31):
    pass


SilentFact = CutGiven | PlayerChanged | TokenReplaced
"""The facts that are no events. They take no seq, and nobody is told of them."""

AboutAPlace = Joined | Left | WentAway | Returned
AboutPeople = AboutAPlace | Reseated | Renamed | HostChanged | AccessChanged | Unlisted
"""The facts that change a member, or how the table is listed."""

AboutCards = CutsCalled | Shuffled | Gathered | Dealt | Moved | Stacked | Undone | Restored
AboutTheGame = Acted | Announced | Scored | StateChanged | OptionsChanged
Talk = Noted | Said | UndoAsked | UndoDeclined

Fact = SilentFact | AboutPeople | AboutCards | AboutTheGame | Talk | Admitted | ButtonMoved

SILENT = frozenset(get_args(SilentFact))
TOUCH_CARDS = frozenset(kind for kind in get_args(Fact) if kind.__name__.lower() in PROOF_EVENT_TYPES)
"""The facts that count towards `PROOF_EVENTS`."""
OF_A_HAND = frozenset([Shuffled, Dealt, Moved, Acted, Announced])
"""Those that a turn's `history` tells."""


def told(decided: list[Fact]) -> list[Fact]:
    """The facts that are events, each of which takes a seq."""
    return [fact for fact in decided if type(fact) not in SILENT]
