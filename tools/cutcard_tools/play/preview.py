"""Looks at a table before taking a seat there."""

from contextlib import aclosing

from cutcard import codecs
from cutcard.errors import Refusal
from cutcard.links import Link
from cutcard.records import Start
from cutcard.view import View
from cutcard_tools.display.cautions import caution_lines
from cutcard_tools.display.style import Style, show
from cutcard_tools.record_download import record_pages


async def first_view(where: Link, player: str | None = None) -> View | None:
    """The table where its record begins. A locked table answers only for a token, or for a player who may come in."""
    async with aclosing(record_pages(where, times=False, player=player)) as pages:
        start = codecs.entry((await anext(pages))[0])
    return start.view if isinstance(start, Start) else None


async def wants_to_sit(where: Link, player: str, style: Style) -> bool:
    """If someone at the table can know or choose the cards, say so and ask the person at the terminal."""
    from prompt_toolkit import PromptSession

    try:
        view = await first_view(where, player)
    except Refusal:  # Joining is refused too, and says why.
        return True
    if not (lines := caution_lines(view) if view else []):
        return True
    show(*(style.paint(line, "yellow") for line in lines))
    try:
        answer: str = await PromptSession[str]().prompt_async("Sit down all the same? [y/N] ")
    except (KeyboardInterrupt, EOFError):
        return False
    return answer.strip().lower() in ("y", "yes")
