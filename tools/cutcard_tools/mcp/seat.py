"""What a model does in its seat, and the text that it gets back."""

from contextlib import suppress
from random import Random

from msgspec.structs import replace

from cutcard.commands import Bot, Hold, Rebuy, Sit, Skip, Start
from cutcard.errors import Conflict, CutcardError, Refusal
from cutcard.text import sanitize
from cutcard.turns import Action, GameState
from cutcard.view import turn_of
from cutcard_client import Client, Table
from cutcard_tools.mcp.marking import NOTICE, WholeNames, marked_names, unmarked
from cutcard_tools.mcp.table_log import PLAIN, TableLog
from cutcard_tools.terminal.drawing.boards import board_of
from cutcard_tools.terminal.drawing.boards.turn_line import offers, turn_line, why_not_dealt_in
from cutcard_tools.terminal.drawing.cautions import cautions
from cutcard_tools.terminal.drawing.game_info import GameInfo
from cutcard_tools.terminal.play import help
from cutcard_tools.terminal.play.arguments import InputError
from cutcard_tools.terminal.play.turns import TurnTracker
from cutcard_tools.terminal.play.typed_lines import parse_line, verb_name

_VERBS = {"rebuy", "sit", "back", "continue", "hold", "start", "bot"}
"""What `act` takes besides the game's actions. No other verb is run: one prints the token, and one writes a file."""

_AWAY = "The dealer cannot be reached, and cutcard is trying to return."

_READING_A_VIEW = (
    "In your view, a card is its rank and suit, and T is 10. Piles list their cards in the order laid. "
    "'2c by 1' was played by seat 1. A row of scores, bids or bets has one for each seat or team, from 0. "
    "Where a key says who, such as order, passed, maker or winner, its numbers are seats. The button marks the dealer. "
    "What is empty or false is left out, or is a dash. In an action, replace each <...> with your pick."
)


class ModelSeat:
    def __init__(self, client: Client, table: Table, game: GameInfo, *, resumed: bool) -> None:
        self._client, self._table, self._game = client, table, game
        self.log = TableLog(table, game, resumed=resumed)
        self._turns = TurnTracker(table, lambda: WholeNames(table.code, table.view, table.place, PLAIN, game))
        self._seen: tuple[int, int | None] = (0, None)
        """The log's `restores` and the seat's turn, if it had one, when the model last got its view."""
        self._told_standing: tuple[object, ...] = ()

    @property
    def _state(self) -> GameState:
        assert self._table.view.state
        return self._table.view.state

    def rules(self) -> str:
        view, teams = self.log.scene().view, self._game.about.teams
        lines = help.rules(view, PLAIN, self._game)
        for team in range(teams):
            lines.append(f"Team {team} is seats {' and '.join(map(str, range(team, view.seats, teams)))}.")
        lines += [f"At this table {clause}." for clause in cautions(view)]
        return "\n".join([*lines, _READING_A_VIEW, NOTICE])

    def look(self) -> str:
        """What has happened, the view, and what to do next, as three paragraphs."""
        if self.log.ended:
            return self.after_news(self.log.ended)
        state, seat = self._state, self._table.seat
        self._seen, self._told_standing = (self.log.restores, self._turns.own), self._standing()
        as_if_to_act = replace(state, to_act=seat, default=state.default or Action(""))
        turn = turn_of(replace(self._table.view, state=as_if_to_act), seat, Random())
        return self.after_news(f"{turn}\n\n{self._next_step()}")

    async def wait(self, seconds: float) -> str:
        def is_needed() -> bool:
            is_news = any(standing := self._standing()) and standing != self._told_standing
            return self._client.connected and bool(self._state.legal or self._state.over or is_news)

        await self.log.until(is_needed, seconds)
        return self.look()

    async def act(self, line: str) -> str:
        restores, turn = self._seen
        if not (line := unmarked(line).strip()):
            raise self._refused("Say what you do.", turn)
        self._check_connected()
        try:
            await self._run(line, turn if restores == self.log.restores else None)
        except InputError as error:
            raise self._refused(str(error), turn) from None
        except Refusal as refusal:
            raise self._refused(f"Refused: {refusal}.", turn) from None
        await self.log.until(lambda: True, 1)
        return self.after_news("Done. Call wait.")

    async def chat(self, text: str) -> str:
        self._check_connected()
        await self._table.say(text)
        return "Said."

    async def leave(self) -> None:
        self._check_connected()
        await self._table.leave()

    async def spare_others_the_pause(self) -> None:
        """Be done with each hand's result once the people are. The model reads it in the backlog."""
        table = self._table

        def is_last_reader() -> bool:
            has_company = any(each.seat not in (None, table.seat) and not each.bot for each in table.view.people)
            return has_company and self._state.readers == [table.seat] and not self._state.holding

        with suppress(CutcardError):  # The seat is gone, which the log reports.
            while True:
                await table.until(is_last_reader)
                with suppress(Conflict):
                    await table.skip()
                await table.until(lambda: not is_last_reader())

    def after_news(self, text: str) -> str:
        if not (lines := self.log.backlog.take()):
            return text
        return "\n".join([f"Since your last call. {NOTICE}", *lines, "", text])

    async def _run(self, line: str, turn: int | None) -> None:
        table = self._table
        if verb_name(line.split()[0]) in _VERBS:
            command = parse_line(line, table.view, table.place, self._game)
            if isinstance(command, Rebuy | Sit | Skip | Hold | Start | Bot):
                await table.send(command)
                return
        if await self._turns.answer_out_of_turn(line):
            return
        if turn is None and self._turns.own is not None:
            raise InputError("You have not seen this turn, so this was not played.")
        await self._turns.answer(line, turn)
        if self._seen[1] == turn:
            self._seen = (self._seen[0], None)

    def _refused(self, why: str, turn: int | None) -> InputError:
        view = self._table.view
        if turn is None or turn != self._turns.own:
            why += " Call wait."
        elif "You may" not in why:
            why += f" You may: {', '.join(offers(view, self._state, PLAIN, self._game))}."
        return InputError(sanitize(marked_names(why, [person.name for person in view.people])))

    def _check_connected(self) -> None:
        if self.log.ended:
            raise InputError(self.after_news(self.log.ended))
        if not self._client.connected:
            raise InputError(f"{_AWAY} Nothing was sent. Call wait.")

    def _standing(self) -> tuple[object, ...]:
        """What the model should hear at once, but only once, although it is not its turn."""
        view, state, seat = self._table.view, self._state, self._table.place
        is_left_out = why_not_dealt_in(view, state, seat), seat in state.sitting_out, seat in state.stand_ins
        return *is_left_out, state.winners, state.stopped, state.paused and view.host == seat

    def _next_step(self) -> str:
        if not self._client.connected:
            return f"{_AWAY} Call wait again."
        scene, seconds = self.log.scene(), self._table.seconds_left
        board = board_of(scene)
        if scene.state.legal:
            prompt = board.prompt and board.prompt + (" " if board.prompt.endswith((".", "?")) else ". ")
            return f"{prompt}Call act{'' if seconds is None else f' within {int(seconds)} s'}."
        status = " ".join(turn_line(scene, board, None))
        if scene.state.over:
            return f"{status} Call leave."
        return f"{status} Call wait again{', or act with a line to type' if 'type ' in status.lower() else ''}."
