"""A slip in a game stops its own table at most, and whatever was stored can be read and sent again."""

import os
import signal
import sys
from pathlib import Path

import msgspec
import pytest

import cutcard_client
from cutcard import events
from cutcard_server.engine import facts
from cutcard_server.engine.plugin import faults, hangs
from cutcard_server.games import Options
from cutcard_server.journal import entries
from cutcard_server.store import Writes
from cutcard_server.store.memory import MemoryStore
from tests.support import slipping_game
from tests.support.games import AT_ONCE, install
from tests.support.matches import BOTH_WAYS
from tests.support.slipping_game import SURROGATE, Slipping, Text

TARGET = "tests.support.slipping_game:Slipping"

IMPATIENT_COMMAND = """
import sys
if "match" in sys.orig_argv:
    from cutcard_tools.bots import messages
    messages.LOAD_S = 1
"""

needs_signals = pytest.mark.skipif(sys.platform == "win32", reason="signals")


@pytest.fixture(autouse=True)
def slipping(monkeypatch):
    install(monkeypatch, "slipping", TARGET)
    slipping_game.hung.clear()
    yield
    hangs._latest.clear()
    faults.log_once.cache_clear()


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(faults, "STEP_S", 0.15)
    monkeypatch.setattr(faults, "IMPORT_S", 0.15)


async def played(client, at="", slip=""):
    """The table after seat 0 and a house bot have each had a turn, or after it has stopped."""
    table = await client.create("ada", game="slipping", options=AT_ONCE | {"at": at, "slip": slip})
    await table.add_bot()
    await table.until(lambda: table.turn or table.view.state.stopped)
    if table.turn:
        await table.act("pass")
        await table.until(lambda: table.view.state.turn >= 3 or table.view.state.stopped)
    return table


async def check_that_it_reads_back(venue, table):
    state = table.view.state
    await venue.restart()
    for codec in ("json", "msgpack"):
        wire = await venue.wire(codec)
        seen = (await wire.ok("join", table=table.code, name="eve", watch=True))["view"]["state"]
        assert (seen["turn"], seen["stopped"]) == (state.turn, state.stopped)
        await wire.ok("record", table=table.code)


PLACES = ["begin", "act", "legal", "default", "public"]
STOPPING = [
    *((place, "exit") for place in PLACES),
    *(("act", slip) for slip in ("interrupt", "cancel", "refusal")),
    *(("felt", slip) for slip in ("surrogate", "packet=1.0", "huge chips", "fewer seats", "unreadable")),
    *(("public", slip) for slip in ("surrogate map", "huge number", "deep")),
    *(("legal", slip) for slip in ("surrogate legal", "huge legal", "step=0")),
]
HARMLESS = [
    ("default", "spoils legal"),
    *(("felt", slip) for slip in ("up=0", "up=1", "up=None", "packet=True", "numbers", "move", "text")),
    *(("felt", slip) for slip in ("button", "chips", "field")),
    ("public", "odd public"),
    ("legal", "odd legal"),
    ("default", "odd action"),
    ("bot", "odd action"),
]


@pytest.mark.parametrize(("at", "slip"), STOPPING)
async def test_a_slip_stops_its_own_table(venue, at, slip):
    other, table = await played(await venue.client()), await played(await venue.client(), at, slip)
    assert "its rules raised" in table.view.state.stopped
    await other.act("pass")
    await check_that_it_reads_back(venue, table)


@pytest.mark.parametrize("slip", ["exit", "value error", "spoils turn", pytest.param("hang", marks=needs_signals)])
async def test_a_failing_bot_costs_a_default_action(venue, impatient, caplog, slip):
    table = await played(await venue.client(), "bot", slip)
    for _ in range(2 * hangs.HANGS):
        await table.act("pass")
        await table.until(lambda: table.turn)
    bots = [each for each in await table.record() if isinstance(each, events.Acted) and each.by == 1]
    assert len(bots) == 1 + 2 * hangs.HANGS and all(each.auto for each in bots)
    assert len(slipping_game.hung) == (hangs.HANGS if slip == "hang" else 0)
    assert "the house bot of slipping failed" in caplog.text
    await check_that_it_reads_back(venue, table)


