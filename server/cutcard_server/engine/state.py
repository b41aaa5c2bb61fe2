"""All that a table is, and `apply`, through which the dealer changes it. A snapshot is this, encoded."""

from functools import cached_property
from typing import Any, assert_never

from msgspec import Struct, field

from cutcard.commands import Admission, Audit, NoteValue
from cutcard.display import Display
from cutcard.limits import REFEREE, STAYS
from cutcard.scores import HandScore, with_line
from cutcard.view import lay, lift
from cutcard_server.engine import facts
from cutcard_server.engine.facts import CardMove, Commitment, Fact
from cutcard_server.engine.packs import PackChoice, pack_codes
from cutcard_server.engine.piles import BUILT_IN, DECK
from cutcard_server.engine.plugin.interface import Game, Schedule
from cutcard_server.engine.progress import GameProgress
from cutcard_server.engine.receipts import Receipt, Receipts

FORMER_TOKENS = 4


class Member(Struct):
    """Whoever holds a place. `key` is the hash of its token. It may read the history from the seq `since` on."""

    place: int
    name: str
    key: bytes
    since: int
    away_since: float | None = None
    receipts: Receipts = field(default_factory=Receipts)
    bot: bool = False
    identity: bytes = field(default=b"", name="player_key")
    """The key of its player."""
    former_keys: list[bytes] = []
    """The hashes of its latest replaced tokens, whose holders are told that the place has moved."""
    asking: bool = False

    @classmethod
    def of(cls, fact: facts.Joined, since: int) -> "Member":
        return cls(fact.place, fact.name, fact.key, since, bot=fact.bot, identity=fact.identity, asking=fact.asking)


class Stay(Struct, frozen=True, array_like=True, gc=False):
    """A player's time in one seat, from the seq `since` to `until`. The player can still read and check it."""

    key: bytes
    """The hash of the token that left. It is empty if the player only changed seats."""
    place: int
    since: int
    until: int
    began: int
    hand: int
    """The seq at which the round that it left had begun, and the number of the game's hand."""
    identity: bytes


def bot_key(seat: int) -> bytes:
    """The house bots that sit in one seat, one after another, count as one player."""
    return b"bot %d" % seat


class Undoable(Struct):
    """The latest deal or move, while it can be taken back, and the seats that have yet to agree once asked."""

    seq: int
    fact: facts.Dealt | facts.Moved
    waiting: list[int] = []


class BeforeTheHand(Struct, frozen=True, array_like=True, gc=False):
    """What a game goes back to if its hand is called off."""

    state: bytes
    public: bytes
    display: Display | None
    button: int


class HistoryMark(Struct, frozen=True, array_like=True, gc=False):
    """A point in a table's history: its seq, the bytes stored until then, and the seq from which a proof needs it."""

    seq: int
    stored_bytes: int
    needed_from: int


class KeptGame:
    """A game's object between two steps, so that it need not be read from its stored state for each."""

    state = b""
    game: Game | None = None

    def keep(self, state: bytes, game: Game) -> None:
        self.state, self.game = state, game

    def take(self, state: bytes) -> Game | None:
        """The game, if it was kept with this very state. A step changes it, so it is not kept meanwhile."""
        game, self.game = self.game, None
        return game if state is self.state else None


