"""The estimate of a table's memory is near what the interpreter counts, however the table was made big."""

import gc
import random
import tracemalloc

import msgspec
import pytest

from cutcard.codecs import JSON
from cutcard.display import Display, Label
from cutcard.limits import RETRY_WINDOW, Limits
from cutcard.turns import Action, Legal
from cutcard_server.engine import facts, visibility
from cutcard_server.engine.context import Context
from cutcard_server.engine.play import runner
from cutcard_server.engine.progress import SeatTurn
from cutcard_server.engine.receipts import Receipt, digest
from cutcard_server.engine.rules import creating, dispatch, joining
from cutcard_server.engine.size import approximate_bytes
from cutcard_server.engine.state import Table

CONTEXT = Context(Limits(), random.Random(1).randbytes)
SHOE = {"decks": 20, "jokers": 2}
WIDE = "\N{PLAYING CARD BLACK JOKER}"


def command(type, **fields):
    return JSON.command(JSON.encode({"type": type, **fields}), 8)


def created(guests=0, **fields):
    table = creating.create("CODE", bytes(range(32)), command("create", name="ada", **fields), CONTEXT)
    for _ in range(guests):
        join(table)
    return table


def join(table, **fields):
    for fact in joining.join(table, CONTEXT.random(32), command("join", **fields), CONTEXT):
        table.apply(fact)


def send(table, type, place=0, **fields):
    sent, cards = command(type, **fields), None
    for fact in dispatch.decide(table, place, sent, CONTEXT):
        table.apply(fact)
        if isinstance(fact, facts.Moved):
            cards = visibility.moved_cards(fact, table.codes)
    table.remember(Receipt(place, 1000 + table.seq, digest(sent), cards))
    return table


def ordinary():
    table = created(3, seats=4)
    for _ in range(40):
        send(send(table, "shuffle", gather=True), "deal", count=5)
        send(table, "move", place=1, to="discard", count=1, **{"from": "hand:1"})
    return table


def notes():
    table = created()
    for number in range(64):
        send(table, "note", key=f"{number}{WIDE * 38}", value=WIDE * 1000)
    return table


def watchers(name, receipts=0):
    table = created()
    for place in range(100, 600):
        table.apply(facts.Joined(place, f"{place}{name}", CONTEXT.random(32)))
        for id in range(receipts):
            table.remember(Receipt(place, id, bytes(8), None))
    return table


def long_replies():
    table = created(**SHOE)
    for id in range(RETRY_WINDOW + 2):
        table.remember(Receipt(0, id, bytes(8), list(table.codes)))
    return table


def whole_shoe_moved():
    table = send(created(**SHOE), "move", to="a", keep=0, **{"from": "deck"})
    return send(table, "move", to="b", keep=0, shuffle=True, **{"from": "a"})


def game(**changes):
    table = created(5, game="holdem")
    for fact in runner.proceed(table, CONTEXT):
        table.apply(fact)
    table.play = msgspec.structs.replace(table.play, **changes)
    return table


TABLES = {
    "new": created,
    "ordinary": ordinary,
    "shoe": lambda: created(**SHOE),
    "practice shoe": lambda: created(practice=True, **SHOE),
    "custom pack": lambda: created(pack=["As", "Kd"] * 540),
    "notes": notes,
    "watchers": lambda: watchers(""),
    "watchers with wide names": lambda: watchers(WIDE * 37),
    "watchers with receipts": lambda: watchers("", RETRY_WINDOW),
    "long replies": long_replies,
    "shoe dealt to hands": lambda: send(created(11, seats=12, **SHOE), "deal", all=True),
    "shoe dealt to piles": lambda: send(created(**SHOE), "deal", all=True, to=[f"p{n}" for n in range(128)]),
    "shoe moved": whole_shoe_moved,
    "game": game,
    "game with a large state": lambda: game(state=bytes(60_000), public=bytes(60_000)),
    "game with a large display": lambda: game(display=Display(labels=[Label(0, f"label {n}") for n in range(500)])),
    "game with a turn taken at once": lambda: game(
        at_once={
            seat: SeatTurn([Legal("pick", choices=[f"choice {n}" for n in range(200)])], Action("pick"))
            for seat in range(6)
        }
    ),
    "game with many choices": lambda: game(legal=[Legal("pick", choices=[f"choice {n}" for n in range(1000)])]),
}


def traced(make):
    """The estimate for the table that `make` returns, and the memory that is freed with it."""
    tracemalloc.start()
    try:
        table = make()
        estimate = approximate_bytes(table)
        gc.collect()  # Empties the interpreter's lists of free objects.
        held = tracemalloc.get_traced_memory()[0]
        del table
        gc.collect()
        return estimate, held - tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()


@pytest.fixture(autouse=True)
def quick_collections():
    gc.freeze()
    yield
    gc.unfreeze()


@pytest.mark.parametrize("kind", TABLES)
def test_the_estimate_is_near_the_memory_of_a_table_as_played_and_as_read_back(kind):
    snapshot = msgspec.msgpack.encode(TABLES[kind]())
    for make in (TABLES[kind], lambda: msgspec.msgpack.decode(snapshot, type=Table)):
        estimate, actual = traced(make)
        assert actual / 1.5 <= estimate <= actual * 1.5


def test_a_table_that_is_read_back_does_not_hold_on_to_its_snapshot():
    table = send(created(), "move", to="hand:0", count=2, **{"from": "deck"})
    snapshot = bytearray(msgspec.msgpack.encode(table))
    read_back = msgspec.msgpack.decode(snapshot, type=Table)
    snapshot.clear()  # Raises while anything refers to the buffer.
    assert read_back == table
