"""Writes the hands of a table's record as PokerStars does, which is what trackers and solvers import."""

from collections.abc import Sequence
from hashlib import sha256

from cutcard.times import in_new_york, utc
from cutcard_server.games.poker.histories.hand import BLINDS, Move, SeenHand
from cutcard_server.games.poker.histories.writer import HistoryWriter
from cutcard_server.games.poker.pots import shares
from cutcard_server.games.poker.public import Result

_STREETS = {0: "before Flop", 3: "on the Flop", 4: "on the Turn", 5: "on the River"}
_HEADINGS = {3: "FLOP", 4: "TURN", 5: "RIVER"}
_WORDS = {
    "ante": "posts the ante",
    "small_blind": "posts small blind",
    "big_blind": "posts big blind",
    "missed_blind": "posts big blind",
    "straddle": "posts straddle",
    "call": "calls",
    "bet": "bets",
}
_BARE_WORDS = {"fold": "folds", "fold_without_a_turn": "folds", "check": "checks", "muck": "mucks hand"}
_NUMERALS = (("L", 50), ("XL", 40), ("X", 10), ("IX", 9), ("V", 5), ("IV", 4), ("I", 1))

_AS_TEXT = str.maketrans(":()[]*#$'", "：（）［］＊＃＄＇")
"""The format has no quoting, so a name gets look-alikes of the marks by which a line is recognised."""


class PokerStarsWriter(HistoryWriter):
    def line(self, hand: SeenHand, move: Move) -> str:
        if move.action == "board":
            parts = [move.cards] if len(move.cards) == 3 else [move.cards[:-1], move.cards[-1:]]
            return f"*** {_HEADINGS[len(move.cards)]} *** {' '.join(map(_cards, parts))}"
        name, amount = _name(hand, move.seat), _money(hand, move.amount)
        all_in = " and is all-in" if move.all_in else ""
        match move.action:
            case "left":
                return ""
            case "uncalled":
                return f"Uncalled bet ({amount}) returned to {name}"
            case "raise":
                return f"{name}: raises {_money(hand, move.by)} to {amount}{all_in}"
            case "show" | "show_after":
                return f"{name}: shows {_cards(move.cards)}"
            case action if action in _WORDS:
                return f"{name}: {_WORDS[action]} {amount}{all_in}"
        return f"{name}: {_BARE_WORDS[move.action]}"

    def text(self, hand: SeenHand, lines: list[tuple[Move, str]]) -> str:
        result: Result | None = hand.last_state.public["result"] if hand.last_state else None
        posts = max((at + 1 for at, (move, _) in enumerate(lines) if move.action in ("ante", *BLINDS)), default=0)
        rows = self._heading(hand)
        for seat in sorted(hand.seats):
            rows.append(f"Seat {seat + 1}: {_name(hand, seat)} ({_money(hand, hand.stacks[seat])} in chips)")
        rows += [*(line for _, line in lines[:posts]), "*** HOLE CARDS ***"]
        if self.viewer in hand.holes:
            rows.append(f"Dealt to {_name(hand, self.viewer)} {_cards(hand.holes[self.viewer])}")
        rows += [line for move, line in lines[posts:] if move.action not in ("show", "muck", "show_after")]
        if result:
            rows += _showdown(hand, result, lines)
            rows += [line for move, line in lines if move.action == "show_after"]
        elif hand.called_off:
            rows.append("Hand cancelled")
        elif self.viewer is not None:
            rows.append(f"{_name(hand, self.viewer)} leaves the table")
        return "\n".join([*rows, *_summary(hand, result)]) + "\n\n\n\n"

    def _heading(self, hand: SeenHand) -> list[str]:
        # A table's code lets people in. Over half a million codes have each of these numbers.
        table = 100_000 + int.from_bytes(sha256(self.table.encode()).digest()) % 900_000
        options, at = hand.options, hand.at or 0
        # Trackers drop a hand whose number they have seen.
        number = f"{at // 1000 or table}{table % 100:02}{hand.number % 1000:03}"
        limit = "Limit" if options["limit"] == "fixed" else f"{options['limit'].title()} Limit"
        game = f"{self.known_as or self.game.title} {limit}"
        small, big = options["small_blind"], options["big_blind"]
        stakes = "/".join(
            _money(hand, each) for each in ((big, 2 * big) if options["limit"] == "fixed" else (small, big))
        )
        if hand.tournament:
            level = _roman(hand.tournament.level)
            kind, name = f"Tournament #{table}, Freeroll  {game} - Level {level} ({stakes})", f"{table} 1"
        else:
            kind, name = f" {game} ({stakes} USD)", f"cutcard {table}"
        time = f"{utc(at):%Y/%m/%d %H:%M:%S} UTC [{in_new_york(at):%Y/%m/%d %H:%M:%S} ET]"
        return [
            f"PokerStars Hand #{number}: {kind} - {time}",
            f"Table '{name}' {hand.seat_count}-max Seat #{hand.button + 1} is the button",
        ]


