"""`cutcard replay` plays PHH files through the referee, and `cutcard export` writes them."""

import asyncio
import json
import re
import tomllib
from pathlib import Path
from random import Random

import pytest
from pokerkit import HandHistory

from cutcard.errors import CutcardError
from cutcard.events import StateChanged
from cutcard_server.games.poker.phh.history import history_of
from cutcard_server.games.poker.phh.notation import Unplayable
from cutcard_server.games.poker.phh.playing import play
from cutcard_tools.cli.export import export
from cutcard_tools.cli.replay import replay
from cutcard_tools.records.hand_histories import read_hands, replay_hands
from tests.support.games import AT_ONCE
from tests.support.holdem import random_action

RECORDED = Path(__file__).parents[3] / "shared/hands/recorded.phhs"

DEAL = "d dh p1 AsAd; d dh p2 KsKd; d dh p3 QsQd"
BLIND_DEAL = "d dh p1 ????; d dh p2 ????; d dh p3 ????"
ALL_IN = "p3 cbr 100; p1 cc; p2 f"
BOARD = "d db 2c7d9h; d db Js; d db 3s"


def hand(actions, **fields):
    """The text of a hand, by default of three players with 100 each and blinds of 1 and 2."""
    defaults = {"variant": "'NT'", "antes": [0, 0, 0], "blinds_or_straddles": [1, 2, 0], "min_bet": 2}
    fields = defaults | {"starting_stacks": [100] * 3, "actions": json.dumps(actions.split(";"))} | fields
    return "".join(f"{name} = {value}\n" for name, value in fields.items() if value is not None)


def heads_up(actions, **fields):
    return hand(actions, **{"antes": [0, 0], "blinds_or_straddles": [1, 2], "starting_stacks": [100, 100]} | fields)


@pytest.fixture
def replayed(tmp_path, capsys):
    def run(content):
        path = tmp_path / "hands.phhs"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        replay_hands(str(path), as_json=True)
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return run


@pytest.mark.skipif(not RECORDED.exists(), reason=f"the recorded hands are kept outside the project, at {RECORDED}")
def test_every_recorded_hand_ends_on_its_recorded_stacks(replayed):
    text = RECORDED.read_text()
    recorded = [fields["finishing_stacks"] for fields in tomllib.loads(text).values()]
    lines = replayed(re.sub(r"(?m)^finishing_stacks.*$", "", text))
    assert len(lines) == len(recorded) == 314
    for line, stacks in zip(lines, recorded, strict=True):
        halves = [player for player, stack in enumerate(stacks) if stack % 1]
        whole = [int(stack) + (player in halves[:1]) for player, stack in enumerate(stacks)]
        assert (line["finishing_stacks"], line["finished"]) == (whole, True), line["hand"]


