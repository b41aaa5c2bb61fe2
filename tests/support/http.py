"""Plain HTTP against a dealer."""

import asyncio

from prometheus_client.parser import text_string_to_metric_families

from cutcard_tools.child_dealer import METRICS_KEY


async def exchange(port, request, tls=None):
    """The status, head and body of the answer to these raw bytes."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port, ssl=tls)
    writer.write(request)
    async with asyncio.timeout(20):
        head, _, body = (await reader.read()).partition(b"\r\n\r\n")
    writer.close()
    return int(head.split()[1]), head.decode(), body.decode()


async def fetch(port, path, method="GET", key=None, tls=None):
    bearer = "" if key is None else f"Authorization: Bearer {key}\r\n"
    return await exchange(port, f"{method} {path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\n{bearer}\r\n".encode(), tls)


async def metrics(port, tls=None):
    """Each sample's value, by its name and its labels' values in the order of their names."""
    _, _, body = await fetch(port, "/metrics", key=METRICS_KEY, tls=tls)
    return {
        (sample.name, *(value for _, value in sorted(sample.labels.items()))): sample.value
        for family in text_string_to_metric_families(body)
        for sample in family.samples
    }
