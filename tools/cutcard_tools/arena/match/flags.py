"""The flags of `cutcard match`, most of which `cutcard contest` has too."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cutcard_tools.output.messages import check_range

MOST_HANDS = 1_000_000_000
MOST_SEED = 2**53 - 1
TIMEOUT_S, LEAST_TIMEOUT_S, MOST_TIMEOUT_S = 5.0, 0.01, 86_400
MOST_CLOCK_S = 10_000_000

BOT_HELP = (
    'FILE.py, FILE.py:function, a program such as bot.js or "java -jar bot.jar", house, random or search '
    "(0.3 s a turn; search:2s sets the seconds, and search:50 the samples)"
)
NAME_HELP = "NAME=BOT gives it a name."


@dataclass(kw_only=True)
class CommonFlags:
    game: Annotated[str, Argument(metavar="GAME", help="A game that comes with cutcard, or one that you installed.")]
    bots: Annotated[list[str], Argument(metavar="BOT...", help=f"Each is {BOT_HELP}. {NAME_HELP}")]
    hands: Annotated[
        int, Option(help="Hands in all, replays included: with two bots, 1000 is 500 deals played twice.")
    ] = 1000
    seed: Annotated[int | None, Option(help="The same seed repeats the result.", show_default="a new one")] = None
    option: Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="An option of the game. May be repeated.")
    ] = None
    clock: Annotated[
        float | None,
        Option(help="Each bot's seconds for the whole match, to spend as it likes.", show_default="no limit"),
    ] = None
    timeout: Annotated[
        float | None,
        Option(help="Seconds for a turn, after which it is forfeited.", show_default="5, or with --clock no limit"),
    ] = None
    local: Annotated[
        bool, Option("--local", help="Run the bots in the process that has the deck: quickest, but they could cheat.")
    ] = False
    json: Annotated[bool, Option("--json", help="Print the result as one JSON object.")] = False

    def __post_init__(self) -> None:
        check_range("hands", self.hands, 1, MOST_HANDS)
        check_range("seed", self.seed, 0, MOST_SEED)
        check_range("timeout", self.timeout, LEAST_TIMEOUT_S, MOST_TIMEOUT_S)
        check_range("clock", self.clock, LEAST_TIMEOUT_S, MOST_CLOCK_S)

    @property
    def turn_s(self) -> float:
        return self.timeout or self.clock or TIMEOUT_S


@dataclass(kw_only=True)
class MatchFlags(CommonFlags):
    log: Annotated[
        Path | None, Option(metavar="FILE", help="Write the hands with everyone's cards, one JSON line each.")
    ] = None
    seat_logs: Annotated[
        Path | None, Option(metavar="FOLDER", help="Write what each seat saw, for `cutcard replay`.")
    ] = None
