"""A game's ledger as a table for the screen, and as CSV for a spreadsheet."""

import csv
import io

from cutcard.replies import LedgerRow
from cutcard_client import Ledger
from cutcard_tools.output.flow import tabulated
from cutcard_tools.output.messages import sanitize
from cutcard_tools.output.style import Style

_HOUSE = "the house"


def ledger_lines(ledger: Ledger, style: Style, *, tournament: bool) -> list[str]:
    if not ledger.players:
        return ["Nobody has bought in yet."]
    rows = [[style.bold(heading) for heading in ("player", "bought in", "chips", "net")]]
    for row in ledger.players:
        name = sanitize(row.name) + (style.faint(f" ({status})") if (status := _status(row)) else "")
        rows.append([name, str(row.bought_in), str(row.chips), style.gain(row.net) or "0"])
    lines = tabulated(rows, "  ")
    if tournament:
        return lines
    payments = [
        f"  {sanitize(each.payer or _HOUSE)} pays {sanitize(each.payee or _HOUSE)} {each.amount}"
        for each in ledger.payments
    ]
    lines += ["To settle up:", *payments] if payments else ["Nobody owes anything."]
    if any(row.bot and row.net for row in ledger.players):
        lines.append("House bots neither pay nor are paid, so what they have won or lost is left out.")
    return lines


def absent_lines(ledger: Ledger) -> list[str]:
    """The ledger of a table without chips: who is banned, and who has gone."""
    rows = [f"{sanitize(row.name)} ({status})" for row in ledger.players if (status := _status(row)) and not row.bot]
    return rows or ["Nobody is banned."]


def _status(row: LedgerRow) -> str:
    if row.banned:
        return "banned"
    return "left" if row.seat is None else ""


def ledger_csv(ledger: Ledger) -> bytes:
    """The players, a blank row, and the payments. Excel reads a file as UTF-8 only if it has a byte order mark."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(["name", "bought_in", "chips", "net"])
    writer.writerows([_as_text(row.name), row.bought_in, row.chips, row.net] for row in ledger.players)
    if ledger.payments:
        writer.writerows([[], ["payer", "payee", "amount"]])
        for each in ledger.payments:
            writer.writerow([_as_text(each.payer or _HOUSE), _as_text(each.payee or _HOUSE), each.amount])
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _as_text(name: str) -> str:
    """Put an apostrophe before a name that a spreadsheet might take for a formula, a number, a date or a boolean."""
    name = sanitize(name)
    is_plain = name[:1].isalpha() and name.upper() not in ("TRUE", "FALSE") and not _looks_like_a_date(name)
    return name if is_plain else f"'{name}"


def _looks_like_a_date(name: str) -> bool:
    months = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
    return name[:3].lower() in months and name[-1].isdigit()
