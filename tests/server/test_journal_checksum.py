"""A changed byte that still decodes is noticed, since it could be a card."""

import msgspec
import pytest

from cutcard.commands import Create
from cutcard.limits import Limits
from cutcard_server.dealer import journal
from cutcard_server.store import Damaged
from cutcard_server.table import facts
from cutcard_server.table.context import Context
from cutcard_server.table.rules import creating
from cutcard_server.table.state import Table


def table():
    return creating.create("AAAAAAAA", b"key", Create(name="ada"), Context(Limits(), bytes))


@pytest.mark.parametrize("value", [journal.Entry([facts.Said(0, "ada", None)]), table()], ids=["entry", "snapshot"])
def test_a_changed_byte_that_still_decodes_is_damage(value):
    decoder = msgspec.msgpack.Decoder(Table if isinstance(value, Table) else journal.Entry)
    stored = journal.encode_with_checksum(value)
    changed = stored.replace(b"ada", b"eda", 1)
    assert journal._decode_with_checksum(stored, decoder) == decoder.decode(stored[4:]) != decoder.decode(changed[4:])
    with pytest.raises(Damaged, match="checksum"):
        journal._decode_with_checksum(changed, decoder)
