"""The dealers' commands: deal, button, shuffle, gather and stack, with seeds and cuts."""

import random
from collections import Counter

from cutcard_server.dealer.dealer import Dealer
from tests.support.spelling import seen, spelled, told, unchanged_by


async def hands(wires):
    return [spelled(await wire.hand()) for wire in wires]


async def test_four_seats_are_dealt_from_the_left_of_the_button(venue):
    wires = await venue.seated(4, practice=True)
    await wires[0].ok("deal", count=2)
    assert await hands(wires) == ["5c 9c", "2c 6c", "3c 7c", "4c 8c"]
    steps = (await told(wires[2], "dealt"))["steps"]
    assert [step["to"] for step in steps] == ["hand:1", "hand:2", "hand:3", "hand:0"] * 2
    assert spelled(card for step in steps for card in step["cards"]) == "?? 3c ?? ?? ?? 7c ?? ??"


async def test_pinochle_deals_twelve_each_in_packets_of_three(venue):
    wires = await venue.seated(4, practice=True, pack="pinochle")
    await wires[0].ok("deal", count=12, packet=3)
    for wire, packet in zip(wires, ["Kx Ax Ax", "9x 9x Tx", "Tx Jx Jx", "Qx Qx Kx"], strict=True):
        assert await hands([wire]) == [" ".join(packet.replace("x", suit) for suit in "cdhs")]
    assert [len(step["cards"]) for step in (await told(wires[0], "dealt"))["steps"]] == [3] * 16


async def test_the_last_packet_may_be_short_and_all_may_come_out_uneven(venue):
    wires = await venue.seated(3, practice=True, pack=[rank + "c" for rank in "23456789TJQKA"])
    await wires[0].ok("deal", count=3, packet=2)
    assert await hands(wires) == ["6c 7c Tc", "2c 3c 8c", "4c 5c 9c"]
    await wires[0].ok("deal", all=True, packet=3)
    assert await hands(wires) == ["6c 7c Tc", "2c 3c 8c Jc Qc Kc", "4c 5c 9c Ac"]
    await unchanged_by(wires[0], "not_enough_cards", "deal", all=True)


async def test_to_and_face_say_where_and_how_cards_lie(venue):
    ada, bo = await venue.seated(2, practice=True)
    await ada.ok("deal", count=2, to=["hand:0", "board", "muck"])
    await ada.ok("move", source="board", to="board", keep=0, face="up", at="bottom")
    await ada.ok("deal", count=1, to=["hand:0"], face="up")
    await ada.ok("deal", count=1, to=["kitty"], face="down")
    await ada.ok("deal", count=1, to=["kitty"])
    piles = [await seen(bo, pile) for pile in ("hand:0", "board", "muck", "kitty")]
    assert piles == ["8c ?? ??", "6c 3c", "?? ??", "?? ??"]
    assert (await hands([ada]), (await bo.view())["shown"]) == (["8c 2c 5c"], {"hand:0": 1})


async def test_an_impossible_deal_moves_no_card_and_spends_no_shuffle(venue):
    ada, bo, *_ = await venue.seated(4)
    assert "13 each" in await unchanged_by(ada, "not_enough_cards", "deal", count=14)
    await unchanged_by(ada, "not_enough_cards", "deal", count=2**53 - 1)
    await unchanged_by(ada, "not_allowed", "deal", count=1, to=["muck"], face="up")
    await unchanged_by(bo, "not_allowed", "deal", count=1)
    for fields in [{}, {"count": 0}, {"count": -1}, {"count": 1, "all": True}, {"count": 1, "packet": 0}]:
        await unchanged_by(ada, "bad_message", "deal", **fields)
    for to in ([], ["deck"], ["board", "board"], ["hand:4"], ["board", "Hand:0"]):
        await unchanged_by(ada, "bad_message", "deal", count=1, to=to)


async def test_the_button_skips_empty_seats_and_lets_its_holder_deal(venue):
    ada, bo, cy, dee = await venue.seated(4, practice=True)
    await bo.ok("leave")
    await unchanged_by(cy, "not_allowed", "button")
    await unchanged_by(ada, "bad_message", "button", seat=1)
    await ada.ok("button")
    await cy.ok("deal", count=1)
    assert await hands([dee, ada, cy]) == ["2c", "3c", "4c"]
    await cy.ok("button", seat=3)
    assert (await told(ada, "button_moved")).items() >= {"by": 2, "button": 3}.items()
    for command in ("shuffle", "gather"):
        await unchanged_by(cy, "not_allowed", command)
        await dee.ok(command)
        await ada.ok(command)


async def test_a_fresh_deck_is_shuffled_once_before_its_first_card_leaves(venue):
    (ada,) = await venue.seated(1)
    await ada.ok("deal", count=20)
    await ada.ok("deal", count=1)
    await ada.ok("gather")
    await ada.ok("move", source="deck", to="hand:0", count=1)
    await ada.ok("shuffle", gather=True)
    await ada.ok("deal", count=1)
    story = " ".join(event.get("cause", event["type"]) for event in ada.events)
    assert story == "fresh dealt dealt gathered fresh moved gathered asked dealt"


