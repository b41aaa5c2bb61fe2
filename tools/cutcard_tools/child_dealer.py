"""A real `cutcard serve` on loopback, as a child process."""

import os
import secrets
import subprocess
import sys
from typing import IO, Any, Self

from cutcard.errors import CutcardError

STOP_S = 10
READY = "listening on "

METRICS_KEY = os.environ.get("CUTCARD_METRICS_KEY") or secrets.token_urlsafe()
"""This process reads `/metrics` with it, and gives it to the dealers that it starts."""


def serve_command(python: str = sys.executable, port: int = 0) -> list[str]:
    """Runs a dealer that ends with its input."""
    # Without -P, a file such as random.py in the current folder would shadow the standard library's module.
    return [python, "-P", "-m", "cutcard_tools", "serve", "--port", str(port), "--quiet", "--until-eof"]


class LocalServer:
    """Runs for the length of a `with` block. `flags` are passed to `serve`, and no setting from the environment."""

    def __init__(self, *flags: str, port: int = 0, stderr: IO[Any] | int | None = None) -> None:
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("CUTCARD_")}
        self.admin_key = secrets.token_urlsafe()  # So it makes none in the user's data folder.
        self.process = subprocess.Popen(
            [*serve_command(port=port), *flags],
            stdin=subprocess.PIPE,  # So the server ends with this process, even when this one is killed.
            stdout=subprocess.PIPE,
            stderr=stderr,
            text=True,
            env=inherited | {"CUTCARD_METRICS_KEY": METRICS_KEY, "CUTCARD_ADMIN_KEY": self.admin_key},
            start_new_session=True,  # Ctrl-C is for the parent, which may still have use for the server.
        )
        assert self.process.stdout
        line = self.process.stdout.readline()
        if not line.startswith(READY):
            self.stop()
            raise CutcardError("the local dealer did not start")
        self.url = line.removeprefix(READY).strip()
        self.port = int(self.url.rpartition(":")[2])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def stop(self) -> None:
        with self.process:  # This closes its pipes, and waits for it.
            self.process.terminate()
            try:
                self.process.wait(STOP_S)
            except subprocess.TimeoutExpired:
                self.process.kill()
