"""An evening at the table in a browser: the host's controls, waiting for people, the ledger and a tournament."""

import csv
import io
import re
from pathlib import Path

import pytest
from playwright.async_api import expect

from tests.support.wire import Wire
from tests.web.visitor import PHONE

pytestmark = pytest.mark.asyncio(loop_scope="session")

FORMULA = '=1+1, "<b>Zoë'


def holdem(seats, **options):
    table = {"game": "holdem", "seats": seats, "practice": True, "seed": 1, "browser": {"size": PHONE}}
    return table | {"options": {"pause_s": 0, "bot_s": 0, "manual_start": True} | options}


async def act(wire, action, **fields):
    """Wait for the seat's turn, and take it."""
    while (await wire.view())["state"]["to_act"] != wire.seat:
        await wire.wait_for("state_changed")
    await wire.ok("act", action=action, **fields)


@pytest.mark.slow
async def test_the_host_runs_a_game_from_its_start_to_the_ledger(seated, dealer):
    (ada,) = await seated(**holdem(3))
    await expect(ada.prompt).to_have_text("Waiting for one more player")
    zoe = await Wire.open(dealer.url)
    await zoe.ok("join", table=ada.page.url.rpartition("/")[2], name=FORMULA)
    await ada.press("Menu", "Game settings")
    await ada.dialog.get_by_label("Small blind").fill("50")
    await ada.press("Save")
    await expect(ada.dialog).to_contain_text(re.compile(r"“Small blind” \(\d+\) cannot be more than “Big blind”"))
    for label, value in {"Small blind": "10", "Big blind": "20", "Largest buy-in": "2000"}.items():
        await ada.dialog.get_by_label(label, exact=True).fill(value)
    await ada.dialog.get_by_label("Time for a turn").select_option("60")
    await ada.press("Save")
    await expect(ada.log).to_contain_text("60 seconds a turn; buy-in 1,000 to 2,000; blinds 10 / 20")
    await expect(ada.dialog).to_be_hidden()
    await expect(ada.page.get_by_role("alert")).to_have_count(0)
    await ada.press("Start the game")
    await ada.cards(2)

    await ada.press("Menu")
    await ada.button("Pause").dblclick()
    await expect(ada.dialog).to_be_hidden()
    await expect(ada.prompt).to_contain_text("Paused")
    await ada.press("Resume", "Menu", "End the game…")
    await ada.button("End the game").dblclick()
    await expect(ada.dialog).to_be_hidden()
    await expect(ada.prompt).to_contain_text("Last hand")
    await expect(ada.page.get_by_role("alert")).to_have_count(0)
    await ada.press("Fold")

    await expect(ada.dialog.get_by_role("row")).to_have_text(
        ["PlayerBought inChipsNet", f"{FORMULA}1,0001,010+10", "ada you1,000990−10"]
    )
    await expect(ada.dialog.get_by_role("list", name="Payments")).to_have_text(f"ada pays {FORMULA} 10")
    assert await ada.serious_faults() == []
    async with ada.page.expect_download() as download:
        await ada.press("Download CSV")
    data = Path(await (await download.value).path()).read_bytes()
    assert data.startswith(b"\xef\xbb\xbf")
    assert [row[:4] for row in csv.reader(io.StringIO(data.decode("utf-8-sig")))] == [
        ["name", "bought_in", "chips", "net"],
        [f"'{FORMULA}", "1000", "1010", "10"],
        ["ada", "1000", "990", "-10"],
    ]
    async with ada.page.expect_download() as download:
        await ada.press("Download payments")
    rows = csv.reader(io.StringIO(Path(await (await download.value).path()).read_text("utf-8-sig")))
    assert [row[:3] for row in rows] == [["payer", "payee", "amount"], ["ada", f"'{FORMULA}", "10"]]

    await ada.press("Close")
    await expect(ada.log).to_contain_text("Round ")
    await expect(ada.prompt).to_contain_text("wins 20")
    await expect(ada.controls).to_contain_text("The game is over.")
    zoe.drop()


