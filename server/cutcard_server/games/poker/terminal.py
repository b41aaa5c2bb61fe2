"""Poker in the terminal: chips, bets, the pots, the board and the showdown."""

from collections.abc import Mapping
from typing import ClassVar

from cutcard.terminal_layout import Board, Codes, TerminalLayout, TextStyle
from cutcard.text import sanitize
from cutcard.turns import Action, GameState, Legal
from cutcard.view import View
from cutcard_server.games.poker.public import HoldemPublic

_STREETS = {3: "Flop", 4: "Turn", 5: "River"}


class PokerLayout(TerminalLayout):
    # No substitute costs more than what was typed.
    synonyms: ClassVar[Mapping[str, str]] = {
        "bet": "raise",
        "raise": "bet",
        "call": "check",
        "straddle on": "straddle",
        "straddle off": "no_straddle",
    }
    shortcuts = ("all in", "pot")
    examples = (
        "check",
        "call",
        "fold",
        "all in",
        "bet 20",
        "raise 60",
        "raise min",
        "60",
        "pot",
        "show As",
        "straddle",
    )
    advice = "A raise names your whole bet on this street, not what you add. After a hand, you may show cards."

    def board(self, view: View, state: GameState, public: HoldemPublic, place: int | None, style: TextStyle) -> Board:
        result, cards = public["result"], view.piles.get("board", [])
        board = Board("", public["street"] or "", spreads=[("board", cards)])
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
            stake = style.gain(state.winnings[seat]) if state.winnings else bet
            hand = style.cards(view.piles.get(f"hand:{seat}", []), 3)
            board.seats[seat] = [[style.bold(position), f"{state.chips[seat]:>5}", hand, stake, doing]]

        pots = result["pots"] if result else public["pots"]
        pot = sum(result["won"]) if result else public["pot"]
        sides = f" (main {', side '.join(str(each['amount']) for each in pots)})" if len(pots) > 1 else ""
        blinds = "" if (limit := view.options.get("limit", "no")) == "no" else f"{sanitize(limit)} limit, "
        blinds += f"blinds {int(view.options['small_blind'])}/{int(view.options['big_blind'])}"
        if ante := int(view.options.get("ante") or view.options.get("big_blind_ante") or 0):
            blinds += f", ante {ante}"
        if view.options.get("straddle") == "always":
            blinds += f", straddle {2 * int(view.options['big_blind'])}"
        if pot:
            board.facts.append(style.paint(f"pot {pot}", "yellow") + sides)
        board.facts.append(style.faint(blinds))
        if place in public.get("waiting_for_big_blind", []):
            board.dealt_in = "at your big blind"
        if place is not None and place == state.to_act:
            board.turn_summary = f"pot {pot}, chips {state.chips[place]}"
            if cards:
                board.turn_summary += f", board {style.cards(cards)}"
        return board

    def offers(self, phrase: str, view: View) -> bool:
        """Both stand for the largest amount that is legal, so each is offered only where that is what it says."""
        if (limit := view.options.get("limit", "no")) == "no":
            return phrase == "all in"
        assert view.state and view.state.to_act is not None
        seat, largest = view.state.to_act, view.state.legal[-1]
        own_bet = 0 if largest.action == "call" else view.state.public["bets"][seat]
        is_all_in = largest.max == own_bet + view.state.chips[seat]
        return is_all_in if phrase == "all in" else limit == "pot" and largest.action != "call"

    def shortcut(self, phrase: str, legal: list[Legal]) -> Action | None:
        return next((Action(bounds.action, bounds.max) for bounds in reversed(legal) if bounds.max), None)

    def cards_line(self, source: str, pile: str, cards: Codes, style: TextStyle, earlier: Codes) -> str | None:
        board = [*earlier, *cards]
        return f"{_STREETS.get(len(board), 'Board')}: {style.cards(board)}" if pile == "board" else None


LAYOUT = PokerLayout
