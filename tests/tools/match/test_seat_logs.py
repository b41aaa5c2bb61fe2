"""What a bot is told and its log holds, when it changes seats and when its table takes over another's position."""

import tomllib

import pytest

from cutcard import events
from cutcard.fairness.checker import check_record
from cutcard.view import fold
from cutcard_tools.records.reading import read_record
from tests.support.matches import BOTH_WAYS, deals_of, lines_of, match

pytestmark = pytest.mark.slow

WITNESS = """
import json

played_in = set()

def bot(turn):
    assert turn.names[turn.seat] == "witness"
    played_in.add(turn.seat)
    return turn.rng.choice(turn.legal).least()

def hand_over(result):
    assert played_in <= {result.seat}
    played_in.clear()
    with open("heard", "a") as file:
        cards = [card.code for card in result.hand]
        print(json.dumps([result.seat, result.names, result.button, cards, result.winnings]), file=file)
"""

SHORT_GAMES = {
    "hearts": (4, "target=25"),
    "gin": (2, "target=40"),
    "cribbage": (2, "target=61"),
    "euchre": (4, "target=5"),
    "ohhell": (3, "most_cards=2"),
}


def logs_in(folder, hands):
    """Each seat's log, with the hands of its table."""
    logs = sorted(folder.glob("*/*"))
    assert len(logs) == len(set(hands[0]["bots"])) * len(hands[0]["bots"])
    for log in logs:
        _, table, _, seat = log.stem.split("-")
        played = [hand for hand in hands if hand["rotation"] == int(table) - 1]
        assert played[0]["bots"][int(seat)] == log.parent.name
        yield log, played


def assert_record_tells_of(log, hands):
    start, *happened, _ = entries = read_record(str(log))
    assert [verdict.ok for verdict in check_record(entries)] == [True] * len(hands)
    view, seat, waiting, hand = start.view, int(log.stem.rpartition("-")[2]), [*hands], None
    for event in happened:
        fold(view, event)
        if isinstance(event, events.Reseated):
            seat = event.place_after(seat)
        elif isinstance(event, events.StateChanged) and event.state.to_act is None:
            assert event.state.winnings == hand["winnings"]
        elif isinstance(event, events.StateChanged):
            hand = waiting.pop(0)
            assert (view.names(), view.names()[seat], view.button) == (hand["bots"], log.parent.name, hand["button"])
            seen = [cards if each == seat else [None] * len(cards) for each, cards in enumerate(hand["cards"])]
            assert [view.piles[f"hand:{each}"] for each in range(view.seats)] == seen
    assert waiting == []


def assert_replays(cutcard, log):
    replayed = cutcard("replay", log)
    assert (replayed.returncode, replayed.stderr) == (0, "")


@pytest.mark.parametrize("bots", [3, 5])
def test_a_hand_history_has_a_bots_own_cards_and_those_shown_in_every_seat(cutcard, tmp_path, bots):
    specs = [f"{name}=random" for name in "abcde"[:bots]]
    match(cutcard, "holdem", *specs, "--hands", 8 * bots, "--seed", 1, "--local", "--log", "log", "--seat-logs", "seen")
    moved = False
    for log, hands in logs_in(tmp_path / "seen", lines_of(tmp_path / "log")):
        moved |= len({hand["bots"].index(log.parent.name) for hand in hands}) > 1
        for written, hand in zip(tomllib.loads(log.read_text()).values(), hands, strict=True):
            seats = [seat - 1 for seat in written["seats"]]
            assert written["players"] == [hand["bots"][seat] for seat in seats]
            assert written["finishing_stacks"] == [1000 + hand["winnings"][seat] for seat in seats]
            dealt = [action.split()[-1] for action in written["actions"] if action.startswith("d dh")]
            known = {
                hand["bots"].index(log.parent.name),
                *(shown["seat"] for shown in hand["public"]["result"]["hands"]),
            }
            assert dealt == ["".join(hand["cards"][seat]) if seat in known else "????" for seat in seats]
    assert moved
    assert_replays(cutcard, log)


@pytest.mark.parametrize("game", ["ohhell", "spades"])
def test_a_record_shows_a_bot_its_own_cards_in_every_seat(cutcard, tmp_path, game):
    specs = "a=house", "b=random", "c=house", "d=random"
    match(cutcard, game, *specs, "--hands", 16, "--seed", 1, "--local", "--log", "log", "--seat-logs", "seen")
    for log, hands in logs_in(tmp_path / "seen", lines_of(tmp_path / "log")):
        assert_record_tells_of(log, hands)
    assert any('"reseated"' in log.read_text() for log in tmp_path.glob("seen/d/*"))
    assert_replays(cutcard, log)


@BOTH_WAYS
def test_hand_over_follows_a_bot_from_seat_to_seat(cutcard, tmp_path, way):
    (tmp_path / "witness.py").write_text(WITNESS)
    result = match(cutcard, "holdem", "house", "witness.py", "random", "--hands", 18, "--seed", 1, "--log", "log", *way)
    assert [(bot["errors"], bot["other_errors"]) for bot in result["bots"]] == [([], [])] * 3
    hands = lines_of(tmp_path / "log")
    seats = [hand["bots"].index("witness") for hand in hands]
    assert len(set(seats[::3])) > 1
    assert lines_of(tmp_path / "heard") == [
        [seat, hand["bots"], hand["button"], hand["cards"][seat], hand["winnings"]]
        for seat, hand in zip(seats, hands, strict=True)
    ]


@pytest.mark.parametrize("game", SHORT_GAMES)
def test_tables_keep_the_same_cards_and_sound_logs_from_one_game_to_the_next(cutcard, tmp_path, game):
    bots, option = SHORT_GAMES[game]
    specs = ["a=house", "b=random", "c=random", "d=random"][:bots]
    flags = "--hands", 12 * bots, "--seed", 1, "--option", option, "--local"
    with_logs = match(cutcard, game, *specs, *flags, "--log", "log", "--seat-logs", "seen")
    assert match(cutcard, game, *specs, *flags, "--log", "alone") == with_logs
    assert (tmp_path / "alone").read_text() == (tmp_path / "log").read_text()
    deals = deals_of(tmp_path / "log")
    assert [len({str((hand["cards"], hand["button"])) for hand in deal}) for deal in deals] == [1] * 12
    assert len({str(deal[0]["cards"]) for deal in deals}) == 12
    endings = [{bool(hand["public"]["winners"]) for hand in deal} for deal in deals[:-1]]
    assert ({True} if game == "ohhell" else {True, False}) in endings  # Only oh hell has a fixed number of hands.
    for log, hands in logs_in(tmp_path / "seen", lines_of(tmp_path / "log")):
        assert_record_tells_of(log, hands)
    assert_replays(cutcard, log)
