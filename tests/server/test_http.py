"""What the dealer's port answers besides a websocket."""

import pytest

from cutcard_tools.child_dealer import METRICS_KEY
from tests.support.http import exchange, fetch, metrics


async def test_healthz_answers_get_and_head(venue):
    assert (await fetch(venue.port, "/healthz?probe=1"))[::2] == (200, "ok\n")
    assert (await fetch(venue.port, "/healthz", "HEAD"))[::2] == (200, "")
    assert (await exchange(venue.port, b"GET /healthz HTTP/1.0\r\n\r\n"))[0] == 200


async def test_a_preview_of_the_invite_link_changes_nothing_and_confirms_no_code(venue):
    (host,) = await venue.seated(1)
    before = await host.ok("look")
    real, guessed = await fetch(venue.port, f"/t/{host.table}"), await fetch(venue.port, "/t/22222222")
    assert real[::2] == guessed[::2] == (await fetch(venue.port, "/"))[::2]
    assert await host.ok("look") == before


@pytest.mark.parametrize(
    ("request_bytes", "status"),
    [
        (b"GET /../../etc/passwd HTTP/1.1\r\n\r\n", 404),
        (b"POST / HTTP/1.1\r\n\r\n", 405),
        (b"POST / HTTP/1.1\r\nContent-Length: 2\r\n\r\nhi", 400),
        (b"\x16\x03\x01 hello\r\n", 400),
        (b"GET / HTTP/1.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n\r\n", 400),
        (b"GET /" + b"x" * 9000 + b" HTTP/1.1\r\n\r\n", 414),
        (b"GET / HTTP/1.1\r\n" + (b"X: " + b"x" * 4000 + b"\r\n") * 30, 431),
    ],
    ids=lambda value: str(value) if isinstance(value, int) else "",
)
async def test_a_wrong_request_gets_a_status_and_no_traceback(venue, caplog, request_bytes, status):
    assert (await exchange(venue.port, request_bytes))[0] == status
    assert not caplog.records


async def test_metrics_count_what_happened_and_name_nobody(venue):
    host, _ = await venue.seated(2, name="zebedee")
    await host.ok("deal", count=1)
    await host.refused("not_enough_cards", "deal", count=50)
    await host.refused("bad_message", "zebedee")
    found = await metrics(venue.port)
    assert found["cutcard_connections",] == 2 and found["cutcard_tables",] == 1
    assert {key[1:]: value for key, value in found.items() if key[0] == "cutcard_commands_total"} == {
        ("ok", "create"): 1,
        ("ok", "join"): 1,
        ("ok", "deal"): 1,
        ("not_enough_cards", "deal"): 1,
        ("bad_message", "unreadable"): 1,
    }
    assert found["cutcard_command_seconds_count",] == 5 and found["cutcard_commit_seconds_count",] == 3
    assert found["cutcard_command_seconds_sum",] > 0 and ("cutcard_loop_lag_seconds_count",) in found
    _, _, body = await fetch(venue.port, "/metrics", key=METRICS_KEY)
    assert host.table not in body and "zebedee" not in body


@pytest.mark.parametrize("key", [None, "", "None", "é", METRICS_KEY[:-1]], ids=["no", "empty", "None", "odd", "wrong"])
async def test_metrics_need_their_key_even_on_this_machine(open_venue, key):
    for venue in (await open_venue(), await open_venue(metrics_key=None), await open_venue(metrics_key="")):
        status, _, body = await fetch(venue.port, "/metrics", key=key)
        assert status == 401 and "cutcard_" not in body
