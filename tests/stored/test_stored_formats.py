"""Data that a release stored opens, whole, in every later one."""

import json
import shutil
from pathlib import Path

import psycopg
import pytest

from cutcard import codecs
from cutcard.fairness.checker import check_record
from cutcard.fairness.cut_rules import UNPLEDGED
from cutcard_server.store import sqlite
from cutcard_server.store.postgres import schema
from cutcard_server.store.postgres.store import PostgresStore
from tests.stored.make import BLOCKED
from tests.support.admin import admin
from tests.support.data_folder import pass_for_unmoved
from tests.support.party import until

HERE = Path(__file__).parent
SAMPLES = sorted(path.parent.name for path in HERE.glob("*/places.json"))


def holds(now, then):
    """Whether `now` is `then`, but for fields that have been added since."""
    if isinstance(then, dict) and isinstance(now, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list) and isinstance(now, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


@pytest.fixture
def url(request, sample):
    return request.getfixturevalue("postgres").database() if sample.startswith("postgres") else None


@pytest.fixture
def in_place():
    """Whether the sample is to pass for a store that was never moved. From format 3 on, a copy counts as a restore."""
    return True


@pytest.fixture
async def store(sample, url, tmp_path, in_place):
    if url:
        db = await psycopg.AsyncConnection.connect(url, autocommit=True)
        await db.execute((HERE / sample / "dump.sql").read_text())
        if in_place and int(sample.split("-")[1]) >= 3:
            await db.execute("UPDATE cutcard.generation SET origin = NULL")
        await db.close()
        store = await PostgresStore.open(url)
    else:
        folder = Path(shutil.copytree(HERE / sample, tmp_path / "copy"))
        if in_place:
            pass_for_unmoved(folder)
        store = sqlite.SqliteStore(folder)
    yield store
    await store.close()


def test_each_current_format_has_a_sample():
    assert {f"sqlite-{sqlite.FORMAT}", f"postgres-{schema.FORMAT}"} <= set(SAMPLES), "run: python -m tests.stored.make"


@pytest.mark.parametrize("sample", SAMPLES)
async def test_every_place_has_its_view_its_record_and_its_receipts_and_plays_on(store, open_venue, sample):
    venue = await open_venue({"grace_s": 600}, store)
    places = json.loads((HERE / sample / "places.json").read_text())
    wires = [await venue.wire() for _ in places]
    for wire, place in zip(wires, places, strict=True):
        await wire.ok("join", token=place["token"])
    for wire, place in zip(wires, places, strict=True):
        assert holds(await wire.ok("look"), place["look"])
        then = place["record"]["entries"]  # Its first page, whose length depends on the size of the events.
        assert holds((await wire.whole_record())[: len(then)], then)
        if "repeat" in place:
            assert holds(await wire.ok("say", **place["repeat"]), place["first_reply"])

    for wire, place in zip(wires, places, strict=True):
        view = place["look"]["view"]
        if view["game"]:
            while (state := (await wire.view())["state"])["hand"] == view["state"]["hand"]:
                assert not state["stopped"]
                await (wire.ok("act", **state["default"]) if state["default"] else wire.wait_for("state_changed"))
        elif view["host"] == wire.place:
            await wire.ok("shuffle", gather=True)
            await wire.ok("deal", count=1)
            await wire.ok("gather")
        assert all(verdict.ok for verdict in check_record(map(codecs.entry, await wire.whole_record())))


@pytest.mark.parametrize("sample", ["sqlite-1", "sqlite-2", "sqlite-3"])
async def test_a_round_with_unpledged_cuts_has_its_cards_proved_and_is_not_verified(store, open_venue, sample):
    venue, verdicts = await open_venue({"grace_s": 600}, store), []
    for place in json.loads((HERE / sample / "places.json").read_text()):
        await (wire := await venue.wire()).ok("join", token=place["token"])
        verdicts += check_record(map(codecs.entry, await wire.whole_record()))
    assert {verdict.status for verdict in verdicts} <= {"uncut", "unchecked", "in_play"}
    assert any(verdict.own_cut and verdict.proved and UNPLEDGED in verdict.reasons for verdict in verdicts)


@pytest.mark.parametrize("in_place", [False])
@pytest.mark.parametrize("sample", [each for each in SAMPLES if int(each.split("-")[1]) >= 3])
async def test_a_restored_copy_keeps_its_whole_history_and_plays_on(store, open_venue, sample):
    venue = await open_venue({"grace_s": 600}, store)
    for place in json.loads((HERE / sample / "places.json").read_text()):
        wire, then = await venue.wire(), [each for each in place["record"]["entries"] if each["type"] != "end"]
        assert "generation" in await wire.ok("join", token=place["token"])
        entries = await wire.whole_record()
        assert holds(entries[: len(then)], then) and "restored" in [each["type"] for each in entries]
        if game := place["look"]["view"]["state"]:
            await until(wire, lambda state, game=game: state["hand"] > game["hand"])


@pytest.mark.parametrize("sample", ["sqlite-4", "postgres-4"])
async def test_what_the_operator_blocked_and_unlisted_stays_so(store, open_venue, sample):
    venue = await open_venue(store=store)
    assert [each["network"] for each in (await admin(venue, "blocks"))["blocks"]] == [BLOCKED]
    assert (await (await venue.wire()).ok("tables"))["tables"] == []


@pytest.mark.parametrize("sample", ["sqlite-1"])
@pytest.mark.parametrize("game", ["holdem", "blackjack"])
async def test_a_player_stored_in_mid_hand_keeps_its_chips_through_leaving(store, open_venue, sample, game):
    venue = await open_venue(store=store)
    places = json.loads((HERE / sample / "places.json").read_text())
    (place,) = [place for place in places if place["look"]["view"]["game"] == game]
    ada, before = await venue.wire(), place["look"]["view"]["state"]
    await ada.ok("join", token=place["token"])
    assert not any(row["net"] for row in (await ada.ok("ledger"))["players"])
    await ada.ok("pause")
    await ada.ok("leave")
    state = (await ada.ok("join", table=ada.table))["view"]["state"]
    assert (ada.seat, state["chips"][0]) == (0, before["chips"][0])
    await ada.ok("sit", out=True)
    await ada.ok("finish")
    while "over" not in (state := (await ada.view())["state"]):
        await (ada.ok("act", **state["default"]) if state["default"] else ada.wait_for("state_changed"))
    rows = (await ada.ok("ledger"))["players"]
    assert {row["seat"]: (row["chips"], row["net"]) for row in rows} == {
        seat: (chips, 0) for seat, chips in enumerate(state["chips"])
    }
