"""Which network interface has the default route. This reads the system's routing table, and sends nothing."""

import ctypes
import re
import subprocess
import sys
from pathlib import Path

COMMAND_S = 2


def default_interface() -> str | int | None:
    """The interface's name, or on Windows its index. None if there is no default route, or it cannot be read."""
    try:
        if sys.platform == "win32":
            index = ctypes.c_ulong()
            failure = ctypes.windll.iphlpapi.GetBestInterface(0, ctypes.byref(index))
            return None if failure else index.value
        if sys.platform == "linux":
            return from_linux_table(Path("/proc/net/route").read_text(errors="replace"))
        command = ["/sbin/route", "-n", "get", "default"]  # macOS and the BSDs.
        answer = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=COMMAND_S)
        return from_bsd_answer(answer.stdout)
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return None


def from_linux_table(table: str) -> str | None:
    """Of several default routes, such as a cable's and the Wi-Fi's, the one with the lowest metric is used."""
    defaults = []
    for line in table.splitlines()[1:]:
        name, destination, _gateway, _flags, _references, _uses, metric, mask, *_ = line.split()
        if destination == mask == "00000000":
            defaults.append((int(metric), name))
    return min(defaults)[1] if defaults else None


def from_bsd_answer(answer: str) -> str | None:
    found = re.search(r"^\s*interface: (\S+)", answer, re.MULTILINE)
    return found[1] if found else None
