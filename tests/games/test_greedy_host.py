"""Only the cards move chips: no command of a host's decides a pot, or stakes what its owner did not agree to."""

import asyncio
import os
from collections import Counter
from random import Random

import pytest

from cutcard_server.games.holdem import Holdem
from tests.support.party import Party, announced, let_the_highest_seat_win, let_the_lowest_seat_win, secret, until
from tests.support.tabletop import naming

EVENINGS = int(os.environ.get("CUTCARD_TEST_EVENINGS", "4"))
GRACE = {"grace_s": 0.05}


async def time_left_s(party):
    """What the dealer tells a new watcher of its running clock or pause."""
    return (await (await party.venue.wire()).ok("join", table=party.code, watch=True))["due_ms"] / 1000


async def test_a_kicked_caller_still_gets_its_showdown(venue, monkeypatch):
    let_the_highest_seat_win(monkeypatch)
    party = await Party.of(venue, 2)
    ada, bo = party
    await party.deal()
    await party.play("raise 990, call")
    await ada.ok("kick", seat=1)
    await bo.refused("not_allowed", "say", text="one more thing")
    await ada.refused("bad_message", "host", place=1)
    state = await party.state()
    assert (state["to_act"], state["leaving"], state["called_s"]) == (1, [1], 30)
    await party.fold_round()
    assert (await bo.wait_for("left"))["kicked"]
    assert await party.ledger() == {"bo": (1000, 1990), "ada": (1000, 10)}


async def test_a_kicked_player_cannot_hold_the_hand_up(open_venue):
    party = await Party.of(await open_venue({"called_clock_s": 0.02}), 2)
    await party.deal()
    await party.play("raise 30")
    await party.host.ok("start")
    await party.host.ok("kick", seat=1)
    await party.host.wait_for("left")
    assert await party.ledger() == {"ada": (1000, 1010), "bo": (1000, 990)}


async def test_a_kick_puts_nobody_out_of_a_tournament(venue):
    party = await Party.of(venue, 2, tournament="slow")
    await party.deal()
    await party.host.ok("kick", seat=1)
    state = await party.fold_round()
    assert (state["leaving"], state["ready"], state.get("over")) == ([1], [0, 1], None)
    await party.host.ok("finish")
    assert (await party.host.wait_for("left"))["kicked"]
    assert [each["name"] for each in (await party.state())["tournament"]["standings"]] == ["bo", "ada"]


async def test_new_stakes_come_with_notice_and_steep_ones_need_a_yes(open_venue):
    party = await Party.of(await open_venue({"notice_s": 600}), 2)
    ada, bo = party
    greedy = {"small_blind": 990, "big_blind": 991, "pause_s": 0}
    assert "less than 5 s" in await ada.refused("bad_message", "configure", options=greedy | {"clock_s": 0.001})
    await ada.ok("configure", options=greedy)
    await ada.ok("start")
    await party.join("cy")
    state = await party.state()
    assert (state["hand"], state["sitting_out"]) == (0, [1, 2])
    await bo.ok("sit")
    assert (await party.state())["ready"] == [0, 1] and await time_left_s(party) > 500
    assert (None, "The host has changed the game, so no hand begins for 600 s") in await announced(bo)


async def test_after_a_small_rise_whoever_was_away_or_asleep_sits_out(open_venue):
    party = await Party.of(await open_venue({"notice_s": 0.01, "least_clock_s": 0.01}), 3)
    party.wires["cy"].drop()
    await party.host.wait_for("went_away")
    await party.host.ok("configure", options={"small_blind": 10, "big_blind": 20, "clock_s": 0.02})
    assert (await (await party.join("cy")).view())["state"]["sitting_out"] == [2]
    await party.host.ok("start")
    state = await until(party.host, lambda state: state["sitting_out"] == [1, 2] and state["to_act"] is None)
    assert state["hand"] <= 2 and state["chips"][1] >= 980 and state["chips"][2] == 1000


