"""Loads a dealer's certificate and key. OpenSSL gives one error for most mistakes, so the files are looked at here."""

import ssl
from pathlib import Path

from cutcard.errors import CutcardError

PEM_BYTES = 1_000_000
"""So much of a file is searched for what it lacks."""


def serving_context(cert: Path, key: Path | None) -> ssl.SSLContext:
    """Without `key`, the key is in the certificate's file. Raises `CutcardError`."""
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(cert, key, password="")
    except OSError as error:
        cause = _cause(cert, key or cert, getattr(error, "reason", None))
        raise CutcardError(f"cannot use the certificate {cert} and the key {key or 'in it'}: {cause}") from None
    return context


def _cause(cert: Path, key: Path, openssl_reason: str | None) -> str:
    if openssl_reason in ("KEY_VALUES_MISMATCH", "KEY_TYPE_MISMATCH", "NO_CERTIFICATE_ASSIGNED"):
        return "the key belongs to another certificate"
    try:
        cert_text, key_text = _start_of(cert), _start_of(key)
    except OSError as error:
        return f"cannot read {error.filename}: {error.strerror}"
    if b"CERTIFICATE-----" not in cert_text:
        swapped = b"CERTIFICATE-----" in key_text
        return "the two are swapped" if swapped else f"{cert} holds no certificate in PEM format"
    if b"PRIVATE KEY-----" not in key_text:
        return f"{key} holds no private key in PEM format" + ("; give --key" if key == cert else "")
    if b"ENCRYPTED" in key_text:
        return f"{key} is encrypted; `openssl pkey` can write it without its password"
    return f"OpenSSL refuses them ({openssl_reason})" if openssl_reason else "one of them is damaged"


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(PEM_BYTES)
