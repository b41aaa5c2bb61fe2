"""A game that makes the slip named in its options, at the place named there."""

import asyncio
import sys
import time
from contextlib import suppress
from typing import Any, ClassVar

from cutcard import Pack
from cutcard.errors import BadMessage
from cutcard.turns import Action, Legal
from cutcard_server.games import Game, Options

SURROGATE = "\ud800"

hung = []
"""One entry for each time that the game began to hang."""


class Text(str):
    pass


class Number:
    """An integer as numpy has them: no `int`, but an index."""

    def __init__(self, value):
        self.value = value

    def __index__(self):
        return self.value


def throw(error):
    raise error


def hang():
    hung.append(True)
    while True:
        with suppress(Exception):
            time.sleep(60)


def nested(depth):
    value = []
    for _ in range(depth):
        value = [value]
    return value


FAULTS = {
    "exit": sys.exit,
    "interrupt": lambda: throw(KeyboardInterrupt()),
    "cancel": lambda: throw(asyncio.CancelledError()),
    "refusal": lambda: throw(BadMessage(SURROGATE)),
    "value error": lambda: throw(ValueError(SURROGATE)),
    "hang": hang,
}

MOVES = {
    "up=0": lambda game, felt: felt.deal(1, ["table"], up=0),
    "up=1": lambda game, felt: felt.deal(1, ["table"], up=1),
    "up=None": lambda game, felt: felt.deal(1, ["table"], up=None),
    "packet=True": lambda game, felt: felt.deal(2, ["table"], packet=True),
    "numbers": lambda game, felt: felt.deal(Number(2), [Text("table")], packet=Number(2)),
    "move": lambda game, felt: felt.move(Text("hand:0"), Text("table"), up=0),
    "text": lambda game, felt: felt.announce(Text("hello"), Number(0)),
    "button": lambda game, felt: setattr(felt, "button", Number(1)),
    "chips": lambda game, felt: setattr(felt, "chips", (Number(1), 2)),
    "field": lambda game, felt: setattr(game, "count", Number(3)),
    "surrogate": lambda game, felt: felt.announce(SURROGATE),
    "packet=1.0": lambda game, felt: felt.deal(2, ["table"], packet=1.0),
    "huge chips": lambda game, felt: setattr(felt, "chips", [2**70, 0]),
    "fewer seats": lambda game, felt: vars(felt).update(seats=1, chips=[0]),
    "unreadable": lambda game, felt: setattr(game, "count", "three"),
}

RESULTS = {
    "odd public": {Text("a"): [Text("b"), Number(1)]},
    "odd legal": [Legal(Text("pass")), Legal("bet", Number(1), Number(2))],
    "odd action": Action(Text("pass")),
    "surrogate map": {"a": SURROGATE},
    "huge number": {"a": 2**70},
    "deep": {"a": nested(300)},
    "surrogate legal": [Legal(SURROGATE)],
    "huge legal": [Legal("pass"), Legal("x" * 10**6)],
    "step=0": [Legal("pass"), Legal("bet", 1, 5, 0)],
}


class SlipOptions(Options, frozen=True, kw_only=True):
    at: str = ""
    slip: str = ""

    def __post_init__(self):
        self.reach("options")

    def reach(self, place, usual=None):
        if place == self.at and self.slip in FAULTS:
            FAULTS[self.slip]()
        return RESULTS.get(self.slip, usual) if place == self.at else usual


class Slipping(Game, kw_only=True):
    """Two seats pass in turn, for ever."""

    seats: ClassVar[range] = range(2, 3)
    options: SlipOptions
    count: int = 0

    def pack(self):
        return self.options.reach("pack", Pack.of())

    def stake(self):
        return self.options.reach("stake", 0)

    def begin(self, felt, players):
        felt.deal(1, ["hand:0", "hand:1"])
        self.to_act = self.options.reach("begin", 0)

    def legal(self, felt):
        return self.options.reach("legal", [Legal("pass")])

    def act(self, felt, action):
        self.to_act = self.options.reach("act", 1 - self.to_act)
        if self.options.at == "felt":
            MOVES[self.options.slip](self, felt)

    def default(self, felt, legal):
        if self.options.slip == "spoils legal":
            legal.append(Legal(SURROGATE))
        return self.options.reach("default", Action("pass"))

    def public(self, felt) -> dict[str, Any]:
        return self.options.reach("public", {}) if self.to_act is not None else {}

    @staticmethod
    def bot(turn):
        if turn.options["slip"] == "spoils turn":
            turn.chips[0] = SURROGATE
            turn.legal.append(SURROGATE)
            raise ValueError
        return SlipOptions(at=turn.options["at"], slip=turn.options["slip"]).reach("bot", "pass")
