"""What a game tells a seat that asks, and what it lets a seat do besides its turns.

Neither is part of the state, so neither is stored, and a table at which nobody asks pays nothing for them.
"""

from cutcard.errors import Conflict, Unavailable
from cutcard.turns import Action, Hint, Legal, checked
from cutcard_server.engine.context import Context
from cutcard_server.engine.facts import Fact
from cutcard_server.engine.play.live_game import LiveGame
from cutcard_server.engine.play.options import game_class
from cutcard_server.engine.play.step import copy_of_legal, resumed, run_step, stored_game
from cutcard_server.engine.plugin import hangs
from cutcard_server.engine.plugin.description import has_hints, hint_of
from cutcard_server.engine.progress import GameProgress
from cutcard_server.engine.state import Table


def hint_for(table: Table, seat: int, context: Context) -> tuple[Hint, list[Legal]]:
    """The seat's hint, and its actions out of turn. The game is asked on a copy, and a fault does not stop it."""
    play = table.play
    if play is None or not _has_its_seat(table, play, seat) or not has_hints(kind := game_class(table)):
        return Hint(), []
    if hangs.too_often((kind, "hint"), context.now):
        raise Unavailable("the game's hints have run out of time too often; try again later")

    def ask() -> tuple[Hint, list[Legal]]:
        live = resumed(table, play, stored_game(kind, play), context)
        offered = [] if play.stopped else copy_of_legal(live.game.out_of_turn(live.felt, seat))
        return hint_of(live.game, live.felt, seat), offered

    failure = f"the game {table.game} could not give a hint"
    return hangs.guarded_or_none(ask, (kind, "hint"), context.now, failure) or (Hint(), [])


def _has_its_seat(table: Table, play: GameProgress, seat: int) -> bool:
    """Until a hand ends, the game still takes a leaver's seat for the leaver's."""
    return seat < table.seats and play.owners[seat] == table.player_numbers.get(table.members[seat].identity)


def act(table: Table, play: GameProgress, seat: int, action: Action, context: Context) -> list[Fact] | None:
    """None if the game offers this seat no such action out of turn."""
    _, offered = hint_for(table, seat, context)
    if all(each.action != action.action for each in offered):
        return None
    if table.call_in(play.turn):
        raise Conflict("the cards are being shuffled; try again in a moment")
    action = checked(action, offered)

    def step(live: LiveGame) -> GameProgress:
        live.felt.reading_ms = play.reading_ms  # A wait of the same length goes on, and does not begin again.
        live.play_out_of_turn(seat, action)
        return play

    return run_step(table, play, context, step, may_refuse=True)