@pytest.mark.slow
async def test_the_host_admits_declines_keeps_out_and_hands_the_role_on(seated, dealer):
    ada, bo, _ = await seated(others=2, **holdem(4))
    await ada.press("Menu")
    await ada.button("Remove player 2").dblclick()
    await ada.press("Remove and keep out")
    await expect(ada.dialog).to_be_hidden()
    await ada.press("Menu", "Players kept out", "Let back in: player 2")
    await expect(ada.dialog).to_contain_text("Nobody is kept out.")
    await ada.press("Close", "Menu")
    await expect(ada.dialog.get_by_label("Who may come in")).to_have_value("locked")
    await ada.dialog.get_by_label("Who may come in").select_option("approve")
    await expect(ada.log).to_contain_text("The host admits each newcomer")
    await ada.press("Close")

    askers = [await Wire.open(dealer.url) for _ in range(2)]
    for wire, name in zip(askers, ("dee", "eve"), strict=True):
        await wire.ok("join", table=bo.table, name=name)
    await expect(ada.page.get_by_role("alert")).to_have_text("dee asks for a seat (1 more waiting)")
    await ada.page.mouse.move(0, 0)
    await ada.button("Admit").dblclick()
    await expect(ada.page.get_by_role("alert")).to_have_text("eve asks for a seat")
    await ada.press("Decline", "Menu")
    assert await ada.serious_faults() == []
    await ada.press("Make host: player 1", "Make host")
    await expect(ada.prompt).to_have_text("Waiting for player 1 to start the game")
    for line in ("The host admits each newcomer", "dee asks for a seat", "The host admits dee", "declines eve"):
        await expect(ada.log).to_contain_text(line)
    for wire in askers:
        wire.drop()


@pytest.mark.slow
async def test_a_seat_that_the_clock_sat_out_is_dealt_in_again(seated):
    ada, _ = await seated(others=1, **holdem(2, clock_s=0.3, sit_out_after=1))
    await ada.press("Start the game")
    await expect(ada.controls).to_contain_text("You are sitting out.")
    await ada.press("Deal me in")
    await expect(ada.controls).to_contain_text("Waiting for player 1")
    await expect(ada.button(re.compile("Let a bot play"))).to_have_count(0)


@pytest.mark.slow
async def test_in_a_game_without_chips_a_bot_plays_a_seat_that_the_clock_sat_out(seated):
    options = {"pause_s": 0, "bot_s": 60, "clock_s": 0.3, "sit_out_after": 1}
    ada, bo = await seated(others=1, game="gin", options=options)
    await ada.press("Menu", "Let a bot play for player 1")
    await expect(ada.page.locator('[data-seat="1"] .line')).to_contain_text("bot")
    await bo.ok("sit")
    await expect(ada.log).to_contain_text("player 1 takes over from the bot")


@pytest.mark.slow
async def test_a_busted_player_chooses_a_rebuy_and_a_newcomer_waits_for_the_big_blind(seated, dealer):
    ada, bo = await seated(others=1, **holdem(4, min_buy_in=500, max_buy_in=2000, new_players="wait"))
    await ada.press("Start the game", "All in", "All in 1,000")
    await act(bo, "call")
    await expect(ada.controls).to_contain_text("You are out of chips.")
    await ada.press("Rebuy…")
    await ada.dialog.get_by_role("spinbutton").fill("700")
    await ada.press("Rebuy")
    await expect(ada.log).to_contain_text("You rebuy to 700")
    await expect(ada.dialog).to_be_hidden()

    cy = await Wire.open(dealer.url)
    await cy.ok("join", table=bo.table, name="cy")
    await act(bo, "fold")
    await expect(ada.log).to_contain_text("cy waits for the big blind")
    await bo.ok("leave")
    await expect(ada.log).to_contain_text(re.compile("player 1 leaves.*player 1 folds"))
    cy.drop()


@pytest.mark.slow
async def test_a_tournament_shows_its_level_and_then_its_standings(seated):
    ada, bo = await seated(others=1, **holdem(2, tournament="5/10, 25/50/5", level_minutes=10))
    level = ada.page.get_by_role("group", name="Tournament")
    await expect(level.locator("p")).to_have_text(["Level 1 · 5 / 10", "Next 25 / 50, ante 5 in 10:00"])
    await ada.press("Start the game")
    await expect(level).to_contain_text(re.compile(r"in 9:5\d"))
    await ada.press("Menu", "Leave the table")
    await expect(ada.dialog).to_contain_text("puts you out of the tournament")
    await expect(ada.dialog).to_contain_text("The host’s role passes")
    await ada.press("Stay", "All in", "All in 1,000")
    await act(bo, "call")
    standings = ada.dialog.get_by_role("list", name="Standings").get_by_role("listitem")
    await expect(standings).to_have_text(["1stplayer 1", "2ndada"])
    await expect(ada.button("Download CSV")).to_be_visible()
    await expect(ada.dialog).not_to_contain_text("To settle up")
    await bo.ok("leave")
    await expect(ada.dialog).to_contain_text("player 1 left")
    await expect(ada.page.locator('[data-seat="1"]')).not_to_contain_text("Empty seat")
