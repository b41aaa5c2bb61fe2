"""A seated host who runs the dealer cannot steer a shuffle and be `verified`. An honest table is, whoever comes."""

import asyncio
import os
from itertools import count

import pytest
from msgspec.structs import replace

from cutcard import commands
from cutcard.errors import BadToken
from cutcard.fairness.checker import check_record
from cutcard.fairness.commitment import cut_order, pledge_of
from cutcard.limits import STAYS
from cutcard_server.engine.rules import shuffles
from cutcard_server.store import NotStored
from tests.client.test_cheating_dealer import bend, break_off, only_fresh_views  # noqa: F401
from tests.client.test_verify import statuses
from tests.support import outside_checker as outside
from tests.support.games import AT_ONCE


def grind(patch, seat):
    """With every other cut in hand, the dealer tries cuts for this seat until the top card is a deuce."""

    def bent(honest, table, deck, *given):
        used, cuts = table.commitment, table.cuts
        while True:
            ground = cuts | {seat: os.urandom(16)}
            if deck[used.indexes[cut_order(used.root, sorted(ground.items()), 52)[0]]] % 13 == 0:
                return honest(replace(table, cuts=ground), deck, *given)

    bend(patch, shuffles, "shuffled", bent)


async def play_hands(table, hands):
    async for turn in table.turns():
        if table.view.state.hand > hands:
            return
        await table.act("fold" if any(each.action == "fold" for each in turn.legal) else turn.default)


async def test_a_cut_ground_for_a_house_bot_fails(venue, monkeypatch):
    grind(monkeypatch, 1)
    (ada,) = await venue.tables(1, game="holdem", options=AT_ONCE)
    await ada.add_bot()
    await play_hands(ada, 1)
    verdict, *_ = await ada.verify()
    assert verdict.status == "failed" and "house bot" in verdict.reasons[0]


@pytest.mark.parametrize("pledges", [True, False])
async def test_a_cut_chosen_after_the_others_fails(venue, monkeypatch, pledges):
    grind(monkeypatch, 0)
    host = await (await venue.client(cuts=pledges)).create("ada")
    guest = await (await venue.client()).join(host.code, "bo")
    await host.deal(1)
    await host.gather()
    (verdict,) = await guest.verify()
    assert verdict.status == "failed" and "seat 0 that was not fixed" in verdict.reasons[0]


async def test_a_seat_that_keeps_its_cut_back_is_named(open_venue):
    venue = await open_venue({"cut_s": 0.5})
    (ada,), bo = await venue.tables(1), await venue.wire()
    await bo.ok("join", table=ada.code, name="bo", pledge=pledge_of(bytes(16)).hex())
    for _ in range(2):
        await ada.deal(1)
        await ada.gather()
    withheld, verified = await ada.verify()
    assert (withheld.status, withheld.shuffles[0].withholders, verified.status) == ("withheld", ["bo"], "verified")
    assert "withheld by seat 1" in str(withheld) and [withheld, verified] == list(check_record(await ada.record()))
    assert [finding.withheld for finding in outside.check(await bo.whole_record())] == [[1], []]


async def call_for_cuts(host):
    """The host's own cut never comes, so the shuffle goes on waiting."""
    await host.ok("pledge", pledge=pledge_of(bytes(16)).hex())
    await host.send("shuffle")


async def pretend_a_restart(venue, host):
    """The dealer drops the waiting shuffle with its root, as if a round had gone by."""
    loaded = venue.server._dealer.tables.by_code[host.table]
    loaded.sessions[0].pledge = None
    loaded.sessions[0].inbox[0] = b'{"type":"look"}', True, 0
    loaded.table._commit_to(shuffles.commit(52, os.urandom))
    loaded.table.round += 1
    loaded.table.seq += 9
    await host.reply()


@pytest.mark.usefixtures("only_fresh_views")
async def test_a_root_replaced_in_a_pretended_restart_taints_the_shuffle_that_follows(open_venue):
    venue = await open_venue({"cut_s": 600})
    host = (await venue.seated(1))[0]
    guest = await (await venue.client()).join(host.table, "bo")
    await call_for_cuts(host)
    await guest.until(lambda: guest.view.call)
    await guest.look()
    await pretend_a_restart(venue, host)
    await break_off(venue, guest)
    await host.ok("deal", count=1)
    await host.ok("gather")
    *_, verdict = await guest.verify()
    assert (verdict.status, verdict.shuffles[0].withholders) == ("withheld", ["the dealer"])


@pytest.mark.usefixtures("only_fresh_views")
async def test_a_pack_that_is_reordered_behind_a_broken_connection_fails(venue):
    (ada,) = await venue.tables(1, pack=["As", "Kd", "Qh"])
    loaded = venue.server._dealer.tables.by_code[ada.code]
    loaded.table.pack = replace(loaded.table.pack, custom="Qh Kd As")
    loaded.codes = loaded.table.codes
    await break_off(venue, ada)
    await ada.deal(1)
    await ada.gather()
    (verdict,) = await ada.verify()
    assert verdict.status == "failed" and "another pack" in verdict.reasons[0]


