"""Pinochle's rules, as positions, and its bot."""

import json
import re
from collections import Counter

import pytest

from cutcard import Hand, parse_cards
from cutcard.errors import IllegalAction
from cutcard.turns import Action, Legal, Turn, checked, codes_of, random_bot
from cutcard_server.games import LocalTable
from cutcard_server.games.pinochle import Pinochle
from cutcard_server.games.pinochle.meld import meld_points, melded_cards, melds
from cutcard_server.games.pinochle.tricks import ranking
from tests.support.positions import announced, offered, pile, play_through_storage, public, stack

ONE_SUIT_EACH = [" ".join(rank + suit for rank in "99JJQQKKTTAA") for suit in "cdhs"]
MIXED = [
    "9c 9c Jc Jc Qc Qc 9d 9d Jd Jd Qd Qd",
    "Ah Th Kh Qh Jh Ac Ad As Tc Td Ts 9s",
    "9h 9h Jh Qh Kh Th Ah Js Js Qs Qs 9s",
    "Kc Kc Tc Ac Kd Kd Td Ad Ks Ks Ts As",
]


def dealt(hands):
    """Seat 0 deals these hands, which go by seat."""
    table = LocalTable("pinochle", 4, seed=0)
    cards = [hand.split() for hand in hands]
    stack(table, " ".join(" ".join(cards[seat][at : at + 3]) for at in range(0, 12, 3) for seat in (1, 2, 3, 0)))
    table.begin()
    return table


def melded(hands, bid, trump):
    """Seat 1 takes the bid, and gives its partner's four cards straight back."""
    table = dealt(hands)
    for action in (Action("bid", bid), "pass", "pass", "pass", Action("trump", choice=trump)):
        table.act(action)
    table.act(table.act(table.turn().default))
    return table


def finish(table):
    while table.game.to_act is not None:
        table.act(table.turn().default)
    return public(table)


@pytest.mark.parametrize(
    ("hand", "points"),
    [
        ("Ah Th Kh Qh Jh", 150),
        ("Ah Th Kh Qh Jh Ah Th Jh", 150),
        ("Ah Th Kh Qh Jh Kh", 190),
        ("Ah Th Kh Qh Jh Qh", 190),
        ("Ah Th Kh Qh Jh Kh Qh", 230),
        ("Ah Th Kh Qh Jh Ah Th Kh Qh Jh", 1500),
        ("Ac Tc Kc Qc Jc", 20),
        ("Ah Th Kh Qh", 40),
        ("Kh Qh Kh", 40),
        ("Kh Qh Kh Qh", 80),
        ("Kc Qc Kc Qc Kd Qd", 60),
        ("9h 9c", 10),
        ("9h 9h", 20),
        ("Qs Jd Jd", 40),
        ("Qs Jd Qs Jd", 300),
        ("Ac Ad Ah As Ac Ad Ah", 100),
        ("Kc Kd Kh Ks", 80),
        ("Qc Qd Qh Qs", 60),
        ("Jc Jd Jh Js", 40),
        ("Ac Ad Ah As " * 2, 1000),
        ("Kc Kd Kh Ks " * 2, 800),
        ("Qc Qd Qh Qs " * 2, 600),
        ("Jc Jd Jh Js " * 2, 400),
        ("Tc Td Th Ts Ac Ac Ad Ah Kc Qd", 0),
        ("Kc Kd Kh Ks Qc Qd Qh Qs", 240),
        ("Kc Kd Kh Ks Qc Qd Qh Qs Ah Th Jh Jd", 390),
    ],
)
def test_meld_with_hearts_as_trump(hand, points):
    assert meld_points(melds(parse_cards(hand), "hearts")) == points


def test_a_card_in_several_melds_is_shown_once_and_a_spare_copy_not_at_all():
    found = melds(parse_cards("As Ts Ks Qs Js Ks Js Jd Jd 9c"), "spades")
    assert [meld["name"] for meld in found] == ["run with a spare king", "pinochle"]
    assert sorted(codes_of(melded_cards(found))) == ["As", "Jd", "Js", "Ks", "Ks", "Qs", "Ts"]


@pytest.mark.parametrize(
    ("trick", "hand", "legal"),
    [
        ("", "9h Ac Kc Tc Tc 9s", "9s Kc Tc Ac 9h"),
        ("Kc", "9c Kc Tc Ac Ah", "Tc Ac"),
        ("Ac", "Ac 9c Ah", "9c Ac"),
        ("9c Tc", "Kc Ac", "Ac"),
        ("Kc 9h", "9c Ac Ah", "9c Ac"),
        ("Kc", "9h Ah As", "9h Ah"),
        ("Kc Qh", "9h Qh Kh As", "Kh"),
        ("Kc Ah", "9h Ah As", "9h Ah"),
        ("Qh", "Jh Kh As", "Kh"),
        ("Kc As", "Qc Tc", "Tc"),
        ("Kc", "As 9d", "9d As"),
    ],
)
def test_follow_or_trump_and_beat_if_you_can(trick, hand, legal):
    stack(table := LocalTable("pinochle", 4), f"{hand} {trick}")
    table.felt.deal(len(hand.split()), ["hand:0"])
    if trick:
        table.felt.deal(len(trick.split()), ["trick"], up=True)
    table.game.phase, table.game.trump, table.game.to_act = "playing", "hearts", 0
    assert table.game.legal(table.felt) == [Legal("play", cards=legal.split())]


