"""No way of asking a real dealer brings out a hidden card."""

import json
import re

SEED = "the seed is a secret too"


def cards_in(frames):
    """Every card named in these frames, in a field or in a message."""
    return set(re.findall(r"\b[2-9TJQKA][cdhs]\b", json.dumps(frames)))


async def test_joining_late_resuming_watching_undoing_and_erring_show_no_hidden_card(venue):
    for options in ({}, {"practice": True, "seed": SEED}):
        ada, bo = await venue.seated(2, seats=3, **options)
        late, watcher, stranger, resumed = [await venue.wire() for _ in range(4)]
        await ada.ok("shuffle")
        await ada.ok("deal", count=5)
        await ada.ok("deal", count=2, to=["kitty", "muck"], face="down")
        await late.ok("join", table=ada.table)
        await watcher.ok("join", table=ada.table, watch=True)
        own = {wire: set(await wire.hand()) for wire in (ada, bo)}
        own[bo] |= set((await bo.ok("move", source="deck", to="hand:1", count=1))["cards"])
        for wire in (bo, ada, late):
            await wire.ok("undo")
        public = set((await bo.ok("move", source="hand:1", to="board", count=1, face="up"))["cards"])
        await resumed.ok("join", token=bo.token, after=1)
        own[resumed] = own[bo]
        for wire in (ada, resumed, late, watcher):
            for source in ("deck", "muck", "kitty", "hand:0", "hand:1"):
                assert (await wire.ask("move", source=source, to="board", count=99))["type"] == "error"
            await wire.ok("look")
        await ada.ok("gather")
        for wire in (ada, resumed, late, watcher, stranger):
            await wire.ok("record", table=ada.table)
            assert cards_in(wire.frames) == own.get(wire, set()) | public
            assert SEED not in str(wire.frames)


async def test_the_host_and_a_player_who_also_watches_see_no_more_than_others(venue):
    ada, bo = await venue.seated(2)
    await ada.ok("deal", count=5)
    also_bo, stranger = await venue.wire(), await venue.wire()
    await also_bo.ok("join", table=ada.table, name="player 1", watch=True)
    await stranger.ok("join", table=ada.table, watch=True)
    public = await stranger.view()
    assert await also_bo.view() == public
    assert not cards_in(public["piles"])
    for wire in (ada, bo):
        assert await wire.view() == public | {"piles": public["piles"] | {f"hand:{wire.seat}": await wire.hand()}}


async def test_the_record_of_a_finished_hand_lacks_the_folded_cards(venue):
    ada, bo = await venue.seated(2)
    pack = [rank + suit for suit in "cdhs" for rank in "23456789TJQKA"]
    await ada.ok("deal", count=2)
    await ada.ok("deal", count=3, to=["board"], face="up")
    saw = {*await ada.hand(), *await ada.pile("board")}
    await bo.ok("move", source="hand:1", to="muck", keep=0)
    assert "salt" not in str(await ada.ok("record"))
    await ada.ok("gather")
    entries = (await ada.ok("record"))["entries"]
    ((shuffle,),) = [entry["shuffles"] for entry in entries if entry["type"] == "proof"]
    assert cards_in(entries) == {pack[opening["index"]] for opening in shuffle["openings"]} == saw


async def test_a_full_audit_says_so_and_opens_everything_once_the_round_is_over(venue):
    (ada,) = await venue.seated(1, audit="full")
    assert (await ada.view())["audit"] == "full"
    await ada.ok("deal", count=2)
    assert "salt" not in str(await ada.ok("record"))
    await ada.ok("gather")
    *_, proof, _ = (await ada.ok("record"))["entries"]
    assert sorted(opening["index"] for opening in proof["shuffles"][0]["openings"]) == list(range(52))
