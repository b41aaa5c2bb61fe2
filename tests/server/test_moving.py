"""`move`: who may take what, how cards come to lie, and what each viewer is told."""

import pytest

from tests.support.spelling import seen, spelled, told, unchanged_by


@pytest.fixture
async def seats(venue):
    """Seat 0 holds 4c 7c Tc, seat 1 holds 2c 5c 8c, seat 2 holds 3c 6c 9c, and the deck goes on Jc Qc Kc Ac 2d."""
    wires = await venue.seated(3, practice=True, seed=1)
    await wires[0].ok("deal", count=3)
    return wires


async def move(wire, source, to, cards=None, **fields):
    """The reply's cards, as text."""
    named = {"cards": cards.split()} if cards else {}
    return spelled((await wire.ok("move", source=source, to=to, **named, **fields))["cards"])


async def test_cards_go_one_at_a_time_to_the_top_or_the_bottom(seats):
    _, bo, _ = seats
    assert await move(bo, "deck", "hand:1", count=2) == "Jc Qc"
    assert await move(bo, "deck", "hand:1", count=2, at="bottom") == "Kc Ac"
    assert await seen(bo, "hand:1") == "Qc Jc 2c 5c 8c Kc Ac"
    await move(bo, "hand:1", "row", "8c Q♣ 2C", face="up")
    await move(bo, "hand:1", "row", "Ac 5c", at="bottom")
    assert await seen(bo, "row") == "2c Qc 8c Ac 5c"
    assert await move(bo, "row", "row", count=2, at="bottom") == "2c Qc"
    assert await move(bo, "row", "rest", keep=1, at="bottom") == "Ac 5c 2c Qc"
    assert (await seen(bo, "row"), await seen(bo, "rest")) == ("8c", "Ac 5c 2c Qc")


async def test_an_impossible_move_changes_nothing(venue):
    (ada,) = await venue.seated(1)
    draw = {"source": "deck", "to": "hand:0"}
    for fields in [{"count": 53}, {"keep": 52}, {"keep": 53}, {"count": 1, "source": "nowhere"}]:
        await unchanged_by(ada, "not_enough_cards", "move", **draw | fields)
    for fields in [{"count": 0}, {"count": -1}, {"keep": -1}, {}, {"count": 1, "keep": 1}, {"cards": []}]:
        await unchanged_by(ada, "bad_message", "move", **draw | fields)
    for name in ["", "Discard", "9", "a b", "a" * 33, "board\n", "hand", "hand:2", "hand:01", "deck:0", "tricks:2"]:
        for end in ("source", "to"):
            await unchanged_by(ada, "bad_message", "move", **draw | {"count": 1, end: name})
    for pile in ("deck", "muck"):
        await unchanged_by(ada, "not_allowed", "move", source="deck", to=pile, count=1, face="up")


async def test_a_move_with_one_wrong_card_moves_none(seats):
    for cards in (["2c", "3c"], ["2c", "2c"]):
        await unchanged_by(seats[1], "no_such_card", "move", source="hand:1", to="board", cards=cards)


async def test_only_its_seat_takes_from_a_hand_and_nobody_from_the_muck(seats):
    ada, bo, _ = seats
    await move(bo, "hand:1", "hand:1", "2c", face="up")
    assert await move(bo, "hand:1", "muck", "5c") == "5c"
    for source in ("hand:1", "muck"):
        for which in ({"count": 1}, {"keep": 0}, {"cards": ["2c"]}):
            await unchanged_by(ada, "not_allowed", "move", source=source, to="hand:0", **which)
    assert await seen(bo, "muck") == "??"


async def test_others_take_only_face_up_cards_from_a_seats_pile(seats):
    ada, bo, _ = seats
    await move(ada, "deck", "stake:1", count=1, face="down")
    await move(ada, "deck", "stake:1", count=2, face="up")
    assert await seen(bo, "stake:1") == "Kc Qc ??"
    for which in ({"count": 3}, {"keep": 2}):
        await unchanged_by(ada, "not_allowed", "move", source="stake:1", to="hand:0", **which)
    assert await move(ada, "stake:1", "hand:0", "Qc") == "Qc"
    assert await move(ada, "stake:1", "hand:0", count=1) == "Kc"
    await unchanged_by(bo, "no_such_card", "move", source="stake:1", to="hand:1", cards=["Jc"])
    assert await move(bo, "stake:1", "hand:1", count=1) == "Jc"


async def test_a_card_laid_on_an_empty_pile_stays_as_it_lay(seats):
    ada, bo, _ = seats
    await move(bo, "hand:1", "crib", "2c")
    await move(bo, "crib", "kitty", keep=0)
    await ada.ok("deal", count=1, to=["widow"])
    await move(bo, "hand:1", "hand:1", "5c", face="up")
    await move(bo, "hand:1", "mixed", "5c 8c")
    await move(bo, "deck", "row", count=1, face="up")
    await move(bo, "row", "other", keep=0)
    assert [await seen(ada, pile) for pile in ("kitty", "widow", "mixed", "other")] == ["??", "??", "?? ??", "Qc"]


