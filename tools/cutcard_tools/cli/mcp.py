"""`cutcard mcp`: checks the flags, then serves a seat to an MCP host."""

from importlib.util import find_spec
from typing import Annotated

from typer import Argument, Option

from cutcard.links import DEFAULT_SERVER
from cutcard_tools.address import Server, locate
from cutcard_tools.output.messages import fail


def mcp(
    link: Annotated[str | None, Argument(metavar="[LINK]", help="An invite link or a code to join.")] = None,
    name: Annotated[str, Option(help="What the others call the model.")] = "model",
    server: Server = DEFAULT_SERVER,
    seat: Annotated[int | None, Option(help="Join in this seat, not the lowest free one.", min=0, max=11)] = None,
    buy_in: Annotated[
        int | None, Option(help="Sit down with this many chips, within the table's range.", min=1, max=10**15)
    ] = None,
    token: Annotated[str | None, Option(help="Lend the model the seat that this token holds.")] = None,
    quick: Annotated[bool, Option("--quick", help="Join any listed game with room.")] = False,
) -> None:
    """Give a language model a seat: an MCP server on standard input and output."""
    where = locate(link, server, token)
    if quick == bool(where.table or where.token):
        fail("give either a table's invite link or code, or --quick", 2)
    if where.token and (seat is not None or buy_in is not None):
        fail("--seat and --buy-in are for taking a new seat", 2)
    if not find_spec("mcp"):
        fail("this needs the extra mcp; in cutcard's folder, install '.[mcp]' with pip or uv tool")
    from cutcard_tools.mcp.server import server_for
    from cutcard_tools.terminal.play.seating import PlayOptions

    server_for(PlayOptions(where, name.strip(), seat, watch=False, create=None, buy_in=buy_in)).run()
