"""What the terminal tells of the host's doings, of a fault in the rules, and of a dealer that was restored."""

import asyncio
import os

import pytest

from cutcard_server.games import find_game
from cutcard_tools.terminal.play.pauses import Pauses
from tests.games.test_calling_off import act_and_fail
from tests.support.data_folder import back_up, over_the_database
from tests.support.games import AT_ONCE
from tests.support.session import Person, panel_of, seating  # noqa: F401
from tests.tools.play.test_hosting import board
from tests.tools.play.test_play import at_a_terminal, playing_here, until  # noqa: F401

WAITING = AT_ONCE | {"manual_start": True}


@pytest.fixture
async def venue(open_venue):
    return await open_venue({"notice_s": 0.01})


@pytest.mark.parametrize(
    ("table", "caution"),
    [
        ({"practice": True, "seed": 1}, "the host chose the seed, and can know every card"),
        ({"practice": True}, "the deck can be stacked"),
        ({"referee": True}, "the referee sees every hand"),
        ({"audit": "full"}, "even a folded hand"),
    ],
)
async def test_a_guest_is_told_who_can_know_the_cards(venue, play_here, table, caution):
    ada = await (await venue.client()).create("ada", listed=True, **table)
    assert caution in (await play_here(b"", ada.code)).out
    assert caution in panel_of(ada)
    assert caution in (await play_here(b"", "--list")).out or "audit" in table


@pytest.mark.slow
@pytest.mark.parametrize("answer", ["", "y"])
async def test_at_a_terminal_a_guest_is_asked_before_sitting_at_a_seeded_table(venue, tmp_path, answer):
    ada = await (await venue.client()).create("ada", practice=True, seed=1)
    async with at_a_terminal(tmp_path, ada.link) as (bo, keyboard, screen):
        assert "chose the seed" in await until(screen, "[y/N]")
        os.write(keyboard, f"{answer}\r".encode())
        await (until(screen, "Invite link") if answer else bo.wait())
        assert len((await ada.look()).people) == 1 + len(answer)


async def test_cards_that_stay_face_down_say_so_and_how_to_turn_them(sit):
    ada = await sit("ada", practice=True)
    ada.types("deal 2 to board")
    await ada.reads("You deal 2 cards to the board face down.")
    ada.types((await ada.skips_to("  On an empty pile")).partition("To turn them: ")[2])
    await ada.skips_to("You move")
    assert ada.table.view.piles["board"] == ["3c", "2c"]
    ada.types("draw", "discard 4c down", "say done")
    await ada.skips_to("You discard 4♣ face down.")
    await ada.reads("Your hand: empty", "You say: done")


@pytest.mark.parametrize("how", [{"referee": True}, {"watch": True}])
async def test_a_referee_or_a_watcher_moves_nobodys_hand(sit, how):
    host, bo = await sit("host", **how), await sit("bo")
    await host.table.deal(2)
    seq = (await bo.table.look(), bo.table.seq)[1]
    for line in ("show", "draw", "fold", "restore", "play any", "discard any", "give any to bo", "hand"):
        host.types(line)
        await host.skips_to(("The referee has no hand.", "You are watching, so you have no hand."))
    assert host.table.seq == seq


async def test_after_a_fault_the_host_deals_again_and_a_piped_guest_waits(sit, monkeypatch):
    ada, bo = await sit("ada", game="holdem", options=AT_ONCE), await sit("bo")
    await act_and_fail(ada.table, monkeypatch)
    await ada.skips_to("The game has stopped: its rules raised ZeroDivisionError.")
    await ada.reads("  Type start to deal the next hand.")
    await bo.skips_to("The game has stopped")
    assert "Waiting for the host." in board(bo.table) and "hand 1: called off" in board(bo.table)
    bo.types("fold")
    ada.types("fold", "start", "raise 40")
    assert (await ada.skips_to("The game has stopped")).endswith("Type start to deal the next hand.")
    await ada.skips_to("bo folds")


async def test_a_bot_that_does_not_host_plays_on_after_a_fault(venue, play_here, monkeypatch):
    ada = await (await venue.client()).create("ada", game="holdem", options=AT_ONCE | {"hands": 2})
    bot = asyncio.create_task(play_here(b"", ada.code, "--bot", "house"))
    await act_and_fail(ada, monkeypatch)
    await asyncio.wait([bot], timeout=0.3)
    await ada.start()
    async for turn in ada.turns():
        await ada.act(turn.default)
    assert "Hand 2" in (await bot).out


async def test_a_bot_that_is_started_at_steep_stakes_plays(venue, play_here):
    ada = await (await venue.client()).create("ada", game="holdem", options=AT_ONCE | {"hands": 1})
    await ada.configure(big_blind=400)
    bot = asyncio.create_task(play_here(b"", ada.code, "--bot", "house"))
    async with asyncio.timeout(20):
        async for turn in ada.turns():
            await ada.act(turn.default)
    assert "Hand 1" in (await bot).out


