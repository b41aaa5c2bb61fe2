"""`Table`: a convenience method for each command, and ways to read the view and the `Ledger`."""

from collections.abc import AsyncIterator, Callable, Iterable
from dataclasses import dataclass
from inspect import isawaitable
from random import Random
from typing import Any

from cutcard import Card, Hand, commands
from cutcard.codecs import Entry
from cutcard.commands import Admission, End, Face, NoteValue
from cutcard.errors import BadMessage, Conflict, NotAllowed, NotSeated
from cutcard.events import Event
from cutcard.fairness.evidence import ClientEvidence
from cutcard.fairness.verdict import Verdict
from cutcard.hand_result import HandResult
from cutcard.links import Link
from cutcard.replies import LedgerRow, Ok, Payment
from cutcard.turns import Action, Answer, Hint, Legal, Turn, codes_of
from cutcard.view import View, cards_of, seat_of, turn_of
from cutcard_client.fairness.shuffle_check import ShuffleCheck
from cutcard_client.finished_hands import FinishedHands
from cutcard_client.hand_so_far import HandSoFar
from cutcard_client.protocol.table_session import TableSession
from cutcard_client.record import read_record
from cutcard_client.turn_clock import TurnClock

Cards = Card | str | Iterable[Card | str]
"""A card, several, or text such as "As Kd"."""


@dataclass(frozen=True)
class Ledger:
    """Everyone who has played at a table, leavers and bots included, and the payments that square their results."""

    players: list[LedgerRow]
    payments: list[Payment]


