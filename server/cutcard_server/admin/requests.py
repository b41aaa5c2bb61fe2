"""Carries an operator's request out at every node, puts their answers together, and logs it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import assert_never

from msgspec.structs import replace

from cutcard.admin import ON_A_TABLE, ON_AN_ADDRESS, READS, Answer, Block, Request
from cutcard.errors import BadMessage, CutcardError, NoSuchTable, Unavailable, quoted
from cutcard.links import CODE_LENGTH, has_the_form_of_a_code, table_code
from cutcard_server.admin.steps import Steps
from cutcard_server.dealer.dealer import Dealer
from cutcard_server.dealer.slow_steps import for_the_log
from cutcard_server.network.blocks import Blocks, network_of
from cutcard_server.network.connection import OpenConnections

FOLLOW_S = 30
"""How often a node reads the blocks again, in case it was out of reach when one was made."""

log = logging.getLogger("cutcard.admin")
log.setLevel(logging.INFO)  # However quiet the rest of the log is.


async def _alone(request: Request) -> list[Answer]:
    return []


class Admin:
    """In a cluster, `ask_the_others` gives each other node's part."""

    def __init__(self, dealer: Dealer, connections: OpenConnections, blocks: Blocks) -> None:
        self._dealer, self._blocks, self.steps = dealer, blocks, Steps(dealer, connections, blocks)
        self.ask_the_others: Callable[[Request], Awaitable[list[Answer]]] = _alone

    async def answer(self, request: Request, asker: str) -> Answer:
        """Raises `CutcardError`."""
        request = _checked(request)
        line = _log_line(request, asker)
        try:
            answer = await self._answer(request)
        except CutcardError as error:
            log.warning("%s: %s", line, "no such table" if isinstance(error, NoSuchTable) else error)
            raise
        if request.action != "status":  # `drain` keeps asking for this, and it tells no more than `/metrics`.
            log.info("%s: %s", line, "; ".join(answer.missing) or "done")
        return answer

    async def _answer(self, request: Request) -> Answer:
        answer, run = Answer(target=request.target or None), self._dealer.carry_out
        if request.action in ON_AN_ADDRESS:
            await run(self.steps.store_block(request.target, answer, blocked=request.action == "block"))
        _add(answer, await self.own_part(request))
        for part in await self.ask_the_others(request) if request.action != "blocks" else ():
            _add(answer, part)
        if request.action == "unblock":
            answer.still_blocked_by = self._blocks.covering(request.target)
        if answer.tables is not None:
            answer.tables = sorted(answer.tables, key=lambda each: -each.cost_ms)[: request.limit]
            await run(self.steps.list_stored(request, answer))
        if request.action == "show":
            answer.table, answer.tables = next(iter(answer.tables or ()), None), None
        if request.action in ON_A_TABLE and answer.table is None and answer.changed is None:
            if answer.missing:
                outcome = "try again" if request.action in READS else "if it has the table, it may yet do this"
                raise Unavailable(f"{'; '.join(answer.missing)}; {outcome}")
            raise NoSuchTable(f"there is no table {request.target}")
        return answer

    async def part_for_another_node(self, request: Request) -> Answer:
        """A change is logged here too, since the node that asked may have given up waiting."""
        part = await self.own_part(request)
        if part.changed:
            log.info("%s: done", _log_line(request, "another node"))
        return part

    async def own_part(self, request: Request) -> Answer:
        """What concerns this process's own tables and connections. Raises `CutcardError`."""
        part, steps, run = Answer(), self.steps, self._dealer.carry_out
        match request.action:
            case "status":
                part.nodes = [steps.status()]
            case "drain" | "undrain":
                part.changed = self._dealer.timers.draining != (request.action == "drain")
                self._dealer.drain(request.action == "drain")
                part.nodes = [steps.status()]
            case "tables" | "show":
                await run(steps.list_loaded(request, part))
            case "unlist":
                await run(steps.unlist(request.target, part))
            case "close":
                await run(steps.close(request.target, part))
            case "block" | "unblock":
                await run(steps.enforce_blocks(part))
            case "blocks":
                await run(steps.enforce_blocks(Answer()))
                oldest_first = sorted(self._blocks.since.items(), key=lambda item: item[1])
                part.blocks = [Block(network, int(since * 1000)) for network, since in oldest_first]
            case _:
                assert_never(request.action)
        return part

    async def follow_the_blocks(self) -> None:
        while True:
            await asyncio.sleep(FOLLOW_S)
            with suppress(CutcardError):  # The store logs that it is away.
                await self._dealer.carry_out(self.steps.enforce_blocks(Answer()))


def _log_line(request: Request, asker: str) -> str:
    target = for_the_log(request.target) if request.action in ON_A_TABLE else request.target
    return f"admin: {f'{request.action} {target}'.strip()}, from {asker}"


def _checked(request: Request) -> Request:
    """With its target as the dealer writes it."""
    if request.action in ON_AN_ADDRESS:
        return replace(request, target=network_of(request.target))
    if request.action in ON_A_TABLE:
        code = table_code(request.target)
        if not has_the_form_of_a_code(code):
            raise BadMessage(
                f"{quoted(request.target, 20)} is no table's code, which has {CODE_LENGTH} letters and digits"
            )
        return replace(request, target=code)
    if request.target:
        raise BadMessage(f"{request.action} takes no target")
    return request


def _add(whole: Answer, part: Answer) -> None:
    """Lists are joined and counts added up, and a change at any node is a change."""
    for name in Answer.__struct_fields__:
        so_far, more = getattr(whole, name), getattr(part, name)
        if more is not None:
            setattr(whole, name, more if so_far is None else so_far or more if name == "changed" else so_far + more)
