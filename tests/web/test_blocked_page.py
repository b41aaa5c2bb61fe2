"""The page of a player whose address the operator blocks."""

import pytest
from playwright.async_api import expect

from tests.support.admin import admin
from tests.support.wire import Wire
from tests.web.visitor import LAN_NAME, PHONE


@pytest.mark.slow
@pytest.mark.asyncio(loop_scope="session")
async def test_it_says_why_and_returns_once_the_block_is_lifted(visit, serve_process):
    dealer = serve_process("--memory")
    await (host := await Wire.open(dealer.url)).ok("create", name="ada")
    bo = await (await visit(f"http://{LAN_NAME}:{dealer.port}/t/{host.table}", size=PHONE)).sit("bo")
    await admin(dealer, "block", "127.0.0.1")
    await expect(toast := bo.page.locator(".toast")).to_contain_text("has blocked your address")
    await admin(dealer, "unblock", "127.0.0.1")
    await expect(toast).to_have_count(0)
