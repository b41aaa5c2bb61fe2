"""Looks at a table before taking a seat there."""

from cutcard.errors import Refusal
from cutcard.records import Start
from cutcard.view import View
from cutcard_client import Client
from cutcard_tools.output.style import Style, show
from cutcard_tools.terminal.drawing.cautions import cautions


async def first_view(client: Client, code: str, *, token: str | None = None, player: str | None = None) -> View | None:
    """The table where its record begins. A locked table answers only for a token, or for a player who may come in."""
    start = await anext(client.record(code, token, player=player))
    return start.view if isinstance(start, Start) else None


async def wants_to_sit(client: Client, code: str, player: str, style: Style) -> bool:
    """If someone at the table can know or choose the cards, say so and ask the person at the terminal."""
    from prompt_toolkit import PromptSession

    try:
        view = await first_view(client, code, player=player)
    except Refusal:  # Joining is refused too, and says why.
        return True
    if not (clauses := cautions(view) if view else []):
        return True
    show(*(style.paint(f"At this table {clause}.", "yellow") for clause in clauses))
    try:
        answer: str = await PromptSession[str]().prompt_async("Sit down all the same? [y/N] ")
    except (KeyboardInterrupt, EOFError):
        return False
    return answer.strip().lower() in ("y", "yes")
