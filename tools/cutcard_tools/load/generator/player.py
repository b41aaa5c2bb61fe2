"""One seat or watcher: takes its place, sends commands, and after a break resumes and sends them again."""

import asyncio
import random
import secrets
from collections.abc import Callable
from errno import EADDRINUSE, EADDRNOTAVAIL, EMFILE, ENFILE
from time import perf_counter
from typing import NamedTuple, Protocol

import msgspec

from cutcard.fairness.commitment import SecretCut
from cutcard_tools.load.generator.checks import Checker
from cutcard_tools.load.generator.game_audit import GameAudit
from cutcard_tools.load.generator.game_checks import GameChecker
from cutcard_tools.load.generator.messages import CutCall, Message, View
from cutcard_tools.load.generator.place_checker import PlaceChecker
from cutcard_tools.load.generator.raw_websocket import ConnectFailed, RawWebSocket
from cutcard_tools.load.generator.stats import WorkerStats, micros
from cutcard_tools.load.generator.table_audit import TableAudit
from cutcard_tools.load.plan import Limit, TablePlan

WINDOW = 64
"""Commands that the protocol lets a client leave unanswered."""

FIRST_BACKOFF_S = 0.05
LONGEST_BACKOFF_S = 1.0

SHORTAGES = {EMFILE: Limit.OPEN_FILES, ENFILE: Limit.OPEN_FILES, EADDRNOTAVAIL: Limit.PORTS, EADDRINUSE: Limit.PORTS}
"""What this machine has run out of, by the error of a dial."""

Fields = dict[str, object]


class SentCommand(NamedTuple):
    id: int | None
    payload: bytes
    due: float
    event: str | None
    """The type of the last event that a measured command causes. It is None for `cut`, `record`, `look` and `leave`."""
    then: Callable[[Message, float], None]


class PlayersTable(Protocol):
    """What a player needs from its table."""

    stats: WorkerStats
    audit: TableAudit
    plan: TablePlan
    number: int
    code: str

    def sat(self, code: str) -> None: ...
    def give_up(self) -> None: ...


def _new_checker(audit: TableAudit, reply: Message, view: View) -> PlaceChecker:
    if isinstance(audit, GameAudit):
        return GameChecker(audit, reply.place, reply.seq, view)
    return Checker(audit, reply.place, reply.seq, view)


