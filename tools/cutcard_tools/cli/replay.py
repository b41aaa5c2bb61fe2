"""`cutcard replay`: steps through a record in the words of `cutcard play`, or plays poker hand histories."""

import shutil
from collections.abc import Iterator
from typing import Annotated

from typer import Argument, Option

from cutcard.codecs import Entry
from cutcard.events import Event, Gathered
from cutcard.fairness.card_trace import ProofViolation
from cutcard.fairness.checker import check_record, checked_fold
from cutcard.fairness.verdict import Verdict
from cutcard.records import Start
from cutcard_tools.output.messages import fail
from cutcard_tools.output.style import Style, at_terminal, show
from cutcard_tools.records.reading import IsAHandHistory, read_record
from cutcard_tools.terminal.drawing import table_view
from cutcard_tools.terminal.drawing.event_text import EventFormatter, verdict_lines
from cutcard_tools.terminal.drawing.game_info import installed_game
from cutcard_tools.terminal.drawing.scene import Scene


def replay(
    file: Annotated[
        str,
        Argument(metavar="FILE", help="A record from `cutcard export`, or a .phh or .phhs file; - is standard input."),
    ],
    as_json: Annotated[bool, Option("--json", help="Read hand histories, and print a line of JSON for each.")] = False,
) -> None:
    """Step through a record, with Enter for each step, or play poker hand histories through the referee."""
    entries, style = None, Style.for_output()
    try:
        entries = None if as_json else read_record(file)
    except IsAHandHistory:
        if file == "-":  # It cannot be read a second time.
            fail("to play hand histories from standard input, give --json")
    if entries is None:
        from cutcard_tools.records.hand_histories import replay_hands

        replay_hands(file, as_json)
        return
    if not isinstance(entries[0], Start):
        fail("the record does not begin with its start")
    verdicts = list(check_record(entries))
    stepping = file != "-" and at_terminal()
    for scene, lines in _visits(entries, verdicts, style):
        show(*lines)
        if stepping and not _wants_more(scene):
            break
    if failed := next((verdict for verdict in verdicts if not verdict.ok), None):
        fail(f"round {failed.round} failed: {failed.reasons[0]}")


def _visits(entries: list[Entry], verdicts: list[Verdict], style: Style) -> Iterator[tuple[Scene, list[str]]]:
    """The steps of each part of the record. A new part begins where the player came back, or history was lost."""
    starts = [(at, entry) for at, entry in enumerate(entries) if isinstance(entry, Start)]
    for (at, start), end in zip(starts, [*(at for at, _ in starts[1:]), len(entries)], strict=True):
        scene = Scene(start.table, start.view, start.place, style, installed_game(start.view.game))
        yield from ((scene, lines) for lines in _steps(scene, start.seq, entries[at + 1 : end], verdicts))
        if verdicts[-1].ok:
            yield scene, ["The record ends here." if end == len(entries) else "The record goes on later."]


def _steps(scene: Scene, seq: int, entries: list[Entry], verdicts: list[Verdict]) -> Iterator[list[str]]:
    """Yield the lines of each step, after folding it into the scene. Stop at the first gap or invalid event."""
    from cutcard_tools.cli.replay_words import with_words

    view, style = scene.view, scene.style
    formatter, by_round = EventFormatter(scene, seq), {each.round: each for each in reversed(verdicts)}
    hand = scene.hand_of(scene.place)
    lines = table_view.table_lines(scene)
    if hand:
        lines.append(table_view.hand_line(hand, style))
    yield lines
    for event in with_words([entry for entry in entries if isinstance(entry, Event)], view.game):
        if event.seq != (seq := seq + 1):
            return
        round = view.round
        try:
            checked_fold(view, event)
        except ProofViolation:
            return
        lines = formatter.tell(event)
        scene.place = formatter.scene.place
        if hand != (hand := scene.hand_of(scene.place)):
            lines.append(table_view.hand_line(hand, style))
        if isinstance(event, Gathered) and round in by_round:
            lines += verdict_lines(by_round[round], style)
        if lines:
            yield lines


def _wants_more(scene: Scene) -> bool:
    from prompt_toolkit import ANSI, PromptSession

    def table() -> ANSI:
        panel = table_view.panel(scene, scene.hand_of(scene.place), shutil.get_terminal_size(), "replay")
        return ANSI(f"{panel}\n{scene.style.faint('Enter goes on, q and Enter stops')} ")

    try:
        return not PromptSession[str](table, erase_when_done=True).prompt().strip().lower().startswith("q")
    except (EOFError, KeyboardInterrupt):
        return False
