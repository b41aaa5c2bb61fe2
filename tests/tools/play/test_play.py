"""`cutcard play` as a process: in a pipe, and at a terminal."""

import asyncio
import io
import json
import os
import re
import signal
import sys
from contextlib import asynccontextmanager, suppress

import pytest
import typer

from cutcard import parse_cards
from cutcard_client import PlaceMoved
from cutcard_tools.cli.export import export
from cutcard_tools.cli.play import play
from cutcard_tools.terminal.play.saved_seats import SavedSeats
from tests.support.games import AT_ONCE

PATIENCE_S = 60


@asynccontextmanager
async def playing(home, *arguments, env=None, **streams):
    ours = ("CUTCARD_", "XDG_", "NO_COLOR", "LC_")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    environment |= {"HOME": str(home), "LANG": "C.UTF-8", "TERM": "xterm"} | (env or {})
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], asyncio.subprocess.PIPE) | streams
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "cutcard_tools", "play", *arguments, env=environment, **streams
    )
    try:
        async with asyncio.timeout(PATIENCE_S):
            yield process
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


@asynccontextmanager
async def at_a_terminal(home, *arguments, env=None):
    """`playing` at a terminal. Gives the process, its keyboard's descriptor, and a reader of its screen."""
    keyboard, terminal = pytest.importorskip("pty").openpty()
    screen, env = asyncio.StreamReader(), {"PROMPT_TOOLKIT_NO_CPR": "1"} | (env or {})
    transport, _ = await asyncio.get_running_loop().connect_read_pipe(
        lambda: asyncio.StreamReaderProtocol(screen), os.fdopen(keyboard, "rb", 0)
    )
    try:
        async with playing(home, *arguments, env=env, stdin=terminal, stdout=terminal) as process:
            yield process, keyboard, screen
    finally:
        transport.close()
        os.close(terminal)


@pytest.fixture(name="play_here")
def playing_here(venue, tmp_path, monkeypatch, capsys):
    """The command in a thread, at the same home as `playing`: starting an interpreter takes most of a second."""
    for name in [name for name in os.environ if name.startswith(("CUTCARD_", "XDG_", "LC_"))]:
        monkeypatch.delenv(name)
    for name, value in {"HOME": str(tmp_path), "LANG": "C.UTF-8", "CUTCARD_SERVER": venue.url}.items():
        monkeypatch.setenv(name, value)
    app = typer.Typer()
    app.command()(play)

    def main(arguments):
        with suppress(SystemExit):
            app(arguments)

    async def run(typed, *arguments):
        with io.BufferedReader(io.BytesIO(typed)) if isinstance(typed, bytes) else typed as source:
            monkeypatch.setattr("cutcard_tools.terminal.play.piped.standard_input", lambda: source)
            await asyncio.wait_for(asyncio.to_thread(main, arguments), PATIENCE_S)
        return capsys.readouterr()

    return run


async def until(output, text):
    return (await output.readuntil(text.encode())).decode()


async def test_two_people_on_one_machine_play_through_pipes_and_one_resumes(venue, tmp_path, play_here, monkeypatch):
    async with playing(tmp_path, venue.url, "--name", "ada", "--practice", "--seats", "2") as ada:
        link = re.search(r"Invite link: (\S+)", await until(ada.stdout, "deck: 52 cards"))[1]
        reading, writing = os.pipe()
        bo = asyncio.create_task(play_here(open(reading, "rb"), link, "--name", "bo"))  # noqa: SIM115
        with open(writing, "wb", 0) as typed:
            await until(ada.stdout, "bo sits down in seat 1.\n")
            ada.stdin.write(b"\xef\xbb\xbfdeal 2\r\n\xff\r\n" + b"x" * 40_000 + b"\r\nplay 3c\r\n")
            told = await until(ada.stdout, "Your hand: 5♣\n")
            assert "Your hand: 3♣ 5♣" in told and "Line 2 is skipped" in told and "Line 3 is skipped" in told
            assert "2♣" not in told and "no command" not in told
            typed.write(b"hand\n")
        told, _ = await bo
        assert "Your hand: 2♣ 4♣" in told and "ada plays 3♣." in told and "Your place is kept" in told
        assert [file.stat().st_mode & 0o077 for file in tmp_path.glob("**/seats/*")] == [0, 0]

        monkeypatch.setenv("LC_ALL", "C")
        told, errors = await play_here(b"leave\ndraw\n", link[-8:].lower(), "--name", "bo")
        assert "in seat 1" in told and "Your hand: 2c 4c\n" in told and told.isascii()
        assert (errors, len(list(tmp_path.glob("**/seats/left-*"))), len(list(tmp_path.glob("**/seats/*")))) == (
            "",
            1,
            2,
        )

        await venue.restart()
        assert "The connection is away" in await until(ada.stdout, "Connected again.")
        ada.send_signal(signal.SIGINT)
        assert b"Your place is kept" in await ada.stdout.read()
        assert (await ada.wait(), await ada.stderr.read()) == (0, b"")


