"""Finds out, before any bot runs, whether this machine can give each a sandbox."""

import shutil
import sys
from functools import partial
from pathlib import Path

from cutcard.errors import CutcardError
from cutcard_tools.arena.processes.launcher import Launcher
from cutcard_tools.arena.processes.sandbox import Sandboxes
from cutcard_tools.child_main import Parent
from cutcard_tools.child_process import ProcessEnded

_OR_TRUST = "If you trust every bot with all your files, give --trusted instead."


async def try_a_sandbox(launcher: Launcher, memory_mb: int) -> None:
    """Raises `CutcardError`, which says what to do."""
    if sys.platform != "linux":
        raise CutcardError(
            "a contest keeps its bots apart with bubblewrap, which only Linux has. Run it there, or on Windows in WSL, "
            f"after `sudo apt install bubblewrap`. {_OR_TRUST}"
        )
    if not shutil.which("bwrap"):
        raise CutcardError(
            "a contest keeps its bots apart with bubblewrap, which is not installed. Install it with "
            f"`sudo apt install bubblewrap` or `sudo dnf install bubblewrap`. {_OR_TRUST}"
        )
    printed, sandbox = bytearray(), Sandboxes((), memory_mb).make((), Path("/"))
    child = await launcher.start("A trial", partial(_answer), printed.extend, sandbox=sandbox)
    try:
        await child.receive(bytes)
    except ProcessEnded as error:
        cause = printed.decode(errors="replace").strip().rpartition("\n")[2] or error
        raise CutcardError(
            f"bubblewrap cannot keep the bots apart here. {cause}. It takes bubblewrap 0.7, libseccomp, Linux 5.14 and "
            f"leave to make user namespaces, which containers and Ubuntu's AppArmor may withhold. {_OR_TRUST}"
        ) from None
    finally:
        await child.stop()


def _answer(parent: Parent) -> None:
    parent.send(b"")
