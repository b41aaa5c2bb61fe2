"""The MCP server and its tools. Their docstrings are what the model reads."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from cutcard.errors import CutcardError
from cutcard.text import sanitize
from cutcard_tools.mcp.marking import NOTICE
from cutcard_tools.mcp.sitting import Sitting
from cutcard_tools.terminal.play.arguments import InputError
from cutcard_tools.terminal.play.seating import PlayOptions

WAIT_S = 25
"""The longest `wait`."""

CALL_S = 45
"""The longest call of any kind, sitting down included. Most hosts give up after 60 s."""

LINE_CHARS = 1_000

_INSTRUCTIONS = f"""You play cards at a table, where your first call seats you. Call rules once. Then call wait, and \
when it says that it is your turn, call act. Go on so until the game is over. {NOTICE}"""


@asynccontextmanager
async def _bounded_call() -> AsyncIterator[None]:
    """Only the text of a `ToolError` reaches the model."""
    try:
        async with asyncio.timeout(CALL_S):
            yield
    except InputError as error:
        raise ToolError(str(error)) from None
    except CutcardError as error:
        raise ToolError(sanitize(error)) from None
    except TimeoutError:
        raise ToolError("The dealer has not answered, so that may or may not have been done. Call wait.") from None


def server_for(options: PlayOptions) -> MCPServer[None]:
    sitting = Sitting(options)

    @asynccontextmanager
    async def lifespan(_: MCPServer[None]) -> AsyncIterator[None]:
        try:
            yield
        finally:
            await sitting.close()

    server = MCPServer(
        "cutcard", instructions=_INSTRUCTIONS, version=version("cutcard"), log_level="WARNING", lifespan=lifespan
    )
    tool = server.tool(structured_output=False, annotations=ToolAnnotations(destructive_hint=False))

    @tool
    @_bounded_call()
    async def rules() -> str:
        """Read the game's rules, this table's options, and how to read your view."""
        return (await sitting.seat()).rules()

    @tool
    @_bounded_call()
    async def wait(seconds: float = WAIT_S) -> str:
        """Wait for your turn, for at most 25 seconds. Gives what has happened, your view, and what to call next."""
        return await (await sitting.seat()).wait(seconds if 0 <= seconds < WAIT_S else WAIT_S)

    @tool
    @_bounded_call()
    async def look() -> str:
        """Get what has happened and your view now, without waiting."""
        return (await sitting.seat()).look()

    @tool
    @_bounded_call()
    async def act(line: str) -> str:
        """Answer the turn that wait or look last showed, with one of its lines: `fold`, `raise 60`, `pass As Ks Qs`.

        At any time it also takes `rebuy`, `rebuy CHIPS`, `rebuy no`, `sit out`, and `back` to sit in again.
        """
        if len(line) > LINE_CHARS:
            raise InputError(f"A line has at most {LINE_CHARS} characters.")
        return await (await sitting.seat()).act(line)

    @tool
    @_bounded_call()
    async def chat(text: str) -> str:
        """Say one line to everyone at the table."""
        return await (await sitting.seat()).chat(text)

    @server.tool(structured_output=False)
    @_bounded_call()
    async def leave() -> str:
        """Give up your seat. You cannot sit down again in this session, and it may put you out of a tournament."""
        return await sitting.leave()

    return server
