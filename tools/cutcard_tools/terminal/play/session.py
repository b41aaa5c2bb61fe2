"""One person at one table. The session runs typed lines, and prints what happens."""

import asyncio
import shlex
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from cutcard import Card
from cutcard.commands import Command, Leave
from cutcard.errors import Refusal, quoted
from cutcard.events import Event, Gathered, Left, StateChanged
from cutcard.fairness.verdict import Verdict
from cutcard.replies import GameListing, LedgerRow
from cutcard.text import sanitize
from cutcard_client import Client, Disconnected, Refreshed, Table, Unreachable
from cutcard_client.fairness.round_log import KEPT_ROUNDS
from cutcard_tools.output.style import Style, show
from cutcard_tools.terminal.drawing import table_view
from cutcard_tools.terminal.drawing.boards import board_of
from cutcard_tools.terminal.drawing.boards.turn_line import hint_lines, offers
from cutcard_tools.terminal.drawing.event_text import EventFormatter, brief_verdict, verdict_lines
from cutcard_tools.terminal.drawing.game_info import listed_game
from cutcard_tools.terminal.drawing.hand_order import place_in_hand
from cutcard_tools.terminal.drawing.ledger_text import absent_lines, ledger_lines
from cutcard_tools.terminal.drawing.scene import Scene
from cutcard_tools.terminal.drawing.score_text import sheet_lines
from cutcard_tools.terminal.drawing.words import is_for_chips
from cutcard_tools.terminal.play import help, hints
from cutcard_tools.terminal.play.arguments import InputError, no_hand, suggestion
from cutcard_tools.terminal.play.ledger_saving import save_ledger
from cutcard_tools.terminal.play.pauses import Pauses
from cutcard_tools.terminal.play.turns import TurnTracker, TypedLine
from cutcard_tools.terminal.play.typed_lines import parse_line
from cutcard_tools.terminal.play.verbs import ActionText, SortKey, Verb
from cutcard_tools.terminal.play.verdicts import Verdicts

NextLine = Callable[[], Awaitable[TypedLine | str | None]]
"""Gives a line from a keyboard or a pipe, or None at the end of input. It may raise `InputError`."""

_STILL_IN_PLAY = """Your last hand goes on without you. Once it is over, check its shuffle with:
  cutcard export {link} --name {name} | cutcard verify -"""


async def until_either(*works: Coroutine[Any, Any, None]) -> None:
    """Run these until one of them ends, and raise what that raised."""
    tasks = [asyncio.create_task(work) for work in works]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    for task in done:
        task.result()


