"""Shapes that only an earlier release stored, and that no sample holds, come back from the store as today's."""

from msgspec import msgpack
from msgspec.structs import replace

from cutcard.turns import Legal
from cutcard_server.engine import facts, upgrade
from cutcard_server.engine.state import Undoable
from cutcard_server.journal import entries
from tests.support.game_top import TIME_IS_UP, GameTop
from tests.support.tabletop import CODE, Action


class Cash(GameTop):
    """Hold'em for four, with the first hand dealt."""

    def __init__(self):
        super().__init__(0, "holdem")
        for _ in range(3):
            self.act(Action(None, {"type": "join"}))
        self.act(TIME_IS_UP)

    def _create(self):
        return {"type": "create", "name": "ada", "game": "holdem", "seats": 4}

    def fold_round(self):
        while (seat := self.table.play.to_act) is not None:
            self.act(Action(seat, {"type": "act", "action": self.table.play.default.action}))

    async def load(self):
        self.table, _ = await entries.recover(await self.stored(snapshot=True), CODE)
        upgrade.for_play(self.table, self.limits)


async def test_a_blind_that_a_seat_had_missed_is_still_owed():
    top = Cash()
    top.fold_round()
    state = msgpack.decode(top.table.play.state)
    state["rotation"] = {"big": 2, "small": 1, "known": [0, 1, 2, 3], "missed": [0]}
    top.table.play = replace(top.table.play, state=msgpack.encode(state), owners=[])
    await top.load()
    said = [(fact.seat, fact.text) for fact in top.act(TIME_IS_UP) if isinstance(fact, facts.Announced)]
    assert [seat for seat, text in said if "missed blind" in text] == [0]


async def test_bounds_with_a_step_of_0_take_an_amount():
    top = Cash()
    top.table.play = replace(top.table.play, legal=[Legal("raise", 20, 1000, 0)], owners=[])
    await top.load()
    acted = top.act(Action(top.table.play.to_act, {"type": "act", "action": "raise", "amount": 25}))[0]
    assert (acted.action.amount, top.table.play.stopped) == (25, None)


async def test_a_common_option_that_is_missing_or_was_the_games_own_has_its_default():
    top = Cash()
    del top.table.options["manual_rematch"]
    top.table.options["sit_out_after"] = "never"
    await top.load()
    assert (top.table.options["manual_rematch"], top.table.options["sit_out_after"]) == (False, 0)


async def test_a_snapshot_whose_last_deal_has_an_odd_value_for_up_opens():
    top = Cash()
    top.table.undoable = Undoable(1, facts.Dealt(99, 1, [facts.DealtPile("board", [0], 1, 0, 0)]))
    await top.load()
    assert top.table.undoable.fact.dealt_piles[0].up is True
