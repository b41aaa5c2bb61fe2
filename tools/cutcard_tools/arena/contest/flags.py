"""The flags of `cutcard contest`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cutcard_tools.address import checked_public_url
from cutcard_tools.arena.match.flags import BOT_HELP, NAME_HELP, CommonFlags
from cutcard_tools.output.messages import check_range

MOST_JOBS = 1024
MOST_MATCHES = 1_000
LEAST_MEMORY_MB, MOST_MEMORY_MB = 128, 1_048_576
MOST_WAIT_S = 7 * 86_400


@dataclass(kw_only=True)
class ContestFlags(CommonFlags):
    bots: Annotated[
        list[str],
        Argument(metavar="BOT...", help=f"Each is {BOT_HELP}; or remote:NAME, for one on another machine. {NAME_HELP}"),
    ]
    hands: Annotated[int, Option(help="Hands in each match, replays included.")] = 1000
    clock: Annotated[
        float | None,
        Option(
            help="Each bot's seconds for a match, to spend as it likes.",
            show_default="1 a hand in games for chips, or else 10; at least 60",
        ),
    ] = None
    trusted: Annotated[
        bool, Option("--trusted", help="Run the bots without a sandbox, and so with all your rights.")
    ] = False
    memory: Annotated[int, Option(metavar="MB", help="For each bot in its sandbox.")] = 1024
    out: Annotated[
        Path | None,
        Option(metavar="FOLDER", help="For the report, logs and finished matches.", show_default="contest-GAME-ID"),
    ] = None
    fresh: Annotated[bool, Option("--fresh", help="Discard the matches that the folder holds.")] = False
    no_logs: Annotated[bool, Option("--no-logs", help="Keep no logs of hands, which saves time and disk.")] = False
    jobs: Annotated[int | None, Option(help="Matches at once.", show_default="one for each core")] = None
    table_size: Annotated[
        int | None, Option(help="Entrants in each match.", show_default="2, unless the game needs more")
    ] = None
    matches: Annotated[
        int | None, Option(help="Matches for each entrant, at balanced random tables.", show_default=False)
    ] = None
    adaptive: Annotated[
        bool,
        Option(
            "--adaptive", help="Play 24 matches for each, or --matches, up to half of them where places are unsure."
        ),
    ] = False
    live: Annotated[bool, Option("--live", help="Serve the standings as a page while the contest runs.")] = False
    host: Annotated[
        str | None,
        Option(help="Address for that page and for entrants; 0.0.0.0 lets others in.", show_default="127.0.0.1"),
    ] = None
    port: Annotated[int | None, Option(help="Port for them; 0 picks a free one.", show_default="8766")] = None
    public_url: Annotated[
        str | None, Option(metavar="URL", help="The address for links, such as a tunnel's https address.")
    ] = None
    wait: Annotated[float, Option(help="Seconds to wait for absent entrants, who then forfeit.")] = 600

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range("jobs", self.jobs, 1, MOST_JOBS)
        check_range("matches", self.matches, 1, MOST_MATCHES)
        check_range("memory", self.memory, LEAST_MEMORY_MB, MOST_MEMORY_MB)
        check_range("port", self.port, 0, 65_535)
        check_range("wait", self.wait, 0, MOST_WAIT_S)
        self.public_url = self.public_url and checked_public_url(self.public_url)
