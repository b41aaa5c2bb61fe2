"""How many tables a test has, and how many this machine has the open files and the ports for."""

from bisect import bisect_right
from math import ceil
from pathlib import Path

from msgspec.structs import replace

from cutcard.errors import BadMessage, CutcardError
from cutcard.limits import Limits
from cutcard_tools import process
from cutcard_tools.load.mix import Mix
from cutcard_tools.load.plan import MOST_TABLES, Limit, LoadPlan, Scenario

SPARE_FILES = 80
"""Files that a process needs besides its connections."""

SPARE_PORTS = 200
"""Ports that are left to other programs, and to the reading of `/metrics`."""

PORT_RANGE = Path("/proc/sys/net/ipv4/ip_local_port_range")
PORTS_ELSEWHERE = 16_384
"""The default of macOS and Windows."""


def sized(plan: LoadPlan, *, has_own_dealer: bool) -> LoadPlan:
    """Turn people into tables. A search for people may have all that there is room for. Raises `CutcardError`."""
    mix, allowed = Mix(plan), process.raise_open_file_limit()

    def files(tables: int) -> int:
        shares = 1 if has_own_dealer else plan.processes  # A local dealer holds every table.
        # The processes take the tables in turn, so one of them may get all the largest.
        held = mix.connections(tables) if shares == 1 else ceil(tables / shares) * plan.most_places
        return held + SPARE_FILES + (Limits().connections_per_address if plan.scenario is Scenario.NEIGHBOUR else 0)

    tables, ceiling = max(mix.tables_for(plan.people), len(plan.kinds)) if plan.people else plan.tables, Limit.RANGE
    if tables > MOST_TABLES:
        raise BadMessage(f"{plan.people:,} people need {tables:,} tables, and a test has at most {MOST_TABLES:,}")
    if plan.search and not plan.rate:
        counts, ports = range(1, MOST_TABLES + 1), (_ports() - SPARE_PORTS) * len(plan.urls)
        room = {
            Limit.RANGE: MOST_TABLES,
            Limit.OPEN_FILES: bisect_right(counts, allowed, key=files),
            Limit.PORTS: bisect_right(counts, ports, key=mix.connections),
        }
        ceiling = min(room, key=room.__getitem__)
        tables = max(room[ceiling], len(plan.kinds))
    if (needed := files(tables)) > allowed:
        other = f"use fewer {'people' if plan.people else '--tables'}" if has_own_dealer else "use more --processes"
        raise CutcardError(
            f"the open-file limit is too low: {allowed}, where {needed} are needed; raise `ulimit -n`, or {other}"
        )
    return replace(plan, tables=tables, ceiling=ceiling, processes=min(plan.processes, tables))


def _ports() -> int:
    """How many connections one address can open to one port."""
    try:
        first, last = map(int, PORT_RANGE.read_text().split())
    except (OSError, ValueError):
        return PORTS_ELSEWHERE
    return last - first + 1
