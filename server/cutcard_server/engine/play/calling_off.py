"""Calls off a hand that cannot be finished. No code of the game's runs."""

from msgspec.structs import replace

from cutcard.limits import REFEREE
from cutcard_server.engine.facts import Announced, ButtonMoved, Fact, StateChanged
from cutcard_server.engine.progress import GameProgress
from cutcard_server.engine.rules.shuffles import gathered
from cutcard_server.engine.state import Table


def called_off(table: Table, play: GameProgress) -> list[Fact]:
    """Put the chips, the scores and the button back as they were before the hand in play, if there is one.

    The cards are gathered while the hand still counts as being played, so that a checker sees that it was cut short.
    """
    if play.to_act is None:
        return [StateChanged(play)]
    decided: list[Fact] = [Announced("The hand is called off", None, result=True), gathered(table, REFEREE)]
    if before := table.before_the_hand:
        play = replace(play, state=before.state, public=before.public, display=before.display)
        if before.button != table.button:
            decided.append(ButtonMoved(REFEREE, before.button))
    refunded = play.playing if play.started_with else []
    chips = [play.started_with[seat] if seat in refunded else held for seat, held in enumerate(play.chips)]
    play = replace(play, to_act=None, legal=[], default=None, prompt="", at_once={}, groups={}, reading_ms=0)
    return [*decided, StateChanged(replace(play, turn=play.turn + 1, chips=chips, bank_s=0))]