async def test_a_bot_that_hosts_stops_at_a_fault(play_here, monkeypatch):
    monkeypatch.setattr(find_game("holdem"), "act", lambda *_: 1 / 0)
    quick = ["--option", "pause_s=0", "--option", "bot_s=0"]
    assert "has stopped" in (await play_here(b"", "--game", "holdem", "--bots", "1", "--bot", "house", *quick)).out


async def test_new_stakes_say_how_to_sit_out_and_how_to_come_back(sit):
    ada, bo = await sit("ada", game="holdem", options=WAITING), await sit("bo")
    ada.types("clock 1", "blinds 150/300")
    await ada.skips_to("Refused: in a game for chips, the clock cannot be cut to less than 5 s")
    await bo.skips_to("Now playing with blinds 150/300.")
    await bo.reads("  If that does not suit you, type sit out.")
    await bo.skips_to("You sit out.")
    await bo.reads("  Type back to be dealt in.")
    assert "type back to play for these stakes" in board(bo.table)
    bo.types("back")
    ada.types("start")
    await bo.skips_to("── Hand 1")


async def test_a_banned_seat_plays_its_hand_out_against_the_clock(sit):
    ada, bo = await sit("ada", game="holdem", options=AT_ONCE), await sit("bo")
    await ada.skips_to("Your turn")
    ada.types("ban bo", "admit bo", "call")
    await ada.skips_to("The table is locked")
    await ada.reads("bo is removed by the host after this hand.", "bo may come back.")
    assert "in at most 30 s" in await bo.skips_to("Your turn")
    assert "bo (leaving)" in board(ada.table) and bo.table.seconds_left


async def test_a_free_tables_host_bans_someone_who_has_gone_and_lifts_the_ban(sit):
    ada, bo = await sit("ada"), await sit("bo")
    await ada.table.access("approve")
    await bo.table.leave()
    for line, told in [
        ("ledger", "bo (left)"),
        ("ban bob", "Nobody here or in the ledger is 'bob'. Did you mean bo?"),
        ("ban bo", "The table is locked"),
        ("ledger", "bo (banned)"),
        ("admit bo", "bo may come back."),
        ("kick bo", "bo can come back only as a newcomer can."),
        ("ledger", "Nobody is banned."),
    ]:
        ada.types(line)
        await ada.skips_to(told)


async def test_the_ledger_is_there_after_everyone_has_left_and_leaves_bots_out(play_here):
    game = ["--game", "holdem", "--bots", "1", "--option", "pause_s=0", "--option", "hands=1", "--name", "ada"]
    left = (await play_here(b"fold\nleave\n", *game)).out
    back = left.partition("The ledger is kept. To read it, type ledger after: cutcard play ")[2].split()
    ledger = (await play_here(b"ledger\n", *back)).out
    assert ["ada", "(left)", "1000", "995", "-5"] in [line.split() for line in ledger.splitlines()]
    assert "Nobody owes anything.\nHouse bots neither pay nor are paid" in ledger


async def test_a_tournament_waits_for_a_host_who_can_start_it(play_here):
    game = ["--game", "holdem", "--option", "tournament=500/1,000 1k/2k", "--option", "bot_s=0"]
    piped = (await play_here(b"bot\nfold\nstart\nfold\n", *game, "--option", "chips=5000")).out
    assert "\nThe game has not started. Type start to begin.\n" in piped and "You fold." in piped
    assert "--option players=N" in (await play_here(b"", *game, "--bot", "house")).err
    assert (
        "The game is over."
        in (await play_here(b"", *game, "--option", "pause_s=0", "--bot", "house", "--bots", "1")).out
    )


async def test_after_a_restore_the_table_is_drawn_as_it_is_and_play_goes_on(venue, tmp_path):
    client = await venue.client()
    ada = Person(client, await client.create("ada"))
    ada.session.paced = Pauses(ada.table)
    await ada.table.deal(1)
    back_up(venue.folder, tmp_path / "backup")
    ada.types("gather", "deal 3")
    await ada.skips_to("round 1: verified")
    await ada.skips_to("You deal")
    venue.server.stop()
    await venue.server.wait()
    ada.types("draw 9")
    await venue.stop()
    over_the_database(venue.folder, tmp_path / "backup")
    await venue.start()
    await ada.skips_to("That may not have been done: the dealer was restored")
    ada.types("hand", "gather")
    assert len((await ada.skips_to("Your hand")).split()) == 3
    await ada.skips_to("round 1: unchecked")
    ada.types(None)
    await ada.playing
