"""A game plays the same at a dealer and at a `LocalTable`, and needs none of the optional parts to do so."""

import pickle

import msgspec
import pytest

from cutcard.card import parse_cards
from cutcard.display import Display, name_of
from cutcard.errors import BadMessage, IllegalAction, NotAllowed
from cutcard.turns import Action, Legal, codes_of, random_bot
from cutcard.view import View, turn_of
from cutcard_server.games import Game, LocalTable, Options
from cutcard_tools.bots.messages import TurnMessage
from tests.support.games import AT_ONCE, install
from tests.support.party import until
from tests.support.positions import announced


class PlainOptions(Options, frozen=True, kw_only=True):
    manual_start: bool = True


class Plain(Game, kw_only=True):
    """It has no `about`, and its public state is a list that it goes on changing."""

    options: PlainOptions
    said: list[int] = []

    def begin(self, felt, players):
        felt.announce(f"{name_of(0)} leads")
        self.to_act = 0

    def legal(self, felt):
        return [Legal("pass")]

    def act(self, felt, action):
        self.said.append(self.to_act)
        self.to_act = 1 - self.to_act

    def public(self, felt):
        return {"said": self.said, "by_seat": {0: self.said.count(0)}}

    def display(self, felt):
        return Display(status="Nobody knows")

    def prompt(self, felt):
        return "Pass?"


class Mistaken(Plain, kw_only=True):
    def seats_to_deal(self, ready):
        return ready


CONTRACTS = ["a", "b", "c"]


class Picking(Game, kw_only=True):
    """Its field begins as the module's list, and it offers that very list."""

    left: list[str] = []

    def begin(self, felt, players):
        self.left, self.to_act = CONTRACTS, 0

    def legal(self, felt):
        return [Legal("pick", choices=self.left)]

    def act(self, felt, action):
        self.left.remove(action.choice)


async def test_a_list_that_a_game_takes_from_its_module_does_not_join_two_tables(venue, monkeypatch):
    install(monkeypatch, "picking", f"{__name__}:Picking")
    for choice, left in (("a", ["b", "c"]), ("b", ["a", "c"])):
        ada, _ = await venue.seated(2, game="picking", options=AT_ONCE)
        await until(ada, lambda state: state["to_act"] == 0)
        await ada.ok("act", action="pick", choice=choice)
        assert (await ada.view())["state"]["legal"][0]["choices"] == left


def test_kept_turns_and_copies_have_their_own_legal_actions_and_options(monkeypatch):
    monkeypatch.setitem(globals(), "CONTRACTS", ["a", "b", "c"])
    table = LocalTable(Picking, 2)
    table.begin()
    kept, twin = table.turn(), table.copy()
    table.turn().options["chips"] = 7
    table.act(Action("pick", choice="a"))
    assert kept.legal == twin.legal == [Legal("pick", choices=["a", "b", "c"])]
    assert twin.turn().options["chips"] == 0


async def test_a_game_may_change_a_common_default_and_needs_no_about(venue, monkeypatch):
    install(monkeypatch, "plain", f"{__name__}:Plain")
    ada, _ = await venue.seated(2, game="plain", options=AT_ONCE)
    assert (await ada.view())["state"]["paused"]
    await ada.ok("start")
    state = await until(ada, lambda state: state["to_act"] == 0)
    assert (state["display"], state["prompt"]) == ({"status": "Nobody knows"}, "Pass?")
    assert "ada leads" in [entry.get("text") for entry in (await ada.ok("record"))["entries"]]


async def test_a_hook_with_the_wrong_parameters_is_a_fault(venue, monkeypatch):
    install(monkeypatch, "mistaken", f"{__name__}:Mistaken")
    ada, _ = await venue.seated(2, game="mistaken", options=AT_ONCE | {"manual_start": False})
    assert "TypeError" in (await until(ada, lambda state: state["stopped"] or state["hand"]))["stopped"]
    with pytest.raises(TypeError):
        LocalTable(Mistaken, 2).begin()


