"""Seeded bad input. `python -m tests.support.fuzzing SEED COUNT` feeds it to the decoders, under caps."""

import json
import resource
import sys
from random import Random

import msgpack

from cutcard import Card
from cutcard.codecs import JSON, MSGPACK, Unreadable
from cutcard.limits import Limits
from cutcard.replies import Error

MEMORY_BYTES = 256 * 2**20
FRAMES_PER_CPU_S = 1_000
"""Far slower than the decoders are, so only a hang meets it."""

MESSAGE_CHARS = 500
FRAME_BYTES = Limits().frame_bytes

COMMANDS = [
    {"type": "create", "name": "ada", "seats": 4, "pack": ["As", "Kd"], "decks": 2, "jokers": 1, "new_token": "t" * 22},
    {"type": "create", "name": "ada", "pack": "short32", "practice": True, "seed": 5},
    {"type": "join", "table": "K7QMK7QM", "name": "bo", "seat": 1, "watch": False},
    {"type": "join", "token": "5f1c", "after": 0},
    {"type": "record", "after": 0},
    {"type": "deal", "count": 2, "packet": 1, "face": "up", "to": ["board", "hand:0"]},
    {"type": "move", "from": "deck", "to": "hand:0", "count": 1, "at": "bottom", "shuffle": True},
    {"type": "move", "from": "hand:0", "to": "tricks:1", "cards": ["2c", "ten of spades"]},
    {"type": "move", "from": "board", "to": "deck", "keep": 0},
    {"type": "stack", "cards": ["As", "10♦"]},
    {"type": "note", "key": "trump", "value": 1.5},
    {"type": "say", "text": "hello", "to": [0]},
    {"type": "cut", "root": "0" * 64, "cut": "f" * 32, "pledge": "a" * 64},
    {"type": "pledge", "pledge": "a" * 64},
    {"type": "shuffle", "gather": True},
    {"type": "kick", "seat": 1, "keep_hand": True},
    {"type": "button", "seat": 0},
    {"type": "undo", "agree": True},
    {"type": "look", "id": 3, "if_seq": 0},
    {"type": "tables"},
    {"type": "create", "name": "ada", "game": "holdem", "options": {"tournament": "5/10"}, "player": "p" * 22},
    {"type": "join", "token": "5f1c", "new_token": "t" * 22, "player": "p" * 22, "buy_in": 500},
    {"type": "record", "times": True},
    {"type": "kick", "watcher": 101, "ban": True},
    {"type": "rebuy", "amount": 500},
    {"type": "configure", "options": {"big_blind": 20, "clock_s": 1.5}},
    {"type": "host", "place": 0},
    {"type": "access", "access": "approve"},
    {"type": "admit", "place": 100},
    {"type": "admit", "player": 0},
    {"type": "reseat", "swap": [0, 1]},
    {"type": "rename", "name": "cy"},
    {"type": "preview", "table": "K7QMK7QM", "player": "p" * 22, "csv": True},
    {"type": "ledger", "csv": True},
    {"type": "create", "name": "ada", "game": "omaha", "options": {"limit": "fixed", "straddle": "optional"}},
    {"type": "configure", "options": {"time_bank_s": 30, "straddle": "always"}},
    {"type": "act", "action": "show", "cards": ["As", "Kd"], "turn": 3},
    {"type": "act", "action": "straddle"},
    *({"type": name} for name in ("hint", "start", "pause", "finish", "hold", "skip")),
]
_NUMBERS = [0, -1, 1, 12, 100, 2**31, 2**53 - 1, 2**53, 2**64 - 1, -(2**63), 0.5, 1e308, float("nan"), float("inf")]
_TEXTS = ["", " ", "deck", "hand:", "hand:99", "hand:٣", "a\n", "\x00", "\x1b[2J", "\u202e", "İ", "ß" * 8, "9" * 5000]
_CARD_PARTS = [
    *"0123456789TJQKAXcdhs♠♡🂡🂬🃏İſ²٣ ,[\t\n\x00\ufe0f\ud800",
    "10",
    "ten",
    " of ",
    "spades",
    "joker",
    "knight",
]
_PIECES = {
    True: [
        b"[",
        b'{"a":',
        b'"',
        b"\\",
        b"\\ud800",
        b"\\u0000",
        b"1e999",
        b"-",
        b"9",
        b"\xff",
        b"\xed\xa0\x80",
        b"null,",
    ],
    False: [
        *(head + b"\xff" * 4 for head in (b"\xdd", b"\xdf", b"\xdb", b"\xc6", b"\xc9")),
        *(b"\xdc\xff\xff", b"\xde\xff\xff", b"\xdc\x40\x00", b"\x91", b"\x81\x01", b"\x81\x90", b"\x81\x80", b"\xc1"),
        *(b"\xd6\xff\x00\x00\x00\x01", b"\xc7\x0c\xff" + b"\x00" * 4 + b"\x7f" * 8, b"\xa1\xff", b"\xa3\xed\xa0\x80"),
    ],
}


