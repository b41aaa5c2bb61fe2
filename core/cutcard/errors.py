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

    def __init_subclass__(cls) -> None:
        Refusal.by_code.setdefault(cls.code, cls)


class BadMessage(Refusal):
    """The frame is not a command, or a field is unknown, missing or wrong."""

    code = "bad_message"


class NoSuchTable(Refusal):
    """No table has that code, or no listed table has room."""

    code = "no_such_table"


class TableFull(Refusal):
    """Every seat, or the seat asked for, is taken."""

    code = "table_full"


class BadToken(Refusal):
    """The token is unknown or revoked."""

    code = "bad_token"


class PlaceMoved(BadToken):
    """The token was replaced, because its place has moved to another device."""


class NotSeated(Refusal):
    """The command needs a place at a table."""

    code = "not_seated"


class NotAllowed(Refusal):
    """The sender may not do that."""

    code = "not_allowed"


class NotEnoughCards(Refusal):
    """The pile holds fewer cards than the command needs."""

    code = "not_enough_cards"


class NoSuchCard(Refusal):
    """The sender sees no such card in that pile."""

    code = "no_such_card"


class NotYourTurn(Refusal):
    """In a refereed game, another seat is to act."""

    code = "not_your_turn"


class IllegalAction(Refusal):
    """In a refereed game, the rules forbid the action."""

    code = "illegal_action"


class Conflict(Refusal):
    """The table has moved on since the sender last saw it."""

    code = "conflict"


class StaleId(Refusal):
    """The id is not above `last_id`, and the dealer remembers no command with that id."""

    code = "stale_id"


class RateLimited(Refusal):
    """The client is sending too fast. `retry_after_ms` says how long to wait."""

    code = "rate_limited"


class LimitReached(Refusal):
    """A size or a count is past the limit that the message names."""

    code = "limit_reached"


class Unavailable(Refusal):
    """The dealer cannot use its store just now."""

    code = "unavailable"


def quoted(text: object, longest: int = 40) -> str:
    """Shorten and quote untrusted text, so that it is safe in an error message or a log."""
    text = str(text)
    return repr(text if len(text) <= longest else text[:longest] + "...")
