"""The listener that Windows needs, on this system's loop. tests/platforms has it on Windows' own."""

import asyncio
import errno
import socket

import pytest

from cutcard_server.network import listener


@pytest.fixture(autouse=True)
def as_on_windows(monkeypatch):
    monkeypatch.setattr(listener, "_loses_its_listener", lambda loop: True)


def fail_first_accepts(monkeypatch, *numbers):
    errors, accept = [OSError(number, "") for number in numbers], socket.socket.accept

    def failing(listening):
        if errors:
            raise errors.pop()
        return accept(listening)

    monkeypatch.setattr(socket.socket, "accept", failing)


async def test_a_connection_that_fails_while_being_accepted_costs_nobody_else_anything(venue, monkeypatch, caplog):
    fail_first_accepts(monkeypatch, *[errno.ECONNRESET, errno.ECONNABORTED, errno.ENOTCONN] * 50)
    await venue.seated(2)
    assert not caplog.records


async def test_accepting_resumes_after_the_system_had_no_room(venue, monkeypatch, caplog):
    monkeypatch.setattr(listener, "RETRY_S", 0)
    fail_first_accepts(monkeypatch, errno.EMFILE)
    await venue.seated(1)
    assert caplog.messages == ["cannot accept a connection: Too many open files"]


async def test_stopping_frees_the_port_at_once(venue):
    (host,) = await venue.seated(1)
    await venue.stop()
    with pytest.raises(ConnectionRefusedError):
        await asyncio.open_connection("127.0.0.1", venue.port)
    await venue.start()
    await (await venue.wire()).ok("join", token=host.token)
