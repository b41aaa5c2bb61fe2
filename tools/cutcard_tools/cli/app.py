"""The `cutcard` command and its subcommands."""

import os
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from cutcard.errors import CutcardError
from cutcard_tools.cli import (
    admin,
    arena,
    backup,
    demo,
    export,
    load,
    mcp,
    play,
    replay,
    serve,
    standard_streams,
    verify,
)
from cutcard_tools.output.messages import fail

app = typer.Typer(
    help="A card dealer that people and programs reach over websockets.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # They print local variables, which hold cards and tokens.
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    demo.demo,
    serve.serve,
    admin.admin,
    backup.backup,
    backup.restore,
    play.play,
    mcp.mcp,
    arena.match,
    arena.contest,
    arena.enter,
    export.export,
    verify.verify,
    replay.replay,
    load.load,
):
    app.command()(command)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"cutcard {version('cutcard')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    standard_streams.prepare()
    try:
        try:
            app(prog_name="cutcard")
        finally:
            if sys.stdout:
                sys.stdout.flush()  # At exit, a closed pipe would be reported as an ignored exception.
    except CutcardError as error:
        fail(error)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Avoids a second error at the exit's flush.
        sys.exit(1)
