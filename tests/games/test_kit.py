"""What the kit gives every game: turns taken at once, pauses, an end and a rematch, and two felts that agree."""

import asyncio
from random import Random

import pytest

from cutcard import events
from cutcard.errors import Refusal
from cutcard.turns import Legal
from cutcard_server.engine.play import runner
from cutcard_server.engine.plugin import registry
from cutcard_server.engine.rules import creating
from cutcard_server.games import Game, LocalTable, find_game
from cutcard_server.games.hearts import Hearts
from cutcard_server.testing.stored_table import StoredTable
from tests.support.games import AT_ONCE, install, play_out
from tests.support.party import until


async def passing(venue, **options):
    wires = await venue.seated(4, game="hearts", options=AT_ONCE | options)
    return wires, [await until(wire, lambda state: state["hand"] == 1) for wire in wires]


def pass_of(state):
    return {"action": "pass", "cards": state["legal"][0]["cards"][-3:], "turn": state["turn"]}


async def test_seats_pass_in_any_order_and_nobody_learns_of_a_pass_until_the_last(venue):
    wires, states = await passing(venue)
    assert [(state["to_act"], state["choosing"]) for state in states] == [(seat, [0, 1, 2, 3]) for seat in range(4)]
    for seat in (2, 0, 3):
        await wires[seat].ok("act", **pass_of(states[seat]))
    await wires[2].refused("not_your_turn", "act", **pass_of(states[2]))
    own, waiting = (await wires[2].ok("look"))["view"]["state"], (await wires[1].ok("look"))["view"]["state"]
    assert (own["to_act"], own["legal"], own["chosen"]["cards"]) == (1, [], pass_of(states[2])["cards"])
    assert (waiting["choosing"], waiting["legal"], "chosen" in waiting) == ([1], states[1]["legal"], False)
    assert not any(event["type"] in ("acted", "moved") for wire in wires for event in wire.events)
    assert not any(f"'{card}'" in str(wires[1].frames) for card in states[0]["legal"][0]["cards"])

    await venue.restart()
    last = await venue.wire()
    await last.ok("join", token=wires[1].token)
    await last.ok("act", **pass_of(states[1]))
    assert (await last.ok("look"))["view"]["piles"]["hand:1"][-3:] == pass_of(states[0])["cards"]
    assert [event["by"] for event in last.events if event["type"] == "acted"] == [0, 1, 2, 3]


async def test_one_clock_passes_for_all_who_have_not(venue):
    with venue.time_stopped():
        wires, states = await passing(venue, clock_s=0.3)
        await wires[1].ok("act", **pass_of(states[1]))
    await until(wires[1], lambda state: state["turn"] > states[1]["turn"])
    acts = [event for event in wires[1].events if event["type"] == "acted"]
    assert [event.get("auto", False) for event in acts[:4]] == [True, False, True, True]


async def test_a_leaver_passes_its_default_while_the_others_still_choose(venue):
    wires, states = await passing(venue)
    await wires[3].ok("leave")
    state = await until(wires[1], lambda state: state["choosing"] == [0, 1, 2])
    assert (state["turn"], state["legal"]) == (states[1]["turn"], states[1]["legal"])


@pytest.mark.parametrize("manual", [False, True])
async def test_a_game_ends_with_winners_and_a_rematch_begins_from_nothing(venue, manual):
    options = AT_ONCE | {"most_cards": 1, "manual_rematch": manual, "hands": 2}
    table = await (await venue.client()).create("ada", game="ohhell", seats=3, options=options)
    await table.add_bot()
    assert (await table.look()).state.needed == 1
    await table.add_bot()
    playing = asyncio.create_task(play_out(table, lambda turn: turn.default))
    if manual:
        await table.until(lambda: table.view.state.paused and table.view.fresh)
        assert table.view.state.hand == 1 and [verdict.ok for verdict in await table.verify()] == [True]
        await table.start()
    await playing
    states = [each.state for each in await table.record() if isinstance(each, events.StateChanged)]
    ended = next(state for state in states if state.winners)
    again = next(state for state in states if state.hand == 2)
    assert {ended.public["scores"][seat] for seat in ended.winners} == {max(ended.public["scores"])}
    assert (again.winners, again.public["scores"]) == ([], [0, 0, 0])


