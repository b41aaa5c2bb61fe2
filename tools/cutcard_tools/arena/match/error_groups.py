"""Groups a bot's errors by their cause, since one faulty line can give a different message at every turn."""

import re
from collections.abc import Iterable

from msgspec import Struct

_RAISED = re.compile(r"((?:hand_over failed: )?\w+)(?:: .*)? \(([^()]*(?:\([^()]*\)[^()]*)*, line \d+)\)", re.DOTALL)
_QUOTED = re.compile(r"'[^']*'|\"[^\"]*\"")
_NUMBER = re.compile(r"-?\d[\d.]*(e[-+]?\d+)?")


class Fault(Struct, omit_defaults=True):
    error: str
    """The first of its group."""
    turns: int
    varies: bool = False
    """Whether the others in the group have other details."""

    def add(self, other: "Fault") -> None:
        self.turns += other.turns
        self.varies = self.varies or other.varies or other.error != self.error


def cause_of(error: str) -> str:
    """The same text for exceptions of one type from one line, and for answers that are illegal in one way."""
    if error.startswith("illegal answer: "):
        return _NUMBER.sub("", _QUOTED.sub("", error.partition("; you may: ")[0]))
    if raised := _RAISED.fullmatch(error):
        return f"{raised[1]} {raised[2]}"
    return _QUOTED.sub("", error)


def grouped(faults: Iterable[Fault]) -> list[Fault]:
    groups: dict[str, Fault] = {}
    for fault in faults:
        groups.setdefault(cause_of(fault.error), Fault(fault.error, 0)).add(fault)
    return list(groups.values())


def distinct(errors: Iterable[str]) -> list[str]:
    """The first error of each cause."""
    return [fault.error for fault in grouped(Fault(error, 0) for error in errors)]
