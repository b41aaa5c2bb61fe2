"""Past a limit there is a quick refusal that names it, and everybody else plays on."""

import asyncio
import json
import logging

import msgspec
import pytest
from websockets.exceptions import InvalidStatus
from websockets.frames import Frame, Opcode

from cutcard_server import Limits
from cutcard_server.network.admission import client_of
from tests.support.http import exchange, metrics


async def turned_away(venue, **options):
    with pytest.raises(InvalidStatus) as refusal:
        await venue.wire(**options)
    return refusal.value.response.status_code, bytes(refusal.value.response.body).decode()


async def test_hello_lists_the_limits_in_force(open_venue):
    venue = await open_venue({"piles": 3})
    assert (await venue.wire()).hello == {
        "type": "hello",
        "protocol": 1,
        "limits": msgspec.to_builtins(Limits(piles=3)),
    }


async def test_sizes_and_counts_at_a_table(open_venue):
    venue = await open_venue({"piles": 2, "notes": 1, "watchers": 1, "tables": 1})
    (host,) = await venue.seated(1, name="x" * 40)
    other = await venue.wire()
    await host.ok("deal", count=1, to=["a", "b"])
    await host.ok("note", key="k", value="v" * 1000)
    await host.ok("say", text="x" * 1000)
    await (await venue.wire()).ok("join", table=host.table, watch=True)
    before = await host.ok("look")
    for limit, wire, type, fields in [
        ("name_chars", other, "join", {"table": host.table, "name": "x" * 41}),
        ("chat_chars", host, "say", {"text": "x" * 1001}),
        ("note_chars", host, "note", {"key": "k", "value": "v" * 1001}),
        ("notes", host, "note", {"key": "other", "value": 1}),
        ("piles", host, "deal", {"count": 1, "to": ["a", "c"]}),
        ("piles", host, "move", {"source": "deck", "to": "c", "count": 1}),
        ("watchers", other, "join", {"table": host.table, "watch": True}),
        ("tables", other, "create", {"name": "bo"}),
    ]:
        assert f"limit {limit} " in await wire.refused("limit_reached", type, **fields)
    assert await host.ok("look") == before


@pytest.mark.parametrize("text", ["a\nWARNING forged", "\x1b[2J", "a\x9b2J", "a\u202eb", " "])
async def test_names_chat_and_notes_are_one_plain_line(venue, text):
    (host,) = await venue.seated(1)
    await (await venue.wire()).refused("bad_message", "join", table=host.table, name=text)
    await host.refused("bad_message", "say", text=text)
    await host.refused("bad_message", "note", key=text, value=1)


async def test_no_log_level_shows_a_card_a_token_or_a_name(venue, caplog):
    caplog.set_level(logging.DEBUG)
    host, _ = await venue.seated(2, name="zebedee")
    await host.ok("deal", count=5)
    await host.refused("bad_message", "zebedee")
    logged = " ".join(record.getMessage() for record in caplog.records if record.name != "websockets.client")
    assert any(host.table in record.getMessage() for record in caplog.records), "the client's frames are logged"
    assert not [secret for secret in (host.token, host.table, "zebedee", '"hand:0"') if secret in logged]


async def test_a_rate_limit_lets_each_deal_happen_whole_or_not_at_all(open_venue):
    venue = await open_venue({"commands_per_s": 5, "command_burst": 4})
    host, other = await venue.seated(2)
    for id in range(12):
        await host.send("deal", id=id, count=2)
    replies = [await host.reply() for _ in range(12)]
    assert [reply["id"] for reply in replies] == list(range(12))
    refused = [reply for reply in replies if reply["type"] == "error"]
    assert refused and all(each["code"] == "rate_limited" and "commands_per_s" in each["message"] for each in refused)
    dealt = 2 * (12 - len(refused))
    assert [len(await other.hand()), len(await other.pile("hand:0"))] == [dealt, dealt]
    await asyncio.sleep(refused[-1]["retry_after_ms"] / 1000)
    await host.ok("look")


async def test_a_flood_is_answered_in_slices_between_which_others_play(venue):
    (player,), flooder = await venue.seated(1), await venue.wire()
    count = 4000
    flooder.socket.transport.write(Frame(Opcode.TEXT, b'{"type":"look"}').serialize(mask=True) * count)
    await flooder.reply()
    await player.ok("deal", count=1)
    answered = sum(value for key, value in (await metrics(venue.port)).items() if key[-1] == "look")
    assert answered < count, "the player waited for the whole flood"
    codes = {(await flooder.reply())["code"] for _ in range(count - 1)}
    assert codes == {"not_seated", "rate_limited"}


async def test_a_client_that_never_reads_is_dropped_and_keeps_its_seat(open_venue):
    venue = await open_venue({"unread_bytes": 10_000, "ping_s": 3, "command_burst": 10**6, "chat_chars": 60_000})
    host, deaf = await venue.seated(2)
    deaf.socket.transport.pause_reading()
    for _ in range(2000):
        await host.ok("say", text="x" * 60_000)
        if any(event["type"] == "went_away" for event in host.events[-2:]):
            break
    assert (await metrics(venue.port))["cutcard_slow_readers_dropped_total",] == 1
    assert (await (await venue.wire()).ok("join", token=deaf.token))["seat"] == 1