class LoadPlayer:
    def __init__(self, table: PlayersTable, index: int) -> None:
        self._table = table
        self._stats = stats = table.stats
        self._index = index
        self._token = secrets.token_hex(16)
        self._generation: str | None = None
        self._turn = table.number + index
        self._secret = SecretCut() if stats.plan.cut and index < table.plan.seats else None
        self._websocket: RawWebSocket | None = None
        self._dialing: asyncio.Task[None] | None = None
        self._failures = self._last_id = 0
        self._root: str | None = None
        self._catching_up: tuple[int, View] | None = None
        self._round_began: int | None = None
        """The seq after which the rounds begin whose proofs it has not read."""
        self._leaving = False
        self.checker: PlaceChecker | None = None
        self.pending: list[SentCommand] = []
        self.closing_commands = 0
        """How many of the final `look` and `leave` commands are still unanswered."""
        self.present = False
        self.away_since = 0.0

    def connect(self, wait_s: float = 0) -> None:
        self._dialing = asyncio.create_task(self._dial(wait_s))

    def send(self, fields: Fields, due: float, event: str | None, then: Callable[[Message, float], None]) -> None:
        """Send a command now, or on resuming. `then` gets its reply."""
        self._last_id += 1
        payload = self._stats.codec.encode({**fields, "id": self._last_id})
        self._send(SentCommand(self._last_id, payload, due, event, then))

    def _send(self, command: SentCommand) -> None:
        self.pending.append(command)
        if self.present and self._websocket:
            self._websocket.send(command.payload)

    def drop(self, away_s: float) -> None:
        """Lose the connection on purpose."""
        if self.present and self._websocket:
            self._stats.count("dropped")
            self._websocket.drop()
            self._break(away_s)

    def look(self) -> None:
        self._send_until_accepted({"type": "look"}, self._looked)

    def leave(self) -> None:
        """Give the place up and hang up. What happens at the table from now on is no part of the test."""
        self._leaving = True
        if self.checker or self._websocket:  # A join may be in flight, and its place must be left too.
            self._send_until_accepted({"type": "leave"}, lambda reply: self.hang_up())
        else:
            self.hang_up()

    def hang_up(self) -> None:
        if self._dialing:
            self._dialing.cancel()
        if self._websocket:
            self._websocket.close()
        self._mark_absent()
        self.pending.clear()
        self.closing_commands = 0

    def _send_until_accepted(self, fields: Fields, then: Callable[[Message], None]) -> None:
        """Send a command until it gets past the rate limit, which the load itself may have used up."""

        def answered(reply: Message, now: float) -> None:
            if reply.code == "rate_limited":
                asyncio.get_running_loop().call_later(reply.retry_after_ms / 1000, self.send, fields, 0, None, answered)
            else:
                self.closing_commands -= 1
                then(reply)

        self.closing_commands += 1
        self.send(fields, 0, None, answered)

    async def _dial(self, wait_s: float) -> None:
        stats, urls = self._stats, self._stats.plan.urls
        while True:
            await asyncio.sleep(wait_s)
            endpoint = stats.watchdog.endpoint(self._turn)
            self._turn += 1
            try:
                self._websocket = await endpoint.dial(self._on_message, self._ended)
            except ConnectFailed as failure:
                stats.last_problem = f"cannot reach a dealer at {endpoint.url}: {failure}"
                if shortage := SHORTAGES.get(failure.errno or 0):
                    stats.count(shortage)
                if failure.status:
                    stats.error(f"http_{failure.status}")
                else:
                    stats.count("failed_connects")
                wait_s = self._backoff()
                if (
                    not self.checker
                    and self._failures >= len(urls)
                    and (failure.status or shortage or not stats.reached)
                ):
                    return self._table.give_up()
            else:
                stats.reached = True
                pledge = {"pledge": self._secret.pledge} if self._secret else {}
                return self._websocket.send(stats.codec.encode(self._join_command() | pledge))

    def _backoff(self) -> float:
        """Return the wait before reconnecting: none until every dealer has been tried, then a growing, random time."""
        self._failures += 1
        rounds, untried = divmod(self._failures, len(self._stats.plan.urls))
        return (
            0 if untried else random.uniform(0.5, 1) * min(LONGEST_BACKOFF_S, FIRST_BACKOFF_S * 1.5 ** min(rounds, 9))
        )

    def _join_command(self) -> Fields:
        plan, code, key = self._table.plan, self._table.code, self._stats.plan.create_key
        if self.checker:
            return {"type": "join", "token": self._token, "after": self.checker.seq, "generation": self._generation}
        fields: Fields = {"name": f"load {self._index}", "new_token": self._token}
        if not self._index:
            if plan.game:
                fields |= {"game": plan.game, "options": plan.options}
            return fields | {"type": "create", "seats": plan.seats} | ({"key": key} if key else {})
        place: Fields = {"seat": self._index} if self._index < plan.seats else {"watch": True}
        return fields | {"type": "join", "table": code} | place

    def _ended(self) -> None:
        if self._websocket:
            self._stats.count("broken" if self.present else "failed_connects")
            self._break(0 if self.present else self._backoff())

    def _break(self, wait_s: float) -> None:
        if self.present:
            self.away_since = perf_counter()
        self._mark_absent()
        self.connect(wait_s)

    def _mark_absent(self) -> None:
        if self.present:
            self._stats.connected -= 1
        self.present, self._websocket, self._catching_up = False, None, None

    def _on_message(self, frame: bytes, now: float) -> None:
        try:
            message = self._stats.codec.decode(frame)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            return self._broken_protocol(f"a frame cannot be read: {error}")
        if message.type == "ok" or message.type == "error":
            return self._reply(message, now) if self.present else self._on_join_reply(message, now)
        if self.checker and message.seq >= 0 and not self._leaving:
            self.checker.event(message, now)
            if self._catching_up:
                self._catch_up(self.checker, *self._catching_up)
            elif message.call:
                self._answer(message.call)
            elif message.next_root:
                self._root = message.next_root
            if message.type == "gathered" and self._round_began is not None:
                self._read_proof(self._round_began, None, message.seq)
                self._round_began = message.seq
        return None

    def _reply(self, reply: Message, now: float) -> None:
        if not self.pending or reply.id != self.pending[0].id:
            return self._broken_protocol(f"a reply to command {reply.id} came out of turn")
        sent = self.pending.pop(0)
        if reply.type == "ok" and self.checker and sent.id and not self._leaving and reply.view is None:
            self.checker.acknowledged(sent.id, reply.seq, sent.event)
            if sent.event:
                self._stats.answered(self._table.audit.kind, sent.due, now)
                self._table.audit.answered(reply.seq, sent.due)
        elif reply.type == "error" and sent.event and not self._leaving:
            self._stats.error(reply.code)
            self._table.audit.tally(sent.due).count("refused")
        return sent.then(reply, now)

    def _on_join_reply(self, reply: Message, now: float) -> None:
        if reply.type == "error":
            return self._on_join_refused(reply)
        if reply.view is None:
            return self._broken_protocol("the reply that gives a place has no view")
        first, self._generation = self.checker is None, reply.generation
        if self.checker is None:
            self.checker = _new_checker(self._table.audit, reply, reply.view)
            self._round_began = reply.seq if self._stats.plan.proofs else None
        elif not self._leaving and not self.checker.resumed(reply, reply.view, now):
            self._table.give_up()
        else:
            self._stats.report.outages.append(micros(now - self.away_since))
        self.present, self.away_since, self._failures = True, 0, 0
        self._stats.connected += 1
        self._table.audit.sat(now)
        assert self._websocket
        for sent in self.pending:
            self._websocket.send(sent.payload)
        if not self._leaving:
            self._catch_up(self.checker, reply.seq, reply.view)
        return self._table.sat(reply.table) if first else None

    def _catch_up(self, checker: PlaceChecker, seq: int, view: View) -> None:
        """Once all missed events have arrived, check that they fold to the view in the reply to the resuming `join`."""
        self._catching_up = (seq, view) if checker.seq < seq else None
        if not self._catching_up:
            checker.view(seq, view, "lost")
            self._root = view.root
            if view.call:
                self._answer(view.call)

    def _on_join_refused(self, reply: Message) -> None:
        if self._leaving:
            return self.hang_up()
        self._stats.error(reply.code)
        game = f"{self._table.plan.game}: " if len(self._stats.plan.games) > 1 else ""
        self._stats.last_problem = f"{reply.code}: {game}{reply.message}"
        if self.checker and reply.code in ("bad_token", "no_such_table"):
            self.checker.fault("lost", f"the dealer no longer knows this place: {reply.code}")
        elif self._websocket and (self.checker or reply.code == "unavailable"):
            self._websocket.close()
            return self._break(self._backoff())
        self._table.give_up()
        return self.hang_up()

    def _broken_protocol(self, detail: str) -> None:
        self._stats.violation(
            "protocol", self._table.number, self._index, self.checker.seq if self.checker else 0, detail
        )
        self._stats.last_problem = detail
        self._table.give_up()
        self.hang_up()

    def _answer(self, call: CutCall) -> None:
        """Reveal the cut if it is called for. It has no id, so that it may pass a command that waits for it."""
        if self._secret and any(each.pledge == self._secret.pledge for each in call.pledges):
            cut, self._secret = self._secret.cut, SecretCut()
            fields: Fields = {"type": "cut", "root": self._root, "cut": cut, "pledge": self._secret.pledge}
            self._send(SentCommand(None, self._stats.codec.encode(fields), 0, None, self._was_cut))

    def _was_cut(self, reply: Message, now: float) -> None:
        if reply.type == "error" and reply.code != "conflict":
            self._stats.error(reply.code)
        elif now >= self._stats.start:
            self._stats.count("cuts" if reply.type == "ok" else "late_cuts")
        if reply.type == "error" and self._secret and not self._leaving:
            again = self._stats.codec.encode({"type": "pledge", "pledge": self._secret.pledge})
            self._send(SentCommand(None, again, 0, None, lambda reply, now: None))

    def _read_proof(self, after: int, until: int | None, round_ended: int) -> None:
        """Read a round's proof, as the page does to check its shuffle."""

        def answered(page: Message, now: float) -> None:
            if self._leaving:
                return
            if page.type == "error":
                self._stats.error(page.code)
            elif page.more and after < page.seq < round_ended:
                self._read_proof(page.seq, page.until, round_ended)
            elif now >= self._stats.start:
                self._stats.count("proofs")

        fields: Fields = {"type": "record", "table": self._table.code, "token": self._token, "after": after}
        self._send(
            SentCommand(
                None, self._stats.codec.encode(fields | {"until": until, "proofs_only": True}), 0, None, answered
            )
        )

    def _looked(self, reply: Message) -> None:
        if self.checker and reply.view and not self._leaving:
            self.checker.view(reply.seq, reply.view, "hand_size")
            self.checker.all_answered()
