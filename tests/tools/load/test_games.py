"""`cutcard load --game` plays any game, and each of its checks catches a dealer that is wrong in that one way."""

import asyncio
import json
from pathlib import Path

import pytest

from cutcard import commands
from cutcard.errors import CutcardError, IllegalAction
from cutcard.replies import Ok
from cutcard_server.dealer.commands import CommandProcessor
from cutcard_server.games import game_names
from cutcard_server.games.holdem import Holdem
from cutcard_tools.load.plan import Encoding, Scenario
from tests.support.games import install
from tests.support.loads import LIFTED, load_game, rewrite

QUICK = ("holdem", "hearts")


@pytest.mark.parametrize(
    "game", [name if name in QUICK else pytest.param(name, marks=pytest.mark.slow) for name in game_names()]
)
async def test_a_game_is_played_without_a_violation_and_its_hands_are_counted(open_venue, game):
    venue = await open_venue(LIFTED)
    result = await load_game(venue.url, game, cut=True)
    assert (result.failures, result.errors, result.game.stalled) == ([], {}, 0), result.violation_details
    assert result.game.hands >= 2 and result.game.next_turn_ms.p50 > 0 and result.latency_ms.last_seat.p50 > 0


@pytest.mark.slow
async def test_an_outside_game_is_played_while_connections_drop(open_venue, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[3] / "examples" / "crazy_eights")
    install(monkeypatch, "eights", "crazy_eights:CrazyEights")
    flags = {"scenario": Scenario.CHURN, "drop_every": 0.1, "codec": Encoding.JSON, "think": 0.001}
    result = await load_game((await open_venue(LIFTED)).url, "eights", **flags)
    assert result.failures == [] and result.game.hands >= 2 and result.interruptions.dropped, result.violation_details


async def test_a_fault_in_the_game_is_not_blamed_on_the_dealer(venue, monkeypatch):
    monkeypatch.setattr(Holdem, "act", lambda *_: 1 / 0)
    result = await load_game(venue.url, "holdem")
    assert result.failures[0].startswith("the game stopped on a fault in its own rules") and not result.unanswered


async def test_an_unknown_game_or_option_is_named(venue):
    with pytest.raises(CutcardError, match=r"no game 'snap'; the games are: .*hearts"):
        await load_game(venue.url, "snap")
    with pytest.raises(CutcardError, match="no option 'wild'"):
        await load_game(venue.url, "hearts", options={"wild": True})


def shows_a_dealt_card(message, place):
    if message["type"] == "dealt" and (step := message["steps"][0])["to"] != f"hand:{place}":
        step["cards"][0] = "As"


def shows_what_is_passed(message, place):
    if message["type"] == "moved" and not any((step := message["steps"][0])["cards"]):
        step.setdefault("was", ["As"] * len(step["cards"]))


def shows_one_seat_the_taken_tricks(message, place):
    if message["type"] == "moved" and place == 1 and (step := message["steps"][0])["to"].startswith("tricks"):
        step["cards"] = ["As"] * 4


def shows_the_deck_in_views(message, place):
    if "view" in message and (deck := message["view"]["piles"]["deck"]):
        deck[0] = "As"


def tells_the_cards_of_an_action(message, place):
    if message["type"] == "acted":
        message.setdefault("cards", ["As"])


def tells_a_watcher_what_is_legal(message, place):
    if "state" in message and place >= 100:
        message["state"]["legal"] = [{"action": "play", "cards": ["As"]}]


def tells_a_watcher_a_choice(message, place):
    if "state" in message and place >= 100:
        message["state"]["chosen"] = {"action": "pass", "cards": ["As"]}


def names_the_wrong_actor(message, place):
    if message["type"] == "acted" and message["action"] == "play" and place >= 100:
        message["by"] = (message["by"] + 1) % 4


def tells_a_watcher_another_turn(message, place):
    if "state" in message and place >= 100:
        message["state"]["turn"] += 1


def counts_turns_backwards_to_a_watcher(message, place):
    if "state" in message and place >= 100:
        message["state"]["turn"] *= -1


def offers_nothing(message, place):
    if "state" in message and not message["state"].get("choosing"):
        message["state"]["legal"] = []


def reports_another_action(message, place):
    if message["type"] == "acted":
        message["action"] = "other"


def moves_cards_that_are_not_there(message, place):
    if message["type"] == "moved" and message["steps"][0]["to"] == "trick":
        message["steps"][0]["from"] = "nowhere"


