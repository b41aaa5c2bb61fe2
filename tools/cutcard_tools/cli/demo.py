"""`cutcard demo`: a real dealer on a free port, for the length of one round."""

import asyncio

from cutcard_tools.child_dealer import LocalServer
from cutcard_tools.output.style import Style


def demo() -> None:
    """Deal one round to four clients on a real dealer, and prove it fair."""
    from cutcard_tools.cli.demo_round import play_round

    with LocalServer("--memory") as server:
        asyncio.run(play_round(server.url, Style.for_output()))
