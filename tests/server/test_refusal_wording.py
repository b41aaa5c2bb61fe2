"""The refusals that a player can meet name people, and never a seat's number or a pile's wire name."""


async def test_refusals_name_people(venue):
    ada, bo, cy = wires = [await venue.wire() for _ in range(3)]
    await ada.ok("create", name="ada", practice=True)
    for wire, name in zip(wires[1:], ("bo", "cy"), strict=True):
        await wire.ok("join", table=ada.table, name=name)
    assert await cy.refused("not_allowed", "gather") == "only the host may gather"
    await ada.ok("button")
    assert await cy.refused("not_allowed", "gather") == "only the host, or bo with the button, may gather"

    await ada.ok("deal", count=1, to=["pile:2"], face="down")
    take = {"to": "hand:0", "count": 1}
    assert "face-down cards from cy's pile" in await ada.refused("not_allowed", "move", source="pile:2", **take)
    assert "from bo's hand" in await ada.refused("not_allowed", "move", source="hand:1", **take)
    assert "bo's tricks has 0 cards" in await ada.refused("not_enough_cards", "move", source="tricks:1", **take)

    await ada.ok("deal", count=1)
    assert "only ada, who made" in await bo.refused("not_allowed", "undo")
    await ada.ok("undo")
    assert (await ada.refused("not_allowed", "undo")).endswith("waits for bo and cy")
