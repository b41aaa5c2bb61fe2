"""The dealers' CPU time and memory, from their `/metrics` pages."""

import asyncio
import re
from contextlib import closing
from functools import partial
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from time import perf_counter
from typing import NamedTuple
from urllib.parse import urlsplit

from cutcard_tools.child_dealer import METRICS_KEY
from cutcard_tools.load.generator.raw_websocket import tls

TIMEOUT_S = 2
PAGE_BYTES = 4 * 1024 * 1024

_SAMPLE = re.compile(rb"^process_(\w+) +(\d{1,20}(?:\.\d+)?(?:e[+-]?\d\d?)?)\s", re.MULTILINE)


class MetricsSample(NamedTuple):
    """The sum over all the dealers."""

    when: float
    cpu_s: float
    memory_bytes: int | None
    start_times: tuple[float, ...]
    """When each process started. Two samples can be compared only if these are the same."""


async def read(urls: list[str]) -> MetricsSample | None:
    """Sample every dealer's metrics. Return None unless all of them give their CPU time."""
    pages = await asyncio.gather(*(asyncio.to_thread(_fetch, url) for url in urls))
    if not all(b"cpu_seconds_total" in page for page in pages):
        return None
    memory = [page.get(b"resident_memory_bytes", 0) for page in pages]
    return MetricsSample(
        perf_counter(),
        sum(page[b"cpu_seconds_total"] for page in pages),
        int(sum(memory)) if all(memory) else None,
        tuple(page.get(b"start_time_seconds", 0) for page in pages),
    )


def _fetch(url: str) -> dict[bytes, float]:
    parts = urlsplit(url)
    try:
        kind = partial(HTTPSConnection, context=tls()) if parts.scheme == "wss" else HTTPConnection
        with closing(kind(parts.netloc, timeout=TIMEOUT_S)) as connection:
            connection.request("GET", f"{parts.path}/metrics", headers={"Authorization": f"Bearer {METRICS_KEY}"})
            response = connection.getresponse()
            page = response.read(PAGE_BYTES) if response.status == 200 else b""
    except (OSError, HTTPException, ValueError):
        return {}
    return {name: float(value) for name, value in _SAMPLE.findall(page)}
