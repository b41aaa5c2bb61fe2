"""Follows a session to log what the client sees, and to check finished rounds."""

from contextlib import aclosing

from cutcard import commands
from cutcard.errors import CutcardError, Refusal
from cutcard.events import Event, Shuffled
from cutcard.fairness.verdict import Verdict
from cutcard.records import Proof, Start
from cutcard.replies import Ok
from cutcard_client.fairness.round_log import RoundLog
from cutcard_client.protocol.call_queue import Call
from cutcard_client.protocol.table_session import Refreshed, SessionObserver, TableSession
from cutcard_client.record import read_record


class ShuffleCheck(SessionObserver):
    """Keeps a session's `RoundLog`."""

    def __init__(self, session: TableSession) -> None:
        self.round_log = RoundLog(Start(session.code, session.place, session.seq, session.view))
        self._session = session
        session.observers.append(self)

    async def verify(self) -> list[Verdict]:
        """Fetch the proofs that are still needed, and return a verdict for each finished round."""
        session, proofs = self._session, {}
        first, last = self.round_log.unchecked_range() or (0, 0)
        if last:
            seen_all = not self.round_log.may_have_gaps
            command = commands.Record(
                table=session.code, token=session.token, after=first, until=last, proofs_only=seen_all
            )
            async with aclosing(read_record(session.channel, command)) as entries:
                async for entry in entries:
                    self.round_log.fill_gap(entry)
                    if isinstance(entry, Start):
                        first = entry.seq
                    elif isinstance(entry, Proof):
                        proofs[entry.seq] = entry
        return self.round_log.verdicts(proofs, first, last)

    def on_call(self, call: Call) -> None:
        if isinstance(call.command, commands.Shuffle):
            self.round_log.shuffles_asked += 1
            call.on_ok, call.on_error = self._on_shuffle_ok, self._on_shuffle_error

    def on_event(self, event: Event) -> None:
        if type(event) is Shuffled and self._may_be_from_another_device(event):
            self.round_log.skip_to(event.seq, self._session.view, self._session.place)
        else:
            self.round_log.add_event(event, self._session.view)

    def on_resumed(self, reply: Ok, refreshed: Refreshed | None) -> None:
        if refreshed:
            go_on = self.round_log.start_again if refreshed.restored else self.round_log.skip_to
            go_on(refreshed.seq, self._session.view, self._session.place)

    def _on_shuffle_ok(self, reply: Ok) -> None:
        """The reply names the shuffle that this client asked for.

        The log may have marked it as unasked, after mistaking a shuffle from the player's other device for this one.
        """
        self.round_log.evidence.unasked.discard(reply.seq or 0)

    def _on_shuffle_error(self, error: CutcardError) -> None:
        """Stop expecting a shuffle that was refused or never sent, or the dealer could make one in this seat's name."""
        if isinstance(error, Refusal) and self.round_log.shuffles_asked:
            self.round_log.shuffles_asked -= 1

    def _may_be_from_another_device(self, event: Shuffled) -> bool:
        """Whether this shuffle is in this place's name, and happened while this client was away.

        Another device with the same token may have asked for it, so it is no evidence against the dealer.
        """
        in_own_name = (event.cause, event.by) == ("asked", self._session.place)
        return event.seq <= self._session.missed_until and in_own_name and not self.round_log.shuffles_asked