@pytest.mark.parametrize(
    ("trick", "position"), [("Kc Tc Qc As", 1), ("9c Ac Ac Tc", 1), ("Ac 9h 9h Ac", 1), ("Ac 9h As Jh", 3)]
)
def test_the_highest_trump_or_card_of_the_suit_led_wins_and_of_twins_the_first(trick, position):
    assert ranking("hearts").winner(parse_cards(trick)) == position


def test_cards_are_dealt_in_threes_from_the_dealers_left_and_the_deal_moves_on():
    table = dealt(MIXED)
    assert [pile(table, f"hand:{seat}", seat) for seat in range(4)] == MIXED
    assert (table.felt.button, table.game.to_act) == (0, 1)
    finish(table)
    table.begin()
    assert (table.felt.button, table.game.to_act, public(table)["melds"]) == (1, 2, [[]] * 4)


def test_bids_rise_by_tens_and_a_pass_is_final():
    table = dealt(MIXED)
    assert table.legal == [Legal("pass"), Legal("bid", 250, 3000, 10)]
    for action in ("pass", Action("bid", 250), Action("bid", 300), "pass"):
        table.act(action)
    assert table.game.to_act == 2
    for amount in (300, 315):
        with pytest.raises(IllegalAction, match="310 to 3000 in steps of 10"):
            table.act(Action("bid", amount))
    table.act(Action("bid", 3000))
    assert offered(table) == ["pass"]
    table.act("pass")
    assert (table.game.to_act, offered(table), public(table)["bids"]) == (2, ["trump"], [None, None, 3000, 300])


def test_the_dealer_is_stuck_when_three_pass():
    table = dealt(ONE_SUIT_EACH[::-1])
    for _ in range(3):
        table.act(table.turn().default)
    assert (public(table)["bidder"], public(table)["bid"], announced(table)) == (0, 250, [(0, "is stuck at 250")])
    assert table.turn().default == Action("trump", choice="spades")


def test_the_partners_swap_four_cards_unseen_and_meld_lies_face_up_until_the_lead():
    table = dealt(MIXED)
    for action in (Action("bid", 250), "pass", "pass", "pass", Action("trump", choice="hearts")):
        table.act(action)
    assert table.game.to_act == 3
    table.act(Action.of("give", cards="Ac Ad As Ts"))
    assert (table.game.to_act, pile(table, "hand:1", 0)) == (1, " ".join(["??"] * 16))
    table.act(Action.of("give", cards="Ts Ts Tc 9s"))
    assert [meld["name"] for meld in public(table)["melds"][1]] == ["run", "aces around"]
    assert pile(table, "hand:1", 0) == "Ah Th Kh Qh Jh Ac Ad As ?? ?? ?? ??"
    assert announced(table)[1] == (1, "melds 250: run, aces around")
    table.act(Action.of("play", cards="Ah"))
    assert {card for seat in range(4) for card in pile(table, f"hand:{seat}").split()} == {"??"}
    assert pile(table, "trick") == "Ah"


def test_a_finished_trick_is_put_away_but_stays_known_and_its_winner_leads():
    table = melded(MIXED, 250, "hearts")
    for card in ("Tc", "9h", "Kc", "9c"):
        table.act(Action.of("play", cards=card))
    assert public(table)["last_trick"] == {"leader": 1, "cards": ["Tc", "9h", "Kc", "9c"], "winner": 2}
    assert (pile(table, "trick"), pile(table, "tricks:2", 2), table.game.to_act) == ("", "?? ?? ?? ??", 2)
    assert (public(table)["taken"], public(table)["tricks"]) == ([20, 0, 20, 0], [0, 0, 1, 0])


def test_a_bid_made_exactly_scores_and_a_side_without_a_trick_loses_its_meld():
    table = melded(ONE_SUIT_EACH, 1810, "diamonds")  # A double run, two nines, two marriages and every trick.
    end = finish(table)
    assert meld_points(end["melds"][0]) == 40
    assert (end["made"], end["points"]) == (True, [0, 1810, 0, 1810])
    assert table.game.winnings == {0: -1810, 1: 1810, 2: -1810, 3: 1810}


def test_a_side_that_falls_short_loses_its_bid():
    end = finish(melded(ONE_SUIT_EACH, 1820, "diamonds"))
    assert (end["made"], end["scores"], end["winners"]) == (False, [0, -1820, 0, -1820], [])


