"""The protocol without the library, on websockets and msgpack alone: python bare_client.py [ADDRESS]"""

import itertools
import sys

import msgpack
from websockets.sync.client import connect

address = sys.argv[1] if len(sys.argv) > 1 else "ws://127.0.0.1:8765"
ids = itertools.count(1)


def ask(socket, **command):
    """Send a command and return its reply. The events that it caused arrive first."""
    socket.send(msgpack.packb({"id": next(ids), **command}))
    while True:
        message = msgpack.unpackb(socket.recv())
        if message["type"] == "ok":
            return message
        if message["type"] == "error":
            sys.exit(f"{message['code']}: {message['message']}")
        print("event", message["seq"], message["type"])


# Without proxy=None, websockets sends even a loopback address through the proxy that the environment names.
with connect(address, subprotocols=["cutcard.v1.msgpack"], proxy=None) as socket:
    print("protocol", msgpack.unpackb(socket.recv())["protocol"])
    welcome = ask(socket, type="create", name="bare")
    ask(socket, type="deal", count=5)
    piles = ask(socket, type="look")["view"]["piles"]
    print("hand", *piles[f"hand:{welcome['seat']}"])
    print("deck", len(piles["deck"]), "cards, of which we see", sum(card is not None for card in piles["deck"]))
    ask(socket, type="leave")