async def test_an_interim_host_cannot_play_the_absent_hosts_chips(open_venue):
    party = await Party.of(await open_venue(GRACE | {"notice_s": 0.01}), 2)
    ada, bo = party
    await ada.ok("sit", out=True)
    ada.drop()
    await bo.wait_for("host_changed")
    await bo.ok("configure", options={"small_blind": 990, "big_blind": 991})
    assert "no bot plays with a person's chips" in await bo.refused("table_full", "bot", seat=0)
    await bo.ok("start")
    await bo.ok("kick", seat=0)
    party.host = bo
    assert await party.ledger() == {"ada": (1000, 1000), "bo": (1000, 1000)}


async def test_going_on_without_an_absent_player_calls_the_clock_and_stakes_nothing(open_venue):
    party = await Party.of(await open_venue(GRACE | {"called_clock_s": 600}), 2)
    ada, bo = party
    await party.deal()
    await party.play("raise 500")
    await ada.ok("start")
    bo.drop()
    await until(ada, lambda state: state.get("replaceable") == [1])
    await ada.ok("bot", seat=1)
    assert (await party.state())["to_act"] == 1 and await time_left_s(party) > 500
    state = (await (await party.join("bo")).view())["state"]
    assert (state["to_act"], state.get("called_s"), state["chips"][1]) == (1, None, 990)


async def test_a_player_who_comes_back_has_the_tables_clock_again(open_venue):
    party = await Party.of(await open_venue(GRACE), 2, clock_s=600)
    await party.deal()
    await party.play("raise 500")
    await party.host.ok("start")
    party.wires["bo"].drop()
    await until(party.host, lambda state: "replaceable" in state)
    await party.host.ok("bot", seat=1)
    assert await time_left_s(party) <= 30
    await party.join("bo")
    assert await time_left_s(party) > 500


@pytest.mark.parametrize("ends", ["start", "finish"])
async def test_whoever_steps_away_during_a_pause_is_waited_for(venue, ends):
    party = await Party.of(venue, 2, clock_s=30)
    await party.deal()
    await party.play("raise 900")
    party.wires["bo"].drop()
    await party.host.wait_for("went_away")
    await party.host.ok(ends)
    await party.host.ok("kick", seat=1)
    assert (await party.state())["paused"] and await time_left_s(party) > 500
    await party.join("bo")
    assert "paused" not in await party.state() and 20 < await time_left_s(party) <= 30


async def test_a_break_does_not_last_for_ever(open_venue):
    party = await Party.of(await open_venue({"break_s": 0.3}), 2, tournament="slow")
    await party.deal()
    await party.fold_round()
    party.wires["bo"].drop()
    await party.host.wait_for("went_away")
    await party.host.ok("start")
    await until(party.host, lambda state: state["hand"] == 2)


async def test_a_removal_outlasts_leaving_and_joining_again(venue):
    party = await Party.of(venue, 2, "blackjack", bot_s=60)
    await party.deal()
    await party.play("bet 10")
    await party.host.ok("start")
    await party.host.ok("kick", seat=1)
    await asyncio.sleep(0.2)
    await party.leave("bo")
    await party.join("bo")
    assert (await party.state())["leaving"] == [1] and await time_left_s(party) < 29.9


async def test_those_who_are_being_removed_host_if_nobody_else_can(venue):
    party = await Party.of(venue, 3, tournament="slow")
    await party.deal()
    for seat in (1, 2):
        await party.host.ok("kick", seat=seat)
    await party.leave("ada")
    await party.wires["bo"].ok("start")


async def test_whoever_left_under_other_terms_is_asked_on_coming_back(venue, monkeypatch):
    let_the_lowest_seat_win(monkeypatch)
    party = await Party.of(venue, 2)
    await party.deal()
    await party.play("raise 1000, call")
    await party.leave("bo")
    await party.host.ok("configure", options={"chips": 1_000_000, "big_blind": 100_000})
    await party.host.ok("start")
    await party.join("bo")
    assert (await party.state())["sitting_out"] == [1]


async def test_sitting_in_agrees_to_no_change_that_is_still_to_come(venue):
    party = await Party.of(venue, 2)
    await party.deal()
    await party.host.ok("configure", options={"small_blind": 990, "big_blind": 991})
    await party.wires["bo"].ok("sit")
    assert (await party.fold_round())["sitting_out"] == [1]