@pytest.mark.parametrize(("at", "slip"), HARMLESS)
async def test_a_value_with_a_plain_meaning_plays(venue, at, slip):
    table = await played(await venue.client(), at, slip)
    assert table.view.state.stopped is None
    if slip.startswith("up="):
        assert all(table.pile("table")) == any(table.pile("table")) == (slip == "up=1")
    await check_that_it_reads_back(venue, table)


@pytest.mark.parametrize("at", ["options", "pack", "stake"])
async def test_a_slip_while_creating_is_a_refusal(venue, at):
    wire = await venue.wire()
    for slip in ("exit", "interrupt", "cancel", "refusal", "value error"):
        reply = await wire.ask("create", name="ada", game="slipping", options={"at": at, "slip": slip})
        assert reply["code"] in ("unavailable", "bad_message") and "dealer failed" not in reply["message"]
    await wire.ok("create", name="ada", game="slipping")


async def test_a_slip_while_creating_is_logged_with_its_line_but_only_once(venue, caplog):
    wire = await venue.wire()
    for _ in range(3):
        await wire.ask("create", name="ada", game="slipping", options={"at": "stake", "slip": "exit"})
    (logged,) = caplog.messages
    assert "slipping could not start: its rules raised SystemExit" in logged and "slipping_game.py" in logged


async def test_a_field_with_a_wrong_value_is_named_and_the_value_is_not(venue):
    table = await played(await venue.client(), "felt", "unreadable")
    assert table.view.state.stopped == "its rules raised ValidationError: a wrong value in the field count"


def install_variant(monkeypatch, request, defaults=(), config=None, **attributes):
    """Install `Slipping` as `variant`, with other class attributes or other options."""
    base = slipping_game.SlipOptions
    options = msgspec.defstruct("Other", defaults, bases=(base,), frozen=True, kw_only=True, **config or {})
    kind = msgspec.defstruct("Variant", [("options", options)], bases=(Slipping,), namespace=attributes, kw_only=True)
    name = f"Variant{abs(hash(request.node.nodeid))}"
    monkeypatch.setattr(slipping_game, name, kind, raising=False)
    install(monkeypatch, "variant", f"{slipping_game.__name__}:{name}")


@pytest.mark.parametrize(
    "variant",
    [
        {"defaults": [("word", str, SURROGATE)]},
        {"defaults": [("size", int, 2**70)]},
        {"defaults": [("clock_s", float | None, None)]},
        {"defaults": [("pause_s", float, float("nan"))]},
        {"defaults": [("chips", float, 0.5)]},
        {"seats": range(13, 20)},
        {"seats": range(0)},
        {"seats": 4},
    ],
)
async def test_a_game_that_cannot_be_described_is_neither_listed_nor_created(venue, monkeypatch, request, variant):
    install_variant(monkeypatch, request, **variant)
    for codec in ("json", "msgpack"):
        wire = await venue.wire(codec)
        names = [each["game"] for each in (await wire.ok("games"))["games"]]
        assert "holdem" in names and "variant" not in names
        assert "cannot start" in await wire.refused("unavailable", "create", name="ada", game="variant")


@pytest.mark.parametrize(
    ("title", "shown"), [(SURROGATE, "?"), (Text("Snap"), "Snap"), (5, "variant"), ("x" * 999, "x" * 200)], ids=range(4)
)
async def test_any_title_is_listed(venue, monkeypatch, request, title, shown):
    install_variant(monkeypatch, request, title=title)
    assert {each.game: each.title for each in await (await venue.client()).games()}["variant"] == shown


async def test_options_that_omit_their_defaults_still_give_the_dealer_its_own(venue, monkeypatch, request):
    install_variant(monkeypatch, request, config={"omit_defaults": True})
    ada, _ = await venue.tables(2, game="variant", options={"pause_s": 0})
    await ada.until(lambda: ada.turn)
    assert set(Options.__struct_fields__) <= set(ada.view.options)


