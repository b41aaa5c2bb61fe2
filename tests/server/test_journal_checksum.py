"""A changed byte that still decodes is noticed, since it could be a card."""

import msgspec
import pytest

from cutcard.commands import Create
from cutcard.limits import Limits
from cutcard_server.engine import facts
from cutcard_server.engine.context import Context
from cutcard_server.engine.rules import creating
from cutcard_server.engine.state import Table
from cutcard_server.journal import entries
from cutcard_server.store import Damaged


def table():
    return creating.create("AAAAAAAA", b"key", Create(name="ada"), Context(Limits(), bytes))


@pytest.mark.parametrize("value", [entries.Entry([facts.Said(0, "ada", None)]), table()], ids=["entry", "snapshot"])
def test_a_changed_byte_that_still_decodes_is_damage(value):
    decoder = msgspec.msgpack.Decoder(Table if isinstance(value, Table) else entries.Entry)
    stored = entries.encode_with_checksum(value)
    changed = stored.replace(b"ada", b"eda", 1)
    assert entries._decode_with_checksum(stored, decoder) == decoder.decode(stored[4:]) != decoder.decode(changed[4:])
    with pytest.raises(Damaged, match="checksum"):
        entries._decode_with_checksum(changed, decoder)
