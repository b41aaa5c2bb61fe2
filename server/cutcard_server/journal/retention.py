"""How much of a table's history is kept.

Old events are trimmed once there are more than `history_events` or `history_bytes`. But a round that can have a proof
is kept whole while it is in play, and for half of those limits after that, so chat cannot push it out.
"""

from cutcard.limits import PROOF_EVENTS, Limits
from cutcard_server.engine.state import HistoryMark, Table

MARK_BYTES = 1_048_576
"""History is deleted from mark to mark, so that no one commit deletes more than about twice this."""

MARKS_IN_HISTORY_EVENTS = 32


def advance(table: Table, new_bytes: int, limits: Limits) -> tuple[int, int] | None:
    """Note what was stored since the last snapshot. Returns the seq to trim to now, and about how much that frees."""
    table.stored_bytes += new_bytes
    marks = table.marks

    def older(mark: HistoryMark, events: float, size: float) -> bool:
        return table.seq - mark.seq >= events or table.stored_bytes - mark.stored_bytes >= size

    step_bytes = min(MARK_BYTES, limits.history_bytes / MARKS_IN_HISTORY_EVENTS)
    if older(marks[-1] if marks else HistoryMark(0, 0, 0), limits.history_events / MARKS_IN_HISTORY_EVENTS, step_bytes):
        marks.append(HistoryMark(table.seq, table.stored_bytes, _needed_from(table)))

    half_old = [mark for mark in marks if older(mark, limits.history_events / 2, limits.history_bytes / 2)]
    if not half_old:
        return None
    too_far_back = [mark.seq for mark in half_old if table.stored_bytes - mark.stored_bytes >= limits.history_bytes]
    wanted = max([table.seq - limits.history_events, *too_far_back])
    near = [mark for mark in marks if mark.stored_bytes - marks[0].stored_bytes <= MARK_BYTES]
    seq = min(wanted, half_old[-1].needed_from, max(near[-1].seq, marks[:3][-1].seq))
    if seq <= 0:
        return None
    first = marks[0]
    while len(marks) > 1 and marks[1].seq <= seq and marks[0] is not half_old[-1]:
        del marks[0]
    table.trimmed_bytes += (freed := marks[0].stored_bytes - first.stored_bytes)
    return seq, freed


def _needed_from(table: Table) -> int:
    provable = table.commitment is not None and not table.fresh and table.card_events <= PROOF_EVENTS
    return table.began if provable else table.seq