class Table(Struct, kw_only=True, dict=True):
    """One table. Piles list their top card first; a hand lists its face-up cards, then its concealed ones."""

    code: str
    seats: int
    pack: PackChoice
    listed: bool
    practice: bool
    seed: str | None
    audit: Audit | None
    piles: dict[str, list[int]]
    members: dict[int, Member]
    host: int | None
    next_watcher: int
    commitment: Commitment | None
    seq: int = 0
    button: int = 0
    up: set[int] = set()
    handled: set[int] = set()
    """Cards that have moved again since they left the deck. Someone besides their holder may know where they are."""
    notes: dict[str, NoteValue] = {}
    fresh: bool = True
    round: int = 1
    began: int = 0
    cuts: dict[int, bytes] = {}
    undoable: Undoable | None = None
    shuffles: int = 0
    moves: int = 0
    referee: bool = False
    game: str | None = None
    bundled: bool = False
    """Whether `game` names a game that comes with cutcard. Otherwise it names an entry point."""
    options: dict[str, Any] = {}
    play: GameProgress | None = None
    before_the_hand: BeforeTheHand | None = None
    players: dict[int, facts.Player] = {}
    player_numbers: dict[bytes, int] = {}
    """Each key of each of `players`, with that player's number."""
    next_player: int = 0
    access: Admission = "open"
    absent_host: bytes | None = None
    """The key of the player for whom the present host stands in."""
    schedule: Schedule | None = None
    generation: str = ""
    """That of the store when the table's hidden orders were made."""
    card_events: int = 0
    """The events of this round that touched cards."""
    stored_bytes: int = 0
    trimmed_bytes: int = 0
    marks: list[HistoryMark] = []
    """`journal.retention` updates these three at each snapshot."""
    call: facts.CutsCalled | None = None
    called_at: int = 0
    owed: dict[int, bytes] = {}
    """The call for the next shuffle's cuts, its seq, and the pledges whose cuts have yet to come."""
    stays: list[Stay] = []
    absent_stand_ins: list[bytes] = []
    """The keys of those who stood in for `absent_host` and went away too, in that order."""
    sheet: list[HandScore] = []
    was_listed: bool = False
    created_at: float | None = None

    @cached_property
    def live(self) -> KeptGame:
        """This is no field, so no snapshot holds it."""
        return KeptGame()

    @property
    def codes(self) -> tuple[str, ...]:
        return pack_codes(self.pack)

    @property
    def has_a_past(self) -> bool:
        """Whether there is anything to settle or to look back on."""
        return bool(self.round > 1 or not self.fresh or self.notes or (self.play and self.play.hand))

    def call_in(self, turn: int) -> facts.CutsCalled | None:
        """The call for cuts, if it was made in this turn of the game."""
        return self.call if self.call and self.call.turn == turn else None

    def seated_from(self, place: int) -> list[int]:
        """The occupied seats, clockwise from the left of `place` round to `place` itself."""
        start = place + 1 if place < self.seats else 0
        return [seat for seat in (*range(start, self.seats), *range(start)) if seat in self.members]

    def shown(self, pile: list[int]) -> int:
        """How many of these cards lie face up."""
        return len(self.up.intersection(pile)) if self.up else 0

    def privacy(self, card: int) -> tuple[bool, bool]:
        """A sort key that puts face-up cards first, and then those that others may know.

        Of two copies in a hand, the less private one is played. Otherwise the round's proof would open both.
        """
        return card not in self.up, card not in self.handled

    def apply(self, fact: Fact) -> None:
        """Apply a fact. It was decided against this very state, so nothing here checks or fails."""
        kind = type(fact)
        if kind not in facts.SILENT:
            self.seq += 1
        if kind in facts.TOUCH_CARDS:
            self.card_events += 1
        match fact:  # The cases are tried in turn, so the commonest come first.
            case facts.StateChanged():
                self.play = fact.play
                if fact.play.to_act is None:
                    self.mark_between_hands()
            case facts.Acted() | facts.Announced() | facts.Said():
                pass
            case facts.Moved():
                self._move_cards(fact.card_moves)
                self.moves += 1
                self.fresh = False
                self.undoable = None if fact.card_moves[-1].shuffled else Undoable(self.seq, fact)
            case facts.CutGiven():
                self.cuts[fact.seat] = fact.cut
                self.owed.pop(fact.seat, None)
            case facts.CutsCalled():
                self.call, self.called_at, self.owed = fact, self.seq, dict(fact.pledges)
            case facts.Dealt():
                self._deal(fact)
            case facts.Shuffled():
                self.shuffle(fact)
            case facts.Gathered():
                self.gather(fact.round)
            case facts.Undone():
                self._move_cards(fact.card_moves)
                self.undoable = None
            case facts.Stacked():
                self.piles[DECK] = fact.deck.copy()
                self.fresh, self.undoable = False, None
            case facts.UndoAsked() | facts.UndoDeclined():
                if self.undoable:
                    self.undoable.waiting = fact.waiting if isinstance(fact, facts.UndoAsked) else []
            case facts.Noted():
                if fact.value is None:
                    self.notes.pop(fact.key, None)
                else:
                    self.notes[fact.key] = fact.value
            case facts.Joined():
                self.members[fact.place] = Member.of(fact, self.seq)
                self.next_watcher = max(self.next_watcher, fact.place + 1)
                self._reset_seat(fact.place)
            case facts.Left():
                member = self.members.pop(fact.place)
                self._end_stay(member, member.key)
                self.absent_stand_ins = [
                    key for key in self.absent_stand_ins if not self.same_player(key, member.identity)
                ]
                self._move_cards(fact.card_moves)
                self._reset_seat(fact.place)
            case facts.WentAway():
                self.members[fact.place].away_since = fact.at
            case facts.Returned():
                self.members[fact.place].away_since = None
            case facts.HostChanged():
                self.host, self.absent_host, self.absent_stand_ins = fact.host, fact.interim_for, fact.then_for
            case facts.Scored():
                self.sheet = with_line(self.sheet, fact.line)
            case facts.Reseated():
                self._reseat(fact)
            case facts.Renamed():
                self.members[fact.place].name = fact.name
            case facts.ButtonMoved():
                self.button = fact.button
            case facts.OptionsChanged():
                self.options = fact.options
            case facts.AccessChanged():
                self.access = fact.access
            case facts.Unlisted():
                self.listed, self.was_listed = False, True
            case facts.Admitted():
                self.members[fact.place].asking = False
            case facts.PlayerChanged():
                for key in self.players[fact.number].keys if fact.number in self.players else ():
                    del self.player_numbers[key]
                if fact.player is None:
                    del self.players[fact.number]
                else:
                    self.players[fact.number] = fact.player
                    self.player_numbers.update(dict.fromkeys(fact.player.keys, fact.number))
                    self.next_player = max(self.next_player, fact.number + 1)
            case facts.TokenReplaced():
                member = self.members[fact.place]
                member.former_keys = [*member.former_keys, member.key][-FORMER_TOKENS:]
                member.key = fact.key
            case facts.Restored():
                self.generation, self.undoable = fact.generation, None
                self._commit_to(fact.commitment)
                self.piles.update({name: cards.copy() for name, cards in fact.piles.items()})
            case _:
                assert_never(fact)

    def mark_between_hands(self) -> None:
        assert self.play
        self.before_the_hand = BeforeTheHand(self.play.state, self.play.public, self.play.display, self.button)

    def same_player(self, key: bytes, other: bytes) -> bool:
        return key == other or (
            key in self.player_numbers and self.player_numbers[key] == self.player_numbers.get(other)
        )

    def places_of(self, key: bytes) -> list[Member]:
        """A player can hold a seat and a watcher's place at once. The seat comes first."""
        held = [member for member in self.members.values() if self.same_player(member.identity, key)]
        return sorted(held, key=lambda member: member.place)

    def player_of(self, key: bytes) -> facts.Player | None:
        return self.players[self.player_numbers[key]] if key in self.player_numbers else None

    def remember(self, receipt: Receipt) -> None:
        """Keep the receipt of the command whose facts were just applied, unless that was its sender leaving."""
        if member := self.members.get(receipt.place):
            member.receipts.add(receipt, self.seq)

    def stays_before(self, reader: Member | Stay) -> list[Stay]:
        """The same player's earlier stays, oldest first."""
        found, since = [], reader.since
        for stay in reversed(self.stays):
            if stay.until <= since and self.same_player(stay.identity, reader.identity):
                found.append(stay)
                since = stay.since
        return found[::-1]

    def _end_stay(self, member: Member, key: bytes) -> None:
        if member.place < REFEREE and not member.bot:
            hand = self.play.hand if self.play else 0
            stay = Stay(key, member.place, member.since, self.seq, self.began, hand, member.identity)
            stays = self.stays.copy()
            if len(stays) >= STAYS:  # Whoever keeps coming and going pushes out only such stays as its own.
                stays.remove(min(stays[: -STAYS // 10], key=lambda each: each.until - each.since))
            self.stays = [*stays, stay]

    def _reseat(self, fact: facts.Reseated) -> None:
        for member in self.members.values():
            if (place := fact.place_after(member.place)) != member.place:
                self._end_stay(member, b"")
                member.place, member.since = place, self.seq
        self.members = {member.place: member for member in self.members.values()}
        self.cuts = {fact.place_after(seat): cut for seat, cut in self.cuts.items()}
        self.host, self.sheet = None if self.host is None else fact.place_after(self.host), []

    def _commit_to(self, commitment: Commitment | None) -> None:
        self.commitment, self.cuts, self.call, self.owed = commitment, {}, None, {}

    def _reset_seat(self, place: int) -> None:
        """When a seat changes hands, drop its cut, and make the latest deal or move final."""
        if place < REFEREE:
            self.cuts.pop(place, None)
            self.owed.pop(place, None)
            self.undoable = None

    def _deal(self, fact: facts.Dealt) -> None:
        dealt = 0
        for dealt_pile in fact.dealt_piles:
            dealt += len(dealt_pile.cards)
            if dealt_pile.at is not None:
                self.piles.setdefault(dealt_pile.pile, [])[dealt_pile.at : dealt_pile.at] = dealt_pile.cards
            elif dealt_pile.cards:
                self.piles.setdefault(dealt_pile.pile, [])[:0] = dealt_pile.cards[::-1]
            if dealt_pile.up:
                self.up.update(dealt_pile.cards)
        del self.piles[DECK][:dealt]
        self.fresh, self.undoable = False, Undoable(self.seq, fact)

    def shuffle(self, fact: facts.Shuffled) -> None:
        self.piles[DECK] = fact.deck.copy()
        self._commit_to(fact.next)
        self.shuffles += 1
        self.fresh, self.undoable = False, None

    def gather(self, round: int) -> None:
        self.piles = {name: [] for name in self.piles if name in BUILT_IN}
        self.piles[DECK] = list(range(len(pack_codes(self.pack))))
        self.up.clear()
        self.handled.clear()
        self.round, self.began, self.card_events = round, self.seq, 0
        self.fresh, self.undoable = True, None

    def _move_cards(self, card_moves: list[CardMove]) -> None:
        for card_move in card_moves:
            lift(self.piles[card_move.source], card_move.take, len(card_move.cards))
            lay(self.piles.setdefault(card_move.target, []), card_move.put, card_move.cards)
            self.up.difference_update(card_move.was_up)
            self.up.update(card_move.now_up)
            if card_move.target == DECK:
                self.handled.difference_update(card_move.cards)
            elif card_move.was_up or card_move.source not in (DECK, card_move.target):
                self.handled.update(card_move.cards)
