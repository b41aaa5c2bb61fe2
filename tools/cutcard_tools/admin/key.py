"""The admin key: the operator's own, or one that a dealer has made in its data folder."""

import os
import re
import secrets
from pathlib import Path

from cutcard.errors import CutcardError
from cutcard_tools.data_folder import data_folder
from cutcard_tools.output.files import replacing

VARIABLE = "CUTCARD_ADMIN_KEY"
FILE = "admin.key"

KEY_RULE = "16 to 256 letters, digits or signs of ASCII, without spaces"


def is_a_key(text: str) -> bool:
    """It has to fit into a header, and be too long to guess."""
    return bool(re.fullmatch("[!-~]{16,256}", text))


def given() -> str | None:
    """There is no flag for it, since other users can read a command line."""
    key = os.environ.get(VARIABLE, "").strip()
    if key and not is_a_key(key):
        raise CutcardError(f"{VARIABLE} takes {KEY_RULE}")
    return key or None


def path_in(data: Path | None) -> Path:
    return data_folder(data) / FILE


def read(path: Path) -> str:
    """Raises `OSError`, or `CutcardError` if the file holds no key."""
    if not is_a_key(key := path.read_text("utf-8-sig", "replace").strip()):
        raise CutcardError(f"{path} holds no key, which is {KEY_RULE}; delete it, and start the dealer again")
    return key


def read_or_make(path: Path) -> str:
    """Several dealers without a store in the folder may start at once, and all get the same key."""
    if not path.exists():
        with replacing(path, private=True, keep_existing=True) as file:
            file.write(f"{secrets.token_urlsafe()}\n".encode())
    return read(path)
