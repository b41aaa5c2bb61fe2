"""A connection that delays, repeats and loses frames. It is the client's socket and the dealer's line."""

import asyncio
import json
from collections import deque

import msgpack
from websockets.exceptions import ConnectionClosed
from websockets.frames import Close

from cutcard_server.dealer.maintenance import RECONNECT_S
from cutcard_server.dealer.session import WINDOW_BYTES
from tests.simulation.ledger import require
from tests.simulation.oracles import UNCOUNTED, is_counted

LATENCY_S = 0.01
READ_BYTES_PER_S = 1_000_000
FAIR_S = 1
"""Away from the neighbour's tables, a command is answered within this, however slow the store is."""

NOTICE_S = 2
"""The longest that an end takes to notice that the connection broke."""


def _payloads(data):
    while data:
        start = {126: 4, 127: 10}.get(data[1], 2)
        end = start + (int.from_bytes(data[2:start]) or data[1])
        yield data[start:end]
        data = data[end:]


class _Lane:
    """One direction. What is not lost arrives in order."""

    def __init__(self, rng):
        self._rng, self._last, self._loop = rng, 0.0, asyncio.get_running_loop()
        self._on_the_way = deque()
        self.open = True

    def put(self, arrive, *what):
        if self.open:
            self._on_the_way.append((arrive, what))
            self._last = max(self._last, self._loop.time() + self._rng.uniform(0, LATENCY_S))
            self._loop.call_at(self._last, self._arrive)

    def _arrive(self):
        if self._on_the_way:
            arrive, what = self._on_the_way.popleft()
            arrive(*what)

    def cut(self):
        self.open = False
        self._on_the_way.clear()


class _Line:
    """Its reader takes `READ_BYTES_PER_S`. The heavy neighbour's may stop reading for a while."""

    def __init__(self, send, close):
        self._send, self.close = send, close
        self._time = asyncio.get_running_loop().time
        self._unread, self._since = 0, 0.0
        self.was_deaf = False

    def send(self, data):
        self._unread = self.buffered() + len(data)
        self._since = max(self._since, self._time())
        self._send(data)
        return self.buffered()

    def stop_reading(self, seconds):
        self._unread, self._since, self.was_deaf = self.buffered(), self._time() + seconds, True

    def buffered(self):
        return max(0, self._unread - int(max(0, self._time() - self._since) * READ_BYTES_PER_S))

    def writable(self):
        return self.buffered() < WINDOW_BYTES


