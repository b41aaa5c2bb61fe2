"""A plug-in keeps working if its own options, fields and methods have names that the interface has gained."""

from random import Random

from cutcard.turns import Legal
from cutcard_server.engine.play import runner
from cutcard_server.games import Game, LocalTable, Options
from cutcard_server.testing.stored_table import StoredTable
from tests.support.games import AT_ONCE, install
from tests.support.party import until


class NamesakeOptions(Options, frozen=True, kw_only=True):
    chips: int = 1000
    min_buy_in: int = 40
    max_buy_in: int = 200
    manual_start: bool = True
    sit_out_after: int = 1
    manual_rematch: bool = True


class Namesake(Game, kw_only=True):
    options: NamesakeOptions
    seats_to_deal: list[int] = []
    adjustable_options: int = 3
    gathers_when_idle: bool = True

    def tournament_schedule(self, rounds):
        return list(range(rounds))

    def on_seat_left(self, seat):
        raise AssertionError

    def begin(self, felt, players):
        self.to_act, *self.seats_to_deal = players

    def legal(self, felt):
        return [Legal("pass")]

    def act(self, felt, action):
        self.to_act = self.seats_to_deal.pop(0) if self.seats_to_deal else None


async def test_the_dealer_gives_a_games_own_names_no_meaning(venue, monkeypatch):
    install(monkeypatch, "namesake", f"{__name__}:Namesake")
    LocalTable("namesake", 2).begin()
    ada, _, cy = await venue.seated(3, game="namesake", options=AT_ONCE | {"clock_s": 0.01, "players": 3})
    await until(ada, lambda state: state["hand"] > 1)
    await cy.ok("leave")
    await ada.refused("bad_message", "rebuy", amount=100)
    await ada.refused("bad_message", "configure", options={"min_buy_in": 50})
    await ada.ok("configure", options={"pause_s": 0.005})
    state = await until(ada, lambda state: state["hand"] > 4 or state["stopped"])
    assert not state["stopped"] and not state["sitting_out"]


class ShortNamesake(Namesake, kw_only=True):
    def act(self, felt, action):
        self.to_act = None
        felt.end_game([0])


def test_a_games_own_manual_rematch_does_not_shorten_the_pause_after_a_game(monkeypatch):
    install(monkeypatch, "short", f"{__name__}:ShortNamesake")
    real = StoredTable("short", 2, {"pause_s": 8}, Random(0))
    real.begin()
    real.act(real.play.to_act, real.play.default)
    assert (real.play.winners, real.play.paused, runner.wait_s(real.table)) == ([0], False, 8)
