"""A game's turns are stored as changes, and read back whole from any point."""

import pytest
from msgspec.structs import replace

from cutcard_server.engine import facts
from cutcard_server.engine.size import approximate_bytes
from cutcard_server.journal import entries
from cutcard_server.journal.chain import MOST_LINK_BYTES, MOST_LINKS, Chain, seqs_back
from cutcard_server.store import Damaged, Writes
from cutcard_server.store.memory import MemoryStore
from tests.support.game_top import GameTop
from tests.support.tabletop import CODE


@pytest.fixture(scope="module")
def top():
    return GameTop(3, "holdem").play(300)


@pytest.fixture
async def rows(top):
    return await (await top.stored()).entries(CODE, (-1, 0), 10**6)


async def store_of(rows):
    await (store := MemoryStore()).commit(Writes(entries=[(CODE, *row) for row in rows]))
    return store


async def read(store, after, until):
    return [fact async for _, fact, _ in entries.facts_between(store, CODE, after, until)]


async def test_history_can_be_read_from_every_seq(top, rows):
    backs = [seqs_back(data) for *_, data in rows]
    assert backs.count(0) > 2, "the game was too short to have several chains"
    assert None in backs, "no plain entry lies between the links"
    store, last = await store_of(rows), top.table.seq
    for after in range(last):
        until = min(last, after + 12)
        assert await read(store, after, until) == [top.past[seq][0] for seq in range(after + 1, until + 1)]


async def test_links_take_a_fraction_of_the_plain_entries(rows):
    chain, links = Chain(), [data for *_, data in rows if seqs_back(data) is not None]
    assert sum(map(len, links)) < sum(len(chain.unpack(link)) for link in links) / 4


@pytest.mark.parametrize("lost", [0, 1, 4])
async def test_a_missing_link_is_damage_for_a_reader_that_starts_after_it(rows, lost):
    links = [row for row in rows if seqs_back(row[2]) is not None]
    store = await store_of([row for row in rows if row != links[lost]])
    with pytest.raises(Damaged):
        await read(store, links[5][0] - 1, links[5][0])


async def test_no_changed_or_lost_byte_of_a_link_reads_as_another_entry(rows):
    first, link = [data for *_, data in rows if seqs_back(data) is not None][:2]
    before = Chain().unpack(first)
    entry, noticed = entries.decode_entry(link, Chain(before)), 0
    for at in range(len(link)):
        for harmed in (link[:at], link[:at] + bytes([link[at] ^ 0x10]) + link[at + 1 :]):
            try:
                assert entries.decode_entry(harmed, Chain(before)) == entry
            except Damaged:
                noticed += 1
    assert noticed > 1.8 * len(link)


def test_a_chain_is_short_and_passes_over_an_entry_that_is_too_large(top):
    usual = facts.StateChanged(top.table.play)
    large = facts.StateChanged(replace(top.table.play, state=bytes(MOST_LINK_BYTES)))
    written = [entries.Entry([fact]) for fact in [usual, large, *[usual] * MOST_LINKS]]
    position, chain = entries.Position(), Chain()
    stored = [position.advance(entry, seq, seq + 1) for seq, entry in enumerate(written)]
    assert list(map(seqs_back, stored)) == [0, None, *range(3, MOST_LINKS + 2), 0]
    assert [entries.decode_entry(data, chain) for data in stored] == written


async def test_the_entry_that_a_table_holds_for_its_next_link_counts_against_its_address(venue):
    ada = await venue.wire()
    await ada.ok("create", name="ada", game="holdem")
    (loaded,) = venue.server._dealer.tables.by_code.values()
    for command in range(1, 300):
        await ada.ok("sit", out=command % 2 == 1)
        if not loaded.unmeasured_bytes:
            break
    assert not loaded.unmeasured_bytes
    held = approximate_bytes(loaded.table) + len(loaded.position.chain.last)
    assert loaded.sessions[0].address_account.table_bytes == held > approximate_bytes(loaded.table)
