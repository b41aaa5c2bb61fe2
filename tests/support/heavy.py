"""The largest things that the default limits allow."""

from tests.support.http import metrics

SHOE = {"seats": 12, "decks": 20, "jokers": 2}
BIG_DATA = {f"k{number}": "x" * 1000 for number in range(60)}


def from_address(number):
    """Options for a connection that a dealer with `proxies=["127.0.0.1"]` takes for another client."""
    return {"additional_headers": {"X-Forwarded-For": f"192.0.2.{number}"}}


async def fill_notes(wire, count=64):
    for number in range(count):
        await wire.ok("note", key=f"note {number}", value="\N{PLAYING CARD ACE OF SPADES}" * 1000)


async def deaf_watchers(venue, table, count, looks=0, **options):
    """Watchers that have stopped reading, and have each asked for so many views."""
    watchers = [await venue.wire(**options) for _ in range(count)]
    for wire in watchers:
        await wire.ok("join", table=table, watch=True)
    for wire in watchers:
        wire.socket.transport.pause_reading()
        for _ in range(looks):
            await wire.send("look")
    return watchers


async def answered(venue, command):
    return (await metrics(venue.port)).get(("cutcard_commands_total", "ok", command), 0)
