"""The people that a table remembers, whatever place they hold: their names, their chips, and who may come in."""

from collections.abc import Iterable
from hashlib import sha256
from typing import Any

from msgspec.structs import replace

from cutcard.errors import LimitReached
from cutcard.limits import Limits
from cutcard_server.engine.facts import Fact, Player, PlayerChanged
from cutcard_server.engine.state import Table

KEYS_PER_PLAYER = 8
"""A player gains a key with each device that its seat is moved to."""


def ledger_id(secret: bytes) -> str:
    """It begins with a letter, so that no spreadsheet takes it for a number."""
    return "p" + sha256(b"cutcard.v1.ledger" + secret).hexdigest()[:16]


class Players:
    """The table's players as they will be after `decided`. Changing one adds to `facts`, and leaves the table alone."""

    def __init__(self, table: Table, limits: Limits, decided: Iterable[Fact] = ()) -> None:
        self._table, self._limits = table, limits
        self._changed = {fact.number: fact.player for fact in decided if type(fact) is PlayerChanged}
        self.facts: list[Fact] = []

    def __getitem__(self, number: int) -> Player:
        return self._changed.get(number) or self._table.players[number]

    def number_of(self, key: bytes) -> int | None:
        for number, player in self._changed.items():
            if player and key in player.keys:
                return number
        return self._table.player_numbers.get(key)

    def update(self, number: int, **fields: Any) -> None:
        if (player := replace(self[number], **fields)) != self[number]:
            self._set(number, player)

    def buy_in(self, number: int | None, chips: int) -> None:
        """Count chips that the player takes from the bank, or if they are negative, gives back."""
        if number is not None:
            self.update(number, bought_in=self[number].bought_in + chips)

    def find_or_add(self, key: bytes, name: str, *, bot: bool = False) -> int:
        if (number := self.number_of(key)) is None:
            if len(self._table.players) >= self._limits.players and (oldest := self._to_forget()) is not None:
                self._set(oldest, None)
            number = max([self._table.next_player, *(each + 1 for each in self._changed)])
            self._set(number, Player(name, [key], bot))
        return number

    def give_an_id(self, number: int, secret: str | None) -> None:
        """One that is the same at other tables. Strangers meet at a listed table, so that gives none."""
        if secret and not (self._table.listed or self._table.was_listed) and not self[number].id:
            id = ledger_id(secret.encode())
            if all(player.id != id for player in self._table.players.values()):
                self.update(number, id=id)

    def require_room_for(self, key: bytes) -> None:
        most = self._limits.players
        if len(self._table.players) >= most and self.number_of(key) is None and self._to_forget() is None:
            raise LimitReached(f"this table's ledger is full (the limit players is {most}); open a new table")

    def add_key(self, number: int, key: bytes) -> None:
        """Know the player by another secret too, unless that is somebody else's here. Its first key always stays."""
        known = {each.identity for each in self._table.members.values()} | {each.identity for each in self._table.stays}
        if self.number_of(key) is None and key not in known:
            first, *others = self[number].keys
            self.update(number, keys=[first, *[*others, key][1 - KEYS_PER_PLAYER :]])

    def _set(self, number: int, player: Player | None) -> None:
        self._changed[number] = player
        self.facts.append(PlayerChanged(number, player))

    def _to_forget(self) -> int | None:
        """The oldest player who has gone and is neither up nor down, so that no debt is ever forgotten."""
        table, play = self._table, self._table.play
        kept = {self.number_of(member.identity) for member in table.members.values()}
        kept.update(self._changed, play.owners if play else ())
        kept.update(number for group in (play.tournament.out if play and play.tournament else ()) for number in group)
        square = (
            number for number, each in table.players.items() if each.chips == each.bought_in and not each.from_bots
        )
        return min(set(square) - kept, key=lambda number: (table.players[number].banned, number), default=None)
