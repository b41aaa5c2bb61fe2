"""`cutcard match`: its flags. The rest is imported only when it runs, so other commands start fast."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cutcard_tools.display.terminal import fail

MOST_HANDS = 1_000_000_000
MOST_SEED = 2**53 - 1
LEAST_TIMEOUT_S, MOST_TIMEOUT_S = 0.01, 86_400


def match(
    game: Annotated[str, Argument(metavar="GAME", help="holdem, blackjack, pinochle, or one that you installed.")],
    bots: Annotated[list[str], Argument(metavar="BOT...", help="Each is FILE.py, FILE.py:function, house or random.")],
    hands: Annotated[
        int, Option(help="Hands in all, replays included: with two bots, 1000 is 500 deals played twice.")
    ] = 1000,
    seed: Annotated[int | None, Option(help="The same seed repeats the match.", show_default="a new one")] = None,
    option: Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="An option of the game. May be repeated.")
    ] = None,
    timeout: Annotated[float, Option(help="Seconds for a turn, after which it is forfeited.")] = 5,
    local: Annotated[bool, Option("--local", help="Play in one process without a server, for long runs.")] = False,
    json: Annotated[bool, Option("--json", help="Print the result as one JSON object.")] = False,
    log: Annotated[Path | None, Option(metavar="FILE", help="Write the hands, one JSON line each.")] = None,
) -> None:
    """Play bots against each other on duplicate deals."""
    for flag, value, least, most in (
        ("hands", hands, 1, MOST_HANDS),
        ("seed", seed, 0, MOST_SEED),
        ("timeout", timeout, LEAST_TIMEOUT_S, MOST_TIMEOUT_S),
    ):
        if value is not None and not least <= value <= most:
            fail(f"--{flag} takes {least:,} to {most:,}, not {value}", 2)

    from cutcard.errors import BadMessage
    from cutcard_tools.match.execute import execute
    from cutcard_tools.match.plan import make_plan

    try:
        plan = make_plan(game, bots, hands, seed=seed, settings=option or [], timeout=timeout, local=local)
    except BadMessage as error:
        fail(error, 2)
    execute(plan, json, log)
