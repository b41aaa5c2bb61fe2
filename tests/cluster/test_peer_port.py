"""The port at which nodes reach each other gives nothing to anyone who lacks their secret."""

import asyncio
import random
from contextlib import suppress

import pytest

from cutcard_server.cluster.peer_link import CommandFrame, Opened, PeerLink
from cutcard_server.store import StoreError
from tests.support.loads import until
from tests.support.postgres import query

NONCE_BYTES = 32


class Caller:
    def __init__(self):
        self.messages, self.ended = [], False
        self.message_received = self.messages.append

    def link_broken(self):
        self.ended = True


async def peer_address(database):
    ((address,),) = await query(database, "SELECT address FROM cutcard.nodes")
    return address, int(address.rpartition(":")[2])


@pytest.mark.parametrize("wrong", [None, "secret", "address"])
async def test_only_a_proof_of_the_secret_made_for_this_node_is_answered(open_nodes, database, wrong):
    (node,) = await open_nodes(1)
    (address, port), caller = await peer_address(database), Caller()
    secret = bytes(32) if wrong == "secret" else node.store.secret
    link = PeerLink(caller, secret, "127.0.0.1:1" if wrong == "address" else address, 60, dialing=True)
    link.send(Opened(0, "127.0.0.1", None))
    link.send(CommandFrame(0, b'{"type":"tables"}', True))
    await asyncio.get_running_loop().create_connection(lambda: link, "127.0.0.1", port)
    await until(lambda: caller.ended or caller.messages)
    assert (len(caller.messages), caller.ended) == ((0, True) if wrong else (1, False))
    link.abort()


@pytest.mark.parametrize(
    "sent", [b"", b"GET / HTTP/1.1\r\n\r\n", random.Random(1).randbytes(100_000)], ids=["silence", "HTTP", "garbage"]
)
async def test_anything_else_gets_a_nonce_and_is_dropped(open_nodes, database, sent):
    (node,) = await open_nodes(1, lease_s=1)
    reader, writer = await asyncio.open_connection("127.0.0.1", (await peer_address(database))[1])
    async with asyncio.timeout(20):
        await reader.readexactly(NONCE_BYTES)
        writer.write(sent)
        with suppress(ConnectionError):
            assert await reader.read(1) == b""
    writer.close()
    await (await node.wire()).ok("games")


async def test_an_address_that_no_other_node_could_dial_is_refused(open_nodes):
    with pytest.raises(StoreError, match="give --peer-host its private address"):
        await open_nodes(1, peer_host="0.0.0.0")
