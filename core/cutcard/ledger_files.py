"""A ledger as files for a spreadsheet. Each is one table, so the files of many evenings can be stacked and added up."""

import csv
import io
from collections.abc import Iterable, Sequence

from cutcard.replies import LedgerRow, Payment
from cutcard.text import sanitize
from cutcard.times import utc
from cutcard.turns import TournamentState

HOUSE = "the house"

_BYTE_ORDER_MARK = "\ufeff"
"""Without it, Excel reads a file in the system's own encoding."""

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def ledger_files(
    table: str, players: Sequence[LedgerRow], payments: Sequence[Payment], tournament: TournamentState | None
) -> dict[str, str]:
    """The text of the file `ledger`, and of the file `payments` if there are any."""
    code = _as_text(table)
    headings = ["name", "bought_in", "chips", "net", "id", "bot", "came_utc", "left_utc", "table", "tournament", "rank"]
    ranks = {each.name: each.rank for each in tournament.standings} if tournament else {}
    rows: list[list[object]] = []
    for row in players:
        who = [_as_text(row.name), row.bought_in, row.chips, row.net, row.id, int(row.bot)]
        rows.append([*who, *_times(row), code, int(tournament is not None), ranks.get(row.name)])
    files = {"ledger": _csv(headings, rows)}
    if payments:
        rows = []
        for each in payments:
            names = [_as_text(each.payer or HOUSE), _as_text(each.payee or HOUSE)]
            rows.append([*names, each.amount, each.payer_id, each.payee_id, code])
        files["payments"] = _csv(["payer", "payee", "amount", "payer_id", "payee_id", "table"], rows)
    return files


def _csv(headings: list[str], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows([headings, *rows])
    return _BYTE_ORDER_MARK + text.getvalue()


def _times(row: LedgerRow) -> list[str]:
    return ["" if at is None else f"{utc(at):%Y-%m-%d %H:%M:%S}" for at in (row.came_at, row.left_at)]


def _as_text(name: str) -> str:
    """Put an apostrophe before a name that a spreadsheet might take for a formula, a number, a date or a boolean."""
    name = sanitize(name)
    is_a_date = name[:3].lower() in _MONTHS and name[-1].isdigit()
    return name if name[:1].isalpha() and name.upper() not in ("TRUE", "FALSE") and not is_a_date else f"'{name}"