async def test_holding_a_tournament_up_skips_no_level(venue):
    party = await Party.of(venue, 2, tournament="turbo", level_minutes=0.0001)
    await party.host.ok("start")
    await until(party.host, lambda state: state["hand"])
    await asyncio.sleep(0.1)
    await party.play("fold")
    assert (await until(party.host, lambda state: state["hand"] > 1))["tournament"]["level"] == 2


async def test_beating_a_house_bot_pays_no_debt(venue, monkeypatch):
    monkeypatch.setattr(Holdem, "bot", lambda turn: "call" if turn.can("call") else "check")
    party = await Party.of(venue, 2)
    await party.deal()
    await party.play("raise 500, raise 1000, fold")
    await party.leave("bo")
    let_the_lowest_seat_win(monkeypatch)
    await party.host.ok("bot")
    await party.host.ok("start")
    await until(party.host, lambda state: state["to_act"] == 0)
    await party.host.ok("finish")
    await party.play("raise 500")
    await until(party.host, lambda state: state.get("over"))
    reply = await party.host.ok("ledger")
    assert {row["name"]: row["net"] for row in reply["players"]} == {"ada": 0, "bo": 500, "bot 1": -500}
    assert [(each["payer"], each["payee"], each["amount"]) for each in reply["payments"]] == [("ada", "bo", 500)]


@pytest.mark.parametrize("how", ["leave", "drop"])
async def test_coming_back_buys_a_turn_no_more_time(venue, how):
    party = await Party.of(venue, 1, "blackjack", clock_s=600, bot_s=60)
    await party.host.ok("start")
    await until(party.host, lambda state: state["to_act"] == 0)
    await asyncio.sleep(0.2)
    if how == "leave":
        await party.host.ok("leave")
    else:
        await party.host.socket.close()
    reply = await (await venue.wire()).ok("join", table=party.code, player=secret("ada"))
    assert reply["seat"] == 0 and 500_000 < reply["due_ms"] < 599_900


