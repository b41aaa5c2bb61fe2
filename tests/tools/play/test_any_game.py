"""The terminal draws, tells and reads a game from what the game says of itself."""

import asyncio
import re
from random import Random

import pytest
from msgspec.structs import replace

from cutcard import commands
from cutcard.about import About, ActionText
from cutcard.display import Display, Label, Pile, Row, Scoreboard, ScoreRow, Trick
from cutcard.events import Announced
from cutcard.replies import GameListing
from cutcard.terminal_layout import TerminalLayout
from cutcard.turns import Action, Legal, random_bot
from cutcard_server.games import game_names
from cutcard_tools.output.style import Style, columns
from cutcard_tools.terminal.drawing.game_info import GameInfo, installed_game, listed_game
from cutcard_tools.terminal.play import verbs
from cutcard_tools.terminal.play.actions import read_action
from cutcard_tools.terminal.play.pauses import Pauses
from cutcard_tools.terminal.play.seating import PlayOptions, open_table, seats_for_bots
from cutcard_tools.terminal.play.turns import TypedLine
from cutcard_tools.terminal.play.typed_lines import parse_line
from tests.support.games import AT_ONCE, install, play_out
from tests.support.session import PATIENCE_S, panel_of, seating  # noqa: F401

PLAIN = Style(unicode=False)


def panel(table, **changes):
    return panel_of(table, PLAIN, **changes)


def typed(action):
    words = [action.action, action.amount, *(action.cards or []), action.choice]
    return " ".join(str(word) for word in words if word is not None)


async def hearts_with_bots(sit, **options):
    ada = await sit("ada", game="hearts", options=AT_ONCE | options, practice=True, seed=1)
    ada.types("bot", "bot", "bot")
    await ada.table.until(lambda: ada.table.turn)
    return ada


@pytest.mark.parametrize("name", [name for name in game_names() if installed_game(name).about.ends])
async def test_a_hand_at_the_largest_table_can_be_typed_and_fits_the_screen(venue, name):
    client, rng = await venue.client(), Random(1)
    (listing,) = [each for each in await client.games() if each.game == name]
    options, game = AT_ONCE | {"hands": 1}, listed_game(name, [listing])
    ada = await client.create("a rather long name", game=name, seats=listing.max_seats, options=options)
    for _ in range(listing.max_seats - 1):
        await ada.add_bot()

    def check_the_screen():
        text = panel(ada, game=game)
        assert len(text.splitlines()) <= 17 and max(map(columns, text.splitlines())) < 80, text
        assert "and more" not in text and not re.search(r"[{}\[\]]", text), text
        assert all(f"{card:short}" in text for card in ada.hand), text

    async for turn in ada.turns():
        check_the_screen()
        action = rng.choice(turn.legal).at_random(rng) if turn.legal[-1].max is None else turn.default
        line = parse_line(typed(action), ada.view, 0, game)
        assert read_action(line.text, ada.view, game) == action
        await ada.act(action)
    check_the_screen()


async def test_every_part_of_a_display_is_drawn_with_names_and_its_text_stays_text(venue):
    ada, _ = await venue.tables(2, game="gin", options=AT_ONCE)
    await ada.until(lambda: ada.view.state.hand)
    display = Display(
        centre=[Trick([1, 0]), Pile("stock", "Stock"), Pile("heap", "Heap", 1), Pile("heap", "All", spread=True)],
        status="{1} leads\x1b[2J",
        scoreboard=Scoreboard([[0], [1]], [ScoreRow("Score", [7, 12]), ScoreRow("Bags", [1])]),
        labels=[Label(1, "Beat {0}")],
        details=[Row("Meld", [["As", "Ks"], ["Qd"]], 0, "for 40"), Row("Last", [["2c", "3c"]], by=[1, 0])],
        trump="clubs",
    )
    piles = ada.view.piles | {"trick": ["Qh"], "stock": [None] * 3, "heap": ["2d", "9s"]}
    state = replace(ada.view.state, display=display, to_act=0, legal=[Legal("draw")], prompt="Answer {1}.")
    text = panel(ada, view=replace(ada.view, piles=piles, state=state))
    assert re.search(r"1 player 1 .*Score 12 +Qh led +Beat ada", text) and re.search(r"0 ada .*Score 7 .*Bags 1", text)
    for part in (
        r"trump clubs   player 1 leads\x1b[2J   Stock: 3 cards",
        "Heap (player 1): 9s (2 cards)   All: 2d 9s",
        "Meld (ada): As Ks | Qd  for 40   Last: 2c player 1, 3c ada",
        "Answer player 1. Type: draw",
    ):
        assert part in text


