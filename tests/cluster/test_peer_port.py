"""The link between nodes, and its port, give nothing to anyone who lacks their secret."""

import asyncio
import random
import ssl
from contextlib import closing, suppress

import pytest

from cutcard_server.cluster.peer_link import CommandFrame, Opened, PeerLink
from cutcard_server.network.self_signed import self_signed
from cutcard_server.store import StoreError
from tests.support.loads import until
from tests.support.postgres import query
from tests.support.tunnel import Tunnel

ALERT_BYTES = 7


class Caller:
    def __init__(self):
        self.messages, self.ended = [], False
        self.message_received = self.messages.append

    def link_broken(self):
        self.ended = True


async def peer_port(database):
    ((address,),) = await query(database, "SELECT address FROM cutcard.nodes")
    return int(address.rpartition(":")[2])


async def send_other_nodes_to(port, database):
    await query(database, "UPDATE cutcard.nodes SET address = $1", f"127.0.0.1:{port}")


async def test_what_passes_between_nodes_cannot_be_read_on_the_way(open_nodes, database):
    (owner,) = await open_nodes(1, lease_s=600)
    (host,) = await owner.seated(1)
    async with Tunnel(await peer_port(database)) as tunnel:
        await send_other_nodes_to(tunnel.port, database)
        guest = await (await open_nodes(1))[0].wire()
        await guest.ok("join", table=host.table, name="bo the guest")
        await guest.ok("say", text="for the table alone")
    assert tunnel.carried
    for secret in (host.table, guest.token, "bo the guest", "for the table alone"):
        assert secret.encode() not in tunnel.carried


async def test_a_node_tells_nothing_to_a_port_that_lacks_the_secret(open_nodes, database):
    (owner,), (relay,), heard = await open_nodes(1, lease_s=600), await open_nodes(1), []
    (host,), guest = await owner.seated(1), await relay.wire()
    stranger = await asyncio.start_server(
        lambda *ends: heard.append(ends), "127.0.0.1", 0, ssl=self_signed(bytes(32))[0]
    )
    with closing(stranger):
        await send_other_nodes_to(stranger.sockets[0].getsockname()[1], database)
        await guest.send("join", table=host.table)
        assert (await guest.closed())[0] == 1012 and not heard


@pytest.mark.parametrize("certificate", ["the cluster's", "another", "none"])
async def test_only_a_holder_of_the_secret_is_answered(open_nodes, database, certificate):
    (node,), caller = await open_nodes(1), Caller()
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if certificate != "none":
        context, _ = self_signed(bytes(32) if certificate == "another" else node.store.secret, server_side=False)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    link = PeerLink(caller, context, 60)
    link.send(Opened(0, "127.0.0.1", None))
    link.send(CommandFrame(0, b'{"type":"tables"}', True))
    await asyncio.get_running_loop().create_connection(lambda: link, "127.0.0.1", await peer_port(database))
    await until(lambda: caller.ended or caller.messages)
    assert (len(caller.messages), caller.ended) == ((1, False) if certificate == "the cluster's" else (0, True))
    link.abort()


@pytest.mark.parametrize(
    "sent", [b"", b"GET / HTTP/1.1\r\n\r\n", random.Random(1).randbytes(100_000)], ids=["silence", "HTTP", "garbage"]
)
async def test_anything_else_is_dropped(open_nodes, database, sent):
    (node,) = await open_nodes(1, lease_s=1)
    reader, writer = await asyncio.open_connection("127.0.0.1", await peer_port(database))
    writer.write(sent)
    async with asyncio.timeout(20):
        with suppress(ConnectionError):
            assert len(await reader.read()) <= ALERT_BYTES
    writer.close()
    await (await node.wire()).ok("games")


async def test_an_address_that_no_other_node_could_dial_is_refused(open_nodes):
    with pytest.raises(StoreError, match="give --peer-host its private address"):
        await open_nodes(1, peer_host="0.0.0.0")