async def test_a_card_faces_as_the_top_card_of_its_pile_unless_told(seats):
    ada, bo, _ = seats
    lay = [await move(ada, "deck", "pile", count=1, **face) for face in ({}, {"face": "down"}, {}, {"face": "up"}, {})]
    assert lay == ["??", "??", "??", "Ac", "2d"]
    assert await move(bo, "pile", "pile", keep=0, face="up", at="bottom") == "2d Ac Kc Qc Jc"
    await move(bo, "pile", "hand:1", count=1)
    assert await seen(ada, "hand:1") == "?? ?? ?? ??"


async def test_shown_cards_come_first_in_a_hand_and_can_be_hidden_again(seats):
    ada, bo, _ = seats
    await move(bo, "hand:1", "hand:1", "8c", face="up")
    await move(bo, "deck", "hand:1", count=1)
    await move(bo, "hand:1", "hand:1", "5c", face="up", at="bottom")
    assert (await seen(bo, "hand:1"), await seen(ada, "hand:1")) == ("8c 5c Jc 2c", "8c 5c ?? ??")
    await move(bo, "hand:1", "hand:1", "8c", at="bottom")
    assert (await seen(bo, "hand:1"), await seen(ada, "hand:1")) == ("5c Jc 2c 8c", "5c ?? ?? ??")
    event = await told(ada, "moved")
    assert event["shown"] == {"hand:1": 1}
    assert event["steps"] == [{"from": "hand:1", "to": "hand:1", "cards": [None], "put": [1], "was": ["8c"]}]


async def test_a_passed_card_is_seen_by_giver_and_taker_alone(seats):
    ada, bo, cy = seats
    assert await move(bo, "hand:1", "hand:2", "8c", at="bottom") == "8c"
    step = {"from": "hand:1", "to": "hand:2", "cards": [None]}
    assert (await told(ada, "moved"))["steps"] == [step]
    assert (await told(bo, "moved"))["steps"] == [step | {"take": [2], "was": ["8c"]}]
    assert (await told(cy, "moved"))["steps"] == [step | {"cards": ["8c"], "put": [3]}]
    assert await move(bo, "deck", "hand:2", count=1) == "??"


@pytest.mark.parametrize(("which", "ways", "random"), [({"count": 1}, 3, True), ({"keep": 0}, 6, None)])
async def test_unnamed_cards_leave_a_hand_at_random(seats, which, ways, random):
    _, bo, _ = seats
    outcomes = set()
    for _ in range(30):
        outcomes.add(cards := await move(bo, "hand:1", "board", face="up", **which))
        assert bo.events[-1].get("random") == random
        await move(bo, "board", "hand:1", cards)
        await move(bo, "hand:1", "hand:1", "2c 5c 8c")
    assert len(outcomes) == ways


async def test_restored_cards_go_under_the_deck_and_shuffle_mixes_them_in(seats):
    ada, bo, _ = seats
    await move(bo, "hand:1", "deck", "5c 2c", at="bottom")
    assert await move(bo, "deck", "hand:1", keep=43) == "5c 2c"
    await move(bo, "hand:1", "deck", "5c 2c 8c", shuffle=True)
    assert (await told(ada, "shuffled")).items() >= {"by": 1, "cause": "move"}.items()
    assert await move(bo, "deck", "hand:1", count=3) != "8c 2c 5c"


async def test_any_other_pile_is_shuffled_within_the_move(seats):
    ada, bo, _ = seats
    cards = await move(bo, "deck", "row", count=10, at="bottom", face="up")
    await move(bo, "row", "mixed", keep=0, at="bottom", shuffle=True)
    mixed, step = await seen(ada, "mixed"), (await told(ada, "moved"))["steps"][1]
    assert mixed != cards and sorted(mixed.split()) == sorted(cards.split())
    assert (step["shuffled"], spelled(step["cards"])) == (True, mixed)
    await move(bo, "mixed", "stock", keep=0, at="bottom", face="down", shuffle=True)
    assert (await told(ada, "moved"))["steps"][1]["cards"] == [None] * 10
    assert await move(bo, "stock", "hand:1", keep=0) != mixed


async def test_each_copy_of_a_card_is_named_once(venue):
    ada, bo = await venue.seated(2, practice=True, decks=3)
    await ada.ok("deal", count=4, to=["hand:0"])
    await move(ada, "hand:0", "hand:0", "2c", face="up")
    await move(ada, "hand:0", "hand:0", "2c", face="up")
    assert await seen(bo, "hand:0") == "2c 2c ?? ??"
    await move(ada, "hand:0", "board", "2c")
    assert await seen(bo, "hand:0") == "2c ?? ??"
    assert "no other 2c" in await unchanged_by(ada, "no_such_card", "move", source="hand:0", to="a", cards=["2c"] * 3)
    await move(ada, "hand:0", "board", "2c 2c")
    assert (await seen(ada, "hand:0"), await seen(bo, "board")) == ("3c", "2c 2c 2c")


async def test_a_refusal_is_the_same_for_a_right_guess_and_a_wrong_one(seats):
    ada, bo, _ = seats
    await move(bo, "hand:1", "kitty", "2c", face="down")
    await move(bo, "hand:1", "muck", "5c")
    for source, right in (("deck", "Jc"), ("kitty", "2c"), ("muck", "5c"), ("hand:1", "8c")):
        replies = [await ada.ask("move", source=source, to="hand:0", cards=[guess]) for guess in (right, "9c")]
        assert replies[0]["type"] == "error"
        assert replies[0] | {"message": replies[0]["message"].replace(right, "9c")} == replies[1]
