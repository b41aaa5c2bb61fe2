"""`cutcard load`: its flags. The load test itself is imported only when it runs."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Option

from cutcard.errors import BadMessage, CutcardError
from cutcard_tools.load.plan import HUMAN_THINK_S, MIX, Encoding, Scenario
from cutcard_tools.output.messages import fail

# A flag's values come as a list, since otherwise the last of several would silently win.
Counts = list[int] | None
Numbers = list[float] | None
Texts = list[str] | None


def _verdict(*names: str, help: str, **more: Any) -> Any:
    return Option(*names, help=help, rich_help_panel="Thresholds and output", **more)


def _game(*names: str, help: str, **more: Any) -> Any:
    return Option(*names, help=help, rich_help_panel="Refereed games", **more)


def load(
    context: Context,
    urls: Annotated[Texts, Argument(metavar="URL", help="Dealers to load.", show_default="one of its own")] = None,
    scenario: Annotated[list[Scenario] | None, Option(help="What the tables do.", show_default="deal")] = None,
    tables: Annotated[Counts, Option(help="Tables to play at.", show_default="100")] = None,
    people: Annotated[
        Counts, Option(help="Instead of --tables, people to seat. They play games at a human pace.")
    ] = None,
    seats: Annotated[
        Texts,
        Option(
            help="Seats at each table, each with a connection.",
            metavar="[GAME:]N",
            show_default="4, or the game's usual",
        ),
    ] = None,
    watchers: Annotated[
        Counts, Option(help="Watchers at each table, each with a connection.", show_default="0")
    ] = None,
    seconds: Annotated[
        Numbers, Option(help="How long to measure.", show_default="10; 20 in a search for people")
    ] = None,
    ramp: Annotated[Numbers, Option(help="First bring the tables into play over so many seconds, unmeasured.")] = None,
    rate: Annotated[
        Numbers, Option(help="Commands a second in all, due whether answered or not.", show_default="flat out")
    ] = None,
    stage: Annotated[
        Texts,
        Option(
            help="Hold so many people (60:500) or ramp (60:0-500); with /s, a rate. May be repeated.",
            metavar="SECONDS:LEVEL",
        ),
    ] = None,
    cut: Annotated[bool, Option("--cut", help="Every seat cuts for every shuffle, as people always do.")] = False,
    proofs: Annotated[
        bool | None,
        Option(help="Every place reads each round's proof, as the page does.", show_default="at a human pace"),
    ] = None,
    think: Annotated[
        Numbers,
        Option(
            help="people, --game: mean seconds before a move.",
            show_default=f"1 for people, {HUMAN_THINK_S} at a human pace",
        ),
    ] = None,
    drop_every: Annotated[
        Numbers,
        Option(help="churn, storm: mean seconds between a connection's drops.", show_default="5, or half the run"),
    ] = None,
    neighbour: Annotated[
        Texts, Option(metavar="KIND", help="neighbour: the kind of heavy work that it does.", show_default=MIX)
    ] = None,
    spread: Annotated[bool, Option("--spread", help="neighbour: use all the connections that an address may.")] = False,
    processes: Annotated[
        Counts, Option(help="Generator processes to share the tables among.", show_default="1")
    ] = None,
    codec: Annotated[list[Encoding] | None, Option(help="The encoding on the wire.", show_default="msgpack")] = None,
    create_key: Annotated[
        Texts, Option(help="The key of a private dealer.", show_default="$CUTCARD_CREATE_KEY")
    ] = None,
    timeout: Annotated[
        Numbers,
        Option(
            help="Seconds to wait for a silent dealer, a table to sit down, or the last replies.", show_default="10"
        ),
    ] = None,
    max_p99: Annotated[Numbers, _verdict(help="Fail if p99 to the reply is above this.", metavar="MS")] = None,
    min_rate: Annotated[Numbers, _verdict(help="Fail below so many commands a second.")] = None,
    max_errors: Annotated[
        Counts, _verdict(help="Fail on more refusals than this.", show_default="0, except in a search")
    ] = None,
    search: Annotated[
        bool, _verdict("--search", help="Find the highest --rate, or with --game the most people, within --max-p99.")
    ] = False,
    json: Annotated[bool, _verdict("--json", help="Print the result as one JSON object.")] = False,
    report: Annotated[list[Path] | None, _verdict(help="Write a page with charts.", metavar="FILE.html")] = None,
    game: Annotated[
        Texts, _game(help="Play this game, with random legal actions. Repeat it for a mix.", metavar="NAME[=WEIGHT]")
    ] = None,
    option: Annotated[Texts, _game(help="A game's option; may be repeated.", metavar="[GAME:]NAME=VALUE")] = None,
    house: Annotated[bool, _game("--house", help="Hands may change the total of the chips.")] = False,
) -> None:
    """Load a dealer, check what it deals, and measure it."""
    from cutcard_tools.load.execute import execute
    from cutcard_tools.load.flags import given, plan_of

    plan = plan_of(given(context.params))
    try:
        execute(plan, json, report[0] if report else None)
    except CutcardError as error:
        fail(error, 2 if isinstance(error, BadMessage) else 1)
