"""`cutcard verify`: checks a record's shuffles offline."""

from collections import Counter
from typing import Annotated

from typer import Argument

from cutcard.fairness.checker import check_record
from cutcard.fairness.verdict import Verdict
from cutcard.limits import REFEREE
from cutcard.records import Start
from cutcard.wording import counted
from cutcard_tools.output.messages import INCOMPLETE, fail
from cutcard_tools.output.style import Style, show
from cutcard_tools.records.reading import read_record
from cutcard_tools.terminal.drawing.event_text import verdict_lines


def verify(
    file: Annotated[str, Argument(metavar="FILE", help="A record from `cutcard export`; - is standard input.")],
) -> None:
    """Check the shuffles of a record, without a dealer."""
    style, entries, verdicts = Style.for_output(), read_record(file), []
    for verdict in check_record(entries):
        show(*verdict_lines(verdict, style))
        verdicts.append(verdict)
    statuses = Counter(verdict.status.replace("_", " ") for verdict in verdicts)
    summary = ", ".join(f"{count} {status}" for status, count in statuses.items())
    show(f"{counted(len(verdicts), 'round')}: {summary}")
    if failed := next((verdict for verdict in verdicts if not verdict.ok), None):
        fail(f"round {failed.round} failed: {failed.reasons[0]}")
    finished = [verdict for verdict in verdicts if verdict.status != "in_play"]
    if not finished:
        fail("nothing is proved, because no round has ended", INCOMPLETE)
    has_seat = isinstance(start := entries[0], Start) and start.place is not None and start.place < REFEREE
    if unproved := [verdict.round for verdict in finished if not _is_proved(verdict, has_seat)]:
        fail(f"{counted(len(unproved), 'round')} could not be proved; see round {unproved[0]}", INCOMPLETE)


def _is_proved(verdict: Verdict, has_seat: bool) -> bool:
    """Only a seat can cut, so anyone else may rely on the seats' pledged cuts."""
    if verdict.status == "uncut":
        return not has_seat and all(shuffle.pledged_by for shuffle in verdict.shuffles)
    return verdict.status == "verified"
