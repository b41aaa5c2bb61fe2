"""The rules for the seats' cuts: the call that fixes all else that goes into a shuffle, and `cut`, which answers it."""

import re
from collections.abc import Mapping
from itertools import takewhile

from cutcard import commands
from cutcard.errors import BadMessage, Conflict, NotAllowed
from cutcard.events import PlannedDeal
from cutcard.fairness.commitment import pledge_of
from cutcard_server.engine.context import Context, require_seat
from cutcard_server.engine.facts import Acted, CutGiven, CutsCalled, Dealt, Fact, Gathered, Moved, Shuffled, Undone
from cutcard_server.engine.piles import DECK, HOLDER
from cutcard_server.engine.state import Table

_HEX = re.compile("[0-9a-fA-F]+")


def cut(table: Table, place: int, command: commands.Cut, context: Context) -> list[Fact]:
    require_seat(table, place, "cut")
    if not _HEX.fullmatch(command.cut):
        raise BadMessage("a cut is 16 random bytes, written as 32 hex digits")
    if table.commitment is None:
        raise NotAllowed("a practice table's shuffles cannot be checked, so it takes no cuts")
    if command.root.lower() != table.commitment.root.hex():
        raise Conflict("that is not the root of the next shuffle; cut for the latest root, or pledge again")
    given = bytes.fromhex(command.cut)
    if place in table.cuts:
        if table.call and table.cuts[place] == given:  # It has no id to show that it is being sent again.
            return []
        raise NotAllowed("this seat has already cut for this root; cut again after the next shuffle")
    if table.call and table.owed.get(place) != pledge_of(given):
        raise Conflict("the cuts for this root have been called, and this is none that was pledged; wait for the next")
    return [CutGiven(place, given)]


def shuffles(decided: list[Fact]) -> bool:
    return Shuffled in map(type, decided)


def call_before(table: Table, decided: list[Fact], pledges: Mapping[int, bytes]) -> CutsCalled | None:
    """The call for the first shuffle among these facts, which are then dropped. None if nobody has a cut to reveal.

    A seat that has cut without a pledge keeps that cut, since the dealer has acknowledged it.
    """
    owing = sorted(each for each in pledges.items() if each[0] < table.seats and each[0] not in table.cuts)
    if not (owing and table.commitment):
        return None
    at, shuffle = next((at, fact) for at, fact in enumerate(decided) if isinstance(fact, Shuffled))
    fresh = table.fresh or Gathered in map(type, decided[:at])
    earlier = [] if fresh else [fact for fact in decided[:at] if isinstance(fact, Dealt | Moved | Undone)]
    deck_moves = [each for fact in earlier for each in fact.card_moves if DECK in (each.source, each.target)]
    held = len(shuffle.deck)
    skipped = [] if fresh else [position for position, index in enumerate(table.commitment.indexes) if index >= held]
    until_next = takewhile(lambda fact: not isinstance(fact, Shuffled | Gathered), decided[at + 1 :])
    deals = [_plan_of(fact) for fact in until_next if isinstance(fact, Dealt)]
    while table.play and deals and HOLDER.keys().isdisjoint(deals[-1].to):  # These may depend on the cards.
        deals.pop()
    ready, turn = (table.play.readiness.ready, table.play.turn) if table.play else ([], 0)
    acted = [fact for fact in decided[:at] if isinstance(fact, Acted)]
    return CutsCalled(owing, sorted(table.cuts.items()), fresh, deck_moves, skipped, deals, ready, turn, acted)


def _plan_of(fact: Dealt) -> PlannedDeal:
    shares = {each.pile: len(each.cards) for each in fact.dealt_piles if each.cards}
    return PlannedDeal(list(shares), min(int(fact.packet), max(shares.values())), sum(shares.values()))
