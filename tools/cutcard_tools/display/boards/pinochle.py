"""Pinochle laid out: the bids, trump, meld, the trick and the scores."""

from typing import TYPE_CHECKING

from cutcard.turns import GameState
from cutcard.view import View
from cutcard_tools.display.boards.board import Board, face_up, gain, short_name
from cutcard_tools.display.style import Style

if TYPE_CHECKING:
    from cutcard_server.games.pinochle.public import PinochlePublic

_SEATS = 4
_STAGES = {"naming": "naming trump", "playing": "tricks"}


def lay_out(view: View, state: GameState, public: "PinochlePublic", place: int | None, style: Style) -> Board:
    phase, trick, last = public["phase"], view.piles.get("trick", []), public["last_trick"]
    board = Board("Pinochle", _STAGES.get(phase, phase))
    melds = [sum(meld["points"] for meld in own) for own in public["melds"]]
    tricks_begun = phase in ("playing", "scored")
    for seat in range(_SEATS):
        bid, order = public["bids"][seat], (seat - (public["leader"] or 0)) % _SEATS
        if seat == public["bidder"]:
            auction = style.paint(f"bid {bid}", "yellow")
        elif tricks_begun:
            auction = ""
        else:
            auction = style.faint("passed" if public["passed"][seat] else f"bid {bid}" if bid else "")
        cells = [style.bold("D") if seat == view.button and state.hand > 0 else "", auction]
        if tricks_begun:
            played = style.card(trick[order], 3) if order < len(trick) else ""
            shown = " ".join(style.card(card) for card in face_up(view, seat))
            cells += [
                f"meld {melds[seat]}",
                f"tricks {public['tricks'][seat]}" if last else "",
                played or (f"{style.faint('shows')} {shown}" if shown else ""),
            ]
        board.seats[seat] = [cells]

    for side in (1, 0) if place in (1, 3) else (0, 1):
        score = f"{short_name(view, side)} & {short_name(view, side + 2)}: {style.bold(str(public['scores'][side]))}"
        if public["points"]:
            score += f" ({gain(public['points'][side], style) or 0})"
            if side in public["winners"]:
                score += style.bold(" wins")
        elif tricks_begun:
            score += style.faint(f" (meld {sum(melds[side::2])} + {public['taken'][side]})")
        board.facts.append(score)
    if public["trump"]:
        board.facts.append(style.paint(f"trump {public['trump']}", "yellow"))
    if public["made"] is not None:
        board.facts.append(f"the bid is {'made' if public['made'] else 'lost'}")
    if last:
        board.facts.append(f"last trick {style.cards(last['cards'])} to {short_name(view, last['winner'])}")
    if public["trump"]:
        board.turn_summary = f"trump {public['trump']}"
        if trick:
            board.turn_summary += f", trick {style.cards(trick)}"
    return board
