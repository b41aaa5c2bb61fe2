"""Commands that run beside a test, and end with it."""

import subprocess
import sys
from contextlib import ExitStack

import pytest


@pytest.fixture
def start(tmp_path):
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "cutcard_tools", *map(str, arguments)]
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
            process = stack.enter_context(subprocess.Popen(command, cwd=tmp_path, text=True, **pipes))
            stack.callback(process.kill)
            return process

        yield start
