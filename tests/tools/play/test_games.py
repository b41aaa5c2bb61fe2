"""Refereed games at the terminal table: what is typed, told and drawn."""

import re
from pathlib import Path

import pytest
from msgspec.structs import replace

from cutcard.events import Dealt
from cutcard.turns import Action, GameState, Legal
from cutcard_client import Refreshed, Table
from cutcard_tools.output.style import Style, columns
from cutcard_tools.terminal.drawing.event_text import EventFormatter
from cutcard_tools.terminal.drawing.game_info import installed_game
from cutcard_tools.terminal.play.actions import read_action
from cutcard_tools.terminal.play.arguments import InputError
from cutcard_tools.terminal.play.completion import completions
from cutcard_tools.terminal.play.turns import TypedLine
from cutcard_tools.terminal.play.typed_history import TypedHistory
from tests.support.games import AT_ONCE, install
from tests.support.session import (
    panel_of,
    scene_of,
    seating,  # noqa: F401
)

FACING_A_BET = [Legal("fold"), Legal("call", 10, 10), Legal("raise", 20, 990)]
GIVING = [Legal("give", cards=["As", "Ah", "Kd", "Qs", "Ts"], count=4)]
EIGHTS = [Legal("look"), Legal("play", cards=["Qh"]), Legal("eight", cards=["8s", "8h"], choices=["clubs", "hearts"])]


@pytest.mark.parametrize(("line", "amount"), [("raise $40", 40), ("raise to 1,000", 1000)])
async def test_an_amount_may_be_typed_as_money(venue, line, amount):
    (ada,) = await venue.tables(1)
    state = GameState(**dict.fromkeys(GameState.__struct_fields__) | {"legal": [Legal("raise", 20, 1000)]})
    assert read_action(line, replace(ada.view, game="holdem", state=state)) == Action("raise", amount)


async def test_words_become_legal_actions_and_tab_offers_them(venue):
    (ada,) = await venue.tables(1)

    def view(game, legal):
        state = dict.fromkeys(GameState.__struct_fields__) | {"legal": legal, "to_act": 0}
        return replace(ada.view, game=game, state=GameState(**state))

    for game, legal, line, action in [
        ("holdem", FACING_A_BET, "CALL", Action("call", 10)),
        ("holdem", FACING_A_BET, "raise to 60", Action("raise", 60)),
        ("holdem", FACING_A_BET, "all in", Action("raise", 990)),
        ("holdem", FACING_A_BET[:2], "all-in", Action("call", 10)),
        ("pinochle", [Legal("pass"), Legal("bid", 250, 3000, 10)], "260", Action("bid", 260)),
        ("pinochle", GIVING, "pass As Ah Kd 10s", Action("give", cards=["As", "Ah", "Kd", "Ts"])),
        ("eights", EIGHTS, "queen of hearts", Action("play", cards=["Qh"])),
        ("eights", EIGHTS, "8s hearts", Action("eight", cards=["8s"], choice="hearts")),
    ]:
        assert read_action(line, view(game, legal)) == action
    for line in ("check", "raise", "raise 19", "raise 60 70", "call 5", "fold As", "10"):
        with pytest.raises(InputError, match="You may: "):
            read_action(line, view("holdem", FACING_A_BET))
    assert completions("", view("holdem", FACING_A_BET), 0, []) == ["fold", "call", "raise", "all in"]
    assert completions("pass As a", view("pinochle", GIVING), 0, []) == ["Ah"]
    assert completions("eight 8s ", view("eights", EIGHTS), 0, []) == ["clubs", "hearts"]


