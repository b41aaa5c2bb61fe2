"""The refusals of the protocol, one exception for each error code."""

from typing import ClassVar


class CutcardError(Exception):
    """The base of everything that cutcard raises about a table or a connection."""


class Refusal(CutcardError):
    """The dealer said no. The command certainly did not happen."""

    code: str = ""
    by_code: ClassVar[dict[str, type["Refusal"]]] = {}

    def __init__(self, message: str, retry_after_ms: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.retry_after_ms = retry_after_ms

    def __init_subclass__(cls, code: str = "") -> None:
        cls.code = code or cls.code
        Refusal.by_code.setdefault(cls.code, cls)


class BadMessage(Refusal, code="bad_message"):
    """The frame is not a command, or a field is unknown, missing or wrong."""


class NoSuchTable(Refusal, code="no_such_table"):
    """No table has that code, or no listed table has room."""


class TableFull(Refusal, code="table_full"):
    """Every seat, or the seat asked for, is taken."""


class BadToken(Refusal, code="bad_token"):
    """The token is unknown or revoked."""


class PlaceMoved(BadToken):
    """The token was replaced, because its place has moved to another device."""


class NotSeated(Refusal, code="not_seated"):
    """The command needs a place at a table."""


class NotAllowed(Refusal, code="not_allowed"):
    """The sender may not do that."""


class NotEnoughCards(Refusal, code="not_enough_cards"):
    """The pile holds fewer cards than the command needs."""


class NoSuchCard(Refusal, code="no_such_card"):
    """The sender sees no such card in that pile."""


class NotYourTurn(Refusal, code="not_your_turn"):
    """In a refereed game, another seat is to act."""


class IllegalAction(Refusal, code="illegal_action"):
    """In a refereed game, the rules forbid the action."""


class Conflict(Refusal, code="conflict"):
    """The table has moved on since the sender last saw it."""


class StaleId(Refusal, code="stale_id"):
    """The id is not above `last_id`, and the dealer remembers no command with that id."""


class RateLimited(Refusal, code="rate_limited"):
    """The client is sending too fast. `retry_after_ms` says how long to wait."""


class LimitReached(Refusal, code="limit_reached"):
    """A size or a count is past the limit that the message names."""


class Unavailable(Refusal, code="unavailable"):
    """The dealer cannot use its store just now."""


class CannotSample(CutcardError):
    """No table can be made from this turn."""


def quoted(text: object, longest: int = 40) -> str:
    """Shorten and quote untrusted text, so that it is safe in an error message or a log."""
    text = str(text)
    return repr(text if len(text) <= longest else text[:longest] + "...")
