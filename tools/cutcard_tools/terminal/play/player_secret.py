"""The secret by which a dealer knows a player again, derived from one private file of this user's."""

import hmac
import os
import secrets
from pathlib import Path

import platformdirs

from cutcard_tools.output.files import make_folder, open_privately, sync

SECRET_BYTES = 32


def player_secret(identity: str) -> str:
    """Each dealer and name gets a secret of its own, so that no dealer can pose as this user at another.

    If the file cannot be kept, the secret lasts for this run only.
    """
    try:
        key = _stored_key(platformdirs.user_state_path("cutcard") / "player")
    except OSError:
        key = secrets.token_bytes(SECRET_BYTES)
    return hmac.new(key, identity.encode(errors="replace"), "sha256").hexdigest()


def _stored_key(file: Path) -> bytes:
    make_folder(file.parent, private=True)
    with open(file, "a+b", buffering=0, opener=open_privately) as stored:
        # Two first runs may both append. They agree all the same, because both read what came first.
        if stored.seek(0, os.SEEK_END) < SECRET_BYTES:
            stored.write(secrets.token_bytes(SECRET_BYTES))
        sync(stored, file)  # No dealer may learn a secret that a power cut could still take.
        stored.seek(0)
        return stored.read(SECRET_BYTES)
