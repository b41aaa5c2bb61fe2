"""Reads a number of any type, such as numpy's, a `Decimal` or a `Fraction`, as a plain `int` or `float`."""

from typing import Any


def plain_number(value: Any) -> int | float | None:
    """An `int` if the value is whole, and otherwise a `float`. Text and truth values are no numbers, and give None.

    >>> from fractions import Fraction
    >>> plain_number(30.0), plain_number(Fraction(61, 2)), plain_number(True), plain_number("30")
    (30, 30.5, None, None)
    """
    if isinstance(value, str | bytes | bool | complex) or "bool" in str(getattr(value, "dtype", "")):
        return None
    try:
        rounded = float(value)  # This goes first, because `int` would take minutes over Decimal("1e999999999").
        return int(value) if rounded.is_integer() and int(value) == value else rounded
    except (TypeError, ValueError, ArithmeticError):
        return None