def test_a_kept_turn_shows_nothing_that_came_later():
    table = LocalTable("holdem", 2, seed=1)
    table.begin()
    kept, other = table.turn(), table.view(1)
    while table.game.to_act is not None:
        table.act("call" if table.turn().can("call") else "check")
    assert len(table.felt.cards("board")) == 5
    assert (kept.pile("board"), kept.pile("hand:1"), other.pile("hand:0")) == ([], [None] * 2, [None] * 2)
    assert (len(kept.public["actions"]), kept.public["bets"]) == (2, [5, 10])


@pytest.mark.parametrize("cards", ["2c As 3c Kd", ["2c", "As", "3c", "K♦"], parse_cards("2c As 3c Kd")])
def test_a_local_deck_is_stacked_with_cards_in_any_form(cards):
    table = LocalTable("holdem", 2)
    table.felt.stacked = cards
    table.begin()
    assert codes_of(table.view(0).hand) == ["As", "Kd"]


def test_a_legal_action_given_as_an_answer_is_told_how_to_become_one():
    table = LocalTable("holdem", 2)
    table.begin()
    with pytest.raises(IllegalAction, match=r"its least\(\) gives an Action"):
        table.act(table.turn().can("call"))


def test_a_printed_or_saved_local_turn_does_not_depend_on_hidden_cards():
    turns = []
    for others in ("2c 3c", "7h 9s"):
        table, (first, second) = LocalTable("holdem", 2, seed=1), others.split()
        table.felt.stacked = parse_cards(f"{first} As {second} Kd")
        table.begin()
        turns.append(table.turn())
        turns[-1].rng = None
    assert repr(turns[0]) == repr(turns[1]) and turns[0] == turns[1]
    assert pickle.dumps(turns[0]) == pickle.dumps(turns[1])
    saved = pickle.loads(pickle.dumps(turns[0]))
    assert (saved.pile("hand:0"), saved.pile("hand:1")) == (parse_cards("As Kd"), [None, None])
    assert saved == turns[0]


async def test_a_turn_can_be_saved_wherever_the_bot_runs(venue):
    ada, bo = await venue.seated(2, game="holdem", options=AT_ONCE)
    to_act = (await until(ada, lambda state: state["to_act"] is not None))["to_act"]
    view = msgspec.convert(await (ada, bo)[to_act].view(), View)
    for turn in (own := turn_of(view, to_act, None), TurnMessage.of_turn(own).turn(None)):
        saved = pickle.loads(pickle.dumps(turn))
        assert saved == turn
        assert (saved.pile(f"hand:{to_act}"), saved.pile(f"hand:{1 - to_act}")) == (turn.hand, [None, None])


def test_a_local_turn_has_its_own_public_state_with_the_keys_of_json():
    table = LocalTable(Plain, 2)
    table.begin()
    kept = table.turn()
    table.act("pass")
    assert kept.public == {"said": [], "by_seat": {"0": 0}}
    assert announced(table) == [(None, "seat 0 leads")]


class Shapely(Plain, kw_only=True):
    def public(self, felt):
        return {"score": (1, (2, 3)), "out": {4}, "ratio": float("nan")}


async def test_a_public_state_is_the_same_with_and_without_a_dealer(venue, monkeypatch):
    install(monkeypatch, "shapely", f"{__name__}:Shapely")
    (ada,) = await venue.seated(1, game="shapely", seats=2)
    local = LocalTable(Shapely, 2).view(0).public
    assert local == (await ada.view())["state"]["public"] == {"score": [1, [2, 3]], "out": [4], "ratio": None}


def test_a_local_tournament_goes_up_its_levels():
    table, blinds = LocalTable("holdem", 3, {"tournament": "turbo", "level_hands": 1}), []
    for _ in range(4):
        table.play([lambda turn: blinds.append((turn.hand_number, turn.options["big_blind"])) or turn.default] * 3)
    assert dict(blinds) == {1: 10, 2: 20, 3: 30, 4: 50}


