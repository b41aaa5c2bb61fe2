"""Checks that a flag's number is within its range."""

from cutcard_tools.output.messages import fail


def check_range(flag: str, value: float | None, least: float, most: float) -> None:
    if value is not None and not least <= value <= most:
        fail(f"--{flag} takes {least:,} to {most:,}, not {value}", 2)
