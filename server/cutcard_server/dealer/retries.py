"""A command that is sent twice happens once."""

from cutcard.commands import READS, Command, TableCommand
from cutcard.errors import Refusal, Unavailable
from cutcard.replies import Error, Ok
from cutcard_server.dealer.session import Session


def first_reply(session: Session, command: Command) -> Ok | None:
    """The reply that a command got when it was applied before, or None if its id is new.

    Any other use of an old id is refused.
    """
    receipts = session.loaded.table.members[session.place].receipts if session.loaded else session.leave_receipt
    if command.id is None or receipts is None or command.id > receipts.last_id:
        return None
    if not isinstance(command, TableCommand) or isinstance(command, READS):
        return None
    if not session.loaded and command.id != receipts.last_id:
        return None
    return receipts.first_reply(command)


def reply_after_rollback(session: Session, command: Command | None, reply: Ok | Error) -> Ok | Error:
    """What replaces a reply whose commit failed. An error means "not applied", so a repeat keeps its first reply."""
    if command is None:
        return reply
    try:
        if first := first_reply(session, command):
            return first
    except Refusal:
        pass
    return Error.of(Unavailable("the dealer could not store this; nothing happened, so try again soon"), command.id)
