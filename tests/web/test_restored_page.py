"""The page at a dealer whose store has gone back in time, or is damaged."""

import json
import re

import msgspec
import pytest
from playwright.async_api import expect

from cutcard.fairness.checker import RESTORED
from tests.support import outside_checker as outside
from tests.support.data_folder import back_up, damage, over_the_database
from tests.support.node import javascript
from tests.support.wire import Wire
from tests.web.test_page_client import RELOAD, Page
from tests.web.visitor import LAN_NAME, PHONE

DRAW = {"from": "deck", "to": "hand:1", "count": 1}


async def record_of(venue, wire):
    entries = [entry async for entry in (await venue.client()).record(wire.table, wire.token)]
    return json.loads(msgspec.json.encode(entries))


@pytest.mark.parametrize("reloaded", [False, True])
async def test_the_client_takes_a_fresh_view_and_says_what_is_unproved(venue, tmp_path, reloaded):
    async with javascript() as js:
        host = await (page := Page(js, venue)).beside()
        await host.ok("deal", count=1)
        back_up(venue.folder, tmp_path / "backup")
        await host.ok("deal", count=2)
        await page.send("look")
        await js("globalThis.awake = globalThis.fetch; globalThis.fetch = () => new Promise(() => {})")
        if reloaded:
            await js(RELOAD)
        await venue.stop()
        if not reloaded:
            await js("await ada.until(({ connection }) => !connection.at(-1))")
            await js("globalThis.late = ada.send({ type: 'move', ...draw }).catch((e) => e.message)", draw=DRAW)
        over_the_database(venue.folder, tmp_path / "backup")
        await venue.start()
        token, host = host.token, await venue.wire()
        await host.ok("join", token=token)
        for _ in range(4):  # The new history passes the seq that the page has reached.
            await host.ok("deal", count=1)
        await js("globalThis.fetch = awake")
        if reloaded:
            await page.sit("join", token=page.place["token"])
        else:
            assert "restored from a backup" in await js("return late")
        assert await page.is_current() and len(await js("return ada.session.view.piles['hand:1']")) == 5

        await host.ok("gather")
        await host.ok("deal", count=1)
        await page.send("look")
        await js(RELOAD)
        told = await js("return ada.told.verdict")
        assert "missed" in await js(
            "globalThis.ada = open(url); return ada.send(join)",
            url=venue.url,
            join={"type": "join", "token": page.place["token"]},
        )
        await host.ok("gather")
        told += await js("return (await ada.until(({ verdict }) => verdict.at(-1)?.round === 2)).verdict")
        assert [(each["status"], each["reasons"]) for each in told] == [("unchecked", [RESTORED])] * 2 + [
            ("verified", [])
        ]
    findings = outside.check(await record_of(venue, host))
    assert [(each.restored, len(each.proved)) for each in findings] == [(True, 0), (False, 1)]


async def test_the_outside_checker_goes_on_after_damaged_history(venue, monkeypatch):
    monkeypatch.setattr("cutcard_server.journal.entries.SNAPSHOT_ENTRIES", 10)
    (ada,) = await venue.seated(1)
    for _ in range(3):
        await ada.ok("deal", count=1)
        for value in range(10):
            await ada.ok("note", key="count", value=value)
        await ada.ok("gather")
    await venue.stop()
    damage(venue.folder, "entries", 17)
    await venue.start()
    record = await record_of(venue, ada)
    assert [entry["type"] for entry in record].count("start") == 2
    assert [len(each.proved) for each in outside.check(record)] == [1, 0, 1]


@pytest.mark.slow
@pytest.mark.asyncio(loop_scope="session")
@pytest.mark.parametrize("closed", [False, True])
async def test_the_log_of_a_lost_history_is_dropped(visit, serve_process, tmp_path, closed):
    dealer = serve_process("--data", folder := tmp_path / "data")
    host = await Wire.open(dealer.url)
    await host.ok("create", name="ada")
    bo = await (await visit(link := f"http://{LAN_NAME}:{dealer.port}/t/{host.table}", size=PHONE)).sit("bo")
    await host.ok("deal", count=1)
    back_up(folder, tmp_path / "backup")
    await host.ok("note", key="lost", value=1)
    await host.ok("deal", count=2)
    await bo.cards(3)
    if closed:
        await bo.page.goto("about:blank")
    host.drop()
    dealer.stop()
    over_the_database(folder, tmp_path / "backup")
    serve_process("--data", folder, port=dealer.port)
    token, host = host.token, await Wire.open(dealer.url)
    await host.ok("join", token=token)
    for _ in range(3):
        await host.ok("deal", count=1)
    if closed:
        await bo.page.goto(link)
    await expect(bo.page.get_by_role("alert")).to_contain_text("restored from a backup")
    await bo.cards(4)
    await expect(bo.log).to_contain_text(re.compile("ada deals 1 card each.*is restored from a backup.*ada deals"))
    await expect(bo.log).not_to_contain_text(re.compile("lost|2 cards each"))
    await host.ok("gather")
    await bo.press("Not fully checked")
    await expect(bo.dialog.get_by_role("heading", level=3)).to_have_text(
        ["Round 1: not fully checked", "Round 1, before the restore: not fully checked"]
    )
    host.drop()


@pytest.mark.slow
@pytest.mark.asyncio(loop_scope="session")
async def test_a_round_from_before_damaged_history_can_be_stepped_through(visit, serve_process, tmp_path):
    dealer = serve_process("--data", tmp_path, "--no-fsync", "--limits", "load")
    ada = await Wire.open(dealer.url)
    await ada.ok("create", name="ada")
    await ada.ok("deal", count=1)
    await ada.ok("gather")
    for _ in range(1200):
        await ada.ok("say", text="hm")
    ada.drop()
    dealer.stop()
    damage(tmp_path, "entries", 790)
    dealer = serve_process("--data", tmp_path)
    ada = await visit(f"http://{LAN_NAME}:{dealer.port}/t/{ada.table}#{ada.token}")
    await ada.press("Menu", "Earlier rounds")
    await expect(ada.dialog).to_contain_text("The deck is shuffled")