async def test_a_quiet_tab_stays_seated_and_a_dead_one_is_marked_away(open_venue):
    venue = await open_venue({"ping_s": 0.4})
    host, quiet, dead = await venue.seated(3)
    dead.socket.transport.pause_reading()
    assert (await host.wait_for("went_away"))["place"] == 2
    await host.ok("deal", count=1)
    assert [person["present"] for person in (await quiet.view())["people"]] == [True, True, False]


async def test_guessing_codes_is_slowed_but_locks_nobody_out_of_a_seat(open_venue):
    venue = await open_venue({"failed_joins_per_min": 3})
    (host,), guesser = await venue.seated(1), await venue.wire()
    await guesser.refused("no_such_table", "join", table="22222222")
    await guesser.refused("no_such_table", "record", table="33333333")
    await guesser.refused("bad_token", "join", table=host.table, token="guess")
    for table in ("44444444", host.table):
        assert "failed_joins_per_min" in await guesser.refused("rate_limited", "join", table=table)
        await guesser.refused("rate_limited", "join", table=table, token="guess")
    await guesser.ok("join", table=host.table, token=host.token)


async def test_one_address_creates_only_so_many_tables_a_minute(open_venue):
    venue = await open_venue({"creates_per_min": 1})
    await venue.seated(1)
    assert "creates_per_min" in await (await venue.wire()).refused("rate_limited", "create", name="bo")


async def test_a_private_dealer_creates_only_with_its_key_and_anyone_may_join(open_venue):
    venue = await open_venue(create_key="sésame")
    wire = await venue.wire()
    await wire.refused("not_allowed", "create", name="ada")
    await wire.refused("not_allowed", "create", name="ada", key="sesame")
    await wire.ok("create", name="ada", key="sésame")
    await (await venue.wire()).ok("join", table=wire.table)
    assert "sésame" not in json.dumps(wire.frames, ensure_ascii=False)


@pytest.mark.parametrize(("limit", "status"), [("connections", 503), ("connections_per_address", 429)])
async def test_connections_are_counted_in_and_out(open_venue, limit, status):
    venue = await open_venue({limit: 2})
    host, other = await venue.seated(2)
    other.drop()
    await host.wait_for("went_away")
    await venue.wire()
    found, body = await turned_away(venue)
    assert found == status and f"limit {limit} is 2" in body


async def test_a_handshake_must_finish_in_time(open_venue):
    venue = await open_venue({"handshake_s": 0.05})
    status, _, body = await exchange(venue.port, b"GET / HTTP/1.1\r\nHost")
    assert status == 408 and "handshake_s" in body


async def test_only_own_and_named_origins_connect(open_venue):
    venue = await open_venue(origins=["https://Cards.example/"])
    await venue.wire(origin=f"http://127.0.0.1:{venue.port}")
    await venue.wire(origin="https://cards.example")
    for origin in (
        "https://evil.example",
        "null",
        "http://127.0.0.1:1",
        "https://cards.example.evil.example",
        "http://[",
    ):
        assert (await turned_away(venue, origin=origin))[0] == 403


async def test_a_forwarded_address_is_believed_only_from_a_trusted_proxy(open_venue):
    def forwarded(chain):
        return {"additional_headers": {"X-Forwarded-For": chain}}

    direct = await open_venue({"connections_per_address": 1})
    await direct.wire(**forwarded("192.0.2.1"))
    assert (await turned_away(direct, **forwarded("192.0.2.2")))[0] == 429

    proxied = await open_venue({"connections_per_address": 1}, proxies=["127.0.0.0/8"])
    await proxied.wire(**forwarded("192.0.2.1"))
    await proxied.wire(**forwarded("192.0.2.1, 192.0.2.2, 127.0.0.9"))
    assert (await turned_away(proxied, **forwarded("192.0.2.3, 192.0.2.1")))[0] == 429


def test_an_ipv6_network_is_one_client():
    assert client_of("2001:db8::1") == client_of("2001:db8::2:3") != client_of("2001:db8:0:1::1")
    assert client_of("::ffff:192.0.2.1") == "192.0.2.1"


@pytest.mark.parametrize("form", ["192.0.2.{}:4711", "[2001:db8:{}::1]:4711", "[2001:db8:{}::1]", "2001:db8:{}::1"])
async def test_a_forwarded_address_may_carry_a_port(open_venue, form):
    def forwarded(number):
        return {"additional_headers": {"X-Forwarded-For": f"{form.format(number)}, 127.0.0.1:80"}}

    venue = await open_venue({"connections_per_address": 1}, proxies=["127.0.0.1"])
    await venue.wire(**forwarded(1))
    await venue.wire(**forwarded(2))
    assert (await turned_away(venue, **forwarded(2)))[0] == 429


async def test_an_offer_of_http2_is_ignored(venue):
    offer = b"Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABkAAQCAAAAAAIAAAAA"
    status, _, body = await exchange(venue.port, b"GET / HTTP/1.1\r\nHost: localhost\r\n" + offer + b"\r\n\r\n")
    assert status == 200 and "<html" in body


async def test_retrying_one_wrong_code_token_or_key_locks_nobody_out(open_venue):
    venue = await open_venue({"failed_joins_per_min": 5}, create_key="sesame")
    (ada,), lost = await venue.seated(1, key="sesame"), await venue.wire()
    for _ in range(20):
        await lost.refused("no_such_table", "join", table="AAAAAAAA")
        await lost.refused("bad_token", "join", token="an old token")
        await lost.refused("not_allowed", "create", name="bo", key="barley")
    await (await venue.wire()).ok("join", table=ada.table)