def test_the_other_side_can_win_the_game_and_then_a_new_one_begins():
    table = melded(ONE_SUIT_EACH, 250, "clubs")
    end = finish(table)
    assert (end["scores"], end["winners"]) == ([1810, -250, 1810, -250], [0, 2])
    assert table.game.winnings[0] == 2060
    assert announced(table)[-2:] == [(0, "wins the game with 1810"), (2, "wins the game with 1810")]
    table.begin()
    assert (public(table)["scores"], public(table)["winners"]) == ([0] * 4, [])


@pytest.mark.parametrize(("short_by", "winners"), [(0, [1, 3]), (10, [0, 2])])
def test_the_bidders_side_counts_first(short_by, winners):
    points = finish(melded(MIXED, 250, "hearts"))["points"]
    assert min(points) > 0
    table = melded(MIXED, 250, "hearts")
    table.game.scores = [1490, 1500 - short_by - points[1]]
    end = finish(table)
    assert (end["winners"], end["scores"][0] > end["scores"][1]) == (winners, True)


def test_random_play_survives_storage_and_tells_of_no_card_that_was_not_shown():
    stored, plain = (LocalTable("pinochle", 4, seed=4) for _ in range(2))
    for _ in range(6):
        stored.begin()
        shown = set()
        for turn in play_through_storage(stored, random_bot):
            hands = [turn.pile(f"hand:{seat}") for seat in range(4) if seat != turn.seat]
            face_up = Counter(card for hand in hands for card in hand if card)
            others = [own for seat, own in enumerate(turn.public["melds"]) if seat != turn.seat]
            assert face_up <= Counter(card for own in others for card in melded_cards(own))
            for name in (
                "trick",
                "hand:0",
                "hand:1",
                "hand:2",
                "hand:3",
                "tricks:0",
                "tricks:1",
                "tricks:2",
                "tricks:3",
            ):
                shown |= set(codes_of(stored.felt.cards(name)) if "trick" in name else pile(stored, name).split())
            assert set(re.findall(r"\b[9JQKTA][cdhs]\b", json.dumps([turn.public, announced(stored)]))) <= shown
        assert plain.play([random_bot] * 4) == [stored.game.winnings[seat] for seat in range(4)]
        assert (sum(public(stored)["taken"][:2]), public(stored)) == (250, public(plain))


def random_but_for_the_auction(turn):
    """A random bid is almost always ruinous, which would flatter any opponent."""
    return Pinochle.bot(turn) if turn.public["trump"] is None else random_bot(turn)


@pytest.mark.parametrize(("opponent", "hands"), [(random_bot, 5), (random_but_for_the_auction, 40)])
def test_a_pair_of_bots_beats_a_random_pair_on_the_same_cards(opponent, hands):
    won = 0
    for side in (0, 1):
        table = LocalTable("pinochle", 4, seed=5)
        bots = [Pinochle.bot if seat % 2 == side else opponent for seat in range(4)]
        won += sum(table.play(bots)[side] for _ in range(hands))
    assert won / (2 * hands) > 50, "seed 5"


def test_the_bot_bids_on_a_run_names_its_suit_and_keeps_it():
    table = dealt(MIXED)
    assert table.act(Pinochle.bot(table.turn())) == Action("bid", 250)
    for _ in range(3):
        table.act("pass")
    for _ in range(3):
        table.act(Pinochle.bot(table.turn()))
    assert public(table)["trump"] == "hearts"
    assert [meld["name"] for meld in public(table)["melds"][1]] == ["run", "aces around"]


def asked(hand, legal, **public):
    """The house bot's answer in seat 0."""
    turn = Turn("pinochle", 0, Hand(parse_cards(hand)), public, legal, legal[0].least(), [], 0, {}, None, None)
    return checked(Pinochle.bot(turn), legal)


@pytest.mark.parametrize(
    ("hand", "least", "action"),
    [
        ("Ah Ah Th Th Kh Kh Qh Qh Jh Jh 9c 9d", 260, "bid"),
        ("Ah Th Kh Qh Jh 9h As Ac Ad Ts 9c 9d", 260, "bid"),
        ("Ah Th Kh Qh Jh 9h As Ac Ad Ts 9c 9d", 400, "pass"),
        ("Ah Ah As As Ac Ac Ad Ad Th Ts 9c 9d", 260, "pass"),
    ],
)
def test_the_bot_outbids_its_partner_only_for_meld_that_needs_its_trump(hand, least, action):
    legal = [Legal("pass"), Legal("bid", least, 3000, 10)]
    assert asked(hand, legal, trump=None, bidder=2, passed=[False, True, False, True]).action == action


@pytest.mark.parametrize(
    ("hand", "kept"),
    [
        ("Ah Th Kh Qh Jh As Ts Tc Td 9s 9c 9d", "Ah Th Kh Qh Jh"),
        ("Ac Ad Ah As Qs Qs Jd Jd Tc Td 9c 9d", "Ac Ad Ah As Qs Jd"),
    ],
)
def test_the_bot_does_not_break_up_large_meld_to_help_the_bidder(hand, kept):
    given = asked(hand, [Legal("give", cards=hand.split(), count=4)], trump="hearts", bidder=2).cards
    assert not set(given) & set(kept.split())
