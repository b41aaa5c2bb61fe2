"""The ledger, the payments that square it, and the times in a record."""

import time
from collections import Counter
from itertools import combinations
from random import Random

import pytest
from msgspec.structs import astuple

from cutcard.limits import Limits
from cutcard_server.engine import upgrade
from cutcard_server.engine.facts import Player, PlayerChanged
from cutcard_server.engine.play.ledger import payments, rows
from cutcard_server.games.holdem import Holdem
from tests.support.game_top import GameTop
from tests.support.party import Party, announced, let_the_lowest_seat_win, until


async def test_the_ledger_lists_leavers_and_adds_up_in_mid_hand(venue):
    party = await Party.of(venue, 3)
    await party.deal()
    await party.play("raise 100, call, fold")
    assert set((await party.ledger()).values()) == {(1000, 1000)}
    await party.leave("bo")
    reply = await (await party.join("dee", watch=True)).ok("ledger")
    assert [(row["name"], row["net"], row.get("seat")) for row in reply["players"]] == [
        ("ada", 110, 0),
        ("cy", -10, 2),
        ("bo", -100, None),
    ]
    assert [tuple(each.values())[:3] for each in reply["payments"]] == [("bo", "ada", 100), ("cy", "ada", 10)]


async def test_a_bots_rebuy_is_announced_and_counted(venue, monkeypatch):
    let_the_lowest_seat_win(monkeypatch)
    party = await Party.of(venue, 1, chips=10, max_buy_in=500, bot_s=60)
    await party.host.ok("rebuy", amount=500)
    await party.host.ok("bot")
    await party.deal()
    await party.play("call")
    await party.host.ok("start")
    await until(party.host, lambda state: state["hand"] > 1)
    assert (1, "rebuys to 10") in await announced(party.host)
    assert await party.ledger() == {"ada": (500, 510), "bot 1": (20, 10)}


async def test_nobody_is_told_to_pay_a_house_bot(venue, monkeypatch):
    let_the_lowest_seat_win(monkeypatch)
    monkeypatch.setattr(Holdem, "bot", lambda turn: "call" if turn.can("call") else "check")
    party = await Party.of(venue, 1)
    await party.leave("ada")
    party.host = await party.join("ada", seat=1)
    await party.join("bo", seat=2)
    await party.host.ok("bot", seat=0)
    await party.host.ok("start")
    await until(party.host, lambda state: state["to_act"] == 1)
    await party.host.ok("finish")
    await party.play("raise 400, call")
    while not (state := await until(party.host, lambda state: state["to_act"] != 0)).get("over"):
        await party.play("check")
    assert state["chips"][:3] == [1800, 600, 600]
    assert (await party.host.ok("ledger"))["payments"] == []


@pytest.mark.parametrize(
    ("game", "people", "bots", "owed"),
    [
        ("holdem", [300, -100], [-200], [("1", "0", 100)]),
        ("holdem", [100, -300, -100], [300], [("1", "0", 75), ("2", "0", 25)]),
        ("holdem", [1, 1, 1, -2], [-1], [("3", "1", 1), ("3", "0", 1)]),
        ("blackjack", [-10], [10], [("0", None, 10)]),
        ("blackjack", [30], [50], [(None, "0", 30)]),
    ],
)
def test_people_settle_only_what_passed_between_them_or_with_the_house(game, people, bots, owed):
    table = stored_with(game, {str(at): net for at, net in enumerate(people + bots)}, bots_from=len(people))
    assert sorted((astuple(each)[:3] for each in payments(table, rows(table))), key=str) == sorted(owed, key=str)


def stored_with(game, nets, bots_from=100):
    """A table whose players have gone with these nets, as loaded from a store that did not count the bots' part."""
    table = GameTop(0, game).table
    for at, (name, net) in enumerate(nets.items()):
        table.apply(PlayerChanged(at + 1, Player(name, [name.encode()], at >= bots_from, has_sat=True, chips=net)))
    upgrade.for_play(table, Limits())
    return table


def most_groups(nets):
    """Into how many groups that add up to 0 the nets can be split, by trying every split."""
    if not nets:
        return 0
    first, rest = nets[0], nets[1:]
    partners = (each for size in range(len(rest) + 1) for each in combinations(range(len(rest)), size))
    square = (each for each in partners if first + sum(rest[at] for at in each) == 0)
    return 1 + max(most_groups([net for at, net in enumerate(rest) if at not in each]) for each in square)


def test_the_payments_square_everyone_and_are_the_fewest():
    rng = Random(0)
    for count in [*range(8)] * 12 + [30]:
        nets = {f"player {number}": rng.randint(-5, 5) for number in range(count)}
        found = payments(table := stored_with("blackjack", nets), rows(table))
        left = Counter(nets | {None: -sum(nets.values())})
        owed = [net for net in left.values() if net]
        for payment in found:
            left.update({payment.payer: payment.amount, payment.payee: -payment.amount})
        assert not any(left.values()) and all(payment.amount > 0 for payment in found)
        assert len(found) < len(owed) if count == 30 else len(found) == len(owed) - most_groups(owed)


async def test_a_record_has_times_when_asked_and_keeps_them_across_a_restart(venue):
    began = time.time() * 1000 - 1
    party = await Party.of(venue, 2)
    await party.deal()
    timed = (await party.host.ok("record", times=True))["entries"]
    times = [entry["at"] for entry in timed if entry["type"] not in ("start", "end")]
    assert times == sorted(times) and began <= times[0] <= times[-1] <= time.time() * 1000 + 1
    assert not any("at" in entry for entry in (await party.host.ok("record"))["entries"])
    await venue.restart()
    await party.resume()
    assert (await party.host.ok("record", times=True))["entries"][: len(times)] == timed[: len(times)]
