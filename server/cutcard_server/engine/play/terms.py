"""A host may change the terms of a game for chips, and nobody else's chips are staked on them unseen.

People get `notice_s` before the next hand. Until a seat has played or sat in, it has not agreed, and it is sat out if a
hand would cost much of its stack, if it was away, or if its clock runs out.
"""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from cutcard.errors import BadMessage
from cutcard.limits import Limits
from cutcard_server.engine.facts import Announced, Fact, Joined, Returned
from cutcard_server.engine.play.readiness import chips_to_start
from cutcard_server.engine.players import Players
from cutcard_server.engine.progress import GameProgress
from cutcard_server.engine.state import Member, Table

STEEP = 5
"""A raised cost is steep for a stack that would not last this many hands."""

_NO_TERMS = frozenset(["pause_s", "bot_s", "min_buy_in", "max_buy_in"])


def proposed(table: Table, play: GameProgress, limits: Limits) -> GameProgress:
    """The host has asked for `play.next_options`. Refuses a clock that would leave people no time to act."""
    if not _are_new(table, play):
        return play
    clock_s, before_s = play.next_options.get("clock_s", 0), table.options["clock_s"]
    if 0 < clock_s < min(limits.least_clock_s, before_s or limits.least_clock_s):
        raise BadMessage(f"in a game for chips, the clock cannot be cut to less than {limits.least_clock_s:g} s")
    others = [seat for seat in table.seated_from(0) if seat != table.host and not table.members[seat].bot]
    return replace(play, unagreed=sorted(others))


def in_force(
    table: Table, play: GameProgress, cost_before: int, cost: int, limits: Limits
) -> tuple[GameProgress, list[Fact]]:
    """`play.next_options` have just become the game's options."""
    after = replace(play, next_options={}, raised_cost=cost if play.raised_cost or cost > cost_before else 0)
    if not _are_new(table, play):
        return after, []
    after = replace(after, terms=play.terms + 1)
    if not play.unagreed or play.finishing:
        return after, []
    notice = Announced(f"The host has changed the game, so no hand begins for {limits.notice_s:g} s", None, result=True)
    assert table.play
    return replace(after, notice_s=limits.notice_s, turn=table.play.turn + 1), [notice]  # A new turn restarts the wait.


def agreed(play: GameProgress, seat: int) -> GameProgress:
    """The seat has acted or sat in. That says nothing of terms that are still to come."""
    return play if play.next_options else replace(play, unagreed=[each for each in play.unagreed if each != seat])


def for_a_newcomer(play: GameProgress, seat: int) -> GameProgress:
    """It may have come for the terms that the table had before."""
    changed = play.for_chips and (play.terms > 1 or play.next_options)
    return replace(play, unagreed=sorted({*play.unagreed, seat})) if changed else play


def without_the_unasked(
    options: Mapping[str, Any],
    play: GameProgress,
    occupants: Mapping[int, Member],
    decided: list[Fact],
    players: Players,
) -> tuple[GameProgress, list[Fact]]:
    """Sit out the seats that must say so before they are dealt in. In a tournament, everyone is dealt in anyway."""
    if not play.unagreed or play.next_options or play.tournament:
        return play, []
    came = {fact.place: fact for fact in decided if isinstance(fact, Returned | Joined)}

    def was_away(seat: int) -> bool:
        if isinstance(came.get(seat), Joined):
            number = players.number_of(occupants[seat].identity)
            return number is not None and 0 < players[number].played_terms < play.terms
        return seat in came

    def is_steep(seat: int) -> bool:
        could_play = play.to_act is None and chips_to_start(options, play, seat, occupants[seat]) >= play.stake
        return could_play and play.chips[seat] < STEEP * play.raised_cost

    seats = [seat for seat in play.unagreed if seat not in play.sitting_out and (was_away(seat) or is_steep(seat))]
    you = "The host has changed the game, so you sit out until you ask to be dealt in"
    said: list[Fact] = [Announced("sits out until they accept the host's change", seat, you) for seat in seats]
    return replace(play, sitting_out=sorted(play.sitting_out + seats)), said


def _are_new(table: Table, play: GameProgress) -> bool:
    changed = (name for name, value in play.next_options.items() if value != table.options.get(name))
    return play.for_chips and not _NO_TERMS.issuperset(changed)
