"""Bar charts in SVG. They have no background, and only mid-tones, so that they suit a light page or a dark one."""

from html import escape
from typing import NamedTuple

WIDTH, LEFT, LONGEST, STEP = 790, 320, 400, 32


class Bar(NamedTuple):
    label: str
    us: float
    ours: bool


def bar_chart(groups: dict[str, list[Bar]]) -> str:
    """Each group of bars under its title, all on one scale."""
    most = max(bar.us for bars in groups.values() for bar in bars)
    parts, y = [], 0
    for title, bars in groups.items():
        parts.append(f'<text x="{LEFT}" y="{y + 26}" font-weight="600">{escape(title)}</text>')
        y += STEP + 8
        for label, us, ours in bars:
            length, colour = LONGEST * us / most, "#2f81f7" if ours else "#8c959f"
            parts += [
                f'<text x="{LEFT - 10}" y="{y + 16}" text-anchor="end">{escape(label)}</text>',
                f'<rect x="{LEFT}" y="{y}" width="{length:.1f}" height="22" rx="2" fill="{colour}"/>',
                f'<text x="{LEFT + length + 8:.1f}" y="{y + 16}" font-weight="600">{us:.0f} µs</text>',
            ]
            y += STEP
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y}" viewBox="0 0 {WIDTH} {y}" '
        'role="img" font-family="system-ui, sans-serif" font-size="14" fill="#757d87">'
    )
    return "\n".join([opening, "<title>Server CPU</title>", *parts, "</svg>\n"])
