"""Showing cards after a hand of poker, and what `hint` tells a seat."""

import json

import pytest
from msgspec.structs import replace

from cutcard.fairness.checker import check_record
from cutcard_server.engine.rules import shuffles
from cutcard_server.games.poker import Poker
from tests.support.games import AT_ONCE
from tests.support.party import Party, let_the_highest_seat_win, until

TO_THE_SHOWDOWN = "call, call, check" + ", check" * 9
NOTHING = {}, []


@pytest.fixture(autouse=True)
def let_pass(venue):
    """The cards stay on the table until a test lets time pass."""
    with venue.time_stopped() as let_pass:
        yield let_pass


async def dealt(venue, count=3, **options):
    """The party, and each seat's cards. Seat 0 is the button."""
    party = await Party.of(venue, count, **options)
    await party.deal()
    return party, [await wire.hand() for wire in party]


async def told(wire):
    reply = await wire.ok("hint")
    return reply["hint"], reply["legal"]


async def may_show(wire):
    return next((each["cards"] for each in (await told(wire))[1] if each["action"] == "show"), [])


async def in_sight(wire, seat):
    return {card for card in await wire.pile(f"hand:{seat}") if card}


def heard_of(wire, cards):
    return [card for card in cards if json.dumps(card) in json.dumps(wire.frames)]


@pytest.mark.parametrize("game", ["holdem", "omaha"])
@pytest.mark.parametrize(
    ("actions", "seat"),
    [("fold, fold", 0), (TO_THE_SHOWDOWN, 0), ("fold, fold", 2)],
    ids=["a fold", "a muck", "an uncontested win"],
)
async def test_a_seat_shows_one_card_and_then_the_rest(venue, monkeypatch, game, actions, seat):
    let_the_highest_seat_win(monkeypatch)
    party, hands = await dealt(venue, game=game)
    watcher, wire, (*rest, last) = await party.join("dee", watch=True), list(party)[seat], hands[seat]
    before = await party.play(actions)
    assert await may_show(wire) == hands[seat] and not heard_of(watcher, hands[seat])

    await wire.ok("act", action="show_one", cards=[last], turn=0)
    assert await in_sight(watcher, seat) == {last} and not heard_of(watcher, rest)
    await wire.refused("illegal_action", "act", action="show_one", cards=[last])
    assert await may_show(wire) == rest

    await wire.ok("act", action="show", cards=rest)
    assert await in_sight(watcher, seat) == set(hands[seat])
    await wire.refused("not_your_turn", "act", action="show", cards=rest)
    assert await party.state() == before
    assert sum(event["type"] == "acted" for event in watcher.events) == len(actions.split(","))


async def test_the_winner_may_still_show_after_the_only_folded_hand_was_shown(venue):
    party, hands = await dealt(venue, 2)
    ada, bo = party
    await party.play("fold")
    await ada.ok("act", action="show", cards=hands[0])
    assert await may_show(bo) == hands[1]


async def test_a_hand_that_was_turned_up_at_the_showdown_is_not_offered_again(venue, monkeypatch):
    let_the_highest_seat_win(monkeypatch)
    party, hands = await dealt(venue, auto_muck=False)
    await party.play(TO_THE_SHOWDOWN + ", muck")
    assert [await may_show(wire) for wire in party] == [hands[0], [], []]


async def test_nothing_is_shown_during_the_hand_after_the_gather_or_in_the_next_hand(venue, let_pass):
    party, hands = await dealt(venue)
    ada, bo, _ = party
    await party.play("fold")
    assert await told(ada) == NOTHING
    await ada.refused("not_your_turn", "act", action="show", cards=hands[0])
    await bo.refused("illegal_action", "act", action="show_one", cards=hands[1][:1])

    await party.play("fold")
    let_pass(1.1)
    await ada.send("look")
    await bo.wait_for("gathered")
    await ada.reply()
    assert [await told(wire) for wire in party] == [NOTHING] * 3
    await ada.refused("not_your_turn", "act", action="show", cards=hands[0])

    await party.deal()
    await party.play("fold")
    assert [await may_show(wire) for wire in party] == [[]] * 3


