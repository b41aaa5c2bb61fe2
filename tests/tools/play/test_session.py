"""What a person at a real table is told, and how the table is drawn."""

import asyncio

import pytest

from cutcard_client import Kicked
from cutcard_tools.output.style import Style, columns
from tests.support.session import PATIENCE_S, panel_of, seating  # noqa: F401


async def test_each_move_is_told_as_each_seat_may_know_it(sit):
    ada, bo = await sit("ada", practice=True), await sit("bo")
    await ada.reads("bo sits down in seat 1.")
    story = [
        ("stack As", "You stack 1 card on top of the deck.", "ada stacks 1 card on top of the deck."),
        ("burn", "You burn a card.", "ada burns a card."),
        ("draw 6", "You draw 2♣ 3♣ 4♣ 5♣ 6♣ 7♣.", "ada draws 6 cards."),
        ("play 2c", "You play 2♣.", "ada plays 2♣."),
        ("discard 3c down", "You discard 3♣ face down.", "ada discards a card face down."),
        ("undo", "You take the last move back.", "ada takes the last move back."),
        ("show 4c", "You show 4♣.", "ada shows 4♣."),
        ("show 4c down", "You conceal 4♣.", "ada conceals 4♣."),
        ("restore 5c", "You put 5♣ under the deck.", "ada puts a card under the deck."),
        ("draw from table", "You take 2♣ from the table.", "ada takes 2♣ from the table."),
        ("play 2c to meld:me", "You play 2♣ to your meld.", "ada plays 2♣ to ada's meld."),
        ("deal 2 to board up", "You deal 8♣ 9♣ to the board.", "ada deals 8♣ 9♣ to the board."),
        ("fold 3c", "You fold 3♣.", "ada folds a card."),
        ("note trump [red]", "You note trump: [red]", "ada notes trump: [red]"),
        ("whisper bo psst", "You whisper to bo: psst", "ada whispers to you: psst"),
        ("button", "The button goes to bo.", "The button goes to you."),
        ("give 7c to bo", "You give bo 7♣.", "ada gives you 7♣."),
    ]
    for line, to_ada, to_bo in story:
        ada.types(line)
        assert await ada.skips_to(("You ", "The ", "Refused")) == to_ada
        await bo.reads(to_bo)
    await bo.reads("Your hand: 7♣")


async def test_play_goes_on_after_a_refusal_or_a_typo(sit):
    ada = await sit("ada", practice=True)
    ada.types("draw 53", "drw", "", "stack 2s Ah 3c", "draw 3", "sort", "sort rank", "verify", "help fold")
    await ada.reads(
        "Refused: deck has 52 cards, so 53 cannot be taken",
        "There is no command 'drw'. Did you mean draw?",
        "You stack 3 cards on top of the deck.",
        "You draw 2♠ A♥ 3♣.",
        "Your hand: 2♠ A♥ 3♣",
        "Your hand: 3♣ A♥ 2♠",
        "Your hand: 2♠ 3♣ A♥",
    )
    await ada.skips_to("No round has ended")
    await ada.reads("fold [CARDS]")


async def test_each_round_ends_with_its_verdict_once(sit):
    ada = await sit("ada")
    ada.types("deal 2", "shuffle all", "deal 2", "gather")
    assert [await ada.skips_to("round ") for _ in range(2)] == ["round 1: verified", "round 2: verified"]


async def test_an_undo_that_needs_agreement_says_how_to_answer(sit):
    ada, bo = await sit("ada", practice=True), await sit("bo")
    ada.types("draw", "undo")
    await bo.reads("ada draws a card.", "ada wants the last move undone; you must agree.")
    await bo.reads("  Type undo to agree, or undo no.")
    bo.types("undo no")
    await ada.skips_to("bo declines the undo.")


async def test_nobody_can_pass_for_the_reader_or_for_another(sit):
    ada, _, _ = await sit("ada"), await sit("You"), await sit("Ada", watch=True)
    await ada.reads("You (seat 1) sits down in seat 1.", "Ada (2) starts watching.")


async def test_leaving_ends_the_sitting_and_a_kick_says_so(sit):
    ada, bo, cy = await sit("ada"), await sit("bo"), await sit("cy")
    cy.types("leave")
    await asyncio.wait_for(cy.playing, PATIENCE_S)
    assert not cy.session.has_place
    ada.types("kick bo")
    with pytest.raises(Kicked):
        await asyncio.wait_for(bo.playing, PATIENCE_S)


async def test_a_command_typed_while_the_dealer_is_down_happens_on_its_return(sit, venue):
    ada = await sit("ada", practice=True)
    await venue.stop()
    ada.types("draw")
    await venue.start()
    assert await ada.skips_to("Your hand") == "Your hand: 2♣"


@pytest.mark.parametrize("count", [1, 15, 40])
async def test_a_crowded_table_fits_a_small_plain_screen_with_the_whole_hand(venue, count):
    ada, *_ = await venue.tables(12, decks=10)
    await ada.deal(count)
    for number in range(12):
        await ada.note(f"score {number}", "x" * 50)
    panel = panel_of(ada, Style(unicode=False))
    assert panel.isascii() and "\x1b" not in panel and "type look" in panel
    assert len(panel.splitlines()) <= 13 and max(map(columns, panel.splitlines())) < 80
    assert panel.partition("type look")[2].translate(str.maketrans("|.-'", "    ")).split() == [
        f"{card:short}" for card in ada.hand
    ]


async def test_those_who_agree_to_an_undo_or_withdraw_it_are_told_as_such(sit):
    ada, bo, cy = await sit("ada", practice=True), await sit("bo"), await sit("cy")
    ada.types("draw", "undo")
    await bo.skips_to("ada wants the last move undone")
    bo.types("undo")
    await ada.skips_to("bo agrees to the undo; cy must agree too.")
    ada.types("undo no")
    await cy.skips_to("ada withdraws the request to undo.")
