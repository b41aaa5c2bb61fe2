"""A finger on a touch screen. Chromium makes its pointer events, gestures and clicks from these touches."""

import asyncio
import time

from playwright.async_api import expect

PRESS_S, DOUBLE_TAP_GAP_S, UNHURRIED_S = 0.04, 0.15, 1
DRAG_STEPS = 6


async def point_on(target, x=None, y=None):
    """A point so many pixels from an element's top left corner, by default its middle."""
    await expect(target).to_be_enabled()
    await target.scroll_into_view_if_needed()
    box = await target.bounding_box()
    return box["x"] + (box["width"] / 2 if x is None else x), box["y"] + (box["height"] / 2 if y is None else y)


class Finger:
    """Each touch carries its own time, so a double tap is one however busy the machine is, and two taps are two.

    A target is a locator or a point.
    """

    def __init__(self, session):
        self._session, self._time = session, time.time()

    async def tap(self, *targets):
        for target in targets:
            await self._stroke([await self._point(target)], after_s=UNHURRIED_S)

    async def double_tap(self, target, meanwhile=None):
        """The second tap lands a few pixels from the first, once `meanwhile` has been awaited."""
        x, y = await self._point(target)
        await self._stroke([(x, y)], after_s=UNHURRIED_S)
        await (meanwhile or asyncio.sleep(0))
        await self._stroke([(x + 3, y + 2)], after_s=DOUBLE_TAP_GAP_S)

    async def tap_at(self, when, target):
        """Tap at this `time.time()`. The other gestures come a second after all that has happened so far."""
        self._time = when
        await self._stroke([await self._point(target)], after_s=0)

    async def drag(self, source, target):
        (x0, y0), (x1, y1) = await self._point(source), await self._point(target)
        shares = [step / DRAG_STEPS for step in (*range(DRAG_STEPS + 1), DRAG_STEPS)]
        await self._stroke([(x0 + (x1 - x0) * share, y0 + (y1 - y0) * share) for share in shares], after_s=UNHURRIED_S)

    async def _point(self, target):
        return target if isinstance(target, tuple) else await point_on(target)

    async def _stroke(self, points, after_s):
        if after_s >= UNHURRIED_S:
            self._time = max(self._time, time.time())
        self._time += after_s
        touches = [("touchMove" if at else "touchStart", [{"x": x, "y": y}]) for at, (x, y) in enumerate(points)]
        for kind, touching in [*touches, ("touchEnd", [])]:
            event = {"type": kind, "touchPoints": touching, "timestamp": self._time}
            await self._session.send("Input.dispatchTouchEvent", event)
            self._time += PRESS_S
