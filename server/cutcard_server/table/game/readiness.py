"""Who is ready for the next hand. This is the only copy of that rule: clients get the answer in the game's state."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from msgspec.structs import replace

from cutcard_server.table import facts
from cutcard_server.table.facts import Fact, GameProgress, Readiness, StateChanged
from cutcard_server.table.state import Table


class _Occupant(NamedTuple):
    present: bool
    bot: bool


def readiness(table: Table, play: GameProgress, decided: Iterable[Fact] = ()) -> Readiness:
    """Who is ready in the state `play`, allowing for the arrivals and departures among the `decided` facts."""
    if play.to_act is not None:
        return Readiness()
    options = table.options
    if play.stopped or 0 < options["hands"] <= play.hand:
        return Readiness(over=True)
    ready = [
        seat
        for seat, occupant in sorted(_occupants(table, decided).items())
        if occupant.present
        and seat not in play.sitting_out
        and chips_to_start(options, play, seat, bot=occupant.bot) >= play.stake
    ]
    wanted = play.fewest if play.hand else max(play.fewest, options["players"])
    return Readiness(ready, max(0, wanted - len(ready)))


def chips_to_start(options: dict[str, Any], play: GameProgress, seat: int, *, bot: bool) -> int:
    """The chips with which an occupied seat would begin the next hand."""
    buy_in = int(options["chips"])
    if options["top_up"]:
        return buy_in
    rebuys = seat in play.rebuys or (bot and play.chips[seat] < play.stake)
    return max(play.chips[seat], buy_in) if rebuys else play.chips[seat]


def with_readiness(table: Table, decided: list[Fact]) -> list[Fact]:
    """The same facts. If they change who is ready, the list ends with a `StateChanged` that says so."""
    if table.play is None or not decided:
        return decided
    play = next((fact.play for fact in reversed(decided) if isinstance(fact, StateChanged)), table.play)
    if (answer := readiness(table, play, decided)) == play.readiness:
        return decided
    earlier = decided[:-1] if isinstance(decided[-1], StateChanged) else decided
    return [*earlier, StateChanged(replace(play, readiness=answer))]


def _occupants(table: Table, decided: Iterable[Fact]) -> dict[int, _Occupant]:
    members = (table.members[seat] for seat in table.seated_from(0))
    seats = {member.place: _Occupant(member.away_since is None, member.bot) for member in members}
    for fact in decided:
        if isinstance(fact, facts.Joined) and fact.place < table.seats:
            seats[fact.place] = _Occupant(True, fact.bot)
        elif isinstance(fact, facts.Left):
            seats.pop(fact.place, None)
        elif isinstance(fact, facts.WentAway | facts.Returned) and fact.place in seats:
            seats[fact.place] = seats[fact.place]._replace(present=isinstance(fact, facts.Returned))
    return seats
