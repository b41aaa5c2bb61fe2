"""The text that trackers import, line by line, and what the command says of files that it cannot read."""

import re

import pytest

from cutcard.errors import CutcardError
from cutcard_server.games import find_game
from cutcard_server.games.holdem import Holdem
from cutcard_server.games.poker import Evaluator
from cutcard_server.journal.formats import writer_for
from cutcard_tools.cli.replay import replay
from tests.support.party import Party

TIME = r"\d{4}/\d\d/\d\d \d\d:\d\d:\d\d"


async def text_of(wire, format="pokerstars", **fields):
    return "".join(page["text"] for page in await wire.record_pages(format=format, **fields))


async def test_a_hand_is_written_as_pokerstars_writes_it_with_the_cards_shown_afterwards(venue):
    party = await Party.of(venue, 4, ante=1, straddle="always")
    await party.deal()
    ada, bo = await party.host.hand(), await party.wires["bo"].hand()
    await party.play("raise 50, fold, fold, call, check, bet 70, fold")
    await party.wires["bo"].ok("act", action="show_one", cards=bo[:1])
    board, (heading, table, *lines) = " ".join(await party.host.pile("board")), (await text_of(party.host)).splitlines()
    assert re.fullmatch(
        rf"PokerStars Hand #\d{{15}}:  Hold'em No Limit \(\$5/\$10 USD\) - {TIME} UTC \[{TIME} ET\]", heading
    )
    assert re.fullmatch(r"Table 'cutcard \d{6}' 6-max Seat #1 is the button", table)
    assert lines == [
        *(f"Seat {seat}: {name} ($1000 in chips)" for seat, name in enumerate(["ada", "bo", "cy", "dee"], 1)),
        *(f"{name}: posts the ante $1" for name in ["ada", "bo", "cy", "dee"]),
        "bo: posts small blind $5",
        "cy: posts big blind $10",
        "dee: posts straddle $20",
        "*** HOLE CARDS ***",
        f"Dealt to ada [{' '.join(ada)}]",
        "ada: raises $30 to $50",
        "bo: folds",
        "cy: folds",
        "dee: calls $30",
        f"*** FLOP *** [{board}]",
        "dee: checks",
        "ada: bets $70",
        "dee: folds",
        "Uncalled bet ($70) returned to ada",
        "ada collected $119 from pot",
        f"bo: shows [{bo[0]}]",
        "*** SUMMARY ***",
        "Total pot $119 | Rake $0",
        f"Board [{board}]",
        "Seat 1: ada (button) collected ($119)",
        "Seat 2: bo (small blind) folded before Flop",
        "Seat 3: cy (big blind) folded before Flop",
        "Seat 4: dee folded on the Flop",
        *[""] * 3,
    ]
    assert f'"d dh p1 {bo[0]}??"' in await text_of(party.host, "phh")


@pytest.mark.parametrize(
    ("game", "options", "words"),
    [
        ("omaha", {}, ":  Omaha Pot Limit ($5/$10 USD) - "),
        ("holdem", {"limit": "fixed"}, ":  Hold'em Limit ($10/$20 USD) - "),
        ("holdem", {"tournament": "turbo"}, ", Freeroll  Hold'em No Limit - Level I (5/10) - "),
    ],
)
async def test_the_heading_names_the_game_and_a_number_that_no_other_table_has(venue, game, options, words):
    numbers = set()
    for _ in range(2):
        party = await Party.of(venue, 2, game, **options)
        await party.deal()
        await party.play("fold")
        text = await text_of(party.host)
        assert words in text and party.code not in text and ("$" in text) != ("tournament" in options)
        numbers.add(text.split()[2])
    assert len(numbers) == 2


async def test_the_hand_in_which_a_player_left_goes_as_far_as_it_saw(venue):
    party = await Party.of(venue, 3)
    await party.deal()
    await party.play("fold")
    assert await text_of(party.host) == ""
    token = party.host.token
    await party.leave("ada")
    party.host = party.wires["bo"]
    await party.play("call, check")
    text = await text_of(party.host, table=party.code, token=token)
    assert "ada: folds\nada leaves the table\n*** SUMMARY ***" in text and "FLOP" not in text


async def test_a_hand_that_is_called_off_is_cancelled(venue, monkeypatch):
    party = await Party.of(venue, 2)
    await party.deal()
    monkeypatch.setattr(Holdem, "deal_street", None)
    await party.play("call, check")
    assert "Hand cancelled\n*** SUMMARY ***\nTotal pot $0 " in await text_of(party.host)
    assert await text_of(party.host, "phh") == ""


async def test_a_very_long_hand_with_a_leaver_is_written(open_venue):
    party = await Party.of(await open_venue({"commands_per_s": 100_000}), 3, chips=100_000)
    await party.deal()
    await party.play(", ".join(f"raise {20 + 10 * count}" for count in range(403)))
    await party.leave("cy")
    await party.play("fold")
    text = await text_of(party.host, "phh")
    assert text.count(" cbr ") == 403 and "finishing_stacks" in text


async def test_names_that_the_table_tells_apart_stay_apart(venue):
    party = await Party.of(venue, 1, small_blind=0)
    for name in ("o'neil", "o’neil"):
        await party.join(name)
    await party.deal()
    await party.play("fold, fold")
    text = await text_of(party.host)
    assert len(set(re.findall(r"(?m)^Seat \d: (.*) \(\$\d+ in chips", text))) == 3
    assert "(big blind) collected ($0)" in text


def test_other_rules_are_not_passed_off_as_holdem():
    class Short(find_game("holdem"), kw_only=True):
        evaluator = Evaluator(pack="short36")

    with pytest.raises(CutcardError, match="its formats are pokerstars"):
        writer_for(Short, "phh")


STARS = "\ufeffPokerStars Hand #1:  Hold'em No Limit ($5/$10 USD) - 2020/02/07 19:15:13 ET\r\nTable 'A' 6-max\r\n"
ACPC = "# name/game/hands/seed m holdem.nolimit.game 10 0\n#--t_response 600000\nSTATE:0:f:9s8h|9c6h:50|-50:a|b\n"


@pytest.mark.parametrize("name", ["hands.txt", "hands.phhs"])
@pytest.mark.parametrize(("text", "kind"), [(STARS, "a PokerStars hand history"), (ACPC, "an ACPC log")])
def test_replay_names_a_format_that_it_does_not_read_and_those_that_it_does(tmp_path, name, text, kind):
    (path := tmp_path / name).write_text(text, encoding="utf-8")
    with pytest.raises(CutcardError, match=f"is {kind}, .*records.*PHH"):
        replay(str(path))


def test_any_other_text_is_not_called_damaged_json(tmp_path):
    (path := tmp_path / "hands.txt").write_text("\nFull Tilt Poker Game #1\n")
    with pytest.raises(CutcardError, match=r"begins with 'Full Tilt Poker Game #1'; .*records.*PHH"):
        replay(str(path))


def test_a_hand_history_is_played_whatever_its_file_is_called(tmp_path, capsys):
    fields = "antes = [0, 0]\nblinds_or_straddles = [1, 2]\nmin_bet = 2\nstarting_stacks = [9, 9]\nactions = []\n"
    (path := tmp_path / "hand.txt").write_text(f"variant = 'NT'\n{fields}")
    replay(str(path))
    assert capsys.readouterr().out.startswith("hand 1\n")
