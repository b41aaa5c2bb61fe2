"""The words for a socket's error."""

import errno
import socket
import ssl

import pytest

from cutcard.system.errors import socket_error_text


def from_windows(number):
    error = OSError(errno.EINVAL, "Der Remotecomputer hat die Netzwerkverbindung abgelehnt")
    error.winerror = number
    return error


@pytest.mark.parametrize(
    ("error", "text"),
    [
        (OSError(errno.ECONNREFUSED, "Connect call failed ('127.0.0.1', 1)"), "Connection refused"),
        (from_windows(1225), "Connection refused"),
        (OSError(f"Multiple exceptions: [Errno {errno.ECONNREFUSED}] Connect call failed, ..."), "Connection refused"),
        (OSError("Multiple exceptions: [WinError 1225] Der Remotecomputer ..."), "Connection refused"),
        (socket.gaierror(8, "nodename nor servname provided"), "nodename nor servname provided"),
        (ssl.SSLError(1, "wrong version number"), "wrong version number"),
        (ConnectionResetError(), "ConnectionResetError"),
    ],
)
def test_the_cause_is_named_whatever_its_number_stands_for(error, text):
    assert socket_error_text(error) == text
