"""A dealer that does TLS itself limits each address from its first byte, and otherwise behaves as one without."""

import asyncio
import json
import socket
import ssl
from contextlib import suppress

import pytest
import trustme
from websockets.exceptions import InvalidStatus
from websockets.frames import Frame, Opcode

from cutcard_server.network import paced_socket
from cutcard_server.quota import input_budget
from tests.support.heavy import fill_notes
from tests.support.loads import until


@pytest.fixture(scope="module", params=["TLSv1_2", "TLSv1_3"])
def contexts(request):
    authority = trustme.CA()
    serving, trusting = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH), ssl.create_default_context()
    authority.issue_cert("127.0.0.1").configure_cert(serving)
    authority.configure_trust(trusting)
    trusting.maximum_version = ssl.TLSVersion[request.param]
    return serving, trusting


@pytest.fixture
def secure_venue(open_venue, contexts):
    return lambda **limits: open_venue(limits, tls=contexts[0])


@pytest.fixture
def trusting(contexts):
    return contexts[1]


async def test_the_largest_frame_arrives_and_a_large_view_comes_back(secure_venue, trusting):
    wire = await (await secure_venue()).wire(ssl=trusting)
    await wire.ok("create", name="ada")
    await fill_notes(wire)
    await wire.socket.send(json.dumps({"type": "look"}).ljust(65_536))
    assert len((await wire.reply())["view"]["notes"]) == 64
    await wire.socket.close()
    assert wire.socket.close_code == 1000


@pytest.mark.parametrize("extra", [-1, 0, 1])
async def test_a_frame_of_about_one_slice_is_answered_without_more_input(secure_venue, trusting, extra):
    wire = await (await secure_venue()).wire(ssl=trusting)
    await wire.socket.send(json.dumps({"type": "tables"}).ljust(paced_socket.SLICE_BYTES - 8 + extra))
    assert (await wire.reply())["type"] == "ok"
    await wire.ok("tables")


async def test_a_record_full_of_commands_is_read_a_slice_at_a_time(secure_venue, trusting, monkeypatch):
    venue = await secure_venue()
    wire = await venue.wire(ssl=trusting)
    await wire.ok("create", name="ada")
    dealer, waiting = venue.server._dealer, []
    receive = dealer.receive
    monkeypatch.setattr(dealer, "receive", lambda at, *frame: (waiting.append(len(at.inbox)), receive(at, *frame)))
    wire.socket.transport.write(Frame(Opcode.TEXT, b'{"type":"look"}').serialize(mask=True) * 500)
    assert [(await wire.reply())["type"] for _ in range(500)] == ["ok"] * 500
    assert max(waiting) < 200


async def test_a_connection_counts_against_its_address_before_its_handshake(secure_venue, trusting):
    venue = await secure_venue(connections_per_address=2)
    silent = [await asyncio.open_connection("127.0.0.1", venue.port) for _ in range(2)]
    with pytest.raises(InvalidStatus) as refusal:
        await venue.wire(ssl=trusting)
    assert refusal.value.response.status_code == 429
    assert b"connections_per_address is 2" in refusal.value.response.body
    for _, writer in silent:
        writer.close()


async def test_a_handshake_waits_for_its_address_to_have_time(secure_venue, trusting, monkeypatch):
    venue, waiting = await secure_venue(), []
    with monkeypatch.context() as spent:
        spent.setattr(input_budget.InputBudget, "allows", lambda self, now, small: False)
        spent.setattr(input_budget.InputBudget, "wait", lambda self, reader: waiting.append(reader))
        connecting = asyncio.create_task(asyncio.open_connection("127.0.0.1", venue.port, ssl=trusting))
        await until(lambda: waiting)
        assert not connecting.done()
    waiting[0].read_next()
    (await connecting)[1].close()


@pytest.mark.parametrize(
    "sent", [b"", b"\x16\x03\x01\x02", b"GET / HTTP/1.1\r\n\r\n"], ids=["nothing", "half", "plain"]
)
async def test_a_peer_that_does_not_speak_tls_is_closed_and_told_nothing_in_clear(secure_venue, trusting, sent, caplog):
    venue = await secure_venue(handshake_s=0.5)
    reader, writer = await asyncio.open_connection("127.0.0.1", venue.port)
    writer.write(sent)
    async with asyncio.timeout(20):
        assert b"HTTP" not in await reader.read()
    writer.close()
    await (await venue.wire(ssl=trusting)).ok("tables")
    assert not caplog.records


async def test_a_page_arrives_whole_and_ends_with_the_close_alert(secure_venue, trusting):
    venue = await secure_venue()

    def get():
        with (
            socket.create_connection(("127.0.0.1", venue.port), 20) as raw,
            trusting.wrap_socket(raw, server_hostname="127.0.0.1", suppress_ragged_eofs=False) as secure,
        ):
            secure.sendall(b"GET / HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
            return secure.makefile("rb").read()

    assert (await asyncio.to_thread(get)).rstrip().endswith(b"</html>")


async def test_a_peer_that_ends_tls_has_its_last_command_carried_out(secure_venue, trusting):
    venue = await secure_venue()
    ada, bo = await venue.wire(ssl=trusting), await venue.wire(ssl=trusting)
    await ada.ok("create", name="ada")
    await bo.ok("join", table=ada.table, name="bo")
    await bo.send("say", text="goodbye")
    bo.socket.transport.close()
    assert (await ada.wait_for("said"))["text"] == "goodbye"
    assert (await ada.wait_for("went_away"))["place"] == 1


async def test_a_request_that_comes_with_the_close_alert_is_answered(secure_venue, trusting):
    reader, writer = await asyncio.open_connection("127.0.0.1", (await secure_venue()).port)
    incoming, outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
    secure = trusting.wrap_bio(incoming, outgoing, server_hostname="127.0.0.1")
    async with asyncio.timeout(20):
        while not secure.version():
            with suppress(ssl.SSLWantReadError):
                secure.do_handshake()
                break
            writer.write(outgoing.read())
            incoming.write(await reader.read(65_536))
        secure.write(b"GET /healthz HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
        with suppress(ssl.SSLWantReadError):
            secure.unwrap()
        writer.write(outgoing.read())
        incoming.write(await reader.read())
    writer.close()
    assert secure.read().startswith(b"HTTP/1.1 200")
