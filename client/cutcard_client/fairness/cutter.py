"""Keeps a secret cut pledged, and reveals it when the dealer has fixed all else that goes into a shuffle."""

import asyncio

from cutcard import commands
from cutcard.errors import CutcardError, Unavailable
from cutcard.events import Event, SeatPledge, Shuffled
from cutcard.fairness.commitment import SecretCut
from cutcard.fairness.evidence import ClientEvidence
from cutcard.limits import REFEREE
from cutcard.replies import Ok
from cutcard_client.protocol.call_queue import Call
from cutcard_client.protocol.table_session import Refreshed, SessionObserver, TableSession

RETRY_S = 0.2


class Cutter(SessionObserver):
    """`secret` is the cut that was pledged as the session took its place."""

    def __init__(self, session: TableSession, evidence: ClientEvidence, secret: SecretCut) -> None:
        self._session, self._evidence, self._secret = session, evidence, secret
        session.pledge = secret.pledge
        session.observers.append(self)

    def on_event(self, event: Event) -> None:
        session = self._session
        if session.view.call and event.seq >= session.missed_until:  # A call that was missed may be over.
            self._answer()
        elif type(event) is Shuffled and event.seq > session.missed_until and self._was_passed_over(event):
            session.channel.overtake(Call(commands.Pledge(pledge=session.pledge), session))

    def _was_passed_over(self, event: Shuffled) -> bool:
        """Then the dealer may have no pledge of this seat's: one that came with a late cut was refused with it."""
        place = self._session.place
        return bool(event.root) and place < REFEREE and all(each.seat != place for each in event.cuts)

    def on_resumed(self, reply: Ok, refreshed: Refreshed | None) -> None:
        if refreshed:
            self._answer()

    def _answer(self) -> None:
        session, evidence, secret = self._session, self._evidence, self._secret
        root, call = session.view.root, session.view.call
        if (
            not (root and call)
            or root in evidence.calls
            or SeatPledge(session.place, secret.pledge) not in call.pledges
        ):
            return
        evidence.revealed(root, call, secret.cut)
        self._secret = SecretCut()
        session.pledge = self._secret.pledge
        self._reveal(commands.Cut(root=root, cut=secret.cut, pledge=session.pledge))

    def _reveal(self, command: commands.Cut) -> None:
        session, acknowledged = self._session, self._evidence.acknowledged

        def refused(error: CutcardError) -> None:
            if isinstance(error, Unavailable):
                asyncio.get_running_loop().call_later(RETRY_S, self._reveal, command)

        if session.view.root == command.root and not session.ended:
            session.channel.overtake(Call(command, session, lambda _: acknowledged.add(command.root), refused))