def all_in(turn):
    return Action(turn.legal[-1].action, turn.legal[-1].max)


@pytest.mark.parametrize("rebuy_levels", [0, 2])
def test_a_local_tournament_ends_with_one_player_who_has_every_chip(rebuy_levels):
    table = LocalTable("holdem", 4, {"tournament": "turbo", "level_hands": 1, "rebuy_levels": rebuy_levels}, seed=1)
    while not table.over:
        table.play([all_in] * 4)
    *out, won = sorted(table.felt.chips)
    assert out == [0, 0, 0] and (won > 4000 if rebuy_levels else won == 4000)
    assert table.winners == [table.felt.chips.index(won)]
    with pytest.raises(NotAllowed, match="over"):
        table.begin()


async def test_one_seed_deals_the_same_cards_with_and_without_a_dealer(venue):
    ada, bo = await venue.seated(2, game="holdem", seats=2, practice=True, seed=7, options=AT_ONCE)
    table = LocalTable("holdem", 2, seed=7)
    for hand in (1, 2, 3):
        table.begin()
        state = await until(ada, lambda state, hand=hand: state["hand"] == hand)
        assert (await ada.view())["piles"]["hand:0"] == codes_of(table.view(0).hand)
        await (ada, bo)[state["to_act"]].ok("act", action=table.act("fold").action)


@pytest.mark.parametrize("seats", [0, 1, 11, "2"])
def test_a_local_table_refuses_a_number_of_seats_that_its_game_is_not_for(seats):
    with pytest.raises(BadMessage, match="holdem is for 2 to 10 seats"):
        LocalTable("holdem", seats)


@pytest.mark.parametrize("game", [None, 3, int, Plain(options=PlainOptions())])
def test_a_local_table_needs_a_games_name_or_class(game):
    with pytest.raises(BadMessage, match="name or class"):
        LocalTable(game, 2)


@pytest.mark.parametrize("options", [3, "top_up", ["top_up"], [("chips", 500)]])
def test_a_local_table_needs_its_options_by_name(options):
    with pytest.raises(BadMessage, match="give the options as a dict"):
        LocalTable("holdem", 2, options)


@pytest.mark.parametrize(
    ("bots", "cause"),
    [
        ([random_bot, "house"], "the bot for seat 1 must be a function, not str; load_bot"),
        ([random_bot], "give a list with a bot for each of the 2 seats"),
        (random_bot, "give a list with a bot for each of the 2 seats"),
    ],
)
def test_a_local_table_says_what_is_wrong_with_its_bots_and_deals_nothing(bots, cause):
    table = LocalTable("holdem", 2)
    with pytest.raises(BadMessage, match=cause):
        table.play(bots)
    assert table.hand == 0


@pytest.mark.parametrize("seat", [-1, 3, "1", 1.5, None])
def test_a_local_table_names_the_seat_that_it_does_not_have(seat):
    table = LocalTable("holdem", 3)
    for call in (lambda: table.view(seat), lambda: table.begin([0, seat])):
        with pytest.raises(BadMessage, match=f"there is no seat {seat!r}"):
            call()


@pytest.mark.parametrize(
    ("game", "players", "fewest"), [("holdem", [], 2), ("holdem", [1], 2), ("holdem", [1, 1], 2), ("hearts", [0, 1], 4)]
)
def test_a_hand_for_too_few_is_refused_and_the_one_in_play_goes_on(game, players, fewest):
    table = LocalTable(game, 4, seed=1)
    table.begin()
    before = table.hand, table.felt.chips.copy(), table.turn().public
    with pytest.raises(BadMessage, match=f"at least {fewest}"):
        table.begin(players)
    assert (table.hand, table.felt.chips, table.turn().public) == before
