"""Checks a hand's fields, and reads its amounts and its forced bets as whole chips."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

import msgspec

from cutcard.errors import quoted
from cutcard_server.games.poker import Evaluator, Limit
from cutcard_server.games.poker.blinds import Forced
from cutcard_server.games.poker.evaluator import WELL_KNOWN
from cutcard_server.games.poker.game import BOARD_AND_BURNS
from cutcard_server.games.poker.phh.notation import ActionLine, Unplayable, read_lines
from cutcard_server.games.poker.phh.variants import IN_WORDS, VARIANTS

PACK_CARDS = 52
MOST_PLACES = 20
LARGEST_AMOUNT = 10**18
ENDLESS_CHIPS = 10**50
"""Stands for a stack of `inf`. It is larger than any amount, even in the smallest unit."""


class _Fields(msgspec.Struct):
    antes: list[Decimal]
    blinds_or_straddles: list[Decimal]
    starting_stacks: list[Decimal]
    actions: list[str]
    min_bet: Decimal | None = None
    small_bet: Decimal | None = None
    big_bet: Decimal | None = None
    ante_trimming_status: bool = False
    players: list[str] | None = None


@dataclass(frozen=True)
class Unit:
    """The value of one chip, as a number of decimal places: 0 means 1, and 2 means 0.01."""

    places: int

    def chips(self, amount: Decimal) -> int:
        return ENDLESS_CHIPS if amount.is_infinite() else int(Fraction(amount) * 10**self.places)

    def text(self, chips: int) -> str:
        if chips > ENDLESS_CHIPS // 2:
            return "inf"
        whole, part = divmod(abs(chips), 10**self.places)
        return f"{'-' if chips < 0 else ''}{whole}" + (f".{part:0{self.places}}" if part else "")


@dataclass(frozen=True)
class HandHistory:
    """One hand, in chips. Lists are indexed by player, starting at the button's left, even with two players."""

    hole_cards: int
    evaluator: Evaluator
    limit: Limit
    unit: Unit
    names: list[str]
    stacks: list[int]
    antes: list[int]
    matched_antes: bool
    blinds: list[int]
    """A negative blind is posted out of turn. Unlike a straddle, it does not change who acts first."""
    least_bet: int
    big_bet: int
    lines: list[ActionLine]


def history_of(hand: dict[str, Any]) -> HandHistory:
    """Checks a hand's fields. Its `finishing_stacks` are never read. Raises `Unplayable`."""
    if "variant" not in hand:
        raise Unplayable("it has no variant; no-limit hold'em is variant = 'NT'")
    if not isinstance(hand["variant"], str) or hand["variant"] not in VARIANTS:
        raise Unplayable(f"its variant is {quoted(hand['variant'])}, and only {IN_WORDS} can be played")
    limit, game = VARIANTS[hand["variant"]]
    hole_cards, evaluator = WELL_KNOWN[game]
    try:
        fields = msgspec.convert(hand, _Fields)
    except msgspec.ValidationError as error:
        fault, _, where = str(error).replace("`", "").replace("decimal", "number").partition(" - at $.")
        raise Unplayable(f"{where}: {fault}" if where else fault.replace("Object", "it is")) from None
    bets = {name: getattr(fields, name) for name in (("small_bet", "big_bet") if limit == "fixed" else ("min_bet",))}
    if missing := [name for name, bet in bets.items() if bet is None]:
        raise Unplayable(f"it is missing required field {missing[0]}")
    count, most = len(fields.starting_stacks), (PACK_CARDS - BOARD_AND_BURNS) // hole_cards
    if not 2 <= count <= most:
        raise Unplayable(f"starting_stacks needs 2 to {most} players, and has {count}")
    for name in ("antes", "blinds_or_straddles", "players"):
        if (values := getattr(fields, name)) is not None and len(values) != count:
            raise Unplayable(f"{name} needs a value for each of the {count} players, and has {len(values)}")
    lines = read_lines(fields.actions, count)
    unit = _unit(fields, bets, lines)
    turned = -1 if count == 2 else 1  # Heads-up, the format lists the button's forced bets first.
    return HandHistory(
        hole_cards=hole_cards,
        evaluator=evaluator,
        limit=limit,
        unit=unit,
        names=fields.players or [""] * count,
        stacks=[unit.chips(stack) for stack in fields.starting_stacks],
        antes=[unit.chips(ante) for ante in fields.antes[::turned]],
        matched_antes=fields.ante_trimming_status,
        blinds=[unit.chips(blind) for blind in fields.blinds_or_straddles[::turned]],
        least_bet=unit.chips(bets.get("min_bet") or bets["small_bet"]),
        big_bet=unit.chips(bets.get("big_bet", Decimal())),
        lines=lines,
    )


def _unit(fields: _Fields, bets: dict[str, Decimal], lines: list[ActionLine]) -> Unit:
    """Check every amount, and choose the unit. A hand with any decimals is in money, so its unit is a cent or less."""
    amounts = {
        "starting_stacks": [stack for stack in fields.starting_stacks if stack.is_signed() or not stack.is_infinite()],
        **{name: [bet] for name, bet in bets.items()},
        "antes": fields.antes,
        "blinds_or_straddles": [blind.copy_abs() for blind in fields.blinds_or_straddles],
        "actions": [line.amount for line in lines if line.amount is not None],
    }
    places = 0
    for name, values in amounts.items():
        for value in values:
            if not value.is_finite() or not 0 <= value <= LARGEST_AMOUNT:
                raise Unplayable(f"{name}: {quoted(value)} is not an amount from 0 to {LARGEST_AMOUNT}")
            if not value and name in ("starting_stacks", *bets):
                raise Unplayable(f"{name} must be more than 0")
            places = max(places, -int(value.as_tuple().exponent))
            if places > MOST_PLACES:
                raise Unplayable(f"{name}: {quoted(value)} has more than {MOST_PLACES} decimal places")
    return Unit(places and max(places, 2))


def posted_blinds(history: HandHistory) -> list[int]:
    """As much of each blind as its player could pay after the ante."""
    each = zip(history.blinds, history.stacks, history.antes, strict=True)
    return [min(abs(blind), max(stack - ante, 0)) for blind, stack, ante in each]


def forced_bets(history: HandHistory, *, loose: bool) -> Forced:
    """The largest blind or straddle acts last, and a tie goes to the later player.

    At a cutcard table a short blind counts in full, and heads-up the button acts first even with equal blinds. With
    `loose`, as in PokerKit, only what was posted counts, and heads-up is no exception.
    """
    blinds, players = history.blinds, range(len(history.blinds))
    if loose:
        blinds = [
            -posted if blind < 0 else posted for blind, posted in zip(blinds, posted_blinds(history), strict=True)
        ]
    button_first = len(players) == 2 and any(blinds) and not loose
    return Forced(
        antes=dict(enumerate(history.antes)),
        matched_antes=history.matched_antes,
        blinds=[(player, "blind", abs(blind)) for player, blind in enumerate(blinds)],
        last=max(players if button_first else reversed(players), key=blinds.__getitem__),
        least_bet=history.least_bet,
        big_bet=history.big_bet,
    )
