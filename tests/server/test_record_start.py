"""A record can be read from the middle, and then shows no more than its viewer saw."""


async def test_a_page_can_start_with_the_table_as_its_viewer_saw_it_then(venue):
    ada, bo = await venue.seated(2)
    seq = (await ada.ok("deal", count=2))["seq"]
    then = await bo.view()
    await ada.ok("deal", count=1)
    start, *rest = (await bo.ok("record", after=seq, start=True))["entries"]
    assert (start["type"], start["seq"], start["view"]) == ("start", seq, then)
    assert rest == (await bo.ok("record", after=seq))["entries"]

    public, *_ = (await (await venue.wire()).ok("record", table=ada.table, after=seq, start=True))["entries"]
    assert public["view"]["piles"]["hand:0"] == public["view"]["piles"]["hand:1"] == [None, None]


async def test_a_newcomer_cannot_start_before_its_place_was_taken(venue):
    ada, bo = await venue.seated(2, seats=2)
    seq = (await ada.ok("deal", count=2))["seq"]
    await bo.ok("leave")
    cy = await venue.wire()
    await cy.ok("join", table=ada.table, name="cy")
    start, *_ = (await cy.ok("record", after=seq, start=True))["entries"]
    assert start["seq"] > seq and not start["view"]["piles"]["hand:1"]
