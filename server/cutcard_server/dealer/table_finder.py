"""Finds a table by its code, by a token, or among the listed ones. It slows down an address that guesses.

It reads the store. Before asking for the listed tables, commit the transaction.
"""

from collections import OrderedDict
from contextlib import suppress
from hashlib import sha256

from cutcard import commands
from cutcard.errors import BadToken, NoSuchTable, PlaceMoved, Refusal, quoted
from cutcard.limits import FIRST_WATCHER
from cutcard.links import CODE_LENGTH, CODE_LETTERS, has_the_form_of_a_code, table_code
from cutcard_server.dealer.session import LoadedTable, Session
from cutcard_server.dealer.transaction import Transaction
from cutcard_server.engine.play.readiness import rebuys_are_open
from cutcard_server.engine.rules import joining
from cutcard_server.engine.state import Member, Stay, Table
from cutcard_server.store import Damaged, Elsewhere

REMEMBERED_GUESSES = 10_000

NO_NODE = ""
"""The node of an `Elsewhere` that only says that this node has no table for a relayed client."""


def key_of(token: str) -> bytes:
    """What is stored in place of a token."""
    return sha256(b"cutcard.v1.token" + token.encode()).digest()


def player_key_of(code: str, secret: str | None) -> bytes:
    """What is stored in place of a player's secret. It differs from table to table, and is empty without a secret."""
    return sha256(b"cutcard.v1.player" + code.encode() + secret.encode()).digest()[:16] if secret else b""


def member_with(table: Table, key: bytes) -> Member:
    for member in table.members.values():
        if member.key == key:
            return member
        if key in member.former_keys:
            raise PlaceMoved("this place has moved to another device, and has a new token")
    raise Damaged("a token is indexed at a table that does not know it")


class TableFinder:
    """Any method may raise `Elsewhere` when the store is shared."""

    def __init__(self, transaction: Transaction) -> None:
        self._tables, self._writer, self._context = transaction.tables, transaction.writer, transaction.context
        self._wrong_guesses: OrderedDict[bytes, None] = OrderedDict()

    def require_a_guess_left(self, session: Session) -> None:
        session.address_account.failed_joins.require(self._context.now, "failed_joins_per_min")

    def count_failure(self, session: Session, guess: str, refusal: Refusal) -> Refusal:
        """Count a wrong guess, and return the refusal to raise for it. Repeating one learns nothing, and is free."""
        made = key_of(f"{session.address} {guess}")
        if made not in self._wrong_guesses:
            self.require_a_guess_left(session)
            session.address_account.failed_joins.spend(self._context.now)
            self._wrong_guesses[made] = None
            if len(self._wrong_guesses) > REMEMBERED_GUESSES:
                self._wrong_guesses.popitem(last=False)
        return refusal

    async def by_token(self, token: str) -> tuple[LoadedTable, Member] | None:
        key, uncommitted = key_of(token), self._writer.writes.keys
        code = uncommitted[key] if key in uncommitted else await self._tables.store.table_of(key)
        if code is None or code in self._tables.closing:
            return None
        if (loaded := await self._tables.load(code)) is None:
            raise Damaged("a token is indexed at a table that has no snapshot")
        return loaded, member_with(loaded.table, key)

    async def require_token(self, session: Session, code: str | None, token: str) -> tuple[LoadedTable, Member]:
        """A good token always works, so that a neighbour's guessing cannot lock anyone out of a seat."""
        return await self._require_found(session, code, token, await self.by_token(token))

    async def _require_found(
        self, session: Session, code: str | None, token: str, found: tuple[LoadedTable, Member] | None
    ) -> tuple[LoadedTable, Member]:
        if found and (code is None or table_code(code) == found[0].table.code):
            return found
        if code is not None:
            await self.require_code(session, code)
        raise self.count_failure(
            session, token, BadToken("that token holds no place here; it may have left or been kicked")
        )

    async def require_reader(self, session: Session, code: str | None, token: str) -> tuple[LoadedTable, Member | Stay]:
        """Whose record a token may read. A leaver's is in no index, so it needs the table's code."""
        found = await self.by_token(token)
        if code is not None and not found:
            loaded, key = await self.require_code(session, code), key_of(token)
            if leaver := next((each for each in reversed(loaded.table.stays) if each.key == key), None):
                return loaded, leaver
        return await self._require_found(session, code, token, found)

    async def require_code(self, session: Session, text: str) -> LoadedTable:
        self.require_a_guess_left(session)
        code = table_code(text)
        if has_the_form_of_a_code(code) and (loaded := await self._tables.load(code)):
            return loaded
        hint = f"check the code, which has {CODE_LENGTH} letters and digits"
        raise self.count_failure(session, code, NoSuchTable(f"there is no table {quoted(code, 16)}; {hint}"))

    async def any_with_room(self, session: Session, command: commands.Join) -> LoadedTable:
        for listing in await self._tables.listings():
            try:
                loaded = await self._tables.load(listing.table) if command.watch or listing.free else None
            except Damaged:
                continue
            except Elsewhere as elsewhere:
                # A relayed client is not relayed again. It was sent here for one of this node's tables.
                if session.relayed or elsewhere.node in session.tried_nodes:
                    continue
                raise
            if loaded and self._has_room(loaded.table, command):
                return loaded
        if session.relayed:
            raise Elsewhere(NO_NODE)
        raise NoSuchTable("no listed table has room; create one with listed: true, or name a table")

    def _has_room(self, table: Table, command: commands.Join) -> bool:
        # Whoever asks for any table is not sent to one whose cards somebody knows.
        if table.access != "open" or table.seed is not None:
            return False
        if command.watch:
            return sum(place >= FIRST_WATCHER for place in table.members) < self._context.limits.watchers
        if table.play and not rebuys_are_open(table.play):
            return False
        return any(command.seat in (None, seat) for seat in joining.free_seats(table))

    async def unused_code(self) -> str:
        while True:
            number, letters = int.from_bytes(self._context.random(16)), []
            for _ in range(CODE_LENGTH):
                number, letter = divmod(number, len(CODE_LETTERS))
                letters.append(CODE_LETTERS[letter])
            with suppress(Elsewhere):
                if not await self._tables.load(code := "".join(letters)):
                    return code
