"""A quick estimate of the memory that a table holds.

It reads the lengths of containers and never visits a card. The constants are CPython's on a 64-bit machine.
"""

from collections.abc import Collection, Mapping
from sys import getsizeof, version_info

from msgspec import msgpack

from cutcard_server.engine.facts import CardMove, Dealt, Moved
from cutcard_server.engine.progress import GameProgress
from cutcard_server.engine.state import Member, Table

_TABLE_BYTES = 300
_MEMBER_BYTES = 400
_PACKED_REPLY_BYTES = 120
_PILE_BYTES = 80
_DEALT_PILE_BYTES = 160
_CARD_MOVE_BYTES = 450
_CUT_BYTES = 80
_STAY_BYTES = 270
_SIDE_SCORE_BYTES = 220
_REASON_BYTES = 130
_PROGRESS_BYTES = 700
_PLAYER_BYTES = 450
_LEGAL_BYTES = 150
_DISPLAY_BYTES_PER_STORED_BYTE = 7
_GAME_BYTES_PER_STORED_BYTE = 4

_POINTER_BYTES = 8
_INT_BYTES = 32
_SHARED_INTS = 1025 if version_info >= (3, 15) else 257
"""The interpreter has one object for each number below this. Any larger index or position takes its own."""


def approximate_bytes(table: Table) -> int:
    """The table's memory to within a factor of 1.5, whether it was played in this process or read from the store."""
    cards = sum(map(len, table.piles.values()))
    int_bytes = _INT_BYTES * max(0, cards - _SHARED_INTS) / cards
    size = _TABLE_BYTES + getsizeof(table.pack.custom) + getsizeof(table.seed) + _CUT_BYTES * len(table.cuts)
    size += getsizeof(table.piles) + _PILE_BYTES * len(table.piles) + getsizeof(table.up) + getsizeof(table.handled)
    size += getsizeof(table.members) + _members(table.members.values())
    size += _plain_values(table.notes) + _plain_values(table.options)
    size += int(cards * (_POINTER_BYTES + int_bytes) * (2 if table.commitment else 1))
    # The sets share their numbers with the piles until the table is read from the store, so they count half.
    size += int((len(table.up) + len(table.handled)) * int_bytes / 2)
    size += _PLAYER_BYTES * len(table.players) + _STAY_BYTES * len(table.stays)
    size += sum(_SIDE_SCORE_BYTES + _REASON_BYTES * len(side.working) for line in table.sheet for side in line.sides)
    if call := table.call:
        size += 2 * _CUT_BYTES * len(call.pledges) + _POINTER_BYTES * len(call.skipped)
        size += _card_moves(call.deck_moves, _POINTER_BYTES + int_bytes / 2)
    if table.undoable:
        size += _undoable(table.undoable.fact, int_bytes)
    if table.play:
        kept_bytes = len(table.play.state) if table.live.state is table.play.state else 0
        size += _progress(table.play) + _GAME_BYTES_PER_STORED_BYTE * kept_bytes
    if (before := table.before_the_hand) and table.play and table.play.to_act is not None:
        size += len(before.state) + len(before.public)
    return size


def _members(members: Collection[Member]) -> int:
    size = _MEMBER_BYTES * len(members)
    for member in members:
        name, receipts = member.name, member.receipts
        size += len(receipts.rows) + (len(name) if name.isascii() else 6 * len(name))
        if receipts.cards:
            size += _PACKED_REPLY_BYTES * len(receipts.cards) + sum(map(len, receipts.cards.values()))
    return size


def _plain_values(values: Mapping[str, object]) -> int:
    # `__sizeof__` is several times quicker than `getsizeof`, and the same for text and numbers.
    return getsizeof(values) + sum([key.__sizeof__() + value.__sizeof__() for key, value in values.items()])


def _undoable(fact: Dealt | Moved, int_bytes: float) -> int:
    """Like the sets, a fact shares the numbers of its cards with the piles at first."""
    card_bytes = _POINTER_BYTES + int_bytes / 2
    if isinstance(fact, Dealt):
        return int(sum([_DEALT_PILE_BYTES + card_bytes * len(each.cards) for each in fact.dealt_piles]))
    return _card_moves(fact.card_moves, card_bytes)


def _card_moves(card_moves: list[CardMove], card_bytes: float) -> int:
    numbers = sum(3 * len(each.cards) + len(each.was_up) + len(each.now_up) for each in card_moves)
    return int(_CARD_MOVE_BYTES * len(card_moves) + card_bytes * numbers)


def _progress(play: GameProgress) -> int:
    size = _PROGRESS_BYTES + len(play.state) + len(play.public) + len(play.prompt)
    if play.display:
        size += _DISPLAY_BYTES_PER_STORED_BYTE * len(msgpack.encode(play.display))
    for legal in play.legal + [legal for turn in play.at_once.values() for legal in turn.legal]:
        size += _LEGAL_BYTES + (_POINTER_BYTES + getsizeof([])) * len(legal.sets or ())
        for texts in (legal.cards, legal.choices, *(legal.sets or ())):
            if texts:
                size += (_POINTER_BYTES + getsizeof("")) * len(texts) + len("".join(texts))
    return size
