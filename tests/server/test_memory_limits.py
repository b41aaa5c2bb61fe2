"""A dealer that stores in memory keeps less history, however it was started."""

import pytest

import cutcard_client
from cutcard_server import Limits, MemoryStore, serve


@pytest.mark.parametrize("store", [lambda: None, MemoryStore], ids=["no store", "a MemoryStore"])
@pytest.mark.parametrize(
    ("limits", "history_events", "grace_s"),
    [
        (None, 5_000, 15),
        (Limits(grace_s=1), 5_000, 1),
        (Limits(history_events=20_000), 20_000, 15),
        ({"history_events": 100_000}, 100_000, 15),
    ],
)
async def test_an_embedded_dealer_changes_only_the_limits_that_it_is_given(store, limits, history_events, grace_s):
    async with serve(port=0, store=store(), limits=limits) as server, cutcard_client.connect(server.url) as client:
        assert (client.limits.history_events, client.limits.grace_s) == (history_events, grace_s)
        assert (client.limits.history_bytes, client.limits.stored_bytes_per_address) == (2**24, 2**28)


async def test_a_dealer_on_disk_has_the_larger_limits(venue):
    assert (await venue.client()).limits == Limits()


async def test_the_command_keeps_a_limit_that_was_set_to_the_disks_default(serve_process):
    async with cutcard_client.connect(serve_process("--memory", "--limit", "history_events=100000").url) as client:
        assert (client.limits.history_events, client.limits.history_bytes) == (100_000, 2**24)
