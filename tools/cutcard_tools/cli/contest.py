"""`cutcard contest` and `cutcard enter`: their flags. The rest is imported only when they run."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cutcard.errors import BadMessage
from cutcard_tools.cli.match import BOT_HELP, GameName, Json, Local, Settings, Timeout, check_ranges
from cutcard_tools.output.messages import check_range, fail

MOST_JOBS = 1024
MOST_MATCHES = 1_000
MOST_WAIT_S = 7 * 86_400


def contest(
    game: GameName,
    bots: Annotated[
        list[str],
        Argument(metavar="BOT...", help=f"Each is {BOT_HELP}; or remote:NAME, for one on another machine."),
    ],
    hands: Annotated[int, Option(help="Hands in each match, replays included.")] = 1000,
    seed: Annotated[int | None, Option(help="The same seed repeats the contest.", show_default="a new one")] = None,
    option: Settings = None,
    timeout: Timeout = 5,
    local: Local = False,
    json: Json = False,
    out: Annotated[
        Path | None,
        Option(metavar="FOLDER", help="For the report, logs and finished matches.", show_default="contest-GAME-ID"),
    ] = None,
    fresh: Annotated[bool, Option("--fresh", help="Discard the matches that the folder holds.")] = False,
    no_logs: Annotated[bool, Option("--no-logs", help="Keep no logs of hands, which saves time and disk.")] = False,
    jobs: Annotated[int | None, Option(help="Matches at once.", show_default="one for each core")] = None,
    table_size: Annotated[
        int | None, Option(help="Entrants in each match.", show_default="2, unless the game needs more")
    ] = None,
    matches: Annotated[
        int | None, Option(help="Matches for each entrant, at balanced random tables.", show_default=False)
    ] = None,
    live: Annotated[bool, Option("--live", help="Serve the standings as a page while the contest runs.")] = False,
    host: Annotated[
        str | None,
        Option(help="Address for that page and for entrants; 0.0.0.0 lets others in.", show_default="127.0.0.1"),
    ] = None,
    port: Annotated[int | None, Option(help="Port for them; 0 picks a free one.", show_default="8766")] = None,
    public_url: Annotated[
        str | None, Option(metavar="URL", help="The address for links, such as a tunnel's https address.")
    ] = None,
    wait: Annotated[float, Option(help="Seconds to wait for absent entrants, who then forfeit.")] = 600,
) -> None:
    """Rank many bots in a round robin of duplicate matches. A local bot runs with all your rights."""
    check_ranges(hands, seed, timeout)
    check_range("jobs", jobs, 1, MOST_JOBS)
    check_range("matches", matches, 1, MOST_MATCHES)
    check_range("port", port, 0, 65_535)
    check_range("wait", wait, 0, MOST_WAIT_S)

    from cutcard_tools.address import checked_public_url
    from cutcard_tools.arena.contest.execute import Flags, execute

    public_url = public_url and checked_public_url(public_url)
    flags = Flags(
        game=game,
        bots=bots,
        hands=hands,
        seed=seed,
        settings=option or [],
        timeout=timeout,
        local=local,
        as_json=json,
        out=out,
        fresh=fresh,
        logs=not no_logs,
        jobs=jobs,
        table_size=table_size,
        matches=matches,
        live=live,
        host=host,
        port=port,
        public_url=public_url,
        wait=wait,
    )
    try:
        execute(flags)
    except BadMessage as error:
        fail(error, 2)


def enter(
    link: Annotated[str, Argument(metavar="LINK", help="Your own link from the organiser, which ends in #KEY.")],
    bot: Annotated[str, Argument(metavar="BOT", help=f"{BOT_HELP}.")],
    out: Annotated[Path, Option(metavar="FOLDER", help="For the logs of your hands.")] = Path("contest-logs"),
) -> None:
    """Play in a contest on another machine, with a bot on this one."""
    from cutcard_tools.arena.contest.entering import Entry, read_link
    from cutcard_tools.arena.match.stopping import until_stopped
    from cutcard_tools.process import run

    try:
        own = read_link(link)
    except BadMessage as error:
        fail(error, 2)
    if stopped_by := run(until_stopped(Entry(own, bot, out).run())):
        raise SystemExit(128 + stopped_by)
