"""Brings what an earlier release stored to today's shape as it is read. No other module knows an older shape.

Each step leaves today's data as it is, so stored data needs no mark of its age.
"""

from functools import partial
from typing import Any

import msgspec
from msgspec.structs import replace

from cutcard.errors import Unavailable
from cutcard.limits import Limits
from cutcard_server.engine.facts import Dealt, Fact, Joined
from cutcard_server.engine.play import ledger
from cutcard_server.engine.play.options import game_class, options_of
from cutcard_server.engine.play.readiness import in_hand, occupants_of, readiness
from cutcard_server.engine.play.stacks import count_as_from_bots
from cutcard_server.engine.play.step import stored_game
from cutcard_server.engine.players import Players
from cutcard_server.engine.plugin import values
from cutcard_server.engine.plugin.faults import GameFault, guarded, log_once
from cutcard_server.engine.plugin.interface import Game, Options
from cutcard_server.engine.plugin.registry import is_bundled, options_type
from cutcard_server.engine.progress import GameProgress
from cutcard_server.engine.state import Table, bot_key

_ONCE_ENTRY_POINTS = ("blackjack", "holdem", "pinochle")
_COMMON_OPTIONS = msgspec.structs.asdict(Options())
_LATER_FLAGS = ("manual_start", "manual_rematch", "strong_bots")
_LATER_OPTIONS = (*_LATER_FLAGS, "sit_out_after", "min_buy_in", "max_buy_in", "time_bank_s")


def unreadable(plain: bytes) -> bytes:
    """An entry or a snapshot that today's types refuse. A game could store any value for a deal's `up`."""
    stored = msgspec.msgpack.decode(plain)
    for fact in stored[0] if isinstance(stored, list) else [stored["undoable"]["fact"]]:
        for dealt_pile in fact[3] if fact[0] == Dealt.__struct_config__.tag else ():
            dealt_pile[2] = bool(dealt_pile[2])
    return msgspec.msgpack.encode(stored)


def fact(stored: Fact) -> Fact:
    """A member that was stored without its player's key is known by its token, and a house bot by its seat."""
    if type(stored) is Joined and not stored.identity:
        return replace(stored, identity=stored.key or bot_key(stored.place))
    return stored


def snapshot(table: Table) -> Table:
    """Call this before any fact is applied to a stored table."""
    for member in table.members.values():
        member.identity = member.identity or member.key or bot_key(member.place)
    if table.game in _ONCE_ENTRY_POINTS and is_bundled(table.game):
        table.bundled = True
    return table


def progress(table: Table) -> None:
    """Call this after the last stored fact is applied. It changes what a view shows, and runs no code of the game's."""
    if (play := table.play) is None:
        return
    for name in _LATER_OPTIONS:  # A table may lack them, or have a game's own option of that name.
        if type(table.options.get(name)) is not type(_COMMON_OPTIONS[name]):
            table.options = table.options | {name: _COMMON_OPTIONS[name]}
    if not play.owners:
        legal = [replace(each, step=each.step or 1) for each in play.legal]
        table.play = replace(play, legal=legal, readiness=readiness(table.options, play, occupants_of(table)))


def for_play(table: Table, limits: Limits) -> list[Fact]:
    """Call this after `progress`, on a table that is to be played on. The facts are applied, and must be stored."""
    decided: list[Fact] = []
    for step in (_begin_the_ledger, _leave_the_bots_out) if table.play else ():
        step(table, players := Players(table, limits))
        for each in players.facts:
            table.apply(each)
        decided += players.facts
    _games_own_state(table)
    return decided


def _begin_the_ledger(table: Table, players: Players) -> None:
    """At a table that has no ledger, what each seat holds counts as its buy-in."""
    if (play := table.play) is None or play.owners:
        return
    owners: list[int | None] = [None] * table.seats
    for seat, occupant in occupants_of(table).items():
        owners[seat] = number = players.find_or_add(occupant.identity, occupant.name, bot=occupant.bot)
        players.update(number, has_sat=True, admitted=True, bought_in=play.chips[seat])
    chips = [held if owners[seat] is not None or in_hand(play, seat) else 0 for seat, held in enumerate(play.chips)]
    in_play = play.to_act is not None
    table.play = replace(
        play, owners=owners, chips=chips, started_with=chips if in_play else [], off_the_ledger=in_play
    )


def _leave_the_bots_out(table: Table, players: Players) -> None:
    """Format 2 did not count what people won from house bots or lost to them, so the surplus is shared out."""
    if table.play is None or table.schedule or table.play.fewest <= 1:
        return
    if not any(player.bot for player in table.players.values()):
        return
    rows = ledger.rows(table)
    if any(row.bot for row in rows) and not sum(row.net for row in rows):
        nets = {row.player: row.net - players[row.player].from_bots for row in rows if not row.bot}
        count_as_from_bots(players, nets)


def _games_own_state(table: Table) -> None:
    """A game whose fields have changed says how in `Game.upgrade_stored`. An option that it has gained is filled in."""
    play, before = table.play, table.before_the_hand
    try:
        kind = game_class(table) if play else Game
        if play and kind.upgrade_stored is not Game.upgrade_stored:
            table.play = replace(play, state=_upgraded(kind, play.state, play))
            table.before_the_hand = before and replace(before, state=_upgraded(kind, before.state, play))
        if play and table.play and not table.options.keys() >= set(options_type(kind).__struct_encode_fields__):
            table.options = guarded(partial(_options_in, kind, table.play)) | table.options
    except Unavailable:
        pass
    except GameFault as fault:  # Its next step will stop the table.
        log_once(f"the game {table.game} could not upgrade a stored table", fault.cause, fault.where)


def _options_in(kind: type[Game], play: GameProgress) -> dict[str, Any]:
    return options_of(stored_game(kind, play))


def _upgraded(kind: type[Game], state: bytes, play: GameProgress) -> bytes:
    fields: dict[str, Any] = msgspec.msgpack.decode(state)
    return guarded(lambda: values.to_msgpack(kind.upgrade_stored(fields, play.owners.copy())))
