"""The fields of the protocol that the generator reads. One flat struct decodes faster than a union of many."""

from collections.abc import Callable
from typing import Generic, TypeVar

import msgspec
from msgspec import Struct, field

from cutcard.turns import Action, Legal
from cutcard_tools.load.plan import Encoding

Cards = tuple[str | None, ...]
Read = TypeVar("Read")


class Step(Struct, gc=False):
    source: str = field(name="from")
    to: str
    cards: Cards
    was: Cards = ()


class Pledge(Struct, gc=False):
    pledge: str


class CutCall(Struct, gc=False):
    pledges: list[Pledge]


class View(Struct, gc=False):
    piles: dict[str, Cards]
    round: int = 0
    root: str | None = None
    call: CutCall | None = None


class Message(Struct, gc=False):
    type: str
    id: int | None = None
    seq: int = -1
    by: int | None = None
    steps: list[Step] = []
    round: int = 0
    next_root: str | None = None
    call: CutCall | None = None
    cards: Cards = ()
    code: str = ""
    message: str = ""
    retry_after_ms: int = 0
    table: str = ""
    place: int = -1
    last_id: int = 0
    missed: int | None = None
    more: bool = False
    until: int | None = None
    generation: str | None = None
    view: View | None = None


class GameStep(Step, gc=False):
    take: list[int] | None = None
    put: list[int] | None = None


class State(Struct, gc=False):
    hand: int = 0
    turn: int = 0
    playing: list[int] = []
    to_act: int | None = None
    legal: list[Legal] = []
    default: Action | None = None
    prompt: str = ""
    choosing: list[int] = []
    chosen: object = None
    chips: list[int] = []
    winnings: list[int] | None = None
    reading_ms: int = 0
    stopped: str | None = None
    over: bool = False


class GameView(View, gc=False):
    shown: dict[str, int] = {}
    state: State | None = None


class GameMessage(Message, gc=False):
    """A table without a game is spared the decoding of these fields."""

    steps: list[GameStep] = []  # type: ignore[assignment]
    view: GameView | None = None
    shown: dict[str, int] = {}
    state: State | None = None
    action: str | None = None
    auto: bool = False


class Codec(Generic[Read]):
    """One of the protocol's encodings, whose messages are decoded as `read`."""

    def __init__(self, encoding: Encoding, read: type[Read]) -> None:
        library = msgspec.json if encoding is Encoding.JSON else msgspec.msgpack
        self.encode: Callable[[object], bytes] = library.encode
        self.decode: Callable[[bytes], Read] = library.Decoder(read).decode
