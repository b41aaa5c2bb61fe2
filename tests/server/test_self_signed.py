"""A certificate that follows from a secret."""

import ssl

import pytest

from cutcard_server.network.self_signed import self_signed


async def test_a_client_that_pins_the_certificate_reaches_only_a_holder_of_the_secret(open_venue):
    pinning = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    pinning.check_hostname = False
    pinning.load_verify_locations(cadata=self_signed(b"a" * 16)[1])
    holder, stranger = [await open_venue(tls=self_signed(secret * 16)[0]) for secret in (b"a", b"b")]
    await (await holder.wire(ssl=pinning)).ok("games")
    with pytest.raises(ssl.SSLCertVerificationError):
        await stranger.wire(ssl=pinning)


def test_one_secret_gives_one_certificate():
    assert self_signed(b"a" * 16)[1] == self_signed(b"a" * 16, server_side=False)[1]


def test_a_dealer_that_is_alone_starts_without_the_library_for_certificates(cutcard):
    done = cutcard("serve", "--memory", "--port=0", "--until-eof", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert done.returncode == 0
    assert "cutcard_server.cluster" in done.stderr and "cryptography" not in done.stderr