PLAYABLE = {
    "commentary": (hand(f"# ada's deal;{DEAL};; p3   f # too tight ;  ;p1 f"), [99, 101, 100]),
    "cards dealt singly": (heads_up("d dh p1 As; d dh p2 ??; d dh p1 Ad; d dh p2 ??; p2 f"), [101, 99]),
    "heads-up ante": (heads_up("d dh p1 ????; d dh p2 ????; p2 cbr 6; p1 f", antes=[0, 3]), [95, 105]),
    "straddle": (hand(f"{DEAL}; p1 f; p2 f", blinds_or_straddles=[1, 2, 4]), [99, 98, 103]),
    "blind out of turn": (hand(f"{DEAL}; p3 cbr 6; p1 f; p2 f", blinds_or_straddles=[1, 2, -2]), [99, 98, 103]),
    "antes only": (hand(f"{DEAL}; p1 cbr 2; p2 f; p3 f", antes=[1] * 3, blinds_or_straddles=[0] * 3), [102, 99, 99]),
    "cents": (
        hand(f"{DEAL}; p3 cbr 0.3; p1 f; p2 f", blinds_or_straddles=[0.05, 0.1, 0], min_bet=0.1),
        [99.95, 99.9, 100.15],
    ),
    "split to the cent": (
        hand(
            f"{DEAL}; p3 cbr 100; p1 f; p2 cc; p3 sm -; p2 sm -; d db AcKcQc; d db Jc; d db Tc",
            blinds_or_straddles=[0.5, 2, 0],
        ),
        [99.5, 100.25, 100.25],
    ),
    "unknown stack": (hand(f"{DEAL}; p3 cbr 900; p1 f; p2 f", starting_stacks="[100, 100, inf]"), [99, 98, None]),
    "shown only at the end": (hand(f"{BLIND_DEAL}; {ALL_IN}; p3 sm QsQd; p1 sm AdAs; {BOARD}"), [202, 98, 0]),
    "shown after the board": (hand(f"{DEAL}; {ALL_IN}; {BOARD}; p1 sm -; p3 sm -"), [202, 98, 0]),
    "shown late": (hand(f"{BLIND_DEAL}; {ALL_IN}; p1 sm ??Ad; p3 sm QsQd; {BOARD}; p1 sm AsAd"), [202, 98, 0]),
    "never shown": (hand(f"{BLIND_DEAL}; {ALL_IN}; p1 sm ????; p3 sm QsQd; {BOARD}"), [0, 98, 202]),
    "the best hand mucked": (hand(f"{DEAL}; {ALL_IN}; {BOARD}; p3 sm -; p1 sm"), [0, 98, 202]),
    "both mucked": (hand(f"{DEAL}; {ALL_IN}; {BOARD}; p1 sm; p3 sm"), [0, 98, 202]),
    "no showdown lines": (hand(f"{DEAL}; {ALL_IN}; {BOARD}"), [202, 98, 0]),
    "a winner shows anyway": (hand(f"{DEAL}; p3 f; p1 f; p2 sm KsKd"), [99, 101, 100]),
    "a fold with nothing to call": (hand(f"{DEAL}; p3 cc; p1 f; p2 f"), [99, 98, 103]),
    "a forced check left out": (hand(f"{DEAL}; p3 cc; p1 f; {BOARD}", starting_stacks=[100, 100, 2]), [99, 103, 0]),
    "a short ante wins all the antes": (
        hand(f"{DEAL}; p3 f; p2 cc; {BOARD}", antes=[5] * 3, starting_stacks=[3, 100, 100]),
        [13, 95, 95],
    ),
    "a trimmed ante": (
        hand(
            f"{DEAL}; p3 f; p2 cc; {BOARD}", antes=[5] * 3, starting_stacks=[3, 100, 100], ante_trimming_status="true"
        ),
        [9, 99, 95],
    ),
    "a wrong result in the file": (hand(f"{DEAL}; p3 f; p1 f", finishing_stacks=[1, 2, 3]), [99, 101, 100]),
}


@pytest.mark.parametrize("case", PLAYABLE)
def test_the_format_is_followed(replayed, case):
    text, stacks = PLAYABLE[case]
    assert replayed(text) == [{"hand": "1", "finishing_stacks": stacks, "finished": True}]


@pytest.mark.parametrize(
    ("actions", "stacks"),
    [
        ("", [99, 98, 100]),
        (f"{DEAL}; p3 cbr 6", [99, 98, 94]),
        (f"{DEAL}; {ALL_IN}; d db 2c7d9h", [0, 98, 0]),
        (f"{BLIND_DEAL}; {ALL_IN}; {BOARD}", [0, 98, 0]),
    ],
)
def test_a_history_that_stops_early_gives_the_stacks_as_they_stand(replayed, actions, stacks):
    assert replayed(hand(actions)) == [{"hand": "1", "finishing_stacks": stacks, "finished": False}]


UNPLAYABLE = {
    "action 4, 'p1 f': it is p3's turn": hand(f"{DEAL}; p1 f"),
    "a raise must be from 4 to 100": hand(f"{DEAL}; p3 cbr 3"),
    "from 4 to 100": hand(f"{DEAL}; p3 cbr 101"),
    "p1 may only fold or call": hand(f"{DEAL}; p3 cbr 100; p1 cbr 200"),
    "the hand is over": hand(f"{DEAL}; p3 f; p1 f; p2 cc"),
    "'d db 2c7d9h': it is p3's turn": hand(f"{DEAL}; {BOARD}"),
    "'p3 sm -': it is p3's turn": hand(f"{DEAL}; p3 sm -"),
    "the flop has to be dealt first": hand(f"{DEAL}; p3 cc; p1 cc; p2 cc; p1 cc"),
    "only 3 can come": hand(f"{DEAL}; p3 cc; p1 cc; p2 cc; d db 2c3c4c5c"),
    "As has been dealt already": hand(f"{DEAL}; {ALL_IN}; d db As2c3c"),
    "not the cards that p1 was dealt": hand(f"{DEAL}; {ALL_IN}; p1 sm AcAh"),
    "p2 is out of the hand": hand(f"{DEAL}; {ALL_IN}; p2 sm -"),
    "a dash shows the cards as dealt": hand(f"{BLIND_DEAL}; {ALL_IN}; p1 sm -"),
    "neither show their cards nor muck": hand(f"{BLIND_DEAL}; {ALL_IN}; p1 sm ????; p3 sm ????; {BOARD}"),
    "a card of the board is unknown": hand(f"{DEAL}; {ALL_IN}; d db 2c7d9h; d db Js; d db ??"),
    "more than 2 cards": hand("d dh p1 AsAdAc"),
    "not every player has been dealt": hand("d dh p1 AsAd; p3 f"),
    "the players are p1 to p3": hand(f"{DEAL}; p4 f"),
    "written like AsTd": hand("d dh p1 10sAd"),
    "written like 250": hand(f"{DEAL}; p3 cbr 1,000"),
    "the actions are": hand(f"{DEAL}; p3 sd"),
    "variant is 'F7S', and only hold'em ('NT'": hand("", variant="'F7S'"),
    "missing required field small_bet": hand("", variant="'FT'"),
    "a raise must be exactly 4": hand(f"{DEAL}; p3 cbr 6", variant="'FT'", small_bet=2, big_bet=4),
    "a raise must be from 4 to 7": hand(f"{DEAL}; p3 cbr 8", variant="'PT'"),
    "dealt 4 cards; write ????????": hand(f"{DEAL}; p3 f", variant="'PO'"),
    "no variant": hand("", variant=None),
    "missing required field min_bet": hand("", min_bet=None),
    "antes needs a value for each of the 3": hand("", antes=[0, 0]),
    "antes: '-1' is not an amount": hand("", antes=[0, 0, -1]),
    "antes[0]: Expected number, got bool": hand("", antes="[true, 0, 0]"),
    "min_bet: 'NaN' is not an amount": hand("", min_bet="nan"),
    "'1E+999' is not an amount": hand(f"{DEAL}; p3 cbr 1e999"),
    "decimal places": hand("", min_bet="1e-99999"),
    "starting_stacks must be more than 0": hand("", starting_stacks=[100, 0, 100]),
    "2 to 22 players": hand("", starting_stacks=[100]),
}


