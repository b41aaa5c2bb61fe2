"""A store that has gone back in time deals no card again, and tells no client a history that it cannot follow."""

import asyncio
import os
import shutil
import subprocess
from itertools import product

import pytest

import cutcard_client
from cutcard.fairness.checker import RESTORED, check_record
from cutcard_server.store import NotStored
from cutcard_server.store.postgres.store import PostgresStore
from cutcard_server.store.rollback import RollbackCheck
from tests.support.data_folder import back_up, over_the_database
from tests.support.party import Party
from tests.support.postgres import Postgres, programs, query


def into_an_empty_folder(folder, backup):
    shutil.rmtree(folder)
    folder.mkdir()
    over_the_database(folder, backup)


def as_a_whole_folder(folder, backup):
    shutil.rmtree(folder)
    shutil.copytree(backup, folder)


def only_what_differs(folder, backup):
    """As rsync does it: files keep their times, and the lock file, which is the same, is left alone."""
    for path in backup.iterdir():
        if path.name != "cutcard.lock":
            shutil.copy(path, folder)
            os.utime(folder / path.name, (0, path.stat().st_mtime - 1))


def all_but_the_lock(folder, backup):
    shutil.copytree(backup, folder, copy_function=shutil.copy, ignore=lambda *_: ["cutcard.lock"], dirs_exist_ok=True)


async def play_two_hands(party):
    """What each hand showed: both players' cards, and the board."""
    shown = []
    for _ in range(2):
        if (await party.state())["to_act"] is None:
            await party.deal()
        hands = [await wire.hand() for wire in party]
        await party.play("call, check")
        await party.fold_round()
        shown += [hands, await party.host.pile("board")]
    return shown


async def check_that_nothing_is_dealt_again(party, lost):
    await party.resume()
    state = await party.state()
    assert (state["to_act"], state["chips"][:2]) == (None, [1000, 1000])
    lost += await play_two_hands(party)
    assert len(set(map(str, lost))) == len(lost)


WAYS = [into_an_empty_folder, over_the_database, as_a_whole_folder, only_what_differs]


@pytest.mark.parametrize(("restore", "crashes"), [*product(WAYS, [False, True]), (all_but_the_lock, False)])
async def test_no_order_that_was_seen_is_used_again(venue, tmp_path, monkeypatch, restore, crashes):
    if crashes:
        monkeypatch.setattr(RollbackCheck, "close", lambda check: check._file.close())
    party = await Party.of(venue, 2)
    await party.deal()
    back_up(venue.folder, tmp_path / "backup")
    lost = await play_two_hands(party)
    for _ in range(2):  # The same backup can be restored again.
        await venue.stop()
        restore(venue.folder, tmp_path / "backup")
        await venue.start()
        await check_that_nothing_is_dealt_again(party, lost)


async def test_a_restart_is_no_restore(venue):
    party = await Party.of(venue, 2)
    await party.deal()
    view = await party.host.view()
    for _ in range(2):
        await venue.restart()
    reply = await (await venue.wire()).ok("join", token=party.host.token)
    assert reply["view"] == view and "generation" not in reply


async def test_a_free_tables_hidden_cards_are_mixed_again_and_the_others_stay(venue, tmp_path):
    (ada,) = await venue.seated(1)
    await ada.ok("deal", count=12, to=["hand:0", "stock"])
    await ada.ok("deal", count=1, to=["stock"], face="up")
    back_up(venue.folder, tmp_path / "backup")
    before = await ada.view()

    async def turn_up(wire):
        piles = ("deck", "stock")
        return [(await wire.ok("move", source=pile, to="row", keep=0, face="up"))["cards"] for pile in piles]

    lost = await turn_up(ada)
    await venue.stop()
    over_the_database(venue.folder, tmp_path / "backup")
    await venue.start()
    view = (await (wire := await venue.wire()).ok("join", token=ada.token))["view"]
    assert view["piles"] == before["piles"] and view["root"] != before["root"]
    deck, stock = await turn_up(wire)
    assert deck != lost[0] and set(stock) != set(lost[1]) and sorted(deck + stock) == sorted(lost[0] + lost[1])


