"""`cutcard replay` for hand histories: each hand's result, as text or as a line of JSON."""

import sys
import tomllib
from decimal import Decimal, DecimalException
from itertools import groupby
from typing import Any

import msgspec

from cutcard.errors import CutcardError, quoted
from cutcard.text import sanitize
from cutcard_server.games.poker.phh.history import HandHistory, history_of
from cutcard_server.games.poker.phh.notation import Unplayable
from cutcard_server.games.poker.phh.playing import Outcome, play
from cutcard_tools.line_reader import lines_of, name_of
from cutcard_tools.output.messages import say
from cutcard_tools.output.style import Style, show
from cutcard_tools.records.formats import refuse_other_formats

FILE_CHARS = 64 * 1024 * 1024
NAME_CHARS = 40


def read_hands(path: str) -> dict[str, Any]:
    """Return each hand's fields by its heading. A lone hand without a heading gets "1". Raises `CutcardError`."""
    name, lines = name_of(path), lines_of(path, FILE_CHARS)
    try:
        document = tomllib.loads("\n".join(lines), parse_float=Decimal)
    except (ValueError, DecimalException, RecursionError) as error:
        refuse_other_formats(name, lines)
        if lines and lines[0].startswith("{"):
            raise CutcardError(f"{name} is JSON, not PHH; replay a record without --json, and not as .phh") from None
        if "Cannot declare" in str(error):
            raise CutcardError(f"{name} has a heading twice, so replay each table's file by itself: {error}") from None
        cause = str(error)[:200] if isinstance(error, ValueError) else "a value is too large or nests too deeply"
        raise CutcardError(f"{name} is not a hand history in PHH, which is written in TOML: {cause}") from None
    if not document:
        raise CutcardError(f"{name} holds no hands")
    headed = {key: value for key, value in document.items() if isinstance(value, dict)}
    if len(headed) == len(document):
        return headed
    if any("actions" in fields for fields in headed.values()):
        raise CutcardError(f"{name} has fields above its first heading; give every hand a heading, such as [1]")
    return {"1": document}


def replay_hands(path: str, as_json: bool) -> None:
    """Plays every hand, and exits with 1 at the end if any could not be played."""
    style, failed = Style.for_output(), False
    for name, fields in read_hands(path).items():
        label = f"hand {name if name.isalnum() and len(name) <= NAME_CHARS else quoted(name, NAME_CHARS)}"
        try:
            history = history_of(fields)
            outcome = play(history)
        except Unplayable as error:
            failed = True
            say(f"cutcard: {label}: {error}")
            if as_json:
                _print_json(hand=name, error=str(error))
            continue
        for warning in outcome.warnings:
            say(f"cutcard: {label}: warning: {warning}")
        if as_json:
            stacks = map(history.unit.text, outcome.stacks)
            numbers = [None if stack == "inf" else msgspec.Raw(stack) for stack in stacks]
            warned = {"warnings": outcome.warnings} if outcome.warnings else {}
            _print_json(hand=name, finishing_stacks=numbers, finished=outcome.finished, **warned)
        else:
            show(style.bold(label), *_streets(history, outcome, style), *_players(history, outcome, style), "")
    if failed:
        raise SystemExit(1)


def _print_json(**fields: object) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(fields) + b"\n")
    sys.stdout.buffer.flush()


def _streets(history: HandHistory, outcome: Outcome, style: Style) -> list[str]:
    told: dict[str, list[str]] = {}
    for street, moves in groupby(outcome.moves, key=lambda move: move[0]):
        told[street] = [
            f"p{player + 1} {action.action}s{' to' if action.action == 'raise' else ''}"
            + (f" {history.unit.text(action.amount)}" if action.amount else "")
            for _, player, action in moves
        ]
    board, lines = outcome.known.board, []
    for street, cards in (("preflop", []), ("flop", board[:3]), ("turn", board[3:4]), ("river", board[4:])):
        if parts := [part for part in (style.cards(cards), ", ".join(told.get(street, ()))) if part]:
            lines.append(f"  {street:<8} {'  '.join(parts)}")
    return lines if outcome.finished else [*lines, "  The history stops before the hand is over."]


def _players(history: HandHistory, outcome: Outcome, style: Style) -> list[str]:
    stacks = [history.unit.text(stack) for stack in outcome.stacks]
    changes = [
        ("+" if after > before else "") + history.unit.text(after - before) if after != before else ""
        for before, after in zip(history.stacks, outcome.stacks, strict=True)
    ]
    lines = []
    for player, name in enumerate(history.names):
        cards = style.cards(outcome.known.holes[player], 3)
        figures = f"{stacks[player]:>{max(map(len, stacks))}}  {changes[player]:>{max(map(len, changes))}}"
        words = ": ".join(filter(None, (sanitize(name[:NAME_CHARS]), outcome.fates[player])))
        lines.append(f"  p{player + 1:<2} {cards}  {figures}  {words}".rstrip())
    return lines
