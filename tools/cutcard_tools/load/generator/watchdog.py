"""Notices a dealer that has stopped answering though its connections stay open, as a frozen process's do."""

import asyncio
import random
from collections.abc import Callable
from contextlib import suppress
from time import perf_counter

from cutcard_tools.load.generator.raw_websocket import FINAL, PING, ConnectFailed, RawWebSocket, dial
from cutcard_tools.load.plan import LoadPlan

CHECKS = 10
"""The checks in one `timeout`. Silence is counted in checks, so a pause of the generator is not blamed on a dealer."""

QUIET_CHECKS = 2
"""After so many without a byte from a dealer, it is pinged."""

PINGS = 8
"""How many connections are pinged at once. There may be several nodes behind one URL."""


class Endpoint:
    """One URL, and this process's connections to it."""

    def __init__(self, plan: LoadPlan, url: str) -> None:
        self._plan, self.url = plan, url
        self.is_frozen = False
        self.silent_checks = 0
        self._websockets: set[RawWebSocket] = set()
        self._dials = 0
        self._has_ignored_a_dial = False
        self._checked_at = 0.0

    async def dial(self, on_message: Callable[[bytes, float], None], ended: Callable[[], None]) -> RawWebSocket:
        """Raises `ConnectFailed`."""
        plan = self._plan
        self._dials += 1
        try:
            websocket = await dial(self.url, plan.codec, on_message, ended, plan.timeout / len(plan.urls))
        except ConnectFailed as failure:
            self._has_ignored_a_dial = failure.timed_out
            if not failure.timed_out:  # A refusal is an answer. It comes from a dealer that is restarting, or full.
                self.silent_checks = 0
            raise
        finally:
            self._dials -= 1
        self.is_frozen, self.silent_checks, self._has_ignored_a_dial = False, 0, False
        self._websockets.add(websocket)
        return websocket

    async def watch(self) -> None:
        while True:
            await asyncio.sleep(self._plan.timeout / CHECKS)
            if not self.is_frozen:
                self._check()
                continue
            with suppress(ConnectFailed):  # If this gets through, it has woken.
                (await self.dial(lambda frame, now: None, lambda: None)).close()

    def _check(self) -> None:
        since, self._checked_at = self._checked_at, perf_counter()
        websockets = self._websockets = {each for each in self._websockets if each.alive}
        if any(each.heard_at > since for each in websockets):
            self.silent_checks, self._has_ignored_a_dial = 0, False
            return
        self.silent_checks = self.silent_checks + 1 if websockets or self._dials or self._has_ignored_a_dial else 0
        if self.silent_checks >= CHECKS:
            self.is_frozen = True
            for websocket in websockets:
                websocket.connection_lost(None)
        elif self.silent_checks >= QUIET_CHECKS:
            for websocket in random.sample(list(websockets), min(PINGS, len(websockets))):
                websocket.send(b"", FINAL | PING)


class Watchdog:
    """Gives up on a URL that is silent for the plan's `timeout`. Its connections break, and resume at the others."""

    def __init__(self, plan: LoadPlan) -> None:
        self._plan = plan
        self.endpoints = [Endpoint(plan, url) for url in plan.urls]
        self.is_hurried = False
        """Set this to be spared the wait for `verdicts`."""

    @property
    def frozen(self) -> list[str]:
        return [each.url for each in self.endpoints if each.is_frozen]

    def endpoint(self, turn: int) -> Endpoint:
        """The URLs take turns, but for those that are frozen."""
        usable = [each for each in self.endpoints if not each.is_frozen] or self.endpoints
        return usable[turn % len(usable)]

    async def verdicts(self) -> None:
        """Wait until each dealer that is silent now has either answered or been given up."""
        for each in self.endpoints:
            while each.silent_checks and not (each.is_frozen or self.is_hurried):
                await asyncio.sleep(self._plan.timeout / CHECKS)
