"""Reads `--game`, and the `--seats` and `--option` that are for every game or, after `GAME:`, for one."""

import re
from typing import Any

from cutcard.errors import quoted
from cutcard_tools.load.plan import MOST_SEATS, MOST_WEIGHT, OWN_OPTIONS, USUAL_SEATS, TablePlan
from cutcard_tools.output.messages import check_range, fail
from cutcard_tools.terminal.play.arguments import options_of

_COUNT = re.compile(r"[0-9]{1,9}")


def game_fields(flags: dict[str, Any]) -> dict[str, Any]:
    """The plan's `games`, `seats` and `options`."""
    weights, house = _weights(flags.get("game", [])), flags.get("house", False)
    if not weights and (flags.get("option") or house):
        fail("--option and --house need --game", 2)
    seats = _by_game("--seats", flags.get("seats", []), weights)
    options = _by_game("--option", flags.get("option", []), weights)
    return {
        "games": [
            TablePlan(game, weight, _seats(seats[game], 1), _options(options[game]), house)
            for game, weight in weights.items()
        ],
        "seats": _seats(seats[""], 1) if weights else _seats(seats[""], 2) or USUAL_SEATS,
        "options": _options(options[""]),
    }


def _weights(texts: list[str]) -> dict[str, int]:
    weights: dict[str, int] = {}
    for text in texts:
        game, has_weight, weight = (part.strip().lower() for part in text.partition("="))
        if not game:
            fail("--game takes a name; `cutcard play --games` lists them", 2)
        if has_weight and not (_COUNT.fullmatch(weight) and 1 <= int(weight) <= MOST_WEIGHT):
            fail(f"a game's weight is a whole number from 1 to {MOST_WEIGHT:,}, as in holdem=3, not {quoted(text)}", 2)
        if game in weights:
            fail(f"--game names {quoted(game)} twice; give it a weight instead, as in holdem=3", 2)
        weights[game] = int(weight or 1)
    return weights


def _by_game(flag: str, texts: list[str], games: dict[str, int]) -> dict[str, list[str]]:
    """Those for every game are under the empty name."""
    values: dict[str, list[str]] = {game: [] for game in ("", *games)}
    for text in texts:
        game, value = text.split(":", 1) if ":" in text.partition("=")[0] else ("", text)
        if (game := game.strip().lower()) not in values:
            fail(f"{flag} is for {quoted(game)}, which no --game names", 2)
        values[game].append(value)
    return values


def _seats(texts: list[str], least: int) -> int:
    """0 if none is given."""
    if wrong := [text for text in texts if not _COUNT.fullmatch(text.strip())]:
        fail(f"--seats is a number, or GAME:NUMBER such as holdem:9, not {quoted(wrong[0])}", 2)
    counts = set(map(int, texts))
    if len(counts) > 1:
        fail("--seats is given more than once for the same tables; name a game, as in --seats holdem:9", 2)
    check_range("seats", max(counts, default=None), least, MOST_SEATS)
    return max(counts, default=0)


def _options(pairs: list[str]) -> dict[str, Any]:
    options = options_of(pairs)
    for name, value in (item for pair in pairs for item in options_of([pair]).items()):
        if name in OWN_OPTIONS:
            fail(f"the load test sets the option {name} itself", 2)
        if value != options[name]:
            fail(f"--option gives {quoted(name)} two values; name a game, as in --option holdem:clock_s=30", 2)
    return options