@pytest.mark.parametrize(("options", "wait"), [({"clock_s": 30}, 31), ({"clock_s": 30, "bot_s": 0}, 30), ({}, None)])
def test_a_pause_for_reading_is_added_to_the_clock_except_at_a_table_of_programs(options, wait):
    real = StoredTable("spades", 4, options, Random(0))
    real.begin()
    for _ in range(8):
        decided = real.act(real.play.to_act, real.play.default)
    assert [type(fact).__name__ for fact in decided] == ["Acted", "Moved", "Announced", "Moved", "StateChanged"]
    assert (decided[2].pause_ms, runner.wait_s(real.table)) == (1000, wait)


class Outsider(Game, kw_only=True):
    def begin(self, felt, players):
        self.to_act = players[0]

    def legal(self, felt):
        return [Legal("wave")]

    def act(self, felt, action):
        felt.announce("waves", self.to_act)


async def test_an_outside_game_keeps_its_name_and_each_stored_table_keeps_its_game(venue, monkeypatch):
    (ours, *_), (state, *_) = await passing(venue)
    install(monkeypatch, "hearts", f"{__name__}:Outsider")
    assert find_game("hearts") is Outsider and find_game("hearts", bundled=True) is Hearts
    theirs, _ = await venue.seated(2, game="hearts", options=AT_ONCE)
    await until(theirs, lambda state: state["hand"] == 1)
    await venue.restart()
    for old, action in ((ours, pass_of(state)), (theirs, {"action": "wave"})):
        wire = await venue.wire()
        await wire.ok("join", token=old.token)
        await wire.ok("act", **action)
        assert (await wire.ok("look"))["view"]["state"]["stopped"] is None
    monkeypatch.delitem(registry._installed(), "hearts")
    await venue.restart()
    wire = await venue.wire()
    await wire.ok("join", token=theirs.token)
    await wire.refused("unavailable", "act", action="wave")


async def test_the_listing_describes_each_option_even_of_a_game_without_an_about(venue, monkeypatch):
    install(monkeypatch, "outsider", f"{__name__}:Outsider")
    listed = {each.game: each.about for each in await (await venue.client()).games()}
    target = listed["hearts"].options["target"]
    assert (target.label, target.min, target.max, target.adjustable) == ("Play to", 1, 1000, False)
    assert list(listed["outsider"].options) == ["chips"] and listed["outsider"].rules == []


@pytest.mark.parametrize(
    ("options", "message"),
    [({"target": 0}, "option target: it must be at least 1"), ({"passing": 3}, "it must be true or false")],
)
async def test_a_wrong_option_is_refused_in_plain_words(venue, options, message):
    wire = await venue.wire()
    assert message in str(await wire.refused("bad_message", "create", name="ada", game="hearts", options=options))


@pytest.mark.parametrize(
    "call",
    [
        lambda felt: felt.deal(0, ["hand:0"]),
        lambda felt: felt.deal(1, []),
        lambda felt: felt.deal(1, ["Draw Pile"]),
        lambda felt: felt.deal(1, ["hand:0", "hand:0"]),
        lambda felt: felt.deal(1, ["hand:2"]),
        lambda felt: felt.move("hand:0", "tricks:7"),
        lambda felt: felt.announce("one\ntwo"),
        lambda felt: felt.announce(""),
        lambda felt: felt.announce("wins", 2),
        lambda felt: setattr(felt, "button", 2),
    ],
)
def test_each_call_that_stops_a_real_table_raises_at_a_local_one(call, monkeypatch):
    def begin(self, felt, players):
        felt.shuffle()
        call(felt)

    kind = type("Slipping", (Outsider,), {"begin": begin}, kw_only=True)
    with pytest.raises((ValueError, Refusal)):
        LocalTable(kind, 2).begin()
    with registry.installed_for_now(kind) as name:
        real = StoredTable(name, 2, {}, 0)
        real.begin()
    assert real.play.stopped


def test_beginning_in_mid_hand_returns_the_bets():
    table = LocalTable("holdem", 2)
    table.begin()
    table.act(table.legal[-1].least())
    table.act("call")
    table.begin()
    assert sorted(table.felt.chips) == [990, 995] and table.game.public(table.felt)["pot"] == 15


async def test_our_games_are_loaded_before_anyone_can_ask_for_the_list(open_venue, monkeypatch):
    monkeypatch.setattr(creating, "_listings", {})
    install(monkeypatch, "outsider", f"{__name__}:Outsider")
    await open_venue()
    assert {name for name, _ in creating._listings} == set(registry.game_names()) - {"outsider"}
