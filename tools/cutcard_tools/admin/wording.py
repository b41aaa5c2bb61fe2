"""A dealer's answer to its operator, in lines for a terminal."""

from typing import assert_never

from cutcard.admin import Action, Answer, MemberSummary, NodeStatus, TableSummary
from cutcard.limits import FIRST_WATCHER, REFEREE
from cutcard.text import sanitize
from cutcard.times import utc
from cutcard.wording import counted
from cutcard_tools.output.flow import aligned


def lines_for(action: Action, answer: Answer) -> list[str]:
    target, cut_off = answer.target, counted(answer.disconnected or 0, "connection")
    match action:
        case "status":
            return _nodes(answer.nodes or [])
        case "tables":
            return _tables(answer.tables or [], answer.total or 0)
        case "show":
            return _table(answer.table) if answer.table else []
        case "close":
            return [f"Closed and deleted {target}, which had {cut_off}."]
        case "unlist":
            return [
                f"{target} is off the list for good. Its link still works."
                if answer.changed
                else f"{target} is not listed."
            ]
        case "blocks":
            rows = [[each.network, f"since {utc(each.since):%Y-%m-%d %H:%M} UTC"] for each in answer.blocks or ()]
            return _grid(rows) or ["No address is blocked."]
        case "block":
            done = f"Blocked {target}" if answer.changed else f"{target} was blocked already"
            return [f"{done}; closed {cut_off}. To undo it: cutcard admin unblock {target}"]
        case "unblock" if wider := answer.still_blocked_by:
            return [f"Removed the block on {target}, but {wider} still keeps it out."]
        case "unblock":
            return [f"Unblocked {target}." if answer.changed else f"{target} is not blocked."]
        case "drain":
            halted = sum(node.hands_halted for node in answer.nodes or ())
            kept = f"Left for after the restart, as paused or without anyone connected: {counted(halted, 'hand')}."
            done = "Drained. No hand begins until the dealer restarts, or `cutcard admin undrain`."
            return [done, kept] if halted else [done]
        case "undrain":
            return ["Hands begin again." if answer.changed else "The dealer is not draining."]
        case _:
            assert_never(action)


def _grid(rows: list[list[str]]) -> list[str]:
    return aligned([[sanitize(cell) for cell in row] for row in rows], None)


def _nodes(nodes: list[NodeStatus]) -> list[str]:
    rows = [["node", "connections", "tables in memory", "hands in play", "halted", "state"]]
    for node in nodes:
        counts = node.connections, node.tables, node.hands_in_play, node.hands_halted
        rows.append([node.node or "-", *(f"{count:,}" for count in counts), "draining" if node.draining else "dealing"])
    return _grid(rows if any(node.node for node in nodes) else [row[1:] for row in rows])


def _tables(tables: list[TableSummary], total: int) -> list[str]:
    if not tables:
        return ["There are no tables."]
    rows = [["table", "game", "people", "bots", "here", "age", "size", "ms/min", "listed", "host"]]
    for each in tables:
        counts = f"{each.people + each.watchers}", f"{each.bots}", f"{each.connected}"
        cost, listed = f"{each.cost_ms:,.0f}" if each.in_memory else "-", "yes" if each.listed else "no"
        figures = [
            _game(each),
            *counts,
            _duration(each.age_s),
            _size(each.stored_bytes),
            cost,
            listed,
            each.host or "-",
        ]
        rows.append([each.table, "damaged"] if each.damaged else [each.table, *figures])
    more = [f"These are {len(tables):,} of {total:,} tables; --limit lists more."] if total > len(tables) else []
    return _grid(rows) + more


def _table(table: TableSummary) -> list[str]:
    if table.damaged:
        return [f"What is stored of {table.table} is damaged. Restore a backup, or close the table."]
    hand = f", {'in' if table.in_a_hand else 'after'} hand {table.hand}" if table.hand else ""
    listing = f"listed as {table.listed_as}" if table.listed_as else "listed" if table.listed else "not listed"
    rows = [
        ["table", table.table],
        ["game", f"{_game(table)}, {counted(table.seats, 'seat')}{hand}"],
        ["host", table.host or "-"],
        ["access", f"{table.access}, {listing}"],
        ["age", _duration(table.age_s)],
        ["size", f"{_size(table.stored_bytes)}, {counted(table.events, 'event')}"],
        ["cost", f"{table.cost_ms:,.0f} ms in the last minute" if table.in_memory else "none; it is not in memory"],
        *([["node", table.node]] if table.node else []),
    ]
    members = [[_place(each), _presence(each), each.address or "-", each.name] for each in table.members or ()]
    return _grid(rows) + (["", *_grid([["place", "state", "address", "name"], *members])] if members else [])


def _game(table: TableSummary) -> str:
    return table.game or "free"


def _place(member: MemberSummary) -> str:
    return (
        "watcher" if member.place >= FIRST_WATCHER else "referee" if member.place == REFEREE else f"seat {member.place}"
    )


def _presence(member: MemberSummary) -> str:
    return "bot" if member.bot else "here" if member.connected else "away"


def _duration(seconds: int | None) -> str:
    if seconds is None:
        return "?"
    unit, length = next(
        (each for each in (("d", 86_400), ("h", 3_600), ("min", 60)) if seconds >= 2 * each[1]), ("s", 1)
    )
    return f"{seconds // length} {unit}"


def _size(size: int) -> str:
    return f"{size / 2**20:,.1f} MiB" if size >= 2**20 else f"{size / 1024:.1f} KiB"
