"""Hold'em laid out: chips, bets, the pots, the board and the showdown."""

from typing import TYPE_CHECKING

from cutcard.turns import GameState
from cutcard.view import View
from cutcard_tools.display.boards.board import Board, gain
from cutcard_tools.display.style import Style

if TYPE_CHECKING:
    from cutcard_server.games.holdem.public import HoldemPublic


def lay_out(view: View, state: GameState, public: "HoldemPublic", place: int | None, style: Style) -> Board:
    result, cards = public["result"], view.piles.get("board", [])
    board = Board("Hold'em", public["street"] or "", spreads=[("board", cards)])
    shown = {hand["seat"]: hand["name"] for hand in result["hands"]} if result else {}
    latest = {seat: action for street, seat, action, _ in public["actions"] if street == public["street"]}
    for seat in range(view.seats):
        marks = {"D": view.button, "SB": public["small_blind_seat"], "BB": public["big_blind_seat"]}
        position = " ".join(mark for mark, holder in marks.items() if holder == seat and state.hand)
        if seat in public.get("waiting_for_big_blind", []):
            doing = style.faint("waits for the big blind")
        elif public["folded"][seat]:
            doing = style.faint("mucked" if latest.get(seat) == "muck" else "folded")
        elif result:
            doing = shown.get(seat, "")
        elif public["all_in"][seat]:
            doing = style.paint("all in", "magenta")
        else:
            doing = style.faint(latest.get(seat, "").replace("_", " "))
        bet = style.paint(f"bet {public['bets'][seat]}", "yellow") if public["bets"][seat] else ""
        stake = gain(state.winnings[seat], style) if state.winnings else bet
        hand = style.cards(view.piles.get(f"hand:{seat}", []), 3)
        board.seats[seat] = [[style.bold(position), f"{state.chips[seat]:>5}", hand, stake, doing]]

    pots = result["pots"] if result else public["pots"]
    pot = sum(result["won"]) if result else public["pot"]
    sides = f" (main {', side '.join(str(each['amount']) for each in pots)})" if len(pots) > 1 else ""
    blinds = f"blinds {int(view.options['small_blind'])}/{int(view.options['big_blind'])}"
    if ante := int(view.options.get("ante") or view.options.get("big_blind_ante") or 0):
        blinds += f", ante {ante}"
    if pot:
        board.facts.append(style.paint(f"pot {pot}", "yellow") + sides)
    board.facts.append(style.faint(blinds))
    if place is not None and place == state.to_act:
        board.turn_summary = f"pot {pot}, chips {state.chips[place]}"
        if cards:
            board.turn_summary += f", board {style.cards(cards)}"
    return board