async def test_a_seat_cannot_show_or_probe_for_cards_that_are_not_its_own(venue):
    party, hands = await dealt(venue)
    ada, bo, _ = party
    await party.play("fold, fold")
    seq = (await ada.ok("look"))["seq"]
    undealt = next(f"{rank}c" for rank in "2345678" if all(f"{rank}c" not in hand for hand in hands))
    refusals = set()
    for card in (hands[1][0], hands[2][0], undealt):
        refusals.add((await ada.refused("illegal_action", "act", action="show_one", cards=[card])).replace(card, "?"))
        await ada.refused("illegal_action", "act", action="show", cards=[hands[0][0], card])
    await ada.refused("illegal_action", "act", action="show", cards=hands[0][:1] * 2)
    await ada.refused("illegal_action", "act", action="show_one", cards=hands[0])
    assert len(refusals) == 1 and (await bo.ok("look"))["seq"] == seq


@pytest.mark.parametrize("name", ["bo", "cy"], ids=["folded", "won"])
async def test_a_newcomer_to_the_seat_learns_nothing_of_its_cards(venue, name):
    party, hands = await dealt(venue)
    seat = party.wires[name].seat
    await party.play("fold, fold")
    await party.leave(name)
    dee = await party.join("dee", seat=seat)
    assert await told(dee) == NOTHING
    await dee.refused("not_your_turn", "act", action="show")
    assert not heard_of(dee, hands[seat])
    await dee.refused("not_your_turn", "act", action="show", cards=hands[seat])


async def test_a_newcomer_learns_nothing_when_the_table_forgets_the_leaver_to_make_room(open_venue):
    venue = await open_venue({"players": 4})
    with venue.time_stopped():
        party, hands = await dealt(venue, 4)
        await party.play("fold, fold, fold")
        await party.leave("dee")
        eve = await party.join("eve", seat=3)
        assert "dee" not in await party.ledger()
        assert await told(eve) == NOTHING and not heard_of(eve, hands[3])


async def test_a_former_player_of_the_seat_learns_nothing_of_its_successors_cards(venue):
    party, _ = await dealt(venue, 4)
    await party.fold_round()
    await party.leave("bo")
    eve = await party.join("eve", seat=1)
    await party.deal()
    cards = await eve.hand()
    await party.leave("eve")
    bo = await party.join("bo")
    assert await told(bo) == NOTHING
    await party.play("fold, fold")
    await party.leave("bo")
    bo = await party.join("bo", seat=1)
    assert len(cards) == 2 and await told(bo) == NOTHING and not heard_of(bo, cards)
    await bo.refused("not_your_turn", "act", action="show", cards=cards)


@pytest.mark.parametrize("game", ["holdem", "omaha"])
async def test_a_winner_who_leaves_and_returns_shows_its_own_cards_one_by_one(venue, game):
    party, hands = await dealt(venue, game=game)
    await party.play("fold, call, check, check, bet 10, fold")
    await party.leave("cy")
    cy = await party.join("cy", seat=2)
    for card in hands[2]:
        await cy.ok("act", action="show_one", cards=[card])
    assert await in_sight(party.host, 2) == set(hands[2])


async def test_what_is_shown_and_what_is_left_to_show_survive_a_restart(venue):
    party, hands = await dealt(venue)
    await party.play("fold, fold")
    await party.host.ok("act", action="show_one", cards=hands[0][:1])
    await venue.restart()
    with venue.time_stopped():
        await party.resume()
        assert [await may_show(wire) for wire in party] == [hands[0][1:], hands[1], hands[2]]
        assert await in_sight(party.wires["bo"], 0) == {hands[0][0]}
        await party.host.ok("act", action="show")
        assert await in_sight(party.wires["bo"], 0) == set(hands[0])


@pytest.mark.parametrize("game", ["holdem", "omaha"])
async def test_every_record_verifies_after_cards_have_come_back_from_the_muck(venue, let_pass, game):
    tables = await venue.tables(4, game=game, options=AT_ONCE | {"pause_s": 5, "players": 4})
    ada, bo, cy, dee = tables

    async def next_hand():
        hand = (await ada.look()).state.hand
        for table in tables:  # Each has then sent its pledge.
            await table.look()
        let_pass(6)
        await ada.look()
        for table in tables:
            await table.until(lambda table=table: table.view.state.hand > hand)

    await next_hand()
    hands = [[card.code for card in table.hand] for table in tables]
    turns = [(dee, "fold"), (ada, "call"), (bo, "call"), (cy, "check"), (bo, "bet"), (cy, "fold"), (ada, "fold")]
    for table, action in turns:
        await table.look()
        await table.act(action, 10 if action == "bet" else None)
    await dee.act("show", cards=hands[3])
    await ada.act("show_one", cards=hands[0][-1:])
    await bo.act("show_one", cards=hands[1][:1])
    await next_hand()

    public = [entry async for entry in (await venue.client()).record(ada.code)]
    verdicts = [next(iter(check_record(public)))]
    for table in tables:
        verdicts += [next(iter(check_record(await table.record()))), (await table.verify())[0]]
    assert [verdict.status for verdict in verdicts] == ["uncut"] + ["verified"] * 8  # The public has made no cut.
    everyones = 3 + len(hands[3]) + 2
    own = [len(hands[0]) - 1, len(hands[1]) - 1, len(hands[2]), 0]
    assert [len(verdict.proved) - everyones for verdict in verdicts] == [0, *(count for count in own for _ in "ab")]


