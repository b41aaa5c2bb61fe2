"""Looks at a table before taking a seat there, and asks a person at a terminal what there is to choose."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from cutcard.errors import Refusal
from cutcard.text import sanitize
from cutcard.view import View
from cutcard.wording import listed
from cutcard_client import Client, Preview
from cutcard_tools.output.style import Style, show
from cutcard_tools.terminal.drawing.cautions import cautions
from cutcard_tools.terminal.drawing.game_info import listed_game
from cutcard_tools.terminal.play.arguments import UsageError, chips
from cutcard_tools.terminal.play.seating import PlayOptions


async def preview_of(client: Client, code: str, player: str) -> Preview | None:
    """None if it is refused. Joining is then refused too, and says why."""
    try:
        return await client.preview(code, player=player)
    except Refusal:
        return None


def unused_buy_in(preview: Preview | None, options: PlayOptions) -> list[str]:
    """What to tell someone whose `--buy-in` does not count."""
    if options.buy_in is None or preview is None or preview.may_buy_in or not preview.view.state:
        return []
    why = "the game is over" if preview.view.state.over else "you have chips here already. To add more, type rebuy"
    return [f"Nothing is bought, because {why}."]


async def wants_to_sit(preview: Preview | None, options: PlayOptions, style: Style) -> bool:
    """Ask what is still open, and put the answers into `options`. A new table has no preview."""
    try:
        if options.create is not None:
            usual = next((each.options for each in options.games if each.game == options.create.get("game")), {})
            await _ask_for_buy_in(usual | options.create.get("options", {}), options)
        elif preview:
            if not await _accepts_the_cautions(preview.view, style):
                return False
            if preview.place is None:
                await _ask_for_side(preview.view, options)
            if preview.may_buy_in and preview.name is None:
                await _ask_for_buy_in(preview.view.options, options)
    except (KeyboardInterrupt, EOFError):
        return False
    return True


async def _answer(question: str) -> str:
    from prompt_toolkit import PromptSession

    return (await PromptSession[str]().prompt_async(question)).strip().lower()


async def _accepts_the_cautions(view: View, style: Style) -> bool:
    if not (clauses := cautions(view)):
        return True
    show(*(style.paint(f"At this table {clause}.", "yellow") for clause in clauses))
    return await _answer("Sit down all the same? [y/N] ") in ("y", "yes")


async def _ask_for_side(view: View, options: PlayOptions) -> None:
    teams, names = listed_game(view.game, options.games).about.teams, view.names()
    empty = [seat for seat, name in enumerate(names) if name is None]
    sides = [[seat for seat in empty if seat % teams == team] for team in range(teams)]
    free = [side[0] for side in sides if side]
    if options.seat is not None or len(free) < 2:
        return
    numbered = {str(number): seat for number, seat in enumerate(free, 1)}
    for number, seat in numbered.items():
        partners = [sanitize(name) for name in names[seat % teams :: teams] if name]
        show(f"  {number}  {f'with {listed(partners)}' if partners else 'on the other side'}")
    while (answer := await _answer("Which side? [1] ") or "1") not in numbered:
        show(f"Type {' or '.join(numbered)}.")
    options.seat = numbered[answer]


async def _ask_for_buy_in(terms: Mapping[str, Any], options: PlayOptions) -> None:
    usual = terms.get("chips")
    least, most = terms.get("min_buy_in") or usual, terms.get("max_buy_in") or usual
    if not (isinstance(least, int) and isinstance(most, int)) or least >= most or terms.get("top_up"):
        return
    while options.buy_in is None:
        with suppress(UsageError):
            amount = chips(await _answer(f"Buy in for {least:,} to {most:,}? [{usual}] ") or str(usual))
            options.buy_in = amount if least <= amount <= most else None
