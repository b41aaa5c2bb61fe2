"""`cutcard admin`: looks at a running dealer, and manages it."""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import msgspec
import typer
from typer import Argument, Option

from cutcard.admin import MOST_TABLES, ON_A_TABLE, ON_AN_ADDRESS, USUAL_TABLES, Action, Answer, Request
from cutcard.links import DEFAULT_SERVER
from cutcard.wording import counted
from cutcard_tools.address import locate
from cutcard_tools.admin import wording
from cutcard_tools.output.messages import INCOMPLETE, check_range, fail, say
from cutcard_tools.output.style import at_terminal

DRAIN_S = 600
POLL_S = 0.25
NAMED_TABLES = 5

Ask = Callable[[Request], Answer]


def admin(
    action: Annotated[Action, Argument(metavar="ACTION", help="One of those above.", show_default=False)],
    target: Annotated[
        str | None, Argument(metavar="[CODE or ADDRESS]", help="A table's code or link; an IP address or network.")
    ] = None,
    server: Annotated[
        str, Option(envvar="CUTCARD_SERVER", metavar="ADDRESS", help="The dealer, or any node of a cluster.")
    ] = DEFAULT_SERVER,
    data: Annotated[
        Path | None,
        Option(envvar="CUTCARD_DATA", help="The dealer's folder, which has its key.", show_default="your data folder"),
    ] = None,
    json: Annotated[bool, Option("--json", help="Print the answer as JSON.")] = False,
    yes: Annotated[bool, Option("--yes", help="Close the table without asking.")] = False,
    limit: Annotated[int | None, Option(help="How many tables to list.", show_default=str(USUAL_TABLES))] = None,
    timeout: Annotated[
        float | None, Option(help="Seconds that drain waits for the hands in play.", show_default=str(DRAIN_S))
    ] = None,
) -> None:
    """Look at a running dealer, and manage it.

    \b
    status           connections, tables and hands in play, for each node
    tables           the tables, the costliest first
    show CODE        one table, with its people and their addresses
    close CODE       end a table, and delete it with its history
    unlist CODE      take a table off the public list
    block ADDRESS    keep an address or network out; unblock undoes it
    blocks           what is blocked
    drain            begin no hand, and wait for those in play; undrain undoes it

    It needs the key in CUTCARD_ADMIN_KEY, or the one that the dealer made in its data folder.
    """
    from cutcard_tools.admin import asking  # Other commands need no HTTP client.

    for flag, value, owner in (("--limit", limit, "tables"), ("--timeout", timeout, "drain")):
        if value is not None and action != owner:
            fail(f"{flag} is for `admin {owner}`", 2)
    check_range("limit", limit, 1, MOST_TABLES)
    check_range("timeout", timeout, 0, 86_400)
    request = Request(action, _target(action, target), limit or USUAL_TABLES)
    ask = partial(asking.ask, locate(None, server, None).server, data)
    if action == "close" and not yes:
        _confirm_closing(ask, request.target)
    answer = ask(request)
    if action == "drain":
        try:
            answer = _wait_for_the_hands(ask, answer, DRAIN_S if timeout is None else timeout)
        except KeyboardInterrupt:
            fail("the dealer goes on draining until `cutcard admin undrain`", 130)
    undrained = _not_drained(ask, answer) if action == "drain" else None
    if json:
        print(msgspec.json.encode(answer).decode())
    elif not (undrained or (action == "drain" and answer.missing)):
        print(*wording.lines_for(action, answer), sep="\n")
    if shortfall := "; ".join(filter(None, [undrained, *answer.missing])):
        fail(shortfall, INCOMPLETE)


def _target(action: Action, target: str | None) -> str:
    needed = "a table's code" if action in ON_A_TABLE else "an IP address or network" if action in ON_AN_ADDRESS else ""
    if bool(needed) != bool(target and target.strip()):
        fail(f"`admin {action}` needs {needed}" if needed else f"`admin {action}` takes nothing more", 2)
    if target and action in ON_A_TABLE and "/t/" in target:  # The key goes only to --server, whatever the link names.
        return locate(target, DEFAULT_SERVER, None).table or ""
    return (target or "").strip()[:100]


def _confirm_closing(ask: Ask, code: str) -> None:
    if not at_terminal():
        fail("closing deletes the table and its history for good; add --yes", 2)
    print(*wording.lines_for("show", ask(Request("show", code))), "", sep="\n")
    if not typer.confirm("Close this table, and delete it with its history for good?"):
        fail("nothing was closed")


def _wait_for_the_hands(ask: Ask, first: Answer, timeout_s: float) -> Answer:
    """The dealer's status once they have finished, the time is up, or a node is no longer draining."""
    answer, until, told = first, time.monotonic() + timeout_s, None
    while (hands := _in_play(answer)) and _all_draining(answer) and time.monotonic() < until:
        if told is None or (hands != told and sys.stderr.isatty()):
            say(f"No new hand begins. Waiting for {counted(told := hands, 'hand')} to finish.")
        time.sleep(POLL_S)
        answer = ask(Request("status"))
    return msgspec.structs.replace(answer, changed=first.changed)


def _in_play(answer: Answer) -> int:
    return sum(node.hands_in_play for node in answer.nodes or ())


def _all_draining(answer: Answer) -> bool:
    return all(node.draining for node in answer.nodes or ())


def _not_drained(ask: Ask, answer: Answer) -> str | None:
    if not _all_draining(answer):
        return "a dealer is not draining: it has restarted, or somebody has run `admin undrain`"
    if hands := _in_play(answer):
        tables = ask(Request("tables", limit=min(MOST_TABLES, sum(node.tables for node in answer.nodes or ())))).tables
        codes = [each.table for each in tables or () if each.in_a_hand and each.connected]
        where = f", as at {', '.join(codes[:NAMED_TABLES])}" if codes else ""
        advice = "no new hand begins, so run `admin drain` again, or `undrain`"
        return f"still in play: {counted(hands, 'hand')}{where}; {advice}"
    return None