async def test_only_a_seats_first_show_starts_the_pause_again(venue, let_pass):
    party, hands = await dealt(venue, game="omaha")
    await party.host.ok("configure", options={"pause_s": 5, "bot_s": 1})
    await party.host.ok("start")
    await party.play("fold, call, check, bet 10, fold")

    async def due_s():
        return (await party.host.ok("join", token=party.host.token))["due_ms"] / 1000

    pause_s = await due_s()
    for shows, (wire, hand) in enumerate(zip(party, hands, strict=True), 1):
        for count, card in enumerate(hand):
            let_pass(1)
            await wire.ok("act", action="show_one", cards=[card])
            assert await due_s() == pause_s + 1.5 * shows - count
    let_pass(await due_s() + 0.01)
    assert (await until(party.host, lambda state: state["hand"] == 2))["to_act"] is not None


def stack(monkeypatch, cards):
    def shuffled(table, *arguments, real=shuffles.shuffled):
        return replace(real(table, *arguments), deck=shuffles.with_on_top(table, cards.split()))

    monkeypatch.setattr(shuffles, "shuffled", shuffled)


BOARD = "2c Kd 7h 2h 3c Qh 4c 9h"


@pytest.mark.parametrize(
    ("game", "holes", "hints"),
    [
        (
            "holdem",
            "5s Ah 6s Kc",
            [
                ("ace high", "Ah Kc"),
                ("a pair of kings", "Kc Kd Ah 7h 2h"),
                ("a pair of kings", "Kc Kd Ah Qh 7h"),
                ("a flush, ace high", "Ah Qh 9h 7h 2h"),
            ],
        ),
        (
            "omaha",
            "5s Ah 6s Kc 5d 9s 6d 9d",
            [
                ("a pair of nines", "9s 9d"),
                ("a pair of kings", "Kc Kd Ah 7h 2h"),
                ("a pair of kings", "Kc Kd Ah Qh 7h"),
                ("three nines", "9s 9d 9h Kd Qh"),
            ],
        ),
    ],
)
async def test_a_hint_names_the_seats_hand_on_each_street(venue, monkeypatch, game, holes, hints):
    stack(monkeypatch, f"{holes} {BOARD}")
    party, hands = await dealt(venue, 2, game=game)
    watcher, found = await party.join("cy", watch=True), []
    for actions in ("call, check", "check, check", "check, check", "check"):
        seq = (await watcher.ok("look"))["seq"]
        hint, legal = await told(party.host)
        found.append((hint["text"], set(hint["cards"])))
        assert not legal and await told(watcher) == NOTHING and (await watcher.ok("look"))["seq"] == seq
        await told(party.wires["bo"])
        await party.play(actions)
    assert found == [(f"You have {name}", set(cards.split())) for name, cards in hints]
    assert not heard_of(watcher, hands[0] + hands[1]) and not heard_of(party.wires["bo"], hands[0])


@pytest.mark.parametrize("create", [{}, {"game": "hearts", "seats": 4}], ids=["a free table", "hearts"])
async def test_a_table_without_hints_tells_nothing(venue, create):
    (ada,) = await venue.seated(1, **create)
    assert await told(ada) == NOTHING


@pytest.mark.parametrize("hook", ["hint", "out_of_turn"])
async def test_a_hint_that_raises_tells_nothing_and_changes_nothing(venue, monkeypatch, hook):
    def broken(game, felt, seat):
        game.betting.bets[0] = felt.chips[0] = 77
        felt.move("hand:1", "board", up=True)
        raise ValueError(felt.cards("board"))

    party, hands = await dealt(venue)
    before = await party.host.view()
    monkeypatch.setattr(Poker, hook, broken)
    assert await told(party.host) == NOTHING
    await party.wires["bo"].refused("not_your_turn", "act", action="straddle")
    assert await party.host.view() == before and not heard_of(party.host, hands[1])
    assert (await party.play("fold, fold"))["chips"][:3] == [1000, 995, 1005]
