"""`cutcard match`: its flags. The rest is imported only when it runs, so other commands start fast."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cutcard_tools.output.messages import check_range, fail

MOST_HANDS = 1_000_000_000
MOST_SEED = 2**53 - 1
LEAST_TIMEOUT_S, MOST_TIMEOUT_S = 0.01, 86_400

BOT_HELP = 'FILE.py, FILE.py:function, a program such as bot.js or "java -jar bot.jar", house or random'

GameName = Annotated[str, Argument(metavar="GAME", help="A game that comes with cutcard, or one that you installed.")]
Settings = Annotated[list[str] | None, Option(metavar="NAME=VALUE", help="An option of the game. May be repeated.")]
Timeout = Annotated[float, Option(help="Seconds for a turn, after which it is forfeited.")]
Local = Annotated[bool, Option("--local", help="Play a match in one process without a server, for long runs.")]
Json = Annotated[bool, Option("--json", help="Print the result as one JSON object.")]


def match(
    game: GameName,
    bots: Annotated[list[str], Argument(metavar="BOT...", help=f"Each is {BOT_HELP}.")],
    hands: Annotated[
        int, Option(help="Hands in all, replays included: with two bots, 1000 is 500 deals played twice.")
    ] = 1000,
    seed: Annotated[int | None, Option(help="The same seed repeats the match.", show_default="a new one")] = None,
    option: Settings = None,
    timeout: Timeout = 5,
    local: Local = False,
    json: Json = False,
    log: Annotated[
        Path | None, Option(metavar="FILE", help="Write the hands with everyone's cards, one JSON line each.")
    ] = None,
    seat_logs: Annotated[
        Path | None, Option(metavar="FOLDER", help="Write what each seat saw, for `cutcard replay`.")
    ] = None,
) -> None:
    """Play bots against each other on duplicate deals."""
    check_ranges(hands, seed, timeout)

    from cutcard.errors import BadMessage
    from cutcard_tools.arena.match.execute import execute
    from cutcard_tools.arena.match.plan import make_plan

    try:
        plan = make_plan(game, bots, hands, seed=seed, settings=option or [], timeout=timeout, local=local)
    except BadMessage as error:
        fail(error, 2)
    execute(plan, json, log, seat_logs)


def check_ranges(hands: int, seed: int | None, timeout: float) -> None:
    check_range("hands", hands, 1, MOST_HANDS)
    check_range("seed", seed, 0, MOST_SEED)
    check_range("timeout", timeout, LEAST_TIMEOUT_S, MOST_TIMEOUT_S)