@pytest.mark.parametrize("cause", UNPLAYABLE)
def test_a_hand_that_cannot_be_played_says_why(tmp_path, cause):
    (path := tmp_path / "hand.phh").write_text(UNPLAYABLE[cause])
    with pytest.raises(Unplayable, match=re.escape(cause)):
        play(history_of(read_hands(str(path))["1"]))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("# nothing\n", "holds no hands"),
        ("variant = 'NT'\nantes = [0,\n= 3", "TOML.*line 3"),
        ("a = " + "[" * 5000, "nests too deeply"),
        ("a = 1e" + "9" * 30, "too large"),
        (b"# caf\xe9\n", "line 1: it is not UTF-8"),
        (f"{hand('')}[2]\n{hand('')}", "give every hand a heading"),
    ],
    ids=range(6),
)
def test_a_file_that_cannot_be_read_says_why(replayed, content, cause):
    with pytest.raises(CutcardError, match=cause):
        replayed(content)


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")])
def test_a_file_reads_the_same_however_it_was_saved(replayed, encoding, newline):
    text = "# ♠\n[1]\n" + hand(f"{DEAL}; p3 f; p1 f")
    assert replayed(text.replace("\n", newline).encode(encoding)) == replayed(text)


def test_bad_hands_are_reported_and_the_others_still_play(cutcard):
    hands = [hand(f"{DEAL}; p1 f"), hand("", variant="'FR'"), hand(f"{DEAL}; p3 f; p1 f")]
    done = cutcard("replay", "-", "--json", input="".join(f"[{n}]\n{text}" for n, text in enumerate(hands, 7)))
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(line["hand"], "error" in line) for line in lines] == [("7", True), ("8", True), ("9", False)]
    assert (done.returncode, lines[2]["finishing_stacks"]) == (1, [99, 101, 100])
    assert re.fullmatch("cutcard: hand 7: action 4.*\ncutcard: hand 8: .*'FR'.*\n", done.stderr)


