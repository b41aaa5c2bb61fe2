"""Fits styled text into the width of a screen."""

from collections.abc import Sequence
from itertools import zip_longest

from cutcard_tools.output.style import columns

GAP = "   "
_CELL_GAP = "  "
_INDENT = "    "


def flowed(items: list[str], width: int, gap: str = GAP) -> list[str]:
    """Put as many items on a row as fit. An item that is wider than a row is broken between its words."""
    rows: list[str] = []
    was_broken = False
    for item in items:
        if rows and not was_broken and columns(rows[-1] + gap + item) <= width:
            rows[-1] += gap + item
        elif columns(item) > width and " " in item:
            first, *rest = flowed(item.split(" "), width - len(_CELL_GAP), " ")
            rows += [first, *(_CELL_GAP + row for row in rest)]
            was_broken = True
        else:
            rows.append(item)
            was_broken = False
    return rows


def aligned(rows: list[list[str]], width: int | None) -> list[str]:
    """Line cells up in columns. The cells that do not fit `width` go beneath their row."""
    widths = [max(map(columns, column)) for column in zip_longest(*rows, fillvalue="")]
    lines = []
    for row in rows:
        cells = [cell + " " * (wide - columns(cell)) for cell, wide in zip(row, widths, strict=False) if wide]
        beneath: list[str] = []
        while width and len(cells) > 1 and columns(_CELL_GAP.join(cells).rstrip()) > width:
            if cell := cells.pop().strip():
                beneath.insert(0, cell)
        lines.append(_CELL_GAP.join(cells).rstrip())
        lines += [_INDENT + each for each in flowed(beneath, (width or 0) - len(_INDENT), _CELL_GAP)]
    return lines


def tabulated(rows: Sequence[Sequence[str]], gap: str = GAP, *, names_at: int = 0) -> list[str]:
    """Align the column of names to the left, and the others to the right."""
    widths = [max(map(columns, column)) for column in zip(*rows, strict=True)]

    def padded(at: int, text: str) -> str:
        padding = " " * (widths[at] - columns(text))
        return text + padding if at == names_at else padding + text

    return [gap.join(padded(at, text) for at, text in enumerate(row)) for row in rows]
