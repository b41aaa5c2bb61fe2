"""protocol.md, with the tables of options that it links to, is true and leaves nothing out."""

import json
import re
from pathlib import Path

import jsonschema
import msgspec
import pytest

from cutcard.codecs import COMMANDS, ENTRIES, MESSAGES
from cutcard.errors import Refusal
from cutcard.events import Step, Words
from cutcard.limits import Limits
from cutcard.replies import CloseCode, GameListing, LedgerRow, Listing, Payment
from cutcard.schema import schema
from cutcard.turns import GameState, Legal, Standing, TournamentState
from cutcard.view import View
from cutcard_server.engine.play.options import ADJUSTABLE
from cutcard_server.engine.plugin.registry import new_game
from cutcard_server.games import Options, find_game, game_names

ROOT = Path(__file__).parent.parent
PAGE = (ROOT / "protocol.md").read_text(encoding="utf-8")

PARTS = [Step, Words, View, Listing, GameListing, GameState, Legal, TournamentState, Standing, LedgerRow, Payment]
STORY = [
    (name, arrow, json.loads(frame))
    for block in re.findall(r"```wire\n(.*?)```", PAGE, re.DOTALL)
    for name, arrow, frame in (line.split(maxsplit=2) for line in block.splitlines())
]


def matches(shown, real, names):
    """`…` is anything, and `abc…` is the same value each time that it appears."""
    if isinstance(shown, str) and shown.endswith("…"):
        return shown == "…" or names.setdefault(shown, real) == real
    if isinstance(shown, dict) and isinstance(real, dict):
        keys = shown.keys() - {"…"}
        same_keys = keys <= real.keys() if "…" in shown else keys == real.keys()
        return same_keys and all(matches(shown[key], real[key], names) for key in keys)
    if isinstance(shown, list) and isinstance(real, list):
        return len(shown) == len(real) and all(matches(*pair, names) for pair in zip(shown, real, strict=True))
    return shown == real and type(shown) is type(real)


@pytest.mark.parametrize("codec", ["json", "msgpack"])
async def test_the_examples_replay_and_fit_the_schema(venue, codec):
    validator = jsonschema.Draft202012Validator(schema())
    wires, names = {}, {}
    for (name, arrow, shown), (_, _, following) in zip(STORY, [*STORY[1:], STORY[0]], strict=True):
        wire = wires[name] = wires.get(name) or await venue.wire(codec)
        if arrow == ">":
            sent = {key: names.get(value, value) if isinstance(value, str) else value for key, value in shown.items()}
            if following["type"] == "cuts_called":  # Its reply has to wait for the cut.
                await wire.send(**sent)
                continue
            reply = await wire.ask(**sent)
            assert validator.is_valid(sent) == (reply.get("code") != "bad_message"), sent
            continue
        if shown["type"] in ("hello", "ok", "error"):
            real = next(frame for frame in reversed(wire.frames) if frame["type"] in ("hello", "ok", "error"))
            if real.get("id") != shown.get("id"):  # A cut's reply follows that of the command which waited for it.
                real = await wire.reply()
        else:
            while not any(event["seq"] == shown["seq"] for event in wire.events):
                await wire.receive()
            real = next(event for event in wire.events if event["seq"] == shown["seq"])
        assert matches(shown, real, names), (shown, real)
    for wire in wires.values():
        for frame in wire.frames:
            validator.validate(frame)


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_a_section_with_its_fields_and_an_example(name):
    section = re.search(rf"^### {name}\n(.*?)^##", PAGE, re.DOTALL | re.MULTILINE)[1]
    for field in set(COMMANDS[name].__struct_encode_fields__) - {"id", "if_seq"}:
        assert re.search(rf"`{field}[`?:]", section), field
    assert any(arrow == ">" and frame["type"] == name for _, arrow, frame in STORY)


@pytest.mark.parametrize("kind", [*(MESSAGES | ENTRIES).values(), *PARTS])
def test_each_message_and_its_fields_are_named(kind):
    tag = kind.__struct_config__.tag
    for word in [*kind.__struct_encode_fields__, *([tag] if tag else [])]:
        assert re.search(rf"`{word}[`?]", PAGE), word


def test_each_error_and_close_code_is_in_its_table():
    rows = "".join(line.split("|")[1] for line in PAGE.partition("## Errors and")[2].splitlines() if line[:1] == "|")
    assert [code for code in Refusal.by_code if f"`{code}`" not in rows] == []
    assert [code for code in CloseCode if str(code.value) not in rows] == []


def test_the_limits_are_listed_with_their_defaults():
    listed = re.findall(r"^\| `(\w+)` \| (\d+) \|", PAGE.partition("## Limits")[2], re.MULTILINE)
    assert {name: int(value) for name, value in listed} == msgspec.structs.asdict(Limits())


def listed_options(page):
    """The defaults under a page's heading "Options". One that is left to the game is 0 until a game sets it."""
    section = (ROOT / "docs" / page).read_text(encoding="utf-8").partition("\n## Options")[2].partition("\n#")[0]
    return {
        name: 0 if default == "the game's" else json.loads(default)
        for names, default in re.findall(r"^\| (`.*?) \| (.*?) \|", section, re.MULTILINE)
        for name in re.findall(r"`(\w+)`", names)
    }


def test_the_options_common_to_all_games_are_listed_with_their_defaults():
    assert listed_options("games.md") == msgspec.structs.asdict(Options())


@pytest.mark.parametrize("game", ["blackjack", "holdem", "pinochle"])
def test_each_games_options_are_listed_with_their_defaults(game):
    defaults = msgspec.structs.asdict(new_game(find_game(game), {}).options)
    assert listed_options("games.md") | listed_options(f"games/{game}.md") == defaults


def test_the_options_that_the_host_can_change_are_listed():
    section = PAGE.partition("### configure")[2].partition("###")[0]
    rows = re.findall(r"^\| ([^|]+) \| (`.*) \|", section, re.MULTILINE)
    listed = {game: tuple(re.findall(r"`(\w+)`", names)) for games, names in rows for game in re.findall(r"\w+", games)}
    assert listed["all"] == ADJUSTABLE
    for game in game_names():
        assert listed.get(game, ()) == find_game(game).adjustable_options


def test_the_schema_file_is_what_the_message_types_give():
    stored = json.loads((ROOT / "protocol.schema.json").read_text(encoding="utf-8"))
    assert stored == schema(), "run: python -m cutcard.schema > protocol.schema.json"