def test_without_json_a_hand_is_told_in_words(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    (path := tmp_path / "hand.PHH").write_text(hand(f"{DEAL}; {ALL_IN}; {BOARD}", players=r'["ada\u001b", "", "cy"]'))
    replay(str(path))
    assert capsys.readouterr().out.splitlines() == [
        "hand 1",
        "  preflop  p3 raises to 100, p1 calls 99, p2 folds",
        "  flop     2c 7d 9h",
        "  turn     Js",
        "  river    3s",
        "  p1   As  Ad  202  +102  ada\\x1b: a pair of aces",
        "  p2   Ks  Kd   98    -2  folded",
        "  p3   Qs  Qd    0  -100  cy: a pair of queens",
        "",
    ]


async def play_hands(tables, absences):
    """Plays seeded actions, and returns the chips after each hand. In hand N, `absences[N]` sit out."""
    rng, host, chips = Random(5), tables[0], []
    for number, absent in enumerate(absences[1:], 1):
        await host.until(lambda number=number: host.view.state.hand == number)
        for table in tables:
            await (table.sit_out() if table.seat in absent else table.sit_in())
        while (state := (await host.look()).state).hand == number and state.to_act is not None:
            await tables[state.to_act].look()
            await tables[state.to_act].act(random_action(rng, tables[state.to_act].turn.legal))
    for entry in await host.record():
        if isinstance(entry, StateChanged) and entry.state.winnings and entry.state.hand > len(chips):
            chips.append([entry.state.chips[seat] for seat in entry.state.public["players"]])
    return chips


@pytest.mark.parametrize("antes", [{"ante": 2}, {"big_blind_ante": 6, "auto_muck": False}])
async def test_exported_hands_replay_to_the_same_stacks_here_and_in_pokerkit(venue, replayed, capsys, antes):
    absences = [(), (3,), (), (1,), (2, 3), (2, 3), (), (), ()]
    options = AT_ONCE | {"players": 4, "top_up": True, "hands": len(absences) - 1} | antes
    tables = await venue.tables(4, name='a "b" \\ ♠', game="holdem", options=options, practice=True, seed=1)
    chips = await play_hands(tables, absences)
    await asyncio.to_thread(export, tables[0].code, tables[0].token, "phh", venue.url)
    text = capsys.readouterr().out

    histories = list(HandHistory.loads_all(text))
    assert [history.finishing_stacks for history in histories] == chips and len(chips) == 8
    for history in histories:
        steps = list(history.state_actions)
        # PokerKit makes up what a history leaves out, and such a step has no line.
        assert [line for _, line in steps[1:]] == history.actions
        assert (steps[-1][0].stacks, steps[-1][0].status) == (history.finishing_stacks, False)
        for player, seat in enumerate(history.seats, 1):
            shown = any(line.startswith(f"p{player} sm ") for line in history.actions)
            assert (f"d dh p{player} ????" in history.actions) == (seat != 1 and not shown)
    assert [line["finishing_stacks"] for line in replayed(text)] == chips
    assert 'a "b" \\ ♠' in histories[0].players
    blinds = [history.blinds_or_straddles for history in histories]
    assert [5, 10] in blinds and any(-10 in each for each in blinds) and any(each[0] == 10 for each in blinds)


@pytest.mark.filterwarnings("ignore:.*no reason")
async def test_an_evening_with_new_blinds_and_leavers_is_exported_and_replayed(open_venue, replayed, capsys, tmp_path):
    venue = await open_venue({"notice_s": 0.01})
    tables = await venue.tables(4, game="holdem", options=AT_ONCE | {"players": 4})
    watcher = await (await venue.client()).join(tables[0].code, watch=True)
    await tables[0].host(watcher.place)
    await watcher.until(lambda: watcher.view.state.hand)

    async def act(*action):
        seat = (await watcher.look()).state.to_act
        await tables[seat].act(*action)
        return tables[seat]

    await watcher.configure(small_blind=10, big_blind=20)
    caller = await act("call")
    await caller.leave()  # Its next turn is on the flop.
    await act("call")
    await act("call")
    await act("check")
    await act("bet", 10)
    await act("fold")
    await act("fold")
    await watcher.until(lambda: watcher.view.state.hand == 2)
    await act("fold")
    await act("fold")
    await watcher.until(lambda: watcher.view.state.hand == 3)
    await act("fold")
    await watcher.finish()
    await (await act("raise", 100)).leave()  # The other seat wins without a turn.
    await watcher.until(lambda: watcher.view.fresh)

    await asyncio.to_thread(export, watcher.code, None, "phh", venue.url)
    text = capsys.readouterr().out
    histories = list(HandHistory.loads_all(text))
    assert [history.min_bet for history in histories] == [10, 20, 20] and "folds out of turn" in histories[2].actions[
        -1
    ]
    stacks = [history.finishing_stacks for history in histories]
    assert [list(history)[-1].stacks for history in histories[:2]] == stacks[:2] and sum(stacks[0]) == 4000
    assert [line["finishing_stacks"] for line in replayed(text)] == stacks

    await asyncio.to_thread(export, watcher.code, None, "jsonl", venue.url)
    (record := tmp_path / "record").write_text(capsys.readouterr().out, encoding="utf-8")
    replay(str(record))
    told = capsys.readouterr().out
    assert "Now playing with blinds 10/20." in told and "round 3: uncut" in told and "no words" not in told


@pytest.mark.parametrize(("create", "cause"), [({}, "only a table of poker"), ({"game": "holdem"}, "no finished hand")])
async def test_a_table_without_hands_is_not_exported_as_histories(venue, create, cause):
    [table] = await venue.tables(1, **create)
    with pytest.raises(CutcardError, match=cause):
        await asyncio.to_thread(export, table.code, None, "phh", venue.url)