async def test_at_a_terminal_an_event_does_not_break_the_line_being_typed(venue, tmp_path):
    ada = await (await venue.client()).create("ada", practice=True, listed=True)
    arguments = ["--quick", "--server", venue.url, "--name", "bo"]
    async with at_a_terminal(tmp_path, *arguments, env={"NO_COLOR": "1"}) as (bo, keyboard, screen):
        await until(screen, "52 cards")
        os.write(keyboard, b"pla")
        await until(screen, "pla")
        await ada.deal(1)
        drawn = await until(screen, "╰───╯")
        assert "to you: 2♣" in drawn and not re.search(r"\x1b\[[0-9;]*\b[39][0-8]\b[0-9;]*m", drawn)
        os.write(keyboard, b"y 2\t")
        await until(screen, "c")
        os.write(keyboard, b"\r\x04")
        await ada.until(lambda: ada.view.piles.get("table") == ["2c"])
        await until(screen, "Your place is kept")
        assert await bo.wait() == 0


def test_a_seat_is_remembered_by_server_table_and_name(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_state_path", lambda name: tmp_path)
    SavedSeats("ws://localhost:1", "../ada", watching=False).remember("CODE", "secret")
    same = SavedSeats("ws://127.0.0.1:1", "../ada", watching=False)
    assert (same.token("CODE"), same.token("OTHER"), same.latest_table()) == ("secret", None, "CODE")
    others = [
        ("ws://localhost:2", "../ada", False),
        ("ws://localhost:1", "bo", False),
        ("ws://localhost:1", "../ada", True),
    ]
    assert [SavedSeats(server, name, watching=watching).token("CODE") for server, name, watching in others] == [
        None
    ] * 3
    next(tmp_path.glob("seats/*")).write_bytes(b"\xff")
    assert same.token("CODE") is None


async def test_what_stops_play_is_one_line(venue, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("platformdirs.user_state_path", lambda name: tmp_path)

    async def failure(*arguments, **options):
        with pytest.raises(SystemExit) as stop:
            await asyncio.to_thread(play, *arguments, **{"name": "cy", "server": venue.url} | options)
        (line,) = capsys.readouterr().err.splitlines()
        return f"{stop.value.code} {line}"

    ada, _ = await venue.tables(2, listed=True)
    await asyncio.to_thread(play, server=venue.url, show_list=True)
    assert capsys.readouterr().out == f"{ada.code}  0 of 2 seats free, standard pack, hosted by ada\n"
    assert re.match("1 .*ZZZZZZZZ", await failure("ZZZZZZZZ"))
    assert re.match("1 .*--watch", await failure(ada.code))
    assert re.match("1 .*no listed table", await failure(quick=True))
    assert re.match("2 .*--seats is for a new table", await failure(ada.code, seats=4))
    assert re.match("2 .*no address", await failure("ftp://cards"))
    await venue.stop()
    assert re.match("1 .*cannot reach.*cutcard serve", await failure())


async def test_flags_open_a_game_with_bots_and_piped_actions_wait_for_their_turns(play_here):
    options = [word for pair in ("pause_s=0", "bot_s=0.0", "auto_muck=TRUE", "hands=1") for word in ("--option", pair)]
    told, errors = await play_here(b"fold\nfold\n", "--game", "holdem", "--bots", "7", "--name", "ada", *options)
    assert errors == "" and "bot 7 sits down in seat 7." in told
    assert re.search(r"Your turn \(pot \d+, chips 1000\): fold, call \d+.*\nYou fold.\n", told)
    assert told.count("The game is over.") == 2


async def test_a_wrong_game_flag_is_one_line(play_here, venue):
    (free,) = await venue.tables(1)
    for flags, cause in {
        "--bots 2": "--bots needs a game",
        "--game holdem --option clock_s": "NAME=VALUE",
        "--game pinochle --bots 4": "room for 3 bots",
        "--bot random": "a bot needs a game",
        f"{free.link} --bot random": "this table has none",
    }.items():
        (line,) = (await play_here(b"", *flags.split())).err.splitlines()
        assert cause in line
    await free.look()
    assert free.seq == 0


async def test_two_copies_of_a_bot_take_two_seats_and_give_them_up(play_here, venue, tmp_path):
    (file := tmp_path / "tight.py").write_text("def bot(turn):\n    return 1 / 0\n")
    host = await (await venue.client()).create("ada", watch=True, game="holdem", options=AT_ONCE | {"hands": 2})
    runs = await asyncio.gather(*(play_here(b"", host.link, "--bot", str(file)) for _ in range(2)))
    told = "".join(run.out for run in runs)
    assert "You are tight, in seat 0" in told and "You are tight (2), in seat 1" in told
    assert "tight: ZeroDivisionError" in told and "You fold." in told and "Hand 2" in told
    assert [person.name for person in (await host.look()).people] == ["ada"]


WAITING = {"game": "holdem", "options": {"manual_start": True, "max_buy_in": 2000}}


async def test_a_name_comes_back_to_its_chips_and_another_name_does_not_get_them(play_here, venue, tmp_path):
    (ada,) = await venue.tables(1, **WAITING)
    await play_here(b"leave\n", ada.link, "--name", "bo", "--buy-in", "1500")
    await play_here(b"", ada.link, "--name", "cy")
    await play_here(b"", ada.link, "--name", "bo")
    assert {row.name: row.chips for row in (await ada.ledger()).players} == {"ada": 1000, "bo": 1500, "cy": 1000}
    assert [file.stat().st_mode & 0o077 for file in tmp_path.glob("**/cutcard/player")] == [0]


async def test_a_seats_link_moves_it_and_a_moved_seat_is_not_taken_back(play_here, venue):
    (phone,) = await venue.tables(1, **WAITING)
    await play_here(b"", phone.seat_link)
    told, _ = await play_here(b"link seat\n", phone.seat_link)
    with pytest.raises(PlaceMoved):
        await (await venue.client()).join(phone.seat_link)
    laptop = await (await venue.client()).join(re.search(r"\S+#\S+", told)[0], move=True)
    for _ in range(2):
        assert "moved to another device" in (await play_here(b"", phone.link, "--name", "ada")).err
    await laptop.look()


async def test_a_token_moves_the_seat_and_goes_on_working_only_here(play_here, venue, tmp_path, capsys):
    (phone,) = await venue.tables(1, **WAITING)
    for _ in range(2):
        assert "You are ada, in seat 0" in (await play_here(b"", "--token", phone.token)).out
    with pytest.raises(PlaceMoved):
        await (await venue.client()).join(phone.seat_link)
    await asyncio.to_thread(export, phone.seat_link)
    assert json.loads(capsys.readouterr().out.splitlines()[0])["place"] == 0
    async with playing(tmp_path, phone.seat_link, "--bot", "random") as bot:
        assert "You are ada, in seat 0" in await until(bot.stdout, "Invite")


async def test_a_seat_stays_its_owners_when_lent_to_a_bot_or_when_it_cannot_be_saved_here(play_here, venue, tmp_path):
    (phone,) = await venue.tables(1, **WAITING)
    (tmp_path / ".local").touch()
    assert "has not moved here" in (await play_here(b"", phone.seat_link)).err
    (tmp_path / ".local").unlink()
    async with playing(tmp_path, "--server", venue.url, "--token", phone.token, "--bot", "random") as bot:
        await until(bot.stdout, "Invite")
        assert (await (await venue.client()).join(phone.seat_link)).seat == 0
        await bot.wait()


async def test_a_crashed_bot_comes_back_to_its_seat(venue, tmp_path):
    (ada,) = await venue.tables(1, **WAITING)
    for _ in range(2):
        async with playing(tmp_path, ada.link, "--bot", "random") as bot:
            assert "You are random bot, in seat 1" in await until(bot.stdout, "Invite")
        await ada.access("locked")


async def test_two_crashed_bots_with_one_file_name_return_to_their_own_seats(venue, tmp_path):
    host = await (await venue.client()).create("ada", watch=True, seats=2, **WAITING)
    for folder in "ab":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "bot.py").write_text("def bot(turn):\n    return turn.default\n")
    for file, seat in (("a/bot.py", 0), ("b/bot.py", 1), ("a/../b/bot.py", 1)):
        async with playing(tmp_path, host.link, "--bot", tmp_path / file) as bot:
            assert f", in seat {seat}" in await until(bot.stdout, "Invite")


async def test_a_seats_own_record_is_exported_by_its_bot_or_name_even_after_the_bot_has_left(play_here, venue, capsys):
    async def exported(**flags):
        await asyncio.to_thread(export, host.link, **flags)
        return capsys.readouterr().out

    host = await (await venue.client()).create("ada", watch=True, game="holdem", options=AT_ONCE | {"hands": 1})
    await host.add_bot()
    told = (await play_here(b"", host.link, "--bot", "random")).out
    assert f"cutcard export {host.link} --bot random\n" in told and not (await host.look()).person(1)
    cards = "".join(card.code for card in parse_cards(re.search(r"You get (.*)\.", told)[1]))
    assert cards in await exported(bot="random", format="phh")
    public = await exported(format="phh")
    assert (cards in public) == (f" sm {cards}" in public)  # Now and then the bot reaches a showdown, and shows.
    assert json.loads((await exported(bot="random")).splitlines()[0])["place"] == 1
    await play_here(b"", host.link, "--name", "bo", "--seat", "4")
    assert json.loads((await exported(name="bo")).splitlines()[0])["place"] == 4
    await play_here(b"", host.link, "--name", "cy", "--watch")
    assert json.loads((await exported(name="cy")).splitlines()[0])["place"] >= 100
    with pytest.raises(SystemExit):
        export(host.link, bot="house")
    assert "no such seat is saved" in capsys.readouterr().err


async def test_a_watcher_takes_a_seat_and_stays_the_host(play_here):
    flags = ["--watch", "--game", "holdem", "--option", "max_buy_in=2000", "--name", "ada"]
    told, errors = await play_here(b"seat 3 with 1,200\nlock\nlook\n", *flags)
    assert errors == "" and "You sit down in seat 3." in told and "The table is locked" in told
    assert re.search(r"3 ada \(you\) +1200", told) and told.endswith("--name ada\n")


async def test_a_newcomer_sits_down_once_admitted(play_here, venue):
    (ada,) = await venue.tables(1, **WAITING)
    await ada.access("approve")
    assert "until the host admits you" in (await play_here(b"", ada.link, "--name", "bo")).out
    reading, writing = os.pipe()
    bo = asyncio.create_task(play_here(open(reading, "rb"), ada.link, "--name", "bo"))  # noqa: SIM115
    with open(writing, "wb", 0):
        await ada.until(lambda: ada.view.person(100).present)
        await ada.admit(100)
        await ada.until(lambda: [person.place for person in ada.view.people] == [0, 1])
    assert "You sit down in seat 1." in (await bo).out


async def test_a_watcher_gets_a_seat_that_is_still_in_a_hand_when_the_hand_ends(venue, tmp_path):
    tables = await venue.tables(3, game="holdem", options=AT_ONCE | {"players": 3})
    await tables[0].until(lambda: tables[0].turn)
    await tables[2].leave()
    async with playing(tmp_path, tables[0].link, "--name", "dee", "--watch") as dee:
        dee.stdin.write(b"seat\n")
        await until(dee.stdout, "No seat is free during this hand")
        await tables[0].act("fold")
        await until(dee.stdout, "You sit down in seat 2.")
        await until(dee.stdout, "stops watching.")