class PlaySession:
    """Writes its lines to `out`. A screen that draws the hand and the turn clears `prints_hand` and sets `redraw`."""

    def __init__(
        self, client: Client, table: Table, style: Style, games: Sequence[GameListing] = (), *, resumed: bool = False
    ) -> None:
        self.style, self.game = style, listed_game(table.view.game, games)
        self.out: Callable[..., None] = show
        self.redraw: Callable[[], None] = lambda: None
        self.ask_for_seat: Callable[[int | None, int | None], Awaitable[None]] | None = None
        self.prints_hand = self.gives_hints = True
        self.paced: Pauses | None = None
        """Set for a person at a screen. Programs and pipes get no pauses."""
        self._order: SortKey | None = self._usual_order if table.view.game else None
        self._told = asyncio.Condition()
        self._quitting = self._listening = self._warned_of_leaving = False
        self._follow(client, table, resumed=resumed)

    def _follow(self, client: Client, table: Table, *, resumed: bool) -> None:
        self.client, self.table = client, table
        self.turns = TurnTracker(table, self.scene)
        if self.paced:
            self.paced = Pauses(table)
        self._verdicts = Verdicts(table, resumed=resumed)
        self._formatter = self._new_formatter()
        self._hand: list[str | None] = []
        self._told_verdicts: list[Verdict] = []
        self._ended_round = table.view.round - 1
        self._told_turn = self.turns.own
        self._told_seq = table.seq

    async def continue_at(self, client: Client, table: Table) -> None:
        """Go on from another place at the same table. The caller then ends the old place."""
        if self._listening:
            await self._up_to_date()
        self._follow(client, table, resumed=False)
        if table.seat is not None:
            self.out(f"You sit down in seat {table.seat}.")
        self.redraw()

    def warn(self, text: object) -> None:
        self.out(self.style.paint(sanitize(text), "yellow"))

    def _new_formatter(self) -> EventFormatter:
        table = self.table
        return EventFormatter(Scene(table.code, table.view, table.place, self.style, self.game), table.seq)

    def scene(self, *, as_shown: bool = False) -> Scene:
        """The table as it is now, or else as a person is shown it, who waits at a game's pauses."""
        told = self._formatter.scene
        view, place = (told.view, told.place) if as_shown and self.paced else (self.table.view, self.table.place)
        return replace(told, view=view, place=place, level_seconds=self.table.level_seconds_left)

    def _usual_order(self, card: Card) -> object:
        return place_in_hand(card, self.scene(as_shown=True).view, self.game.about)

    @property
    def hand(self) -> list[str | None]:
        scene = self.scene(as_shown=True)
        hand, order = scene.hand_of(scene.place), self._order
        return sorted(hand, key=lambda code: order(Card.parse(str(code)))) if order else hand

    @property
    def has_place(self) -> bool:
        return self.table.view.person(self.table.place) is not None

    async def run(self, next_line: NextLine) -> None:
        """Run lines until the person quits or leaves. Raises `Disconnected` if the place is lost."""
        await self.run_beside(self._run_lines(next_line))

    async def run_beside(self, player: Awaitable[None]) -> None:
        """Print the table's events until `player` finishes."""

        async def play() -> None:
            await player
            await self._caught_up()

        self._tell_hand()
        await until_either(self._listen(), play())

    async def _run_lines(self, next_line: NextLine) -> None:
        while not self._quitting and self.has_place:
            try:
                if (line := await next_line()) is None:
                    await self.quit()
                else:
                    await self._run_line(line)
            except InputError as error:
                self.warn(error)
            except Refusal as refusal:
                self.warn(f"Refused: {refusal}")
            except Disconnected as error:
                if type(error) is not Disconnected or not self.client.connected:
                    raise
                self.warn(f"That may not have been done: {error}.")
            await self._caught_up()
        if not self.has_place:
            await asyncio.Future()  # Wait for `_listen` to end the session with the reason.

    async def _run_line(self, line: TypedLine | str) -> None:
        if not (text := (line if isinstance(line, str) else line.text).strip()):
            return
        warned, self._warned_of_leaving = self._warned_of_leaving, False
        action = parse_line(text, self.table.view, self.table.place, self.game)
        if isinstance(action, ActionText):
            if await self.turns.answer_out_of_turn(action.text):
                return
            turn = await self.turns.wait() if isinstance(line, str) else line.turn
            await self._caught_up()
            await self.turns.answer(action.text, turn)
        elif isinstance(action, Leave) and not warned and self._leaving_puts_out():
            self._warned_of_leaving = True
            self.warn("Leaving puts you out of the tournament, and your chips leave play.")
            self.warn("Type leave again to do so, or quit to stop and keep your seat.")
        elif isinstance(action, Command):
            await self._send(action)
        else:
            await action(self)

    async def _send(self, command: Command) -> None:
        piles = hints.empty_piles_of(command, self.table.view)
        await self.table.send(command)
        if hint := hints.after_laying(piles, self.table.view, self.style):
            await self._caught_up()
            self.out(f"  {hint}")

    def _leaving_puts_out(self) -> bool:
        state, seat = self.table.view.state, self.table.seat
        if seat is None or not (state and state.tournament) or state.over or state.tournament.rebuys_open:
            return False
        in_the_hand = state.to_act is not None and seat in state.playing  # A seat that is all in shows no chips.
        return state.chips[seat] > 0 or in_the_hand

    async def _listen(self) -> None:
        self._listening, table = True, None
        while table is not self.table:
            await self._listen_at(table := self.table)

    async def _listen_at(self, table: Table) -> None:
        async for event in table.events():
            if table is not self.table:
                return
            self.turns.saw(event)
            self._verdicts.saw(event)
            self.redraw()
            await self._tell(event)
            if (paced := self.paced) and (seconds := paced.pause_s(event)):
                await paced.pause(seconds)
            async with self._told:
                self._told_seq = event.seq if isinstance(event, Refreshed) else max(self._told_seq, event.seq)
                self._told.notify_all()

    async def _caught_up(self) -> None:
        seq = self.table.seq
        async with self._told:
            await self._told.wait_for(lambda: self._told_seq >= seq)

    async def _tell(self, event: Event) -> None:
        if event.seq > self._formatter.seq + 1:  # The client has dropped events that went unread for too long.
            self._formatter = self._new_formatter()
        before = self._formatter.scene.view.state
        if isinstance(event, Refreshed):
            self._formatter, self._ended_round = self._new_formatter(), self.table.view.round - 1
            why = "Too much happened while you were away to tell it all."
            if event.restored:
                why = "The dealer was restored from a backup. The table has gone back, and its hidden cards are new."
            self.out(why, *table_view.table_lines(self.scene()))
        elif lines := self._formatter.tell(event):
            self.out(*lines)
        hint = hints.after_event(event, before, self.table.view, self.table.place, self.style)
        if hint and self.gives_hints:
            self.out(f"  {hint}")
        if event.seq == self.table.seq:  # Otherwise the view is ahead, and would show the hand too early.
            self._tell_hand()
        if isinstance(event, StateChanged) and event.state.turn == self.turns.own != self._told_turn:
            self._tell_turn()
        if isinstance(event, Gathered):
            self._ended_round = event.round - 1
            await self._tell_verdicts()
        elif isinstance(event, Left) and event.place == self.table.seat:
            self._ended_round = self.table.view.round
            await self._tell_verdicts()

    def _tell_turn(self) -> None:
        view, self._told_turn = self.table.view, self.turns.own
        if self.prints_hand and view.state:
            self._tell_hand()
            board = board_of(self.scene())
            heading = f"Your turn ({board.turn_summary})" if board.turn_summary else "Your turn"
            if view.state.called_s:
                heading += f", in at most {view.state.called_s:g} s"
            prompt = [board.prompt] if board.prompt and not board.prompt.startswith("Your turn") else []
            self.out(*prompt, f"{heading}: {', '.join(offers(view, view.state, self.style, self.game))}")

    def _tell_hand(self) -> None:
        hand = self.scene().hand_of(self.table.place)
        if hand != self._hand and self.prints_hand and self.has_place and (hand or not self.table.view.game):
            self.out(table_view.hand_line(self.hand, self.style))
        self._hand = hand

    async def _tell_verdicts(self) -> None:
        if self.table.view.game and self.table.view.practice:
            return
        try:
            verdicts = await self._verdicts.all(self._ended_round)
        except (Refusal, Disconnected) as error:
            self.out(self.style.paint(f"The shuffle could not be checked: {sanitize(error)}", "yellow"))
            return
        told = set(map(id, self._told_verdicts))  # After a restore, two rounds may have the same number.
        for verdict in verdicts:
            if verdict.status == "in_play":
                name = shlex.quote(self._formatter.scene.leavers.get(self.table.place, "NAME"))
                self.out(_STILL_IN_PLAY.format(link=sanitize(self.table.link), name=sanitize(name)))
            elif id(verdict) not in told:
                self.out(*(brief_verdict if self.table.view.game else verdict_lines)(verdict, self.style))
                self._told_verdicts.append(verdict)
        del self._told_verdicts[: -2 * KEPT_ROUNDS]

    async def _up_to_date(self) -> None:
        """Print every event that the dealer has produced so far. While disconnected, return at once."""
        if self.client.connected:
            with suppress(Refusal):
                await self.table.look()
            await self._caught_up()

    async def look(self) -> None:
        await self._up_to_date()
        own = [] if self.table.seat is None else [table_view.hand_line(self.hand, self.style)]
        self.out(*table_view.table_lines(self.scene()), *own)

    async def print_hand(self) -> None:
        if self.table.seat is None:
            raise InputError(no_hand(self.table.place))
        await self._up_to_date()
        self.out(table_view.hand_line(self.hand, self.style))
        if self.game.about.hints and self.client.connected:
            hint, offered = await self.table.hint()
            self.out(*hint_lines(hint, offered, self.style, self.game))

    async def sort(self, order: SortKey | None) -> None:
        self._order = order
        await self.print_hand()

    async def sort_as_usual(self) -> None:
        await self.sort(self._usual_order)

    async def rules(self) -> None:
        self.out(*help.rules(self.table.view, self.style, self.game))

    async def score(self) -> None:
        await self._up_to_date()
        self.out(*sheet_lines(self.scene()))

    async def verify(self) -> None:
        await self._up_to_date()
        verdicts = await self._verdicts.all(self._ended_round)
        lines = [line for verdict in verdicts for line in verdict_lines(verdict, self.style)]
        self.out(*lines or ["No round has ended since you sat down. One is checked when its cards are gathered."])

    async def link(self, *, own: bool) -> None:
        if own:
            self.out("Keep this link to yourself: whoever opens it has your place.", sanitize(self.table.seat_link))
        else:
            self.out(f"Invite link: {sanitize(self.table.link)}")

    async def ledger(self, file: Path | None) -> None:
        ledger = await self.table.ledger()
        await self._caught_up()
        if not is_for_chips(self.table.view):
            if file:
                raise InputError("This table has no chips, so there is nothing to write.")
            self.out(*absent_lines(ledger))
            return
        if file is None:
            state = self.table.view.state
            self.out(*ledger_lines(ledger, self.style, tournament=bool(state and state.tournament)))
            return
        self.out(*save_ledger(self.table.code, self.table.view, ledger, file))

    async def _ledger_row(self, name: str) -> LedgerRow:
        rows = (await self.table.ledger()).players
        if row := next((row for row in rows if row.name.casefold().split() == name.casefold().split()), None):
            return row
        names = [person.name for person in self.table.view.people] + [row.name for row in rows]
        raise InputError(f"Nobody here or in the ledger is {quoted(name)}.{suggestion(name, names)}")

    async def turn_away(self, name: str, *, ban: bool) -> None:
        row = await self._ledger_row(name)
        await self.table.kick(player=row.player, ban=ban)
        await self._caught_up()
        self.out(f"{sanitize(row.name)} {'is banned' if ban else 'can come back only as a newcomer can'}.")

    async def lift_ban(self, name: str) -> None:
        if not (row := await self._ledger_row(name)).banned:
            raise InputError(f"{quoted(row.name)} is neither watching nor banned.")
        await self.table.admit(player=row.player)
        self.out(f"{sanitize(row.name)} may come back.")

    async def take_seat(self, seat: int | None, buy_in: int | None) -> None:
        if self.table.seat is not None or not self.ask_for_seat:
            raise InputError("Only a watcher can take a seat.")
        try:
            await self.ask_for_seat(seat, buy_in)
        except Unreachable as error:
            raise InputError(f"You did not get a seat: {error}.") from None

    async def help(self, verb: Verb | None) -> None:
        view, place = self.table.view, self.table.place
        self.out(*help.about(verb, self.style) if verb else help.overview(view, place, self.style, self.game))

    async def quit(self) -> None:
        self._quitting = True
