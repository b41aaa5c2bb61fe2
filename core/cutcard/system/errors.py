"""Why a socket failed, in the same few words on every system."""

import ctypes
import os
import re
import sys

_ON_WINDOWS = {
    64: "Connection reset by peer",
    121: "Connection timed out",
    1225: "Connection refused",
    1231: "Network is unreachable",
    1232: "No route to host",
    10013: "Permission denied",
    10048: "Address already in use",
    10049: "Cannot assign requested address",
    10051: "Network is unreachable",
    10054: "Connection reset by peer",
    10060: "Connection timed out",
    10061: "Connection refused",
    10065: "No route to host",
}
"""Windows' own sentences for these are long, and in the user's language."""

_FIRST_WINSOCK_ERROR = 10_000

# When every address of a name fails, asyncio joins the errors' texts and drops their numbers.
_FIRST_OF_SEVERAL = re.compile(r"Multiple exceptions: \[(Errno|WinError) ([0-9]+)\]")


def socket_error_text(error: OSError) -> str:
    """The cause alone, without the number and address that asyncio adds.

    >>> socket_error_text(OSError(10048, "error while attempting to bind on address ('127.0.0.1', 8765)"))
    'Address already in use'
    """
    if why := getattr(error, "verify_message", None):
        return f"its certificate is not trusted ({why}); SSL_CERT_FILE can name one to trust"
    if type(error).__module__ in ("ssl", "socket"):  # The number is OpenSSL's or the name resolver's.
        return error.strerror or str(error)
    number, windows_number = error.errno or 0, getattr(error, "winerror", None)
    if first := _FIRST_OF_SEVERAL.match(str(error)):
        number = int(first[2])
        windows_number = number if first[1] == "WinError" else None
    if number >= _FIRST_WINSOCK_ERROR:
        windows_number = number
    if windows_number in _ON_WINDOWS:
        return _ON_WINDOWS[windows_number]
    if sys.platform == "win32" and windows_number:  # `os.strerror` knows none of these numbers.
        return ctypes.FormatError(windows_number).rstrip(".")
    return os.strerror(number) if number > 0 else str(error) or type(error).__name__
