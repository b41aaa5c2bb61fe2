"""TLS between a contest and an entrant, with no authority: both make the same certificate from the entrant's key."""

import secrets
import ssl
from collections.abc import Iterable
from functools import cache
from hashlib import sha256

from cutcard_server.network.self_signed import self_signed


def server_name(key: str) -> str:
    """What an entrant asks for in the clear, to get its certificate. The key cannot be worked out from it."""
    return f"{sha256(key.encode()).hexdigest()[:32]}.invalid"


def entrant_context(key: str) -> ssl.SSLContext:
    """It trusts only whoever knows the key."""
    context, certificate = self_signed(key.encode(), server_side=False)
    context.check_hostname = False
    context.load_verify_locations(cadata=certificate)
    return context


def contest_context(keys: Iterable[str]) -> ssl.SSLContext:
    """Whoever asks for an unknown name gets a certificate that nobody trusts."""
    by_name = {server_name(key): key for key in keys}

    @cache
    def context_for(key: str) -> ssl.SSLContext:
        return self_signed(key.encode())[0]

    def choose(connection: ssl.SSLSocket | ssl.SSLObject, name: str | None, _: object) -> None:
        if key := by_name.get(name or ""):
            connection.context = context_for(key)

    context = context_for(secrets.token_hex())
    context.set_servername_callback(choose)
    return context