def _showdown(hand: SeenHand, result: Result, lines: list[tuple[Move, str]]) -> list[str]:
    """PokerStars turns the cards up only after the river, even when a player is all in before."""
    named = {each["seat"]: each["name"] for each in result["hands"]}
    rows = ["*** SHOW DOWN ***"] if result["hands"] else []
    for move, line in lines:
        if move.action in ("show", "muck"):
            rows.append(f"{line} ({name})" if (name := named.get(move.seat)) else line)
    for pot, name in reversed([*zip(result["pots"], _pot_names(result), strict=True)]):
        rows += [f"{_name(hand, seat)} collected {_money(hand, share)} from {name}" for seat, share in shares(pot)]
    return rows


def _pot_names(result: Result) -> list[str]:
    sides = len(result["pots"]) - 1
    if sides < 2:
        return ["main pot", "side pot"] if sides == 1 else ["pot"] * len(result["pots"])
    return ["main pot", *(f"side pot-{number}" for number in range(1, sides + 1))]


def _summary(hand: SeenHand, result: Result | None) -> list[str]:
    at_stake = 0 if hand.called_off else hand.betting.at_stake()
    total = f"Total pot {_money(hand, at_stake)}"
    if result and len(result["pots"]) > 1:
        pots = zip(result["pots"], _pot_names(result), strict=True)
        total += "".join(f" {name.capitalize()} {_money(hand, pot['amount'])}." for pot, name in pots)
    rows = ["*** SUMMARY ***", f"{total} | Rake {_money(hand, 0)}"]
    if hand.board:
        rows.append(f"Board {_cards(hand.board)}")
    places = {"button": hand.button, "small blind": hand.small_blind, "big blind": hand.big_blind}
    for seat in sorted(hand.seats):
        marks = "".join(f" ({place})" for place, holder in places.items() if holder == seat)
        rows.append(f"Seat {seat + 1}: {_name(hand, seat)}{marks} {_fate(hand, result, seat)}".rstrip())
    return rows


def _fate(hand: SeenHand, result: Result | None, seat: int) -> str:
    won = result["won"][seat] if result else 0
    if name := next((each["name"] for each in (result["hands"] if result else ()) if each["seat"] == seat), None):
        outcome = f"won ({_money(hand, won)})" if won else "lost"
        return f"showed {_cards(hand.holes[seat])} and {outcome} with {name}"
    if won or (result and not result["pots"] and seat not in hand.folded_on):
        return f"collected ({_money(hand, won)})"
    if seat in hand.folded_on:
        return f"folded {_STREETS[hand.folded_on[seat]]}"
    return "mucked" if result else ""


def _name(hand: SeenHand, seat: int) -> str:
    return hand.names[seat].translate(_AS_TEXT)


def _money(hand: SeenHand, chips: int) -> str:
    """Trackers pass over cash games for play money, so there a chip is written as a dollar."""
    return str(chips) if hand.tournament else f"${chips}"


def _cards(cards: Sequence[str | None]) -> str:
    return f"[{' '.join(filter(None, cards))}]"


def _roman(number: int) -> str:
    numeral, value = next(each for each in _NUMERALS if each[1] <= number) if number > 0 else ("", 0)
    return numeral and numeral + _roman(number - value)


WRITER = PokerStarsWriter