@pytest.mark.parametrize(
    ("game", "bots", "drawn", "said"),
    [
        ("holdem", 9, r"pot \d+", r"You (fold|check)\."),
        ("blackjack", 6, r"dealer (has|busts)", r"You bet 10\..*The dealer gets \w+ ##\."),
        ("pinochle", 3, r"(made|missed) the bid of \d+", r"bot 1 plays \w+[cdhs]\."),
        ("eights", 2, r"suit: \w+", r"You draw \w+[cdhs]\."),
    ],
)
async def test_a_hand_is_told_in_words_and_fits_a_small_plain_screen(venue, monkeypatch, game, bots, drawn, said):
    monkeypatch.syspath_prepend(Path(__file__).parents[3] / "examples" / "crazy_eights")
    install(monkeypatch, "eights", "crazy_eights:CrazyEights")
    options, style = AT_ONCE | {"hands": 1, "players": bots + 1}, Style(unicode=False)
    (ada,) = await venue.tables(1, game=game, seats=bots + 1, options=options, practice=True, seed=1)
    formatter = EventFormatter(scene_of(ada, style), ada.seq)

    def panel():
        text = panel_of(ada, style, 9)
        assert text.isascii() and len(text.splitlines()) <= 18 and max(map(columns, text.splitlines())) < 80, text
        return text

    for _ in range(bots):
        await ada.add_bot()
    async for turn in ada.turns():
        assert re.search(rf"\(9 s\)(:|\s+Type:) {turn.legal[0].action}", panel()) and "and more" not in panel()
        await ada.act(turn.default)
    assert re.search(drawn, panel()) and "The game is over." in panel()
    if installed_game(game).has_own_layout:
        ada.view.state.public.clear()
        ada.view.state.public["odd"] = "\x1b[2J"
        assert r"odd: \x1b[2J" in panel()
    await ada.leave()
    told = " ".join([line async for event in ada.events() for line in formatter.tell(event)])
    assert re.search(said, told) and told.count("-- Hand 1") == 1 and "no words" not in told, told


async def test_a_hand_of_holdem_ends_with_one_quiet_verdict(sit):
    ada, bo = await sit("ada", game="holdem", options=AT_ONCE | {"pause_s": 0.05}), await sit("bo")
    ada.types("deal 5", "raise 30")
    bo.types("fold")
    await ada.skips_to("At this table deal does not apply")
    await bo.skips_to("ada raises to 30.")
    await ada.skips_to("bo folds.")
    await ada.reads("You take back 20, uncalled.", "You win 20.")
    assert re.fullmatch(r"Shuffle of round 1: verified \(.+\)\.", await ada.skips_to("Shuffle"))
    await ada.reads("── Hand 2, button: bo ──")
    ada.types("sit out", "rebuy", "back")
    await bo.skips_to("ada sits out.")
    await bo.reads("ada will rebuy to 1,000 for the next hand.", "ada sits in again.")


async def test_a_late_answer_is_not_played_in_the_next_turn(sit):
    ada = await sit("ada", game="blackjack", options=AT_ONCE)
    await ada.table.until(lambda: ada.table.turn)
    first = ada.table.view.state.turn
    await ada.table.act("bet", 10)
    await ada.table.until(lambda: ada.table.turn)
    now = ada.table.view.state.turn
    ada.types(TypedLine(ada.table.turn.default.action, first))
    await ada.skips_to("Too late")
    assert ada.table.view.state.turn == now


async def test_a_referee_is_told_what_a_seat_does(sit):
    referee, bo = await sit("ref", referee=True), await sit("bo")
    bo.types("act bid 3 hearts Qh open=true")
    assert await referee.skips_to("bo bids") == "bo bids 3 Q♥ hearts open=True."


@pytest.mark.parametrize("honest", [True, False])
async def test_after_a_return_the_earlier_runs_round_is_checked_from_the_record(sit, monkeypatch, honest):
    first = await sit("ada")
    first.types("deal 2", "look")
    await first.skips_to("Table")
    if not honest:
        true_record = Table.record

        async def record(table):
            entries = await true_record(table)
            next(entry for entry in entries if isinstance(entry, Dealt)).steps[0].cards[0] = "X1"
            return entries

        monkeypatch.setattr(Table, "record", record)
    ada = await sit("ada", token=first.table.token)
    ada.types("gather", "deal 2", "gather")
    if not honest:
        assert await ada.skips_to("round") == "round 1: FAILED"
        await ada.reads("  the record does not lead to the table that you came back to")
        ada.session._verdicts.saw(Refreshed(seq=ada.table.seq))  # As after a long break.
        assert [each.status for each in await ada.session._verdicts.all(1)] == ["failed"]
        return
    assert await ada.skips_to("round") == "round 1: verified"
    await ada.reads("  checked from the record, which is the dealer's later word")
    assert await ada.skips_to("round") == "round 2: verified"
    assert (await ada.skips_to("")).startswith("  proved")


def test_history_lasts_in_a_private_file_without_tokens_or_chat(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_state_path", lambda name: tmp_path)
    for line in (
        "raise 60",
        "say hi",
        "/say hi",
        "/Whisper bo hi",
        "note x " + "a1" * 16,
        "http://x/t/CODE#short",
        "call",
    ):
        TypedHistory().store_string(line)
    assert list(TypedHistory().load_history_strings()) == ["call", "raise 60"]
    assert (tmp_path / "history").stat().st_mode & 0o077 == 0
