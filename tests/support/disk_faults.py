"""What a kill would leave in a folder, and a disk with little room."""

import os
import shutil
import sqlite3
import sys
from contextlib import contextmanager

import pytest


@contextmanager
def states_left_by_kills(folder, into):
    """Gives a list of copies of the folder, one from before each change to a name and each opening of a database."""
    states = []

    def after_a_copy(call):
        def copying(*arguments, **options):
            states.append(shutil.copytree(folder, into / f"killed-{len(states)}"))
            return call(*arguments, **options)

        return copying

    with pytest.MonkeyPatch.context() as patch:
        for module, name in ((os, "link"), (os, "unlink"), (os, "replace"), (sqlite3, "connect")):
            patch.setattr(module, name, after_a_copy(getattr(module, name)))
        yield states


@contextmanager
def files_limited_to(size):
    """For this process, and those that it starts."""
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        with pytest.MonkeyPatch.context() as patch:  # Python would keep bytecode that the limit has cut short.
            patch.setattr(sys, "dont_write_bytecode", True)
            patch.setenv("PYTHONDONTWRITEBYTECODE", "1")
            yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