class Connection:
    def __init__(self, world, codec, address):
        self._world, self._dealer, self._text = world, world.dealer, codec.text
        self._decode = json.loads if codec.text else msgpack.unpackb
        self._up, self._down = _Lane(world.rng), _Lane(world.rng)
        self._received = asyncio.Queue()
        self._closed = None
        self._asked = deque()
        self._acknowledged = deque(maxlen=100)
        self._key = None
        self._cut_waits_s = {}
        """How long each call may hold up the command that is to be answered next, by the call's seq."""
        self._heavy = address == "heavy"
        self._waiting_since, self._near_the_neighbour = None, False
        self._line = _Line(self._dealer_sends, self._dealer_closes)
        self._session = self._dealer.connect(self._line, address, codec)
        world.connections.append(self)

    async def send(self, message, *, text):
        if self._closed:
            raise self._closed
        self._up.put(self._reach_dealer, message)

    async def recv(self, decode):
        if isinstance(frame := await self._received.get(), ConnectionClosed):
            self._received.put_nowait(frame)
            raise frame
        return frame

    async def close(self):
        self._client_notices(None)
        self._up.put(self._dealer_notices)

    def drop(self, *, replies_only=False):
        """Break. Each end finds out in its own time, so the client is often back before the dealer knows."""
        rng, later = self._world.rng, asyncio.get_running_loop().call_later
        self._down.cut()
        later(rng.uniform(0, 0.1) if replies_only else 0, self._up.cut)
        later(0.1 + NOTICE_S * rng.random() ** 4, self._client_notices, None)
        later(0.1 + NOTICE_S * rng.random() ** 2, self._dealer_notices)

    def lose_dealer(self):
        """The dealer has died. What it had already written may yet arrive."""
        self._session = None
        self._up.cut()
        if self._world.rng.random() < 0.5:
            self._down.put(self._client_notices, None)
        else:
            self.drop()

    def _reach_dealer(self, frame):
        world, command = self._world, self._decode(frame)
        if not self._session:
            return
        counted = command["type"] not in UNCOUNTED
        # The client never hears of the extra copy, so only the reply to the last one is passed on.
        if counted and world.strikes("repeated frame"):
            self._hand_over(frame, command, extra=True)
        self._hand_over(frame, command, extra=False)
        staying = not any(asked["type"] in ("create", "join") for asked, *_ in self._asked)
        if self._acknowledged and staying and world.strikes("old frame"):
            self._hand_over(*world.rng.choice(self._acknowledged), extra=True)
        if counted and world.strikes("lost reply"):
            self.drop(replies_only=True)

    def note_a_wait_for_cuts(self):
        if self._session and self._session.held and (loaded := self._session.loaded):
            late_s = max(0, loaded.loaded_at + RECONNECT_S - self._dealer.now)
            self._cut_waits_s.setdefault(loaded.table.called_at, self._dealer.limits.cut_s + late_s)

    def _hand_over(self, frame, command, *, extra):
        self._world.note(">", frame)
        self._world.oracles.offered(self._key, command)
        self._near_the_neighbour |= command.get("table") in self._world.heavy_tables
        if not self._asked:
            self._waiting_since = asyncio.get_running_loop().time()
        if self._heavy and self._world.strikes("neighbour stops reading"):
            self._line.stop_reading(self._world.rng.choice([0.5, 8]))
        self._asked.append((command, frame, extra))
        self._dealer.receive(self._session, frame, self._text)

    def _dealer_sends(self, data):
        with self._world.watching():
            for payload in _payloads(data):
                self._world.note("<", payload)
                if self._check(self._decode(payload)):
                    self._down.put(self._reach_client, payload)

    def _check(self, message):
        """Whether the frame is the client's to read."""
        if message["type"] == "hello":
            return True
        command, frame, extra = None, None, False
        if message["type"] in ("ok", "error"):
            require(self._asked, "Once", "nothing asked for", message)
            command, frame, extra = self._asked.popleft()
            self._check_wait(message)
            self._world.tally[message.get("code", f"ok {command['type']}")] += 1
        superseded = extra and bool(self._asked) and self._asked[0][0] is command
        key = self._world.oracles.told(self._key, message, command, superseded)
        if key != self._key:
            self._key = key
            self._acknowledged.clear()
        elif message["type"] == "ok" and is_counted(command) and not extra:
            self._acknowledged.append((frame, command))
        return not extra

    def _check_wait(self, reply):
        now = asyncio.get_running_loop().time()
        waited, self._waiting_since = now - self._waiting_since, now
        self._near_the_neighbour |= reply.get("table") in self._world.heavy_tables
        if self._heavy:
            self._world.tally["neighbour held back"] += waited > FAIR_S / 2
        elif not self._near_the_neighbour:
            cuts_s, self._cut_waits_s = sum(self._cut_waits_s.values()), {}
            require(
                waited <= FAIR_S + cuts_s, "Fair", "a player away from the neighbour waited", waited, "s for", reply
            )

    def _dealer_closes(self, code, reason):
        if "stopped reading" in reason:
            self._world.tally["dropped for not reading"] += 1
            with self._world.watching():
                require(self._line.was_deaf, "Fair", "a client that reads was dropped:", reason)
        self._world.tally["table evicted for its size"] += "table_bytes_per_address" in reason
        self._world.tally[f"close {code}"] += 1
        self._down.put(self._client_notices, Close(code, reason))
        self._down.open = False
        asyncio.get_running_loop().call_soon(self._dealer_notices)

    def _reach_client(self, payload):
        if not self._closed:
            self._world.stirred = True
            self._received.put_nowait(payload)

    def _client_notices(self, close):
        if not self._closed:
            self._closed = ConnectionClosed(close, None)
            self._received.put_nowait(self._closed)

    def _dealer_notices(self):
        if session := self._session:
            self._session = None
            self._world.connections.remove(self)
            self._dealer.disconnect(session)
