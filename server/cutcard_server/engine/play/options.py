"""A game's options as the dealer keeps them: reading them from the game, checking them, and changing them."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import msgspec

from cutcard.errors import BadMessage, Refusal, Unavailable
from cutcard.replies import Error
from cutcard_server.engine.plugin import values
from cutcard_server.engine.plugin.faults import guarded
from cutcard_server.engine.plugin.interface import Game, Schedule
from cutcard_server.engine.plugin.registry import find_game, new_game
from cutcard_server.engine.state import Table

T = TypeVar("T")

REFUSAL_CHARS = 1_000

LONGEST_WAIT_S = 10**9
"""The most that a game's own `Options` may allow for `clock_s`, `pause_s` and `bot_s`."""

_TIMES = ("clock_s", "time_bank_s", "pause_s", "bot_s")
ADJUSTABLE = (*_TIMES, "strong_bots", "sit_out_after", "chips", "min_buy_in", "max_buy_in")
"""The common options that the host may change. A game adds its own in `adjustable_options`."""

_COUNTS = ("chips", "players", "hands", "sit_out_after", "min_buy_in", "max_buy_in", "time_bank_s")
_FLAGS = ("top_up", "manual_start", "manual_rematch", "strong_bots")


def game_class(table: Table) -> type[Game]:
    try:
        return find_game(table.game or "", bundled=table.bundled)
    except (BadMessage, Unavailable):
        raise Unavailable(f"the game {table.game} is not installed at this dealer; ask its operator") from None


def options_of(game: Game) -> dict[str, Any]:
    """The options as they are stored and shown. The dealer reads the common ones, whatever a subclass made of them."""
    chosen = game.options
    options = msgspec.json.decode(values.json_map(chosen), type=dict[str, Any])
    options |= {name: values.whole(getattr(chosen, name)) for name in _COUNTS}
    options |= {name: bool(getattr(chosen, name)) for name in _FLAGS}
    for name in ("clock_s", "pause_s", "bot_s"):
        options[name] = values.exactly(getattr(chosen, name), int | float)
        if not abs(options[name]) <= LONGEST_WAIT_S:
            raise ValueError(f"{name} may be at most {LONGEST_WAIT_S}")
    return options


def _buy_in_range(chosen: Mapping[str, Any]) -> tuple[int, int]:
    return chosen["min_buy_in"] or chosen["chips"], chosen["max_buy_in"] or chosen["chips"]


def check_buy_in(table: Table, amount: int | None) -> None:
    if amount is None:
        return
    least, most = _buy_in_range(table.options)
    if not least <= amount <= most:
        allowed = f"exactly {least}" if least == most else f"from {least} to {most}"
        raise BadMessage(f"a buy-in at this table is {allowed}" if most else "this game is not played for chips")


def checked_game(kind: type[Game], options: Mapping[str, object], seats: int) -> Game:
    """A new game with these options, or a refusal if nobody could play it. This runs the game's code."""
    game = new_game(kind, options)
    chosen, stake = options_of(game), values.whole(game.stake())
    if chosen["players"] > seats or chosen["chips"] < stake:
        raise BadMessage(f"no hand could begin: players must be at most {seats}, and chips {stake} or more")
    if chosen["strong_bots"] and not kind.can_be_sampled:
        raise BadMessage("this game has only quick bots; leave out strong_bots")
    least, most = _buy_in_range(chosen)
    if not stake <= least <= chosen["chips"] <= most:
        raise BadMessage(f"chips must be between min_buy_in and max_buy_in, and min_buy_in {stake} or more")
    return game


def set_up(kind: type[Game], options: Mapping[str, object], seats: int) -> tuple[Game, Schedule | None]:
    """A checked game for a new table. If it is a tournament, it is at the first level of the schedule."""
    game = checked_game(kind, options, seats)
    if (schedule := game.tournament_schedule()) is None:
        return game, None
    schedule = values.exactly(schedule, Schedule)
    # Entries close at the first hand, so unless told how many come, a tournament waits for its host.
    waits = {} if game.options.players or "manual_start" in options else {"manual_start": True}
    return checked_game(kind, options_of(game) | schedule.levels[0] | waits, seats), schedule


def fewest_players(game: Game, seats: int) -> int:
    """How many a hand needs. A game that is played to an end needs every seat."""
    return seats if game.about.ends else values.whole(game.seats[0])


def guarded_or_refused(call: Callable[[], T]) -> T:
    """Like `guarded`, but a refusal passes through. It is copied into plain values, as the game may have made it."""

    def result() -> tuple[T] | Error:
        try:
            return (call(),)
        except Refusal as refusal:
            wait_ms = None if refusal.retry_after_ms is None else values.whole(refusal.retry_after_ms)
            message = values.printable(str(refusal.message), REFUSAL_CHARS)
            return Error(code=values.printable(refusal.code, 40), message=message, retry_after_ms=wait_ms)

    outcome = guarded(result)
    if isinstance(outcome, Error):
        raise outcome.refusal()
    return outcome[0]
