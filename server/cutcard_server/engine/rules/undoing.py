"""The rule for `undo`."""

from cutcard.commands import Undo
from cutcard.errors import NotAllowed
from cutcard.view import lay, lift
from cutcard_server.engine.context import Context, require_seat
from cutcard_server.engine.facts import CardMove, Fact, UndoAsked, UndoDeclined, Undone
from cutcard_server.engine.piles import DECK
from cutcard_server.engine.rules.shuffles import shuffled
from cutcard_server.engine.state import Table
from cutcard_server.engine.visibility import reveals
from cutcard_server.engine.wording import name_at, names_at


def undo(table: Table, place: int, command: Undo, context: Context) -> list[Fact]:
    latest = table.undoable
    if latest is None:
        raise NotAllowed(
            "there is nothing to undo; only the latest deal or move can be taken back, "
            "and only until the cards are shuffled or gathered, or someone sits down or leaves"
        )
    asker = latest.fact.by
    if place != asker:
        require_seat(table, place, "answer an undo")
    if not command.agree:
        if not latest.waiting:
            raise NotAllowed("nobody has asked for an undo, so there is none to decline")
        return [UndoDeclined(place)]

    card_moves = latest.fact.card_moves
    showed = any(reveals(card_move) for card_move in card_moves)
    if latest.waiting:
        if place not in latest.waiting:
            raise NotAllowed(f"you have agreed already; the undo waits for {names_at(table, latest.waiting)}")
        waiting = [seat for seat in latest.waiting if seat != place]
    elif place == asker:
        waiting = [seat for seat in sorted(table.seated_from(place)) if seat != place] if showed else []
    else:
        raise NotAllowed(f"only {name_at(table, asker)}, who made the latest deal or move, may ask to undo it")
    if waiting:
        return [UndoAsked(place, waiting)]

    back = [card_move.reversed() for card_move in reversed(card_moves)]
    decided: list[Fact] = [Undone(asker, latest.seq, back)]
    if showed and (deck := _deck_after(table, back)):
        decided.append(shuffled(table, deck, asker, "undo", context))
    return decided


def _deck_after(table: Table, card_moves: list[CardMove]) -> list[int]:
    deck = table.piles[DECK].copy()
    for card_move in card_moves:
        if card_move.source == DECK:
            lift(deck, card_move.take, len(card_move.cards))
        if card_move.target == DECK:
            lay(deck, card_move.put, card_move.cards)
    return deck
