"""An event that this code does not know still moves its cards, and changes nothing else."""

from copy import deepcopy

from cutcard.codecs import JSON
from cutcard.view import fold


async def test_only_its_steps_are_folded(venue):
    (table,) = await venue.tables(1)
    view = await table.look()
    expected = deepcopy(view)
    expected.piles["muck"].append(expected.piles["deck"].pop())
    fold(view, JSON.message(b'{"type":"burned","seq":1,"steps":[{"from":"deck","to":"muck","cards":[null]}]}'))
    assert view == expected