class Table:
    """Made by `Client.create` and `Client.join`. When a command returns, the view already shows what it did."""

    def __init__(
        self, session: TableSession, shuffle_check: ShuffleCheck, clock: TurnClock, hand_so_far: HandSoFar, server: str
    ) -> None:
        self._session = session
        self._shuffle_check = shuffle_check
        self._clock = clock
        self._hand_so_far = hand_so_far
        self.code = session.code
        self.token = session.token
        self.link = str(Link(server, session.code))
        self.seat_link = str(Link(server, session.code, session.token))
        self._rng = Random()
        self._turn_given: int | None = None
        """The turn that `turns` has yielded, until its loop goes on."""
        self._turn_read: int | None = None
        """The turn that the property `turn` last gave, until it is answered."""
        self._turn_sent: int | None = None
        self._hands: FinishedHands | None = None

    @property
    def place(self) -> int:
        """It changes only with `reseated`."""
        return self._session.place

    @property
    def seat(self) -> int | None:
        return seat_of(self._session.place)

    @property
    def _hand(self) -> str:
        if self.seat is None:
            raise NotAllowed("only a seat has a hand; a referee names the piles with move or deal")
        return f"hand:{self.seat}"

    @property
    def view(self) -> View:
        """The table as this place sees it now. It changes in place as events arrive."""
        return self._session.view

    @property
    def seq(self) -> int:
        """The seq of the last event in the view."""
        return self._session.seq

    @property
    def hand(self) -> Hand:
        """This seat's cards. A watcher has none."""
        return _seen([] if self.seat is None else self.view.piles[self._hand])

    def pile(self, name: str) -> list[Card | None]:
        """A pile, top card first, with None for a hidden card."""
        return cards_of(self.view.piles.get(name, []))

    async def events(self) -> AsyncIterator[Event]:
        """Each event not yet read, in order, until the place is given up. The view may be ahead of the event."""
        session = self._session
        while session.unread or not session.ended:
            if session.unread:
                yield session.unread.popleft()
            else:
                await session.changed()
        if session.error:
            raise session.error

    async def until(self, condition: Callable[[], object]) -> None:
        """Wait for something to be true of the view, as in `await table.until(lambda: table.hand)`."""
        while not condition():
            if self._session.ended:
                raise self._session.error or NotSeated("the place was given up while waiting")
            await self._session.changed()

    async def send(self, command: commands.Command) -> Ok:
        """Send any command of `cutcard.commands`, and return its whole reply."""
        return await self._session.request(command)

    async def look(self) -> View:
        """Fetch the view from the dealer. Every earlier event has arrived when this returns."""
        view = (await self.send(commands.Look())).view
        assert view
        return view

    async def shuffle(self, *, gather: bool = False, if_seq: int | None = None) -> None:
        """Shuffle the deck, with `gather` after collecting every card."""
        await self.send(commands.Shuffle(gather=gather, if_seq=if_seq))

    async def gather(self, *, if_seq: int | None = None) -> None:
        """Collect every card, which ends the round."""
        await self.send(commands.Gather(if_seq=if_seq))

    async def deal(
        self,
        count: int | None = None,
        *,
        all: bool = False,
        packet: int = 1,
        face: Face | None = None,
        to: str | Iterable[str] | None = None,
        if_seq: int | None = None,
    ) -> None:
        """Deal `count` cards, or `all`, to each occupied seat from the button's left, or to the piles in `to`."""
        piles = None if to is None else [to] if isinstance(to, str) else list(to)
        await self.send(commands.Deal(count=count, all=all, packet=packet, face=face, to=piles, if_seq=if_seq))

    async def move(
        self,
        source: str,
        to: str,
        *,
        cards: Cards | None = None,
        count: int | None = None,
        keep: int | None = None,
        face: Face | None = None,
        at: End = "top",
        shuffle: bool = False,
        if_seq: int | None = None,
    ) -> Hand:
        """Move the named `cards`, the top `count` cards, or every card except the top `keep`.

        Returns the moved cards that this seat saw.
        """
        named = None if cards is None else _codes(cards)
        command = commands.Move(
            source=source, to=to, cards=named, count=count, keep=keep, face=face, at=at, shuffle=shuffle, if_seq=if_seq
        )
        return _seen((await self.send(command)).cards or [])

    async def draw(self, count: int = 1, source: str = "deck", *, if_seq: int | None = None) -> Hand:
        """Take cards into this seat's hand, and return them."""
        return await self.move(source, self._hand, count=count, at="bottom", if_seq=if_seq)

    async def play(self, cards: Cards, to: str = "table", *, face: Face = "up", if_seq: int | None = None) -> Hand:
        """Lay cards from the hand face up."""
        return await self.move(self._hand, to, cards=cards, face=face, if_seq=if_seq)

    async def discard(
        self, cards: Cards, to: str = "discard", *, face: Face | None = None, if_seq: int | None = None
    ) -> Hand:
        """Put cards from the hand on a pile. By default they face as its top card does, or if it has none, down."""
        return await self.move(self._hand, to, cards=cards, face=face, if_seq=if_seq)

    async def give(self, cards: Cards, seat: int, *, if_seq: int | None = None) -> Hand:
        """Pass cards to another seat, which alone sees them."""
        return await self.move(self._hand, f"hand:{seat}", cards=cards, at="bottom", if_seq=if_seq)

    async def show(self, cards: Cards | None = None, *, if_seq: int | None = None) -> Hand:
        """Turn cards of the hand face up, by default all of them."""
        return await self._from_hand(self._hand, cards, "up", if_seq)

    async def restore(self, cards: Cards | None = None, *, if_seq: int | None = None) -> Hand:
        """Put cards of the hand under the deck, by default all of them."""
        return await self._from_hand("deck", cards, None, if_seq)

    async def _from_hand(self, to: str, cards: Cards | None, face: Face | None, if_seq: int | None) -> Hand:
        keep = 0 if cards is None else None
        return await self.move(self._hand, to, cards=cards, keep=keep, face=face, at="bottom", if_seq=if_seq)

    async def stack(self, cards: Cards) -> None:
        """At a practice table, put these cards on top of the deck, the first uppermost."""
        await self.send(commands.Stack(cards=_codes(cards)))

    async def note(self, key: str, value: NoteValue | None, *, if_seq: int | None = None) -> None:
        """Write a public note, or with None remove it."""
        await self.send(commands.Note(key=key, value=value, if_seq=if_seq))

    async def say(self, text: str, to: Iterable[int] | None = None) -> None:
        """Chat, to everyone or to these places."""
        await self.send(commands.Say(text=text, to=None if to is None else list(to)))

    async def button(self, seat: int | None = None) -> None:
        """Move the button, by default to the next occupied seat."""
        await self.send(commands.Button(seat=seat))

    async def kick(
        self,
        seat: int | None = None,
        *,
        watcher: int | None = None,
        player: int | None = None,
        keep_hand: bool = False,
        ban: bool = False,
    ) -> None:
        """As the host, free a place, or turn away a `player` of the ledger. `ban` locks the table against it."""
        await self.send(commands.Kick(seat=seat, watcher=watcher, player=player, keep_hand=keep_hand, ban=ban))

    async def host(self, place: int) -> None:
        """As the host, hand that role to another place."""
        await self.send(commands.Host(place=place))

    async def access(self, access: Admission) -> None:
        """As the host, let newcomers sit down ("open"), wait for `admit` ("approve"), or stay out ("locked")."""
        await self.send(commands.Access(access=access))

    async def admit(self, place: int | None = None, *, player: int | None = None) -> None:
        """As the host, let the watcher at `place` take a seat, or lift the ban on a `player` of the ledger."""
        await self.send(commands.Admit(place=place, player=player))

    async def undo(self, *, agree: bool = True) -> None:
        """Ask to undo your latest deal or move, or answer another seat's request. See `view.undo_waiting`."""
        await self.send(commands.Undo(agree=agree))

    @property
    def turn(self) -> Turn[Any] | None:
        """This seat's turn in a game, or None if it is not to act now."""
        if (turn := turn_of(self.view, self.seat, self._rng)) and self.view.state:
            turn.history = self._hand_so_far.history()
            self._turn_read = self.view.state.turn
        return turn

    @property
    def seconds_left(self) -> float | None:
        """The seconds left for the seat that is to act, or None if no clock is running."""
        return self._clock.seconds_left

    @property
    def level_seconds_left(self) -> float | None:
        """The seconds left in a tournament's level, or None if the level does not end by time."""
        return self._clock.level_seconds_left

    async def turns(self, hand_over: Callable[[HandResult], object] | None = None) -> AsyncIterator[Turn[Any]]:
        """Yield each of this seat's turns, until the place ends, or the game stops or is over.

        `hand_over`, plain or async, is called for each hand that this seat was dealt into, before any later turn.
        """
        session, given = self._session, None
        if hand_over and self.seat is not None and not self._hands:
            self._hands = FinishedHands(session)
        while not session.ended and (state := self.view.state):
            if hand_over and self._hands and self._hands.pending:
                if (result := await self._hands.take()) and isawaitable(called := hand_over(result)):
                    await called
            elif state.stopped:
                break
            elif state.turn != given and (turn := self.turn):
                self._turn_given = given = state.turn
                try:
                    yield turn
                finally:
                    self._turn_given = None
            elif state.over:
                break
            else:
                await session.changed()
        if session.error:
            raise session.error

    async def act(
        self,
        action: Answer,
        amount: int | None = None,
        *,
        cards: Cards | None = None,
        choice: str | None = None,
        data: commands.Data | None = None,
    ) -> None:
        """Take a turn.

        It answers the turn that `turns` or `turn` last gave. If that one is over, the answer is refused, and never
        applied to a later turn.
        """
        if not isinstance(action, Action):
            action = Action(action, amount, None if cards is None else _codes(cards), choice)
        codes, turn = action.cards and _codes(action.cards), self._turn_given or self._turn_read
        if not turn and (state := self.view.state) and state.to_act == self.place and state.turn != self._turn_sent:
            turn = state.turn
        self._turn_sent = turn or self._turn_sent
        act = commands.Act(
            action=action.action, amount=action.amount, cards=codes, choice=action.choice, turn=turn, data=data
        )
        try:
            await self.send(act)
        except Conflict:
            self._forget(turn)
            raise
        self._forget(turn)

    def _forget(self, turn: int | None) -> None:
        if self._turn_read == turn:
            self._turn_read = None

    async def sit_out(self) -> None:
        """Miss the hands of a game from the next one on, keeping the seat and its chips."""
        await self.send(commands.Sit(out=True))

    async def sit_in(self) -> None:
        """Play again from the next hand on, after `sit_out`."""
        await self.send(commands.Sit())

    async def rebuy(self, amount: int | None = None, *, decline: bool = False) -> None:
        """Bring this seat's chips up to `amount`, by default the starting amount; or say that it will not rebuy."""
        await self.send(commands.Rebuy(amount=amount, decline=decline))

    async def hold(self) -> None:
        """Keep the last hand's result on the table, until `skip`."""
        await self.send(commands.Hold())

    async def skip(self) -> None:
        """Be done with the last hand's result. The next hand begins once all are."""
        await self.send(commands.Skip())

    async def reseat(self, swap: tuple[int, int] | None = None, *, draw: bool = False) -> None:
        """Before a game or between games, have two seats change places, or as the host `draw` for all of them."""
        await self.send(commands.Reseat(swap=None if swap is None else list(swap), draw=draw))

    async def rename(self, name: str) -> None:
        """Change this person's name, unless it has played a hand of the table's game."""
        await self.send(commands.Rename(name=name))

    async def add_bot(self, seat: int | None = None) -> None:
        """As the host of a game, seat a house bot, which `kick` removes. In an absent player's seat, it stands in."""
        await self.send(commands.Bot(seat=seat))

    async def ledger(self) -> Ledger:
        """Fetch what each player of a game has bought in for and holds, and who should pay whom."""
        reply = await self.send(commands.Ledger())
        return Ledger(reply.players or [], reply.payments or [])

    async def hint(self) -> tuple[Hint, list[Legal]]:
        """Fetch what the game says of this seat's cards now, and the actions that `act` takes out of turn."""
        reply = await self.send(commands.Hint())
        return reply.hint or Hint(), reply.legal or []

    async def start(self) -> None:
        """As the host, begin a game that has the option `manual_start`, or go on after `pause`."""
        await self.send(commands.Start())

    async def pause(self) -> None:
        """As the host, stop the game's clocks, bots and new hands until `start`."""
        await self.send(commands.Pause())

    async def finish(self) -> None:
        """As the host, end the game for good, once the hand in play is over."""
        await self.send(commands.Finish())

    async def configure(self, /, **options: NoteValue | None) -> None:
        """As the host, change some of the game's options. During a hand, they change at its end."""
        await self.send(commands.Configure(options=options))

    async def leave(self) -> None:
        """Give up the place. The hand goes to the muck, and the token can only read its record."""
        await self.send(commands.Leave())

    async def record(self, *, times: bool = False) -> list[Entry]:
        """The table's history as this player saw it. With `times`, each event has its time in `at`."""
        command = commands.Record(table=self.code, token=self.token, times=times)
        return [entry async for entry in read_record(self._session.channel, command)]

    async def verify(self) -> list[Verdict]:
        """Check the finished rounds against the roots, cuts and cards that this client saw at the time.

        After leaving, the last verdict is that of the round that was left. It is `in_play` while its hand goes on.
        """
        if not self._session.ended:
            await self.look()
        return await self._shuffle_check.verify()


def evidence_of(table: Table) -> ClientEvidence:
    """The cuts that a table's client has revealed, for a program that keeps them from one run to the next."""
    return table._shuffle_check.round_log.evidence


def _codes(cards: Cards) -> list[str]:
    try:
        return codes_of(cards)
    except ValueError as error:
        raise BadMessage(str(error)) from None


def _seen(codes: list[str | None]) -> Hand:
    return Hand(Card.parse(code) for code in codes if code)
