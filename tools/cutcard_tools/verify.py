"""`cutcard verify`: checks a record's shuffles offline."""

from collections import Counter

from cutcard.fairness.checker import check_record
from cutcard_tools.ink import Ink, show
from cutcard_tools.record_file import RecordFile, read_record
from cutcard_tools.terminal import fail
from cutcard_tools.wording import counted, verdict_lines


def verify(file: RecordFile) -> None:
    """Check the shuffles of a record, without a dealer."""
    ink, verdicts = Ink.for_output(), []
    for verdict in check_record(read_record(file)):
        show(*verdict_lines(verdict, ink))
        verdicts.append(verdict)
    tally = Counter(verdict.status.replace("_", " ") for verdict in verdicts)
    summary = ", ".join(f"{count} {status}" for status, count in tally.items())
    show(f"{counted(len(verdicts), 'round')}: {summary}")
    if failed := next((verdict for verdict in verdicts if not verdict.ok), None):
        fail(f"round {failed.round} failed: {failed.reasons[0]}")