def makes_chips(message, place):
    if "state" in message:
        message["state"]["chips"][0] += 1


def pays_the_wrong_seat(message, place):
    if winnings := message.get("state", {}).get("winnings"):
        winnings.append(winnings.pop(0))


def stops_the_game(message, place):
    if "state" in message and message["state"]["turn"] > 1:
        message["state"]["stopped"] = "its rules failed"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "change", "kind", "detail"),
    [
        ("holdem", shows_a_dealt_card, "secret", "shown As in hand:"),
        ("hearts", shows_what_is_passed, "secret", "had lain hidden"),
        ("hearts", shows_one_seat_the_taken_tricks, "secret", "other cards here"),
        ("holdem", shows_the_deck_in_views, "secret", "shown As in deck"),
        ("hearts", tells_the_cards_of_an_action, "secret", "the cards of seat"),
        ("holdem", tells_a_watcher_what_is_legal, "secret", "may do"),
        ("hearts", tells_a_watcher_a_choice, "secret", "a choice"),
        ("hearts", names_the_wrong_actor, "turn", "not its turn"),
        ("holdem", tells_a_watcher_another_turn, "turn", "differ"),
        ("holdem", counts_turns_backwards_to_a_watcher, "turn", "was followed by"),
        ("hearts", offers_nothing, "turn", "offered no action"),
        ("holdem", reports_another_action, "applied_twice", "no command accounts"),
        ("hearts", moves_cards_that_are_not_there, "hand_size", "not in their pile"),
        ("holdem", makes_chips, "chips", "changed the total by +1"),
        ("holdem", pays_the_wrong_seat, "chips", "the winnings are"),
        ("holdem", stops_the_game, "stopped", "its rules failed"),
    ],
)
async def test_a_wrong_message_is_caught(open_venue, monkeypatch, game, change, kind, detail):
    venue = await open_venue(LIFTED)
    rewrite(monkeypatch, change)
    result = await load_game(venue.url, game, timeout=0.3)
    assert any(each.kind == kind and detail in each.detail for each in result.violation_details), (
        result.violation_details
    )
    assert kind in result.failures[0]


@pytest.mark.parametrize(("refuses", "kind"), [(True, "turn"), (False, "lost")])
async def test_an_action_that_is_refused_or_only_acknowledged_is_caught(venue, monkeypatch, refuses, kind):
    play = CommandProcessor._apply

    def played(self, session, command):
        if not isinstance(command, commands.Act):
            return play(self, session, command)
        if refuses:
            raise IllegalAction("no")
        return Ok(id=command.id, seq=session.loaded.table.seq)

    monkeypatch.setattr(CommandProcessor, "_apply", played)
    assert set((await load_game(venue.url, "holdem")).violations_by_kind) == {kind}


async def test_a_table_whose_next_hand_never_comes_fails_the_run(venue, monkeypatch):
    monkeypatch.setattr("cutcard_server.dealer.turn_timers.TurnTimers.fire", lambda *arguments, **more: None)
    result = await load_game(venue.url, "holdem", seconds=0.1, timeout=0.2)
    assert result.game.stalled == 1 and "never came" in result.failures[0]


class Raked(Holdem, kw_only=True):
    def act(self, felt, action):
        super().act(felt, action)
        if self.to_act is None:
            winner = max(self.winnings, key=lambda seat: felt.chips[seat])
            felt.chips[winner] -= 1
            self.winnings[winner] -= 1


async def test_a_game_may_take_chips_only_if_it_has_a_house(open_venue, monkeypatch):
    install(monkeypatch, "raked", f"{__name__}:Raked")
    venue = await open_venue(LIFTED)
    assert set((await load_game(venue.url, "raked")).violations_by_kind) == {"chips"}
    assert (await load_game(venue.url, "raked", house=True)).failures == []


@pytest.mark.slow
async def test_the_command_plays_a_game_at_a_dealer_of_its_own(cutcard):
    flags = ["--game", "euchre", "--option", "target=1", "--tables", 2, "--seconds", 1, "--think", 0.001, "--json"]
    done = await asyncio.to_thread(cutcard, "load", *flags)
    result = json.loads(done.stdout)
    assert (done.returncode, result["seats"], result["game"]["name"]) == (0, 4, "euchre"), done.stderr
    assert result["game"]["hands_per_s"] > 0
