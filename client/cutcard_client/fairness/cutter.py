"""Keeps a secret cut pledged, and reveals it when the dealer has fixed all else that goes into a shuffle."""

import os

from cutcard import commands
from cutcard.errors import CutcardError, Refusal
from cutcard.events import Event, SeatPledge
from cutcard.fairness.commitment import CUT_BYTES, pledge_of
from cutcard.fairness.evidence import ClientEvidence
from cutcard.replies import Ok
from cutcard_client.protocol.call_queue import Call
from cutcard_client.protocol.table_session import Refreshed, SessionObserver, TableSession


class SecretCut:
    """It is never stored, so it cannot be revealed in one place and count as secret in another."""

    def __init__(self) -> None:
        cut = os.urandom(CUT_BYTES)
        self.cut, self.pledge = cut.hex(), pledge_of(cut).hex()


class Cutter(SessionObserver):
    """`secret` is the cut that was pledged as the session took its place."""

    def __init__(self, session: TableSession, evidence: ClientEvidence, secret: SecretCut) -> None:
        self._session, self._evidence, self._secret = session, evidence, secret
        self._missed_until = session.seq
        session.pledge = secret.pledge
        session.observers.append(self)

    def on_event(self, event: Event) -> None:
        if self._session.view.call and event.seq >= self._missed_until:  # A call that was missed may be over.
            self._answer()

    def on_resumed(self, reply: Ok, refreshed: Refreshed | None) -> None:
        self._missed_until = reply.seq or 0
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
        command = commands.Cut(root=root, cut=secret.cut, pledge=session.pledge)
        session.channel.overtake(Call(command, session, lambda _: evidence.acknowledged.add(root), self._pledge_again))

    def _pledge_again(self, error: CutcardError) -> None:
        """A cut that came too late was refused together with the pledge that it carried."""
        if isinstance(error, Refusal) and not self._session.ended:
            self._session.channel.overtake(Call(commands.Pledge(pledge=self._secret.pledge), self._session))
