"""`cutcard match`, `contest` and `enter`. All but their flags is imported only when they run."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from cutcard.errors import BadMessage
from cutcard_tools.arena.contest.flags import ContestFlags
from cutcard_tools.arena.match.flags import BOT_HELP, MatchFlags
from cutcard_tools.output.messages import fail
from cutcard_tools.process import run, until_stopped


def _with_flags(work: Callable[[Any], None]) -> Callable[..., None]:
    """A command with a flag for each field of the dataclass that `work` takes."""

    @wraps(work, assigned=("__name__", "__doc__"))
    def command(**given: object) -> None:
        try:
            work(flags(**given))
        except BadMessage as error:
            fail(error, 2)

    flags = inspect.get_annotations(work)["flags"]
    vars(command)["__signature__"] = inspect.signature(flags)
    return command


@_with_flags
def match(flags: MatchFlags) -> None:
    """Play bots against each other on duplicate deals."""
    from cutcard_tools.arena.match.execute import execute

    execute(flags)


@_with_flags
def contest(flags: ContestFlags) -> None:
    """Rank many bots by duplicate matches, each bot in a sandbox."""
    from cutcard_tools.arena.contest.execute import execute

    execute(flags)


def enter(
    link: Annotated[str, Argument(metavar="LINK", help="Your own link from the organiser, which ends in #KEY.")],
    bot: Annotated[str, Argument(metavar="BOT", help=f"{BOT_HELP}.")],
    out: Annotated[Path, Option(metavar="FOLDER", help="For the logs of your hands.")] = Path("contest-logs"),
) -> None:
    """Play in a contest on another machine, with a bot on this one."""
    from cutcard_tools.arena.contest.entering import Entry, read_link

    try:
        own = read_link(link)
    except BadMessage as error:
        fail(error, 2)
    if stopped_by := run(until_stopped(Entry(own, bot, out).run())):
        raise SystemExit(128 + stopped_by)
