"""A TLS identity that follows from a secret, so that it needs no authority, no file and no renewal."""

import secrets
import ssl
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory


def self_signed(secret: bytes, *, server_side: bool = True) -> tuple[ssl.SSLContext, bytes]:
    """A TLS 1.3 context that presents a certificate, and that certificate in DER, for the other end to pin.

    The same secret always gives the same certificate. Use 16 random bytes or more. The context trusts nobody yet.
    """
    # These are slow to import, and most dealers never need them.
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec
    from cryptography.hazmat.primitives.kdf.hkdf import HKDF

    curve, digest = ec.SECP256R1(), hashes.SHA256()
    bits = int.from_bytes(HKDF(digest, 48, None, b"cutcard self-signed key").derive(secret))
    key = ec.derive_private_key(bits % (curve.group_order - 1) + 1, curve)
    name, serial = x509.Name.from_rfc4514_string("CN=cutcard"), key.public_key().public_numbers().x % 2**128 + 1
    builder = x509.CertificateBuilder(name, name, key.public_key(), serial, datetime(1970, 1, 1), datetime(9999, 1, 1))
    certificate = builder.sign(key, digest, ecdsa_deterministic=True)

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER if server_side else ssl.PROTOCOL_TLS_CLIENT)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    # `ssl` takes a key only from a file, so the key is written under a password that is never stored.
    password, pem = secrets.token_hex().encode(), serialization.Encoding.PEM
    locked = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.BestAvailableEncryption(password))
    with TemporaryDirectory() as folder:
        (file := Path(folder, "identity.pem")).write_bytes(locked + certificate.public_bytes(pem))
        context.load_cert_chain(file, password=password)
    return context, certificate.public_bytes(serialization.Encoding.DER)
