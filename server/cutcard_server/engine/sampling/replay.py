"""Plays a hand again with the game's own rules, and says whether the seat would have seen the same."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from cutcard.turns import Action, checked
from cutcard_server.engine import visibility
from cutcard_server.engine.facts import Announced, Dealt, Moved
from cutcard_server.engine.plugin import values
from cutcard_server.engine.sampling.seen import Moment, Seen

if TYPE_CHECKING:
    from cutcard_server.engine.local_table import LocalTable


def difference(
    table: LocalTable, seen: Seen, moment: Moment, cards: list[str] | None, codes: Sequence[str]
) -> str | None:
    """Play one moment, and say what the seat would notice, if anything.

    `cards` are those that may belong to its action, and `codes` has the code of each of the table's cards.
    """
    facts = table.felt.facts
    known = len(facts)
    try:
        if moment.acted is None:
            table.begin(seen.playing)
            facts, known = table.felt.facts, 0
        else:
            _act(table, moment, cards)
    except Exception as error:  # With these cards the action may be illegal, or the position impossible.
        return f"the rules raised {type(error).__name__}"
    steps, lines = [], []
    for fact in facts[known:]:
        if type(fact) is Moved or type(fact) is Dealt:
            steps += visibility.steps_seen(fact, seen.seat, codes)
        elif type(fact) is Announced:
            lines.append((fact.seat, fact.text))
    if steps != moment.steps:
        return "other cards moved"
    if lines != moment.lines and not _same_lines(lines, moment):
        return "other lines were announced"
    if moment.next_seat is not None and moment.next_seat != table.game.to_act:
        if table.at_once.get(moment.next_seat, True) is not None:
            return "it was another seat's turn"
        table.ask(moment.next_seat)
    if moment is not seen.moments[-1]:
        return None
    if values.as_sent(table.game.public(table.felt)) != seen.turn.public:
        return "the public state differs"
    return "other actions are legal" if seen.turn.legal and table.legal != seen.turn.legal else None


def _act(table: LocalTable, moment: Moment, cards: list[str] | None) -> None:
    acted = moment.acted
    assert acted and acted.action is not None
    for legal in table.legal:
        if legal.action == acted.action and (legal.cards or legal.sets):
            cards = cards or legal.least().cards  # The action named cards that did not move.
            break
    else:
        cards = None
    table.advance(checked(Action(acted.action, acted.amount, cards, acted.choice), table.legal))


def _same_lines(lines: list[tuple[int | None, str]], moment: Moment) -> bool:
    """A line with a name in it is not compared. Before the deal, the dealer adds lines of its own."""
    theirs = moment.lines[len(moment.lines) - len(lines) :] if moment.acted is None else moment.lines
    pairs = zip(lines, theirs, strict=False)
    return len(lines) == len(theirs) and all(ours == other or "{" in ours[1] for ours, other in pairs)