@pytest.mark.parametrize("slip", ["exit", "value error", pytest.param("hang", marks=needs_signals)])
async def test_a_slip_on_import_spoils_only_that_game(venue, monkeypatch, tmp_path, impatient, slip):
    module = f"slips_on_import_{slip.replace(' ', '_')}"
    (tmp_path / f"{module}.py").write_text(f"from {slipping_game.__name__} import FAULTS\nFAULTS[{slip!r}]()")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr("cutcard_server.engine.plugin.registry._installed", lambda only={}: only)
    monkeypatch.setattr("cutcard_server.engine.plugin.registry._bundled", dict)
    install(monkeypatch, "slipping", TARGET)
    install(monkeypatch, "broken", f"{module}:Game")
    client = await venue.client()
    for _ in range(2):
        assert [each.game for each in await client.games()] == ["slipping"]
        with pytest.raises(cutcard_client.Unavailable, match="cannot be loaded"):
            await client.create("ada", game="broken")
    assert len(slipping_game.hung) == (slip == "hang")


@needs_signals
async def test_a_listing_that_hangs_does_so_once(venue, monkeypatch, request, impatient):
    install_variant(monkeypatch, request, [("at", str, "options"), ("slip", str, "hang")])
    monkeypatch.setattr(faults, "IMPORT_S", 10)
    client = await venue.client()
    for _ in range(2):
        assert "variant" not in [each.game for each in await client.games()]
    assert len(slipping_game.hung) == 1


@needs_signals
async def test_a_game_that_keeps_hanging_gets_no_new_tables_for_a_while(venue, impatient, monkeypatch):
    other, wire = await played(await venue.client()), await venue.wire()
    for _ in range(2):
        await wire.refused("unavailable", "create", name="ada", game="slipping", options={"at": "pack", "slip": "hang"})
    assert len(slipping_game.hung) == 1
    for at in ("begin", "act"):
        table = await played(await venue.client(), at, "hang")
        assert "took longer than" in table.view.state.stopped
    with pytest.raises(cutcard_client.Unavailable, match="too long"):
        await table.start()
    assert "too long" in await wire.refused("unavailable", "create", name="ada", game="slipping")
    await other.act("pass")
    monkeypatch.setattr(hangs, "REMEMBERED_S", 0)
    await wire.ok("create", name="ada", game="slipping")


@pytest.fixture
def installed_for_commands(tmp_path, monkeypatch):
    (info := tmp_path / "slipping-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: slipping\nVersion: 1\n")
    (info / "entry_points.txt").write_text(f"[cutcard.games]\nslipping = {TARGET}\n")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path), str(Path(__file__).parents[2])]))


@pytest.mark.slow
@BOTH_WAYS
@pytest.mark.parametrize(
    ("slip", "error"),
    [
        ("exit", "SystemExit"),
        ("value error", "ValueError"),
        ("interrupt", "KeyboardInterrupt"),
        ("cancel", "CancelledError"),
    ],
)
def test_a_match_blames_a_game_that_raises_in_one_line(cutcard, installed_for_commands, way, slip, error):
    done = cutcard("match", "slipping", "random", "random", "--option", "at=act", "--option", f"slip={slip}", *way)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1), done.stderr
    assert f"the game stopped: its rules raised {error}" in done.stderr


@pytest.mark.slow
def test_a_match_blames_a_game_that_hangs_in_one_line(cutcard, tmp_path, installed_for_commands):
    (tmp_path / "sitecustomize.py").write_text(IMPATIENT_COMMAND)
    done = cutcard("match", "slipping", "random", "random", "--option", "at=act", "--option", "slip=hang")
    assert (done.returncode, done.stdout, done.stderr) == (1, "", "cutcard: the game stopped: its rules hang\n")


@needs_signals
@pytest.mark.slow
async def test_the_command_outlives_a_hang_and_then_obeys_sigterm(serve_process, installed_for_commands):
    server = serve_process("--memory")
    async with cutcard_client.connect(server.url) as client:
        assert (await played(client, "act", "hang")).view.state.stopped == "its rules took longer than 2 s"
    server.process.send_signal(signal.SIGTERM)
    assert server.process.wait(20) == 0


@pytest.mark.parametrize("up", [0, 1, None, ""])
async def test_a_deal_that_the_last_release_stored_with_odd_values_reads_back(up):
    deal = facts.Dealt(99, True, [facts.DealtPile("hand:0", [0], up, 0, 0)])
    await (store := MemoryStore()).commit(
        Writes(entries=[("A", 1, 0, entries.encode_with_checksum(entries.Entry([deal])))])
    )
    plain = facts.Dealt(99, True, [facts.DealtPile("hand:0", [0], bool(up), 0, 0)])
    assert [each async for each in entries.facts_between(store, "A", 0, 1)] == [(1, plain, None)]