async def test_gather_ends_the_round_and_clears_all_but_the_notes(venue):
    ada, _ = await venue.seated(2, practice=True)
    await ada.ok("note", key="score", value=7)
    start = await ada.view()
    await ada.ok("shuffle")
    await ada.ok("deal", count=2, to=["hand:0", "hand:1", "board", "tricks:1"], face="up")
    await ada.ok("move", source="board", to="muck", keep=0)
    await ada.ok("gather")
    await ada.ok("gather")
    assert await ada.view() == start | {"round": 2}
    await ada.ok("deal", count=2)
    assert await hands([ada]) == ["3c 5c"]


async def test_a_shuffle_leaves_dealt_cards_where_they_are(venue):
    (ada,) = await venue.seated(1, practice=True, seed=1, pack=24)
    await ada.ok("deal", count=6)
    await ada.ok("shuffle")
    await ada.ok("deal", all=True)
    hand, rest = await ada.hand(), [rank + suit for suit in "dhs" for rank in "9TJQKA"]
    assert spelled(hand[:6]) == "9c Tc Jc Qc Kc Ac"
    assert hand[6:] != rest and sorted(hand[6:]) == sorted(rest)


async def test_stack_brings_cards_to_the_top_of_a_practice_deck(venue):
    ada, bo = await venue.seated(2, practice=True, decks=2)
    await unchanged_by(bo, "not_allowed", "stack", cards=["As"])
    await unchanged_by(ada, "no_such_card", "stack", cards=["As"] * 3)
    await unchanged_by(ada, "bad_message", "stack", cards=["J"])
    await ada.ok("stack", cards=["As", "10♦", "as"])
    assert await told(bo, "stacked") == {"type": "stacked", "seq": 2, "by": 0, "count": 3}
    await ada.ok("deal", count=4, to=["hand:0"])
    assert await hands([ada]) == ["As Td As 2c"]
    await unchanged_by((await venue.seated(1))[0], "not_allowed", "stack", cards=["As"])


async def test_a_refused_stack_does_not_say_which_card_has_left_the_deck(venue):
    ada, _ = await venue.seated(2, practice=True)
    await ada.ok("deal", count=1)
    for sure_to_fail in (["3c"], ["As", "As"], ["X1"]):
        right, wrong = [
            await ada.refused("no_such_card", "stack", cards=[guess, *sure_to_fail]) for guess in ("2c", "Kd")
        ]
        assert right == wrong


async def test_a_seed_repeats_every_shuffle_and_blind_pick(venue):
    async def play(seed):
        (ada,) = await venue.seated(1, practice=True, seed=seed)
        rounds = []
        for _ in range(2):
            await ada.ok("shuffle", gather=True)
            await ada.ok("deal", count=20)
            rounds.append((await ada.ok("move", source="hand:0", to="board", count=10))["cards"])
        return rounds

    first, second = await play("seven")
    assert first != second
    assert await play("seven") == [first, second] != await play(7)


async def test_each_seat_cuts_once_for_a_root_and_the_shuffle_lists_the_cuts(venue):
    ada, bo, cy = await venue.seated(3)
    root = (await ada.view())["root"]
    await unchanged_by(bo, "bad_message", "cut", root=root, cut="z" * 32)
    for wire in (cy, bo, ada):
        assert (await wire.ok("cut", root=root, cut=f"{wire.seat}" * 32))["seq"] == 2
    await unchanged_by(bo, "not_allowed", "cut", root=root, cut="f" * 32)
    await cy.ok("leave")
    await ada.ok("shuffle")
    event = await told(bo, "shuffled")
    assert (event["root"], event["cuts"]) == (root, [{"seat": 0, "cut": "0" * 32}, {"seat": 1, "cut": "1" * 32}])
    await unchanged_by(bo, "conflict", "cut", root=root, cut="f" * 32)
    await bo.ok("cut", root=event["next_root"], cut="f" * 32)
    await unchanged_by((await venue.seated(1, practice=True))[0], "not_allowed", "cut", root=root, cut="f" * 32)


async def test_all_24_orders_of_four_cards_are_equally_likely(open_venue, monkeypatch):
    monkeypatch.setitem(Dealer.__init__.__kwdefaults__, "random", random.Random(24).randbytes)
    venue, rounds, pack = await open_venue(limits={"command_burst": 10_000}), 1440, ["As", "Kd", "Qh", "Jc"]
    (ada,) = await venue.seated(1, pack=pack)
    for _ in range(rounds // 30):
        for _ in range(30):
            await ada.send("deal", count=4, packet=4)
            await ada.send("gather")
        for _ in range(60):
            await ada.reply()
    orders = Counter(tuple(event["steps"][0]["cards"]) for event in ada.events if event["type"] == "dealt")
    places = Counter(place for order in orders.elements() for place in enumerate(order))
    assert (orders.total(), len(orders)) == (rounds, 24)
    # One fair run in 1,000 exceeds each bound: chi-square with 23 degrees of freedom, and 4/3 of one with 9.
    assert chi_square(orders) < 49.7
    assert chi_square(places) < 37.2


def chi_square(counts):
    expected = counts.total() / len(counts)
    return sum((count - expected) ** 2 / expected for count in counts.values())
