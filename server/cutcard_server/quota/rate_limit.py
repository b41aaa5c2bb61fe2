"""Rates, as token buckets."""

from math import ceil

from cutcard.errors import RateLimited


class TokenBucket:
    """Up to `burst` at once, and then `rate` a second."""

    __slots__ = ("burst", "left", "rate", "when")

    def __init__(self, rate: float, burst: float, now: float) -> None:
        self.rate = rate
        self.burst = self.left = burst
        self.when = now

    def refill(self, now: float) -> float:
        """What is left by now."""
        if now > self.when:
            left = self.left + (now - self.when) * self.rate
            self.left = left if left < self.burst else self.burst
        self.when = now
        return self.left

    def spend(self, now: float, cost: float = 1) -> bool:
        """Take `cost` if at least one is left. A dear command can thus leave a debt, but is never impossible."""
        if self.refill(now) < 1:
            return False
        self.left -= cost
        return True

    def take(self, now: float, cost: float) -> None:
        """Take `cost` for what has already been done, even if that leaves a debt."""
        self.left = (self.left if now == self.when else self.refill(now)) - cost

    def refusal(self, limit: str, value: float) -> RateLimited:
        wait_ms = max(1, ceil((1 - self.left) / self.rate * 1000))
        return RateLimited(f"the limit {limit} is {value:g}; wait {wait_ms} ms", wait_ms)

    def require(self, now: float, limit: str) -> None:
        """Refuse if none is left. `limit` names the limit that is the bucket's burst."""
        if self.refill(now) < 1:
            raise self.refusal(limit, self.burst)