def card_text(rng):
    return "".join(rng.choices(_CARD_PARTS, k=rng.choice([1, 2, 2, 3, 6]))) * rng.choice([1] * 20 + [40, 5000])


def _value(rng, depth=0):
    match rng.randrange(6 if depth < 3 else 4):
        case 0:
            return rng.choice(_NUMBERS)
        case 1:
            return rng.choice(_TEXTS)
        case 2:
            return card_text(rng)[:300].replace("\ud800", "")
        case 3:
            return rng.choice([None, True, False, rng.randrange(5)])
        case 4:
            return [_value(rng, depth + 1) for _ in range(rng.randrange(3))]
    return {rng.choice(["type", "id", 7, None]): _value(rng, depth + 1)}


def frame(rng, text):
    """A command with its fields, and then often its bytes, spoiled."""
    command = dict(rng.choice(COMMANDS))
    for _ in range(rng.randrange(3)):
        command[rng.choice([*command, *rng.choice(COMMANDS)])] = _value(rng)
    data = bytearray(json.dumps(command).encode() if text else msgpack.packb(command))
    for _ in range(rng.choice([0, 0, 1, 1, 3])):
        at = rng.randrange(len(data) + 1)
        many = rng.choice([1] * 12 + [9, 300, 20_000])
        piece = rng.choice([b"", rng.randbytes(rng.randint(1, 4)), rng.choice(_PIECES[text]) * many])
        data[at : at + rng.choice([0, 1, 4, len(data)])] = piece
    return bytes(data[:FRAME_BYTES])


def _decode(codec, data):
    """Whether it is a command. Whichever it is, the dealer must be able to send what comes of it to anyone."""
    try:
        outcome = codec.command(data, Limits().nesting)
    except Unreadable as refusal:
        assert refusal.message.isprintable() and len(refusal.message) <= MESSAGE_CHARS, refusal.message
        outcome = Error.of(refusal, refusal.id)
    JSON.encode(outcome), MSGPACK.encode(outcome)
    return not isinstance(outcome, Error)


def _parse(text):
    try:
        card = Card.parse(text)
    except ValueError as error:
        assert str(error).isprintable() and len(str(error)) <= MESSAGE_CHARS, str(error)
        return False
    assert Card.parse(card.code) == card
    return True


def main(seed, count):
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (10 + count // FRAMES_PER_CPU_S,) * 2)
    rng, accepted = Random(seed), {"json": 0, "msgpack": 0, "cards": 0}
    for _ in range(count):
        try:
            for codec in (JSON, MSGPACK):
                accepted[codec.name] += _decode(codec, given := frame(rng, codec.text))
            accepted["cards"] += _parse(given := card_text(rng))
        except Exception as error:
            error.add_note(f"seed {seed}, input {given[:300]!r}")
            raise
    print(json.dumps(accepted))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
