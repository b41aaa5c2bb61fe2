"""A game's ledger as a table for the screen."""

from cutcard.ledger_files import HOUSE
from cutcard.replies import LedgerRow
from cutcard.text import sanitize
from cutcard_client import Ledger
from cutcard_tools.output.flow import tabulated
from cutcard_tools.output.style import Style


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
        f"  {sanitize(each.payer or HOUSE)} pays {sanitize(each.payee or HOUSE)} {each.amount}"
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