async def test_a_turn_taken_at_once_shows_who_has_yet_to_choose_and_tells_each_pass(sit):
    ada = await sit("ada", game="hearts", options=AT_ONCE, practice=True, seed=1)
    bo, cy = await sit("bo"), await sit("cy")
    ada.types("bot")
    await ada.table.until(lambda: ada.table.view.state.choosing == [0, 1, 2])
    assert len(re.findall("> [012] ", panel(ada.table))) == 3
    turn, cards = ada.table.view.state.turn, PLAIN.cards(ada.table.hand[:3])
    ada.types(TypedLine(f"pass {cards}", turn), TypedLine(f"pass {cards}", turn))
    await ada.skips_to("You have made your choice")
    assert f"You chose: pass {cards}. Waiting for bo and cy." in panel(ada.table)
    for person in (bo, cy):
        await person.table.act(person.table.turn.default)
    assert re.fullmatch(r"You pass \w+. \w+. \w+. to bo\.", await ada.skips_to("You pass"))
    await ada.reads("bo passes 3 cards to cy.", "cy passes 3 cards to bot 3.")
    assert re.fullmatch(r"bot 3 passes \w+. \w+. \w+. to you\.", await ada.skips_to("bot 3"))


async def test_the_host_is_offered_a_rematch_and_a_piped_action_does_not_wait_for_one(sit):
    ada = await hearts_with_bots(sit, target=1, manual_rematch=True)
    playing = asyncio.create_task(play_out(ada.table, random_bot))
    await ada.table.until(lambda: ada.table.view.state.winners)
    playing.cancel()
    assert re.search(r"wins? the game\. Type rematch to play again\.", panel(ada.table))
    ada.types("play 2c", "rematch")
    await ada.skips_to("The game has been won.")
    await ada.skips_to("A new game begins.")


async def test_rules_gives_the_games_words_and_this_tables_options(sit):
    ada = await sit("ada", game="hearts", options={"target": 50})
    ada.types("rules")
    await ada.skips_to("Hearts: ")
    await ada.reads(*installed_game("hearts").about.rules)
    assert (await ada.skips_to("")).startswith("At this table: Play to: 50; Pass three cards: yes;")


async def test_a_person_sees_the_whole_trick_until_enter_while_the_table_goes_on(sit, monkeypatch):
    monkeypatch.setattr("cutcard_server.games.kit.tricks.TRICK_PAUSE_S", 10)
    ada = await hearts_with_bots(sit, passing=False)
    paced = ada.session.paced = Pauses(ada.table)
    await ada.table.act(ada.table.turn.default)
    async with asyncio.timeout(PATIENCE_S):
        while not (paced.is_pausing and ada.table.turn):
            await asyncio.sleep(0.005)
    assert len(ada.session.scene(as_shown=True).view.piles["trick"]) == 4 > len(ada.table.view.piles.get("trick", []))
    paced.skip()
    ada.types("hand")
    await asyncio.wait_for(ada.skips_to("Your turn"), 5)
    await asyncio.wait_for(ada.session._caught_up(), 5)
    assert ada.session.scene(as_shown=True).view == ada.table.view


async def test_no_pause_uses_up_the_seats_clock(venue):
    for clock_s, pause_s in ((60, 2), (6, 0)):
        tables = await venue.tables(4, game="hearts", options=AT_ONCE | {"clock_s": clock_s})
        await (ada := tables[0]).until(lambda: ada.turn)
        assert Pauses(ada).pause_s(Announced(seq=ada.seq, text="look", pause_ms=2000)) == pause_s


