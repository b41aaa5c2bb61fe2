"""The rules for seats in a game: sitting out, rebuying, and who takes an empty one."""

from msgspec.structs import replace

from cutcard import commands
from cutcard.errors import NotAllowed
from cutcard.limits import REFEREE
from cutcard_server.table.context import Context, require_seat
from cutcard_server.table.facts import Announced, Fact, GameProgress, Moved, StateChanged
from cutcard_server.table.game.runner import running
from cutcard_server.table.piles import HANDS
from cutcard_server.table.rules.moving import muck_hand
from cutcard_server.table.state import Table


def in_hand(table: Table, seat: int) -> bool:
    """Whether the seat was dealt into a hand that is still being played."""
    return table.play is not None and table.play.to_act is not None and seat in table.play.playing


def sit(table: Table, place: int, command: commands.Sit, context: Context) -> list[Fact]:
    play = running(table)
    require_seat(table, place, "sit out or in")
    out = {*play.sitting_out, place} if command.out else {*play.sitting_out} - {place}
    return [StateChanged(replace(play, sitting_out=sorted(out)))]


def rebuy(table: Table, place: int, command: commands.Rebuy, context: Context) -> list[Fact]:
    play = running(table)
    require_seat(table, place, "rebuy")
    buy_in = table.options["chips"]
    if not buy_in:
        raise NotAllowed("this game is not played for chips")
    if in_hand(table, place):
        promise = f"will rebuy to {buy_in} for the next hand"
        later = replace(play, rebuys=sorted({*play.rebuys, place}))
        return [Announced(promise, place, f"You {promise}"), StateChanged(later)]
    if play.chips[place] >= buy_in:
        raise NotAllowed(f"a rebuy brings you back to {buy_in}, and you have {play.chips[place]}")
    return [
        Announced(f"rebuys to {buy_in}", place, f"You rebuy to {buy_in}"),
        StateChanged(_with_chips(play, place, buy_in)),
    ]


def before_sitting(table: Table, seat: int) -> list[Fact]:
    """Make a seat of a game ready for a newcomer, who must see nothing of the last occupant's hand."""
    if table.play is None:
        return []
    others = {
        "sitting_out": [each for each in table.play.sitting_out if each != seat],
        "rebuys": [each for each in table.play.rebuys if each != seat],
    }
    play = replace(table.play, **others)
    if in_hand(table, seat):  # Only a house bot sits down during a hand, and it plays the rest of it.
        return [StateChanged(play)]
    card_moves = muck_hand(table, HANDS[seat])
    mucked: list[Fact] = [Moved(REFEREE, False, card_moves)] if card_moves else []
    return [*mucked, StateChanged(_with_chips(play, seat, table.options["chips"]))]


def _with_chips(play: GameProgress, seat: int, chips: int) -> GameProgress:
    return replace(play, chips=[*play.chips[:seat], chips, *play.chips[seat + 1 :]])