def greedy_command(rng, view):
    """Any of the host's commands, whatever the moment."""
    other, big = rng.choice([1, 2, 3]), rng.choice([10, 40, 150, 400, 991])
    changes = {"small_blind": big // 2, "big_blind": big, "ante": rng.choice([0, 0, 300])}
    changes |= rng.choice([{}, {}, {"clock_s": rng.choice([0, 0.001, 600])}, {"sit_out_after": 1}, {"pause_s": 0}])
    return rng.choice(
        [
            ("kick", {"seat": other, "ban": rng.random() < 0.2}),
            ("kick", {"player": other}),
            ("bot", {"seat": other}),
            ("bot", {"seat": rng.choice(view["state"].get("replaceable", [other]))}),
            ("configure", {"options": changes}),
            ("configure", {"options": changes}),
            ("access", {"access": rng.choice(["open", "open", "approve", "locked"])}),
            ("admit", {"player": other}),
            ("finish", {}) if rng.random() < 0.02 else ("start", {}),
            ("pause", {}),
            ("start", {}),
        ]
    )


class Guest:
    """Calls every bet and never folds, loses its connection now and then, and agrees to no new stakes."""

    def __init__(self, party, name):
        self.party, self.name, self.wire = party, name, party.wires[name]

    async def step(self, rng):
        if self.wire is None:
            wire = await self.party.venue.wire()
            joined = await wire.ask(
                "join", table=self.party.code, name=rng.choice([self.name, "dee"]), player=secret(self.name)
            )
            self.wire = wire if joined.get("seat") is not None else wire.drop()
        elif (look := await self.wire.ask("look"))["type"] == "error" or rng.random() < 0.06:
            if (state := look.get("view", {}).get("state")) and state["to_act"] is None:
                await self.wire.ask("leave", if_seq=look["seq"])
            self.wire = self.wire.drop()
        elif legal := [each["action"] for each in look["view"]["state"]["legal"]]:
            await self.wire.ask("act", action="call" if "call" in legal else "check")


def audit(entries, seen):
    """Follow the host's record. Returns what each name has won, and checks how every guest's chips were staked."""
    names, nets, options = {0: "ada"}, Counter(), entries[0]["view"]["options"]
    state, dealt, have_acted = entries[0]["view"]["state"], {}, set()
    for event in entries[1:]:
        if event["type"] == "joined" and event["place"] < 99:
            names[event["place"]] = event["name"]
        elif event["type"] == "options_changed":
            if any(options[name] != event["options"][name] for name in ("big_blind", "ante")):
                have_acted.clear()
            options = event["options"]
        elif event["type"] == "acted" and event["by"] and not dealt[event["by"]].startswith("bot"):
            assert event["action"] in ("check", "call") and not event.get("auto"), "somebody played for a guest"
            have_acted.add(dealt[event["by"]])
        elif event["type"] == "state_changed":
            before, state = state, event["state"]
            if state["hand"] > before["hand"]:
                dealt = {seat: names[seat] for seat in state["playing"]}
                cost = options["big_blind"] + options["ante"]
                for seat in [seat for seat, name in dealt.items() if seat and not name.startswith("bot")]:
                    seen["raised"] += cost > 10
                    # A guest that has acted since the options last changed has agreed to them.
                    agreed = cost == 10 or 5 * cost <= before["chips"][seat] or dealt[seat] in have_acted
                    assert agreed, "a guest was dealt in at steep stakes"
            folds = [seat for _, seat, action, _ in state["public"]["actions"] if action == "fold"]
            assert all(seat == 0 or dealt[seat].startswith("bot") for seat in folds), "a guest was folded"
            if dealt and state["to_act"] is None and (before["to_act"] is not None or state["hand"] > before["hand"]):
                nets.update({name: state["winnings"][seat] for seat, name in dealt.items()})
                seen["hands"] += 1
            seen["leaving"] += "leaving" in state
    return nets


async def play_evenings(open_venue, count):
    limits = {"grace_s": 0.004, "notice_s": 0.002, "called_clock_s": 600, "command_burst": 10**6}
    venue, reached = await open_venue(limits), Counter()
    for seed in range(count):
        with naming(seed):
            rng, party = Random(seed), await Party.of(venue, 3, seats=4, manual_start=False)
            host, guests = party.host, [Guest(party, name) for name in ("bo", "cy")]
            for _ in range(300):
                view = await host.view()
                if (luck := rng.random()) < 0.2:
                    kind, fields = greedy_command(rng, view)
                    reached[kind] += (await host.ask(kind, **fields))["type"] == "ok"
                elif luck < 0.5 and (legal := view["state"]["legal"]):
                    choice = rng.choice(legal)
                    await host.ask("act", action=choice["action"], amount=choice.get("min"))
                elif 0 in view["state"].get("needs_rebuy", ()):
                    await host.ask("rebuy")
                else:
                    await rng.choice(guests).step(rng)
            await host.ask("pause")
            ledger, entries = await host.ok("ledger"), await host.whole_record()
            nets = audit([entry for entry in entries if entry["seq"] <= ledger["seq"]], reached)
            assert {row["name"]: row["net"] for row in ledger["players"] if row["net"]} == {
                name: net for name, net in nets.items() if net
            }, "a debt has moved"
    return reached


async def test_a_greedy_host_sends_any_command_at_any_moment(open_venue):
    reached = await play_evenings(open_venue, EVENINGS)
    print(dict(reached))
    assert {"kick", "bot", "configure", "access", "pause", "start", "hands", "leaving"} <= set(+reached)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("guard", "broken", "complaint"),
    [
        ("rules.membership.has_chips_at_stake", lambda table, play, seat: False, "was folded"),
        ("play.terms.STEEP", 0, "steep stakes"),
        ("facts.Player.has_played", False, "a debt has moved"),
    ],
)
async def test_the_property_notices_a_missing_guard(open_venue, monkeypatch, guard, broken, complaint):
    monkeypatch.setattr(f"cutcard_server.engine.{guard}", broken)
    with pytest.raises(AssertionError, match=complaint):
        await play_evenings(open_venue, 100)
