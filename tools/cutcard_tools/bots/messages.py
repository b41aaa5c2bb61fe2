"""The JSON messages between cutcard and a bot that runs elsewhere. Each message to a bot gets one `Reply`."""

from collections.abc import Mapping
from random import Random
from typing import Any, Self, cast

import msgspec
from msgspec import Raw, Struct

from cutcard import Card, Hand
from cutcard.errors import IllegalAction
from cutcard.hand_result import HandResult
from cutcard.history import EventsOnDemand, HandEvent
from cutcard.turns import Action, History, Legal, Turn, checked
from cutcard.view import SeenPiles
from cutcard_tools.bots.faults import illegal

LOAD_S = 60
"""The time that a bot has to load, which may mean importing a large library."""
FAULT_CHARS = 1_000


class StartMessage(Struct, tag="start"):
    game: str
    seed: int


class _EncodedEvents(EventsOnDemand):
    def __init__(self, encoded: Raw) -> None:
        self._encoded = encoded

    def make(self) -> list[HandEvent]:
        return msgspec.json.decode(self._encoded, type=list[HandEvent])


class _SentHistory(Struct):
    """A `History` whose events are read only if the bot asks for them."""

    public: dict[str, Any]
    button: int
    chips: list[int]
    playing: list[int]
    events: Raw

    @classmethod
    def of(cls, history: History) -> Self:
        return cls(history.public, history.button, history.chips, history.playing, Raw(encode([*history.events])))

    def history(self) -> History:
        return History(self.public, self.button, self.chips, self.playing, _EncodedEvents(self.events))


class TurnMessage(Struct, kw_only=True, omit_defaults=True, tag="turn"):
    """A `Turn` as plain data."""

    game: str
    seat: int
    hand_number: int
    names: list[str | None]
    hand: list[str]
    piles: dict[str, list[str | None]]
    public: Mapping[str, Any]
    legal: list[Legal]
    default: Action
    chips: list[int]
    button: int
    options: Mapping[str, Any]
    clock_s: float | None = None
    history: _SentHistory | None = None
    """Only for a bot in Python."""

    @classmethod
    def of_turn(cls, turn: Turn[Any]) -> Self:
        return cls(
            game=turn.game,
            seat=turn.seat,
            hand_number=turn.hand_number,
            names=turn.names,
            hand=[card.code for card in turn.hand],
            piles={name: [card.code if card else None for card in turn.pile(name)] for name in turn.pile_names},
            public=turn.public,
            legal=turn.legal,
            default=turn.default,
            chips=turn.chips,
            button=turn.button,
            options=turn.options,
            clock_s=turn.clock_s,
        )

    @classmethod
    def with_history(cls, turn: Turn[Any]) -> Self:
        message = cls.of_turn(turn)
        message.history = _SentHistory.of(turn.history) if turn.history else None
        return message

    def turn(self, rng: Random) -> Turn[Any]:
        return Turn(
            self.game,
            self.seat,
            Hand(map(Card.parse, self.hand)),
            self.public,
            self.legal,
            self.default,
            self.chips,
            self.button,
            self.options,
            SeenPiles(self.piles),
            rng,
            self.hand_number,
            self.names,
            list(self.piles),
            self.history.history() if self.history else None,
            self.clock_s,
        )


Message = StartMessage | TurnMessage | HandResult


class Reply(Struct, omit_defaults=True):
    """What a process that runs a bot answers."""

    action: Action | None = None
    fault: str | None = None
    stalled: bool = False
    """Whether the bot has ended or hangs, so that it must be started again."""
    has_hand_over: bool = False

    def to_a_start(self, spec: str) -> "Reply":
        """A bot that ends or hangs while it loads has not said so itself."""
        return Reply(fault=f"cannot load {spec}: {self.fault}") if self.stalled else self


def _code(value: object) -> str:
    if not isinstance(value, Card):
        raise TypeError(f"a value of type {type(value).__name__} cannot be written as JSON")
    return value.code


def _card_or_hand(kind: type, value: Any) -> Card | Hand:
    return Card.parse(value) if kind is Card else Hand(map(Card.parse, value))


encode = msgspec.json.Encoder(enc_hook=_code).encode
decode_message = msgspec.json.Decoder(Message, dec_hook=_card_or_hand).decode
decode_reply = msgspec.json.Decoder(Reply).decode


def encode_request(message: Turn[Any] | HandResult) -> bytes:
    return encode(TurnMessage.with_history(message) if isinstance(message, Turn) else message)


def vetted(reply: Reply, request: StartMessage | Turn[Any] | HandResult) -> Reply:
    """A reply from another process may be anything that a bot cares to write."""
    if reply.fault or reply.stalled:
        return Reply(fault=(reply.fault or "it gave no answer")[:FAULT_CHARS], stalled=reply.stalled)
    if not isinstance(request, Turn):
        return reply
    try:
        return Reply(checked(reply.action or "", request.legal))
    except IllegalAction as error:
        return Reply(fault=illegal(error))


def own_copy(result: HandResult) -> HandResult:
    """A result that shares nothing with a table or with another bot's result, so that a bot may change it."""
    return cast(HandResult, decode_message(encode(result)))
