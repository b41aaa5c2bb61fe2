"""A page of a record, read in one go."""

from cutcard.codecs import JSON
from cutcard.commands import Record
from cutcard_server.journal.history import RecordPage
from cutcard_server.journal.proof_facts import ProofFacts


async def read_page(store, table, member, after):
    page = RecordPage(ProofFacts(store), table, member, Record(after=after), JSON)
    async for _ in page.read():
        pass
    return page.reply(None)
