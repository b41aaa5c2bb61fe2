"""`cutcard export`, `verify` and `replay`, on records of real rounds."""

import asyncio
import json
from types import SimpleNamespace

import msgspec
import pytest

from cutcard.errors import CutcardError
from cutcard.turns import random_bot
from cutcard_tools.cli.export import export
from cutcard_tools.cli.replay import replay
from cutcard_tools.cli.verify import verify
from cutcard_tools.records.reading import LINE_CHARS, read_record
from tests.support.games import AT_ONCE, play_out


@pytest.fixture
async def game(venue, capsys):
    """A finished round and one in play, with ada's record of them."""
    ada, bo = await venue.tables(2, name="åda ♥")
    await ada.deal(2)
    hand = ada.hand
    await ada.play(hand[0])
    await bo.say("well played")
    await ada.gather()
    await ada.deal(1)
    await asyncio.to_thread(export, ada.seat_link)
    record, errors = capsys.readouterr()
    assert errors == ""
    return SimpleNamespace(ada=ada, hand=hand, record=record)


@pytest.fixture
def run(tmp_path, capsys):
    """`run(verify, content)`: the output, and the one line of failure or None."""

    def run(command, content):
        (file := tmp_path / "record").write_bytes(content if isinstance(content, bytes) else content.encode())
        try:
            command(str(file))
        except CutcardError as error:
            return capsys.readouterr().out, str(error)
        except SystemExit as stop:
            assert stop.code == 1
            return tuple(capsys.readouterr())
        return capsys.readouterr().out, None

    return run


async def test_export_is_what_the_dealer_sends_and_unseats_nobody(game, venue):
    reply = await (await venue.wire()).ok("record", table=game.ada.code, token=game.ada.token, times=True)
    lines = [json.dumps(entry, separators=(",", ":"), ensure_ascii=False) for entry in reply["entries"]]
    assert game.record.splitlines() == lines
    assert len(await game.ada.draw()) == 1


async def test_without_a_token_export_gives_every_page_of_the_public_record(game, capsys, monkeypatch, run):
    monkeypatch.setattr("cutcard_server.journal.history.PAGE_EVENTS", 2)
    await asyncio.to_thread(export, game.ada.link)
    record, errors = capsys.readouterr()
    assert "public record" in errors and "link seat" in errors
    assert f'"{game.hand[0].code}"' in record and f'"{game.hand[1].code}"' not in record
    told, failure = run(verify, record)
    assert (told.splitlines()[-1], failure) == ("2 rounds: 1 uncut, 1 in play", None)


async def test_export_says_so_if_the_record_lacks_the_first_rounds(game, venue, capsys):
    late = await (await venue.client()).join(game.ada.code, watch=True)
    for table, lacks in ((game.ada, False), (late, True)):
        await asyncio.to_thread(export, table.seat_link)
        assert ("goes on from round 2" in capsys.readouterr().err) == lacks


async def test_verify_reads_standard_input_and_gives_a_verdict_for_each_round(game, tmp_path, monkeypatch, capsys):
    (file := tmp_path / "record").write_bytes(game.record.encode())
    monkeypatch.setattr("cutcard_tools.line_reader.standard_input", lambda: file.open("rb"))
    verify("-")
    told, errors = capsys.readouterr()
    assert errors == ""
    heads = [line for line in told.splitlines() if not line.startswith(" ")]
    assert heads == ["round 1: verified", "round 2: in play", "2 rounds: 1 verified, 1 in play"]


@pytest.mark.parametrize(
    ("create", "last", "own", "verdict"),
    [
        ({"practice": True}, "gather", True, "1 unchecked"),
        ({}, "gather", True, "1 uncut"),
        ({}, "gather", False, "1 uncut"),
        ({}, "look", True, "1 in play"),
    ],
)
async def test_a_record_that_proves_too_little_is_no_success(venue, cutcard, create, last, own, verdict):
    (ada,) = await venue.seated(1, **create)  # It sends no cut.
    await ada.ok("deal", count=2)
    await ada.ok(last)
    reply = await (await venue.wire()).ok("record", table=ada.table, **{"token": ada.token} if own else {})
    done = await asyncio.to_thread(cutcard, "verify", "-", input=json.dumps(reply))
    assert (done.returncode, done.stdout.splitlines()[-1]) == (3, f"1 round: {verdict}")


