"""A refusal names the way out, and has the exit status that the docs give."""

import asyncio

import pytest
from typer.testing import CliRunner
from websockets.asyncio.server import serve

from cutcard.codecs import JSON
from cutcard.errors import BadMessage, CutcardError
from cutcard_client import Unreachable
from cutcard_client.network.dialing import dial
from cutcard_server.games import LocalTable
from cutcard_server.network.addresses import public_origin
from cutcard_tools.cli.app import app
from cutcard_tools.records.reading import read_record


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--game poker", "no game 'poker'"),
        ("--game hearts --seats 3", "hearts is for 4 seats"),
        ("--game holdem --option bigblind=2", "no option 'bigblind'"),
    ],
)
async def test_load_takes_a_wrong_game_for_a_wrong_command_line(cutcard, venue, flags, cause):
    done = await asyncio.to_thread(cutcard, "load", venue.url, "--tables", 1, *flags.split())
    assert (done.returncode, cause in done.stderr, "bad_message" in done.stderr) == (2, True, False), done.stderr


def test_a_public_address_without_a_scheme_is_told_to_add_one():
    with pytest.raises(ValueError, match="add https://"):
        public_origin("x.example")


async def test_a_proxy_without_its_dealer_is_recognised():
    async with serve(None, "127.0.0.1", 0, process_request=lambda connection, _: connection.respond(502, "")) as proxy:
        with pytest.raises(Unreachable, match=r"HTTP 502; .* the dealer behind it is probably not running"):
            await dial(f"ws://127.0.0.1:{proxy.sockets[0].getsockname()[1]}", JSON)


def test_play_given_an_entrants_link_points_to_enter():
    done = CliRunner().invoke(app, ["play", f"http://127.0.0.1:8766/#{'3f' * 16}", "--bot", "random"])
    assert done.exit_code == 2 and "cutcard enter" in done.output


@pytest.mark.parametrize("name", ["hands.PHHS", "hands.txt"])
def test_a_hand_history_cannot_be_verified(tmp_path, name):
    (tmp_path / name).write_text('[1]\nvariant = "NT"\n')
    with pytest.raises(CutcardError, match=r"hand history, .* cannot be verified"):
        read_record(str(tmp_path / name))


def test_a_game_for_one_number_of_seats_names_it_once():
    with pytest.raises(BadMessage, match="hearts is for 4 seats"):
        LocalTable("hearts", 3)
