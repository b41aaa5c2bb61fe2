"""Logs errors that can come many times a second."""

import logging

from cutcard_server.engine.context import Context

log = logging.getLogger("cutcard")

QUIET_S = 10


class ErrorLog:
    """It logs at most one error in `QUIET_S`."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._logged_at = float("-inf")

    def add(self, error: Exception | str) -> None:
        if self._context.now - self._logged_at > QUIET_S:
            self._logged_at = self._context.now
            log.error("%s", error)