async def test_replay_tells_the_record_in_the_words_of_play(game, run):
    told, failure = run(replay, game.record)
    first, second = (f"{card:symbol}" for card in game.hand)
    assert failure is None and told.endswith("The record ends here.\n")
    assert f"You play {first}.\nYour hand: {second}\nplayer 1 says: well played\n" in told
    assert "round 1: verified" in told


async def test_a_file_saved_again_reads_the_same(game, tmp_path):
    def read(content):
        (file := tmp_path / "record").write_bytes(content)
        return read_record(str(file))

    expected = read(game.record.encode())
    texts = [game.record.replace("\n", ending) for ending in ("\r\n", "\r", " \t\n\n")] + [game.record.strip()]
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"):
        assert [read(text.encode(encoding)) for text in texts] == [expected] * len(texts), encoding


async def test_a_record_saved_as_other_json_reads_the_same_or_names_its_fault(game, tmp_path, run):
    def read(text, encoding="utf-8"):
        (file := tmp_path / "record").write_bytes(text.encode(encoding))
        return read_record(str(file))

    entries, expected = [json.loads(line) for line in game.record.splitlines()], read(game.record)
    for text in (
        json.dumps(entries),
        "\n" + json.dumps(entries, indent=2).replace("\n", "\r\n"),
        "[\n" + ",\n".join(game.record.splitlines()) + "\n]\n",
        "".join(json.dumps(entry, indent=2) + "\n" for entry in entries),
        json.dumps({"type": "ok", "id": 1, "entries": entries}),
        json.dumps({"entries": entries}, indent=1),
    ):
        assert read(text) == read(text, "utf-16") == expected
    assert "line 4: it is damaged JSON" in run(verify, "\n[\n{},\n{")[1]
    assert "entry 2: it is no entry" in run(verify, json.dumps([entries[0], 5]))[1]
    assert "nests too deeply" in run(verify, "[" * 100_000)[1]
    assert "is empty" in run(verify, "[]")[1]


async def test_a_record_with_a_false_proof_or_any_line_missing_fails(game, run):
    lines = game.record.splitlines(keepends=True)
    false = [game.record.replace(f'"{game.hand[1].code}"', '"X1"')]
    for record in false + ["".join(lines[:gone] + lines[gone + 1 :]) for gone in range(len(lines))]:
        told, failure = run(verify, record)
        assert "FAILED" in told and failure and run(replay, record)[1]


async def test_a_damaged_line_is_named(game, run):
    start = game.record.splitlines()[0].encode()
    damage = {
        start[:-9]: "damaged",
        b"[1]": "no entry",
        b'{"type":"end","seq":"1"}': "no entry",
        b'{"type":"end","seq":' + b"9" * 9000 + b"}": "",
        b"[" * 100_000: "nests too deeply",
        b"x" * (LINE_CHARS + 1): "longer than the limit",
        b'"caf\xe9"': "not UTF-8",
    }
    for line, cause in damage.items():
        for command in (verify, replay):
            failure = run(command, start + b"\n\n" + line)[1]
            assert "line 3: " in failure and cause in failure and len(failure) < 400


def test_an_empty_or_absent_file_fails(run, tmp_path):
    assert "is empty" in run(verify, "\N{BYTE ORDER MARK}\r\n")[1]
    with pytest.raises(CutcardError, match="cannot read"):
        verify(str(tmp_path))


async def test_escape_codes_in_a_record_never_reach_the_terminal(game, run):
    for text in ("well played", "player 1", "standard", '"table",', game.ada.code, game.hand[0].code, "gathered"):
        assert text in game.record
        record = game.record.replace(text, '"\\u001b[2J",' if text.startswith('"') else "\\u001b[2J")
        assert "\x1b" not in "".join(str(part) for command in (verify, replay) for part in run(command, record))


@pytest.mark.parametrize("name", ["holdem", "blackjack", "gin"])
async def test_a_games_record_without_words_replays_as_one_with_them(venue, run, name):
    options = AT_ONCE | {"hands": 1, "players": 2}
    (ada,) = await venue.tables(1, game=name, seats=2, options=options, practice=True, seed=1)
    await ada.add_bot()
    await play_out(ada, random_bot)
    entries = msgspec.to_builtins(await ada.record())
    record = "\n".join(map(json.dumps, entries))
    bare = "\n".join(json.dumps({key: entry[key] for key in entry if key != "words"}) for entry in entries)
    told, failure = run(replay, record)
    assert bare != record and "You get" in told and not failure
    assert run(replay, bare) == (told, failure)
