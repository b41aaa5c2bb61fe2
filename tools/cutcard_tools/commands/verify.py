"""`cutcard verify`: checks a record's shuffles offline."""

from collections import Counter

from cutcard.fairness.checker import check_record
from cutcard.wording import counted
from cutcard_tools.display.event_text import verdict_lines
from cutcard_tools.display.style import Style, show
from cutcard_tools.display.terminal import fail
from cutcard_tools.record_file import RecordFile, read_record


def verify(file: RecordFile) -> None:
    """Check the shuffles of a record, without a dealer."""
    style, verdicts = Style.for_output(), []
    for verdict in check_record(read_record(file)):
        show(*verdict_lines(verdict, style))
        verdicts.append(verdict)
    statuses = Counter(verdict.status.replace("_", " ") for verdict in verdicts)
    summary = ", ".join(f"{count} {status}" for status, count in statuses.items())
    show(f"{counted(len(verdicts), 'round')}: {summary}")
    if failed := next((verdict for verdict in verdicts if not verdict.ok), None):
        fail(f"round {failed.round} failed: {failed.reasons[0]}")
