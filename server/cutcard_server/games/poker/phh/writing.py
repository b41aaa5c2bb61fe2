"""Writes the hands of a table's record as PHH."""

import json
from typing import Any

from cutcard_server.games.poker.histories.hand import Move, SeenHand
from cutcard_server.games.poker.histories.writer import HistoryWriter
from cutcard_server.games.poker.phh.notation import IMPLIED, OUT_OF_TURN, written
from cutcard_server.games.poker.phh.variants import code_of

_as_json = json.JSONEncoder(ensure_ascii=False).encode


class PhhWriter(HistoryWriter):
    def line(self, hand: SeenHand, move: Move) -> str:
        if move.action == "board":
            return f"d db {written(move.cards if len(move.cards) == 3 else move.cards[-1:])}"
        player, comment = f"p{hand.seats.index(move.seat) + 1}", IMPLIED if move.implied else move.comment
        remark = f" # {comment}" if comment else ""
        match move.action:
            case "fold":
                return f"{player} f{remark}"
            case "check" | "call":
                return f"{player} cc{remark}"
            case "bet" | "raise":
                return f"{player} cbr {move.amount}{remark}"
            case "show" | "muck":
                return f"{player} sm {written(move.cards)}".rstrip() + remark
            case "left":
                return f"# {player} {OUT_OF_TURN}"
            case "show_after":
                return f"# {player} shows {written(move.cards)}"
        return ""

    def text(self, hand: SeenHand, lines: list[tuple[Move, str]]) -> str:
        if hand.called_off:
            return ""
        deals = [f"d dh p{at} {written(hand.holes[seat])}" for at, seat in enumerate(hand.seats, 1)]
        fields = {
            "variant": code_of(hand.options["limit"], self.known_as),
            **_forced(hand),
            "starting_stacks": [hand.stacks[seat] for seat in hand.seats],
            "actions": deals + [line for _, line in lines],
            "hand": hand.number,
            "seats": [seat + 1 for seat in hand.seats],
            "seat_count": hand.seat_count,
            "players": [hand.names[seat] for seat in hand.seats],
        }
        if hand.last_state and (winnings := hand.last_state.winnings):
            fields["finishing_stacks"] = [hand.stacks[seat] + winnings[seat] for seat in hand.seats]
        # These values are the same in JSON as in TOML.
        rows = [f"{name} = {_as_json(value)}\n" for name, value in fields.items()]
        return f"[{hand.number}]\n{''.join(rows)}\n"


def _forced(hand: SeenHand) -> dict[str, Any]:
    options, big = hand.options, hand.options["big_blind"]
    blinds = {hand.small_blind: options["small_blind"], hand.big_blind: big}
    # The format has no notation for a blind posted out of turn, so use PokerKit's, which is a negative amount.
    others = {"missed_blind": -big, "straddle": 2 * big}
    blinds |= {seat: others[name] for seat, name, _ in hand.posts if name in others}
    # The format posts antes first, so a big blind's ante is written as what was left for it after the blind.
    paid = {seat: amount for seat, name, amount in hand.posts if name == "ante"}
    listed = hand.seats[::-1] if len(hand.seats) == 2 else hand.seats
    return {
        "ante_trimming_status": options["ante"] > 0,
        "antes": [options["ante"] or paid.get(seat, 0) for seat in listed],
        "blinds_or_straddles": [blinds.get(seat, 0) for seat in listed],
        **({"small_bet": big, "big_bet": 2 * big} if options["limit"] == "fixed" else {"min_bet": big}),
    }
