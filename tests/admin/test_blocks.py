"""A blocked address is put out and kept out, until the block is lifted."""

import asyncio

import pytest
from websockets.exceptions import InvalidStatus

from cutcard_client import Disconnected
from cutcard_server.admin import steps
from tests.support.admin import admin, asked
from tests.support.http import fetch


async def gets_in(venue, visitor=None, **options):
    try:
        await venue.wire(additional_headers={"X-Forwarded-For": visitor} if visitor else {}, **options)
    except InvalidStatus as refused:
        assert refused.response.status_code == 403 and b"blocked" in refused.response.body
        return False
    return True


async def test_a_block_closes_its_connections_lasts_through_a_restart_and_can_be_lifted(venue):
    (host,) = await venue.seated(1)
    pest, local = await venue.wire(local_addr=("127.0.0.9", 0)), {"local_addr": ("127.0.0.9", 0)}
    await pest.ok("join", table=host.table, name="pest")
    assert await admin(venue, "block", "127.0.0.9") == {"target": "127.0.0.9/32", "changed": True, "disconnected": 1}
    assert "blocked" in (await pest.closed())[1]
    await host.wait_for("went_away")
    assert not await gets_in(venue, **local) and await gets_in(venue)
    await venue.restart()
    assert not await gets_in(venue, **local)
    assert [each["network"] for each in (await admin(venue, "blocks"))["blocks"]] == ["127.0.0.9/32"]
    assert [(await admin(venue, "unblock", "127.0.0.9"))["changed"] for _ in range(2)] == [True, False]
    assert await gets_in(venue, **local)
    await venue.restart()
    assert await gets_in(venue, **local)


async def test_the_reference_client_stops_at_once_and_says_why(venue):
    (table,) = await venue.tables(1)
    await admin(venue, "block", "127.0.0.1")
    with pytest.raises(Disconnected, match="has blocked this address"):
        await asyncio.wait_for(table.deal(1), 10)


@pytest.mark.parametrize(
    ("blocked", "inside", "outside"),
    [
        ("203.0.113.7", "::ffff:203.0.113.7", "203.0.113.8"),
        (" ::ffff:203.0.113.7 ", "203.0.113.7", "203.0.113.6"),
        ("203.0.113.0/24", "203.0.113.255", "203.0.112.255"),
        ("[2001:DB8:0:1::5]", "2001:db8:0:1:ffff::1", "2001:db8:0:2::5"),
        ("2001:db8::/48", "2001:db8:0:ffff::1", "2001:db8:1::1"),
        ("0.0.0.0/8", "0.0.0.1", "::1"),
    ],
)
async def test_behind_a_proxy_the_visitor_is_blocked_with_its_network(open_venue, blocked, inside, outside):
    venue = await open_venue(proxies=["127.0.0.1"])
    assert await gets_in(venue, inside) and await gets_in(venue, outside)
    assert (await admin(venue, "block", blocked))["disconnected"] == 1
    assert not await gets_in(venue, inside) and await gets_in(venue, outside)
    assert not await gets_in(venue, f"{outside}, {inside}")


async def test_an_operator_who_blocks_its_own_address_can_undo_that(venue):
    await admin(venue, "block", "127.0.0.0/8")
    assert [(await fetch(venue.port, path))[0] for path in ("/", "/healthz", "/readyz")] == [403, 200, 200]
    assert "127.0.0.0/8 has; unblock that" in (await asked(venue, "unblock", "127.0.0.1"))[1]["error"]
    await admin(venue, "unblock", "127.0.0.0/8")
    assert await gets_in(venue)


@pytest.mark.parametrize("text", ["", "example.org", "1.2.3", "1.2.3.4/2", "1.2.3.4/33", "0.0.0.0/0", "::/0", "None"])
async def test_what_is_no_network_or_every_network_is_refused(venue, text):
    assert (await asked(venue, "block", text))[0] == 400
    assert (await admin(venue, "blocks"))["blocks"] == []


async def test_blocks_have_a_limit(venue, monkeypatch):
    monkeypatch.setattr(steps, "MOST_BLOCKS", 2)
    assert [(await asked(venue, "block", f"192.0.2.{n}"))[0] for n in (1, 2, 3, 2)] == [200, 200, 409, 200]