async def test_a_hand_is_sorted_with_the_trumps_last(sit):
    ada = await sit("ada", game="euchre")
    view = ada.table.view
    view.piles["hand:0"] = ["Jd", "9h", "As", "Jh", "Ad", "Ah", "9c"]
    view.state = replace(view.state, display=Display(trump="hearts", top_trumps=["Jd", "Jh"]))
    assert ada.session.hand == ["9c", "Ad", "As", "9h", "Ah", "Jd", "Jh"]


async def test_an_action_hides_a_command_of_its_name_and_goes_by_its_button_too(venue):
    (ada,) = await venue.tables(1, game="gin")
    game = GameInfo("", About(actions={"open": ActionText(), "go_out": ActionText("Lay it down")}))
    assert parse_line("open", ada.view, 0, game) == verbs.ActionText("open")
    assert parse_line("/open", ada.view, 0, game) == commands.Access(access="open")
    view = replace(ada.view, state=replace(ada.view.state, legal=[Legal("go_out")]))
    assert {read_action(line, view, game) for line in ("go_out", "Go out", "lay it down")} == {Action("go_out")}


async def test_a_table_for_people_waits_for_a_rematch_and_bots_leave_the_partners_seat(venue):
    for for_people, given, expected in [
        (True, {}, (True, 12)),
        (True, {"pause_s": 1}, (True, 1)),
        (False, {}, (False, 4)),
    ]:
        client = await venue.client()
        options = PlayOptions(None, "ada", None, False, {"game": "pinochle", "options": given}, for_people=for_people)
        options.games = await client.games()
        table = await open_table(client, options, "a" * 32)
        assert (table.view.options["manual_rematch"], table.view.options["pause_s"]) == expected
    assert seats_for_bots(table, installed_game("pinochle").about, 3) == [1, 3, None]


PLUG_IN = """
from typing import ClassVar
from cutcard.about import About
from cutcard_server.games.hearts import GAME

class Mine(GAME):
    about: ClassVar[About] = About(ends=True, terminal="screen")
"""
LAYOUT = """
from cutcard.terminal_layout import Board, TerminalLayout

class LAYOUT(TerminalLayout):
    def board(self, view, state, public, place, style):
        return Board("My own", facts=[f"passing {public['passing']}"])
"""


async def test_a_plug_in_ships_a_layout_and_a_dealer_cannot_name_a_module(venue, tmp_path, monkeypatch):
    (package := tmp_path / "my_game").mkdir()
    (package / "__init__.py").write_text(PLUG_IN)
    (package / "screen.py").write_text(LAYOUT)
    (package / "other.py").write_text("raise SystemExit")
    monkeypatch.syspath_prepend(tmp_path)
    install(monkeypatch, "my-own", "my_game:Mine")
    (ada,) = await venue.tables(1, game="my-own", seats=4)
    game = listed_game("my-own", [GameListing("my-own", "Mine", 4, 4, {}, About(terminal="other"))])
    assert "My own at table" in panel(ada, game=game) and "passing " in panel(ada, game=game)
    ada.view.state.public.clear()
    assert "Mine at table" in panel(ada, game=game)
    elsewhere = listed_game("unknown", [GameListing("unknown", "", 4, 4, {}, About(terminal="my_game.screen"))])
    assert type(elsewhere.layout) is TerminalLayout


async def test_a_choice_that_names_a_player_is_shown_and_typed_as_the_name(sit, monkeypatch):
    install(monkeypatch, "pointing", "tests.support.pointing_game:Pointing")
    ada = await sit("ada", game="pointing", seats=3, options=AT_ONCE | {"players": 3})
    ada.types("bot", "bot")
    await ada.table.until(lambda: ada.table.turn)
    assert "point bot 1/bot 2" in panel(ada.table)
    ada.types("point Bot 2")
    assert await ada.skips_to("You point") == "You point at bot 2."
    await ada.reads("You startle bot 2.")


async def test_rules_names_strong_bots_and_a_change_that_is_taken_back_is_told(sit):
    ada = await hearts_with_bots(sit, strong_bots=True)
    ada.types("rules")
    assert "Bots: strong" in await ada.skips_to("At this table: ")
    ada.types("set strong_bots=false")
    await ada.skips_to("From the next hand: quick bots.")
    ada.types("set strong_bots=true")
    await ada.skips_to("The change to quick bots is taken back.")
