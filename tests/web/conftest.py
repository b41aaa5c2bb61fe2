"""One Chromium and one dealer for the whole run, and visitors who each have a browser profile of their own."""

import shutil

import pytest
import pytest_asyncio
from playwright.async_api import async_playwright

from cutcard_tools.child_dealer import LocalServer
from tests.support.wire import Wire
from tests.web.visitor import CHROMIUM_FLAGS, Visitor


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def chromium():
    if (path := shutil.which("chromium")) is None:
        pytest.skip("there is no chromium on PATH")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)
        yield browser
        await browser.close()


@pytest.fixture(scope="session")
def dealer(chromium):
    with LocalServer("--memory", "--limit", "notice_s=0.2") as server:
        yield server


@pytest_asyncio.fixture(loop_scope="session")
async def visit(chromium, dealer):
    """`await visit("/", size=PHONE)`. The test fails on a page error, a CSP violation or a foreign request."""
    visitors = []

    async def arrive(address="/", **options):
        visitors.append(visitor := await Visitor.arrive(chromium, dealer.port, address, **options))
        return visitor

    yield arrive
    for visitor in visitors:
        await visitor.page.context.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []


@pytest_asyncio.fixture(loop_scope="session")
async def wire(dealer):
    """`await wire("create", **fields)`: a program at a table."""
    wires = []

    async def arrive(type, **fields):
        wires.append(new := await Wire.open(dealer.url))
        await new.ok(type, **fields)
        return new

    yield arrive
    for each in wires:
        each.drop()


@pytest_asyncio.fixture(loop_scope="session")
async def seated(visit, wire):
    """`await seated(others=1, bots=0, browser={...}, **create)`: a visitor who hosts, and the other seats' wires."""

    async def sit(others=0, bots=0, browser=None, **create):
        host = await wire("create", **{"name": "ada"} | create)
        guests = [await wire("join", table=host.table, name=f"player {seat}") for seat in range(1, others + 1)]
        for _ in range(bots):
            await host.ok("bot")
        visitor = await visit(f"/t/{host.table}#{host.token}", **browser or {})
        await visitor.prompt.wait_for()
        return visitor, *guests

    return sit
