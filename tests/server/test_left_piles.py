"""A leaver's own piles at a free table stay in sight, and do not go to the seat's next occupant."""

import pytest


def named(view):
    return {name: cards for name, cards in view["piles"].items() if cards and name != "deck"}


@pytest.mark.parametrize(("name", "pile"), [("Zoë B.", "zoe_b"), ("山田", "a_leaver"), ("w" * 40, "w" * 12)])
async def test_the_piles_are_set_aside_under_the_leavers_name_as_they_lie(venue, name, pile):
    ada, bo = await venue.wire(), await venue.wire()
    await ada.ok("create", name="ada", seats=2, practice=True)
    for suffix in ("", "_2"):
        await bo.ok("join", table=ada.table, name=name)
        await ada.ok("deal", count=2, to=["tricks:1"], face="down")
        await ada.ok("deal", count=1, to=["tricks:1"], face="up")
        before = await ada.pile("tricks:1")
        await (ada.ok("kick", seat=1) if suffix else bo.ok("leave"))
        assert (await ada.pile("tricks:1"), await ada.pile(f"tricks-of-{pile}{suffix}")) == ([], before)
    await venue.restart()
    again = await venue.wire()
    await again.ok("join", token=ada.token)
    await again.ok("move", source=f"tricks-of-{pile}", to=f"tricks-of-{pile}", keep=0, face="up")
    assert await again.pile(f"tricks-of-{pile}") == ["2c", "3c", "4c"]


async def test_without_room_for_another_pile_the_cards_go_to_the_muck(open_venue):
    ada, bo = await (await open_venue({"piles": 3})).seated(2, practice=True)
    await ada.ok("deal", count=1, to=["meld:1", "tricks:1"], face="up")
    await bo.ok("leave")
    assert named(await ada.view()) == {"meld-of-player_1": ["2c"], "muck": [None]}


async def test_the_round_is_still_verified(venue):
    ada, bo = await venue.tables(2)
    await ada.deal(3)
    await bo.discard(await bo.draw(2), to="tricks:1", face="down")
    await bo.leave()
    await ada.gather()
    assert [verdict.status for verdict in await ada.verify()] == ["verified"]