async def test_a_cut_that_could_not_be_stored_is_sent_again(open_venue, monkeypatch):
    venue = await open_venue({"cut_s": 600})
    (host,) = await venue.seated(1)
    guest, commit, commits = await (await venue.client()).join(host.table, "bo"), venue.store.commit, count()
    await host.ok("pledge", pledge=pledge_of(bytes(16)).hex())

    refused = asyncio.Event()

    async def refuse_the_second(writes):
        if next(commits) == 1:
            refused.set()
            raise NotStored("the disk is full")
        await commit(writes)

    monkeypatch.setattr(venue.store, "commit", refuse_the_second)
    await host.send("deal", count=1)
    await refused.wait()
    await guest.look()
    await host.send("cut", root=guest.view.root, cut=bytes(16).hex())
    assert [(await host.reply())["type"] for _ in range(2)] == ["ok", "ok"]
    await host.ok("gather")
    assert await statuses(guest) == ["verified"] and venue.server._dealer.counters.failed_commits == 1


async def test_a_seat_whose_pledge_the_dealer_has_lost_misses_one_shuffle(venue):
    (ada,) = await venue.tables(1)
    await ada.send(commands.Pledge())
    for _ in range(2):
        await ada.deal(1)
        await ada.gather()
    assert await statuses(ada) == ["uncut", "verified"]


async def test_a_client_that_sends_fresh_cuts_unpledged_weakens_only_its_own_check(venue):
    (ada,), bo = await venue.tables(1), await venue.wire()
    await bo.ok("cut", root=(await bo.ok("join", table=ada.code))["view"]["root"], cut=os.urandom(16).hex())
    await ada.deal(1)
    await ada.gather()
    (verdict,) = await ada.verify()
    assert verdict.status == "verified" and "leaves the shuffle unproved for them alone: seat 1" in str(verdict)
    (own,) = check_record([entry async for entry in (await venue.client()).record(ada.code, bo.token)])
    assert own.status == "uncut" and "had no pledge" in own.reasons[0]


async def test_whoever_comes_or_changes_device_is_verified_from_the_first_shuffle_and_costs_nobody_else(venue):
    (ada,) = await venue.tables(1, seats=3)
    await ada.deal(1)
    await ada.gather()
    bo = await (await venue.client()).join(ada.code, "bo")
    await ada.deal(1)
    await ada.gather()
    assert await statuses(bo) == ["verified"]
    laptop = await (await venue.client()).join(bo.seat_link, move=True)
    await ada.deal(1)
    await ada.gather()
    assert (await statuses(ada), await statuses(laptop)) == (["verified"] * 3, ["verified"])


async def test_a_hand_costs_each_seat_one_command_for_its_cut(venue):
    host, guest = await venue.tables(2)
    for _ in range(5):
        await host.shuffle(gather=True)
    await host.look()
    sent = venue.server._dealer.counters.commands
    assert (sent[commands.Cut, "ok"], sent[commands.Pledge, "ok"], await statuses(guest)) == (10, 0, ["verified"] * 4)


async def test_a_whole_hand_that_is_shuffled_in_goes_in_as_announced(venue):
    (ada,) = await venue.tables(1)
    await ada.deal(13)
    await ada.move("hand:0", "deck", keep=0, shuffle=True)
    await ada.deal(all=True)
    await ada.gather()
    assert await statuses(ada) == ["verified"]


@pytest.mark.parametrize("audit", ["seen", "full"])
async def test_a_leaver_checks_the_hand_at_once_if_its_proof_tells_nothing_new(venue, audit):
    (ada,) = await venue.tables(1, game="holdem", seats=3, audit=audit, options=AT_ONCE | {"players": 3, "bot_s": 0.01})
    await ada.add_bot()
    await ada.add_bot()
    hand = (await anext(ada.turns())).hand
    await ada.leave()
    (verdict,) = await ada.verify()
    assert (verdict.status, verdict.proved) == ("verified", hand)
    *_, left, proof, _ = record = await ada.record()
    assert (left.type, len(proof.shuffles[0].openings), [verdict]) == ("left", 2, list(check_record(record)))


@pytest.mark.parametrize("ending", ["gather", "leave"])
async def test_a_leaver_waits_for_a_proof_that_tells_where_anothers_card_has_been(venue, ending):
    host, guest = await venue.tables(2)
    await host.deal(2)
    await host.play(host.hand[0])
    await guest.leave()
    await venue.restart()
    await host.say("only for those who stayed")
    assert await statuses(guest) == ["in_play"]
    await getattr(host, ending)()
    (verdict,) = await guest.verify()
    assert (verdict.status, len(verdict.proved)) == ("verified", 3) and "stayed" not in str(await guest.record())


async def test_whoever_leaves_only_house_bots_behind_need_not_wait_for_a_hand_that_nobody_will_finish(venue):
    (ada,) = await venue.tables(1, game="hearts", seats=4, options=AT_ONCE)
    for _ in range(3):
        await ada.add_bot()
    turns = ada.turns()
    await ada.act((await anext(turns)).default)
    await anext(turns)
    await ada.leave()
    (verdict,) = await ada.verify()
    assert verdict.status == "verified" and len(verdict.proved) >= 16


async def test_a_kick_does_not_take_the_proof_away_and_nor_do_many_who_come_and_go(open_venue):
    venue = await open_venue(limits={"command_burst": 4 * STAYS})
    host, guest = await venue.tables(2)
    await host.deal(2)
    await host.kick(1)
    with pytest.raises(BadToken):
        await (await venue.client()).join(guest.seat_link)
    assert await statuses(guest) == ["verified"]
    passer, tokens = await venue.wire(), []
    for _ in range(STAYS):
        tokens.append((await passer.ok("join", table=host.code))["token"])
        await passer.ok("leave")
    assert await guest.record()
    await passer.refused("bad_token", "record", table=host.code, token=tokens[0])
    await passer.ok("record", table=host.code, token=tokens[1])
