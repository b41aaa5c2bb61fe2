"""Turns the times of records and ledgers, in milliseconds since 1970, into dates. It reads no clock."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo


def utc(at: int) -> datetime:
    return datetime.fromtimestamp(at / 1000, UTC)


def in_new_york(at: int) -> datetime:
    return utc(at).astimezone(ZoneInfo("America/New_York"))
