"""These tests need what `.ci/platforms` installs, so only that script runs them."""

import os
from pathlib import Path

import pytest

if "CUTCARD_TEST_PLATFORMS" not in os.environ:
    collect_ignore_glob = ["*"]


@pytest.fixture(scope="session")
def downloads():
    """The folder in which `.ci/platforms` keeps programs from conda-forge."""
    return Path(os.environ["CUTCARD_TEST_PLATFORMS"])
