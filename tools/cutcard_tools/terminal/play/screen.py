"""Play at a terminal: events scroll by above a table that stays drawn, with the line being typed beneath it."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress

from prompt_toolkit import ANSI, Application
from prompt_toolkit.application import run_in_terminal
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.layout import FormattedTextControl, HSplit, Layout, Window
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.styles import Style
from prompt_toolkit.widgets import CompletionsToolbar, TextArea

from cutcard.text import sanitize
from cutcard_tools.output.style import show
from cutcard_tools.terminal.drawing import table_view
from cutcard_tools.terminal.play.completion import completions
from cutcard_tools.terminal.play.pauses import Pauses
from cutcard_tools.terminal.play.session import PlaySession, until_either
from cutcard_tools.terminal.play.turns import TypedLine
from cutcard_tools.terminal.play.typed_history import TypedHistory

CLOCK_REDRAW_S = 0.5

_CHOICES = Style.from_dict(
    {
        "completion-toolbar": "bg:default fg:default",
        "completion-toolbar.completion": "bg:default fg:default",
        "completion-toolbar.completion.current": "bg:default fg:default reverse",
    }
)


class Screen(Completer):
    """One prompt runs for the whole session, so that the table never flickers and typing never waits."""

    def __init__(self, session: PlaySession) -> None:
        self._session = session
        self._typed: asyncio.Queue[TypedLine | None] = asyncio.Queue()
        self._unshown: list[str] = []
        self._begun_in: int | None = None
        self._line = TextArea(
            prompt="> ",
            multiline=False,
            wrap_lines=False,
            completer=self,
            complete_while_typing=False,
            accept_handler=self._accept,
            history=TypedHistory(),
        )
        self._line.buffer.on_text_changed += self._note_turn
        table = Window(FormattedTextControl(self._draw), dont_extend_height=True)
        # Choices get a row of their own: a floating menu would cover the hand that they are chosen from.
        self._prompt: Application[None] = Application(
            Layout(HSplit([table, self._line, CompletionsToolbar(), Window()]), self._line),
            style=_CHOICES,
            key_bindings=self._keys(),
            erase_when_done=True,
            refresh_interval=CLOCK_REDRAW_S if session.table.view.game else None,
            color_depth=None if session.style.colour else ColorDepth.MONOCHROME,
        )
        session.out, session.prints_hand, session.redraw = self._show, False, self._prompt.invalidate
        if session.table.view.game:
            session.paced = Pauses(session.table)

    async def run(self) -> None:
        try:
            await until_either(self._read(), self._session.run(self._next_line))
        finally:
            self._flush()
            self._session.out = show

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        table, before = self._session.table, document.text_before_cursor
        words = completions(before, table.view, table.place, self._session.hand, self._session.game)
        for word in words:
            yield Completion(
                f"{word} " if len(words) == 1 and word[-1] != "=" else word, -len(before.rpartition(" ")[2])
            )

    def _keys(self) -> KeyBindings:
        keys = KeyBindings()
        keys.add("c-c")(lambda _: self._stop())
        keys.add("<sigint>")(lambda _: self._stop())
        keys.add("c-d", filter=Condition(lambda: not self._line.text))(lambda _: self._quit())
        keys.add("c-z")(lambda pressed: pressed.app.suspend_to_background())
        return keys

    async def _read(self) -> None:
        with suppress(EOFError):  # The terminal has closed.
            await self._prompt.run_async()

    def _stop(self) -> None:
        if not self._prompt.is_done:
            self._prompt.exit()

    def _quit(self) -> None:
        """Quit after the lines already typed have run, or at once if the dealer is disconnected."""
        self._skip_pauses()
        if self._session.client.connected:
            self._typed.put_nowait(None)
        else:
            self._stop()

    def _skip_pauses(self) -> None:
        if self._session.paced:
            self._session.paced.skip()

    def _note_turn(self, buffer: Buffer) -> None:
        """Remember the turn in which a line was begun. The line answers that turn, even if it has timed out since."""
        if not buffer.text:
            self._begun_in = None
        elif self._begun_in is None:
            self._begun_in = self._session.turns.own

    def _accept(self, buffer: Buffer) -> bool:
        turn, self._begun_in = self._session.turns.own if self._begun_in is None else self._begun_in, None
        self._skip_pauses()
        for line in filter(str.strip, buffer.text.splitlines()):
            if line.strip().lower() in ("quit", "exit"):
                self._quit()
            else:
                self._typed.put_nowait(TypedLine(line, turn))
        return False

    async def _next_line(self) -> TypedLine | None:
        if line := await self._typed.get():
            self._show(self._session.style.faint(f"> {sanitize(line.text)}"))
        return line

    def _draw(self) -> ANSI:
        session, (rows, columns) = self._session, self._prompt.output.get_size()
        notice = "" if session.client.connected else "reconnecting"
        scene, seconds = session.scene(as_shown=True), session.table.seconds_left
        is_behind = bool(session.paced and session.paced.is_pausing)
        return ANSI(table_view.panel(scene, session.hand, (columns, rows), notice, seconds, is_behind))

    def _show(self, *lines: str) -> None:
        if not self._unshown:
            run_in_terminal(self._flush)
        self._unshown += lines

    def _flush(self) -> None:
        lines, self._unshown = self._unshown, []
        if lines:
            show(*lines)
