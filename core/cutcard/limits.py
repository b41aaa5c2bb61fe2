"""The limits that a dealer announces in `hello`, and the fixed limits of the protocol."""

from msgspec import Struct

RETRY_WINDOW = 64
"""How many applied commands the dealer remembers for each place, and so how many a client may leave unanswered."""

RECORD_COST = 20
"""A page of a record counts as this many commands against `commands_per_s`."""

REFEREE = 99
"""The place of a table's referee, which is a program or a game. Places below this are seats."""

FIRST_WATCHER = 100
"""Watchers are numbered from here up."""

STAYS = 500
"""A table remembers so many ended stays in its seats. The latest tenth stay, and of the rest the shortest goes."""

SHEET_HANDS = 200
"""A score sheet keeps so many of the latest hands."""

PROOF_EVENT_TYPES = frozenset({"dealt", "moved", "undone", "shuffled", "stacked"})
"""The types of event that count towards `PROOF_EVENTS`. Other events never cause a round to lose its proof."""

PROOF_EVENTS = 10_000
"""A round with more of those events than this gets no proof."""

PROOF_POSITIONS = 6_000
"""A round gets no proof if its number of shuffles, times the size of the pack, is more than this."""


class Limits(Struct, frozen=True, kw_only=True):
    """What a dealer allows. Each name ends in its unit, or is the plural of what it counts."""

    frame_bytes: int = 65_536
    nesting: int = 8
    name_chars: int = 40
    chat_chars: int = 1_000
    note_chars: int = 1_000
    notes: int = 64
    piles: int = 128
    watchers: int = 500
    tables: int = 200_000
    listed_tables: int = 100
    connections: int = 20_000
    connections_per_address: int = 1_024
    commands_per_s: int = 200
    command_burst: int = 600
    creates_per_min: int = 600
    failed_joins_per_min: int = 60
    unread_bytes: int = 1_048_576
    resume_events: int = 1_000
    history_events: int = 100_000
    handshake_s: float = 10
    ping_s: float = 15
    grace_s: float = 15
    idle_s: float = 60
    keep_days: float = 30
    history_bytes: int = 256 * 2**20
    stored_bytes_per_command: int = 1_024
    stored_bytes_per_address: int = 2 * 2**30
    unread_bytes_per_address: int = 16 * 2**20
    table_bytes_per_address: int = 16 * 2**20
    players: int = 500
    notice_s: float = 10
    least_clock_s: float = 5
    called_clock_s: float = 30
    break_s: float = 600
    cut_s: float = 2
    hold_s: float = 120
    bot_processes: int = 2
    thinking_s_per_min: int = 30
