"""`cutcard load`: checks the flags and builds a plan. The load test itself is imported only when it runs."""

from pathlib import Path
from typing import Annotated, Any

import msgspec
from typer import Argument, Context, Option

from cutcard.errors import BadMessage
from cutcard.links import parse_server
from cutcard_tools.load.plan import MIX, MOST_SEATS, OWN_OPTIONS, RANGES, USUAL_SEATS, Encoding, LoadPlan, Scenario
from cutcard_tools.output.messages import check_range, fail


def _verdict(*names: str, help: str, **more: Any) -> Any:
    return Option(*names, help=help, rich_help_panel="Thresholds and output", **more)


def _game(*names: str, help: str, **more: Any) -> Any:
    return Option(*names, help=help, rich_help_panel="A refereed game", **more)


def _game_options(game: str, pairs: list[str], scenario: Scenario, *, is_paced: bool) -> dict[str, Any]:
    from cutcard_tools.terminal.play.arguments import options_of

    if not game.strip():
        fail("--game takes a name; `cutcard play --games` lists them", 2)
    if is_paced:
        fail("a seat cannot act before its turn, so --game has no --rate or --search; use --think", 2)
    if scenario in (Scenario.IDLE, Scenario.NEIGHBOUR):
        fail(f"--game is for the scenarios deal, people, churn and storm, not {scenario}", 2)
    options = options_of(pairs)
    if taken := next((name for name in OWN_OPTIONS if name in options), None):
        fail(f"the load test sets the option {taken} itself", 2)
    return options


def _check_neighbour(kind: str, search: bool) -> None:
    from cutcard_tools.load.neighbour.kinds import KINDS

    if kind != MIX and kind not in KINDS:
        fail(f"--neighbour takes one of: {', '.join([MIX, *KINDS])}", 2)
    if search:
        fail("--search is for the scenarios deal, churn and storm, not neighbour", 2)


def load(
    context: Context,
    urls: Annotated[
        list[str] | None, Argument(metavar="URL", help="Dealers to load.", show_default="one of its own")
    ] = None,
    scenario: Annotated[Scenario, Option(help="What the tables do.")] = Scenario.DEAL,
    tables: Annotated[int, Option(help="Tables to play at.")] = 100,
    seats: Annotated[
        int | None, Option(help="Seats at each table, each with a connection.", show_default="4, or the game's usual")
    ] = None,
    watchers: Annotated[int, Option(help="Watchers at each table, each with a connection.")] = 0,
    seconds: Annotated[float, Option(help="How long to measure.")] = 10,
    ramp: Annotated[float, Option(help="First bring the tables into play over so many seconds, unmeasured.")] = 0,
    rate: Annotated[
        float | None, Option(help="Commands a second in all, sent whether answered or not.", show_default="flat out")
    ] = None,
    cut: Annotated[bool, Option("--cut", help="Every seat cuts for every shuffle, as people always do.")] = False,
    think: Annotated[
        float | None, Option(help="people, --game: mean seconds before a move.", show_default="1 for people")
    ] = None,
    drop_every: Annotated[
        float | None,
        Option(help="churn, storm: mean seconds between a connection's drops.", show_default="5, or half the run"),
    ] = None,
    neighbour: Annotated[
        str | None, Option(metavar="KIND", help="neighbour: the kind of heavy work that it does.", show_default=MIX)
    ] = None,
    spread: Annotated[bool, Option("--spread", help="neighbour: use all the connections that an address may.")] = False,
    processes: Annotated[int, Option(help="Generator processes to share the tables among.")] = 1,
    codec: Annotated[Encoding, Option(help="The encoding on the wire.")] = Encoding.MSGPACK,
    create_key: Annotated[str | None, Option(envvar="CUTCARD_CREATE_KEY", help="The key of a private dealer.")] = None,
    timeout: Annotated[float, Option(help="Seconds to wait for a table to sit down, and for the last replies.")] = 10,
    max_p99: Annotated[float | None, _verdict(help="Fail if p99 to the reply is above this.", metavar="MS")] = None,
    min_rate: Annotated[float | None, _verdict(help="Fail below so many commands a second.")] = None,
    max_errors: Annotated[
        int | None, _verdict(help="Fail on more refusals than this.", show_default="0, except in a search")
    ] = None,
    search: Annotated[bool, _verdict("--search", help="Find the highest --rate that holds --max-p99.")] = False,
    json: Annotated[bool, _verdict("--json", help="Print the result as one JSON object.")] = False,
    report: Annotated[Path | None, _verdict(help="Write a page with charts.", metavar="FILE.html")] = None,
    game: Annotated[str | None, _game(help="Play this game, with random legal actions.", metavar="NAME")] = None,
    option: Annotated[
        list[str] | None, _game(help="One of its options; may be repeated.", metavar="NAME=VALUE")
    ] = None,
    house: Annotated[bool, _game("--house", help="Its hands may change the total of the chips.")] = False,
) -> None:
    """Load a dealer, check what it deals, and measure it."""
    for name, (least, most) in (RANGES | {"seats": (1 if game else 2, MOST_SEATS)}).items():
        check_range(name.replace("_", "-"), context.params[name], least, most)
    if game is None and (option or house):
        fail("--option and --house need --game", 2)
    options = {} if game is None else _game_options(game, option or [], scenario, is_paced=bool(rate or search))
    if (rate or search) and scenario in (Scenario.PEOPLE, Scenario.IDLE):
        fail(f"--rate and --search are for the scenarios deal, churn and storm, not {scenario}", 2)
    if scenario is Scenario.NEIGHBOUR:
        _check_neighbour(neighbour or MIX, search)
        rate = rate or tables  # Unpaced tables would be heavy themselves, and exceed the default limits.
    elif neighbour is not None or spread:
        fail("--neighbour and --spread need --scenario neighbour", 2)
    if think is not None and scenario is not Scenario.PEOPLE and not game:
        fail("--think needs --scenario people, or --game", 2)
    if drop_every is not None and scenario not in (Scenario.CHURN, Scenario.STORM):
        fail("--drop-every needs --scenario churn or storm", 2)
    if search and max_p99 is None:
        fail("--search needs the p99 to hold, as in --max-p99 50", 2)
    if create_key is not None and not (0 < len(create_key) <= 256 and create_key.isprintable()):
        fail("--create-key takes 1 to 256 printable characters", 2)
    try:
        servers = list(dict.fromkeys(parse_server(url).server for url in urls or ()))
    except ValueError as error:
        fail(error, 2)
    if any("@" in server for server in servers):
        fail("a URL cannot hold a user or a password, which would end up in the report", 2)

    from cutcard_tools.load.execute import execute

    settled = {
        "urls": servers,
        "seats": seats or (0 if game else USUAL_SEATS),
        "rate": rate,
        "cut": cut or scenario is Scenario.PEOPLE,
        "think": (1 if scenario is Scenario.PEOPLE else 0) if think is None else think,
        "drop_every": drop_every or min(5, seconds / 2),
        "neighbour": neighbour or MIX,
        "processes": min(processes, tables),
        "max_errors": max_errors if search else max_errors or 0,  # A search looks for the rate at which refusals begin.
        "game": (game or "").strip().lower(),
        "options": options,
    }
    try:
        execute(msgspec.convert(context.params | settled, LoadPlan), json, report)
    except BadMessage as error:
        fail(error, 2)