async def test_clients_take_a_fresh_view_and_say_what_is_unproved(venue, tmp_path):
    ada, bo = await venue.tables(2)
    await ada.deal(1)
    back_up(venue.folder, tmp_path / "backup")
    await ada.deal(2)
    sleeper = await venue.wire()
    seq = (await sleeper.ok("join", token=bo.token))["seq"]
    await venue.stop()
    over_the_database(venue.folder, tmp_path / "backup")
    await venue.start()
    await ada.look()
    for _ in range(5):
        await ada.draw()
    assert ada.hand == ada.pile("hand:0") and ada.view == await ada.look()

    reply = await (await venue.wire()).ok("join", token=bo.token, after=seq)
    assert reply["seq"] > seq and "missed" not in reply
    again = await (await venue.wire()).ok("join", token=bo.token, after=seq, generation=reply["generation"])
    assert again["missed"] == again["seq"] - seq

    for _ in range(2):
        await ada.gather()
        await ada.deal(1)
    verdicts = [(each.status, each.reasons[:1]) for each in await ada.verify()]
    assert verdicts == [("unchecked", [RESTORED])] * 2 + [("verified", [])]
    assert [each.status for each in check_record(await ada.record())] == ["unchecked", "verified", "in_play"]


async def test_a_failover_in_the_middle_of_resuming_gives_a_fresh_view(venue, monkeypatch):
    ada, bo = await venue.seated(2)
    sleeper, seq = await venue.wire(), (await bo.ok("look"))["seq"]
    await sleeper.ok("games")  # Having been served last, it now comes after the table in a batch.

    async def fail_over(writes):
        monkeypatch.undo()
        venue.store.generation = "another"
        raise NotStored("the database has changed")

    monkeypatch.setattr(venue.store, "commit", fail_over)
    await ada.send("say", text="lost")  # Both arrive in one batch, so the join has to commit this first.
    reply = await sleeper.ok("join", token=bo.token, after=seq)
    assert reply["generation"] == "another" and "missed" not in reply


async def test_a_command_for_the_lost_history_is_not_sent_again(venue, tmp_path):
    (ada,) = await venue.tables(1)
    back_up(venue.folder, tmp_path / "backup")
    await ada.deal(1)
    venue.server.stop()
    await venue.server.wait()
    unanswered = asyncio.create_task(ada.deal(9))
    await asyncio.sleep(0)
    await venue.stop()
    unsent = asyncio.create_task(ada.deal(9))
    over_the_database(venue.folder, tmp_path / "backup")
    await venue.start()
    for call in (unanswered, unsent):
        with pytest.raises(cutcard_client.Disconnected, match="restored from a backup"):
            await call
    assert len(await ada.draw()) == len(ada.hand) == 1


async def reopen(venue, url):
    await venue.stop()
    await venue.given_store.close()
    venue.given_store = await PostgresStore.open(url)
    await venue.start()


async def test_a_restored_dump_deals_nothing_again(postgres, open_venue):
    venue = await open_venue(store=await PostgresStore.open(url := postgres.database()))
    party = await Party.of(venue, 2)
    await party.deal()
    await query(url, "VACUUM (FULL, FREEZE)")
    await venue.stop()
    dump = subprocess.check_output([programs() / "pg_dump", "--clean", "--schema=cutcard", url])
    await reopen(venue, url)
    await party.resume()
    assert (await party.state())["to_act"] is not None
    lost = await play_two_hands(party)
    await venue.stop()
    subprocess.run([programs() / "psql", "--quiet", url], input=dump, check=True, capture_output=True)
    await reopen(venue, url)
    await check_that_nothing_is_dealt_again(party, lost)
    await venue.stop()
    await venue.given_store.close()


@pytest.mark.slow
async def test_a_standby_that_lagged_deals_nothing_again(postgres, open_venue):
    venue = await open_venue(store=await PostgresStore.open(url := postgres.database()))
    party = await Party.of(venue, 2)
    await party.deal()
    standby = Postgres(primary=postgres)
    try:
        standby.promote()
        await query(lagging := url.replace(f":{postgres.port}/", f":{standby.port}/"), "DELETE FROM cutcard.nodes")
        lost = await play_two_hands(party)
        await reopen(venue, lagging)
        await check_that_nothing_is_dealt_again(party, lost)
        await venue.stop()
        await venue.given_store.close()
    finally:
        standby.close()
