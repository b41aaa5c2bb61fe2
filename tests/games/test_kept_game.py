"""A game that is kept decoded between turns plays exactly as one that is decoded for each."""

import copy
import gc
import tracemalloc
from random import Random
from typing import ClassVar

import pytest
from msgspec.structs import replace

from cutcard.errors import Refusal
from cutcard.turns import Action, Legal
from cutcard_server.games import Game, game_names, values
from cutcard_server.store import NotStored
from cutcard_server.table.game.options import game_class
from cutcard_server.table.kept_game import kept_bytes
from cutcard_server.table.size import approximate_bytes
from cutcard_server.testing.stored_table import StoredTable
from tests.support.game_top import GameTop
from tests.support.games import install


class Untidy(Game, kw_only=True, dict=True):
    """It does all that would show if the object of one turn were used for the next."""

    seats: ClassVar[range] = range(1, 2)
    one: list[int] = []
    other: list[int] = []

    def begin(self, felt, players):
        self.to_act = 0

    def legal(self, felt):
        return [Legal("count")]

    def act(self, felt, action):
        self.one.append(len(self.one) + len(self.other) + hasattr(self, "no_field"))
        self.other, self.no_field = self.one, True

    def public(self, felt):
        shown = self.one.copy()
        self.one.append(-1)
        return {"counts": shown}


@pytest.fixture
async def untidy(monkeypatch, venue):
    install(monkeypatch, "untidy", f"{__name__}:Untidy")
    wire = await venue.wire()
    await wire.ok("create", name="ada", game="untidy", options={"pause_s": 0})
    while (await wire.view())["state"]["to_act"] is None:
        await wire.wait_for("state_changed")
    return wire


async def test_nothing_that_is_not_stored_reaches_the_next_turn_even_after_a_refusal_or_a_rollback(
    untidy, venue, monkeypatch
):
    async def full(writes):
        raise NotStored("the disk is full")

    await untidy.ok("act", action="count")
    assert (await untidy.ask("act", action="cheat"))["type"] == "error"
    await untidy.ok("act", action="count")
    with monkeypatch.context() as patch:
        patch.setattr(venue.store, "commit", full)
        assert (await untidy.ask("act", action="count"))["code"] == "unavailable"
    await untidy.ok("act", action="count")
    await untidy.ok("act", action="count")
    assert (await untidy.view())["state"]["public"] == {"counts": [0, 2, 4, 6]}


@pytest.mark.parametrize("game", ["holdem", "pinochle"])
def test_deciding_with_a_kept_game_gives_what_a_copy_of_the_table_without_one_gives(game):
    top, rng, kept = GameTop(5, game), Random(5), 0
    for step in range(200):
        action, real = top.choose(), top.table
        kept += real.kept_game._state is real.play.state
        outcomes = []
        # A decision that is thrown away, as when its commit fails, must leave no trace either.
        for table in [copy.copy(real), *[real] * rng.choice([1, 1, 2])]:
            top.table, top.context = table, replace(top.context, random=Random(step).randbytes)
            outcomes.append(top.decide(action))
        plain = [str(each) if isinstance(each, Refusal) else each for each in outcomes]
        assert all(each == plain[0] for each in plain)
        top.carry_out(action, outcomes[-1])
    assert kept > 50


@pytest.mark.parametrize("game", game_names())
def test_the_estimate_of_a_kept_games_memory_is_near_the_truth(game):
    stored = StoredTable(game, {"gin": 2, "cribbage": 2}.get(game, 4), {}, Random(1))
    stored.begin()
    for _ in range(20):
        if stored.play.to_act is not None:
            stored.act(stored.play.to_act, stored.play.default or Action(""))
    decode = values.decoder_of(game_class(stored.table))
    gc.collect()  # This empties the interpreter's lists of free objects, which tracemalloc would not count.
    tracemalloc.start()
    games = [decode(stored.play.state) for _ in range(20)]
    size = tracemalloc.get_traced_memory()[0] / len(games)
    tracemalloc.stop()
    assert size <= kept_bytes(stored.play.state) <= 4 * size


async def test_a_kept_game_counts_against_its_address(untidy, venue):
    (loaded,) = venue.server._dealer.tables.by_code.values()
    while not loaded.unmeasured_bytes or len(loaded.table.play.state) < 400:
        await untidy.ok("act", action="count")
    while loaded.unmeasured_bytes:
        await untidy.ok("act", action="count")
    held = approximate_bytes(loaded.table) + kept_bytes(loaded.table.play.state) + len(loaded.position.chain.last)
    assert loaded.sessions[0].address_account.table_bytes == held
