"""The house bots in positions that have one sensible answer, and what a search needs of them."""

import copy
from random import Random

import pytest
from msgspec.structs import replace

from benchmarks import blunders
from cutcard import Card, Hand, parse_cards
from cutcard.scores import total
from cutcard.turns import Action, Legal, Turn, checked, codes_of, random_bot
from cutcard_server.games import LocalTable, Ranking, TrickSense
from cutcard_server.games.cribbage import counting
from cutcard_server.games.gin import melds
from tests.support.positions import announced, stack

SEATS = {"hearts": 4, "spades": 4, "euchre": 4, "ohhell": 5, "gin": 2, "cribbage": 2, "pinochle": 4}


def dealt(game, *hands, then="", **options):
    """Seat 1 has the first of the hands, and seat 0, which deals, the last. Short hands are filled from the rest."""
    probe = LocalTable(game, len(hands), options)
    pack = codes_of(probe.felt.pack)
    stack(probe, " ".join(pack))
    probe.begin()
    rest = pack.copy()
    for code in " ".join([*hands, then]).split():
        rest.remove(code)
    order = {}
    for place, hand in enumerate(hands):
        codes = hand.split()
        for card in probe.felt.cards(f"hand:{(place + 1) % len(hands)}"):
            at = next(at for at, code in enumerate(pack) if code == card.code and at not in order)
            order[at] = codes.pop() if codes else rest.pop()
    table = LocalTable(game, len(hands), options)
    stack(table, " ".join([*(order[at] for at in sorted(order)), then]))
    table.begin()
    return table


def act(table, words):
    """Each word is a card to play, a number to bid, or an action."""
    for word in words.split():
        if word.isdigit():
            table.act(Action("bid", choice=word) if table.legal[0].choices else Action("bid", int(word)))
        else:
            table.act(Action("play", cards=[word]) if len(word) == 2 else word)
    return table


def answer(table):
    return checked(table.game.bot(table.turn()), table.legal)


def card(table):
    (code,) = answer(table).cards
    return code


def finish(table):
    while table.game.to_act is not None:
        table.act(answer(table))
    return [text for _, text in announced(table)]


@pytest.mark.parametrize(("led", "expected"), [("Kc", "3c"), ("5c", "Ac")])
def test_spades_covers_a_partners_nil_only_if_the_card_led_does_not(led, expected):
    table = dealt("spades", "Kc 5c", "Ac 4c 3c 2d 3d 4d 5d 6d 7d 8d 9d Td Jd", "", "")
    assert card(act(table, f"3 3 3 nil {led}")) == expected


def test_spades_keeps_its_cover_once_the_nil_partner_is_safe():
    table = dealt("spades", "2c", "9c", "Ac 4c 2d 3d 4d 5d 6d 7d 8d 9d Td Jd Qd", "")
    assert card(act(table, "nil 3 3 3 2c 9c")) == "4c"


@pytest.mark.parametrize(("led", "trumps"), [("Kc", False), ("5c", True)])
def test_spades_does_not_trump_a_partners_king(led, trumps):
    table = dealt("spades", "Kc 5c", "2c", "2s 3s 4s 2d 3d 4d 5d 6d 2h 3h 4h 5h 6h", "")
    assert (card(act(table, f"3 3 3 3 {led} 2c"))[1] == "s") == trumps


def test_spades_plays_low_before_the_other_sides_nil():
    table = dealt("spades", "7c", "Ac 4c 2d 3d 4d 5d 6d 7d 8d 9d Td Jd Qd", "", "")
    assert card(act(table, "3 5 nil 3 7c")) == "4c"


def test_euchre_goes_alone_with_the_four_best_trumps():
    assert answer(dealt("euchre", "Jh Jd Ah Kh 9d", "", "", "", then="9h")).action == "alone"


def test_a_loner_draws_the_last_trump_before_it_cashes_an_ace():
    table = dealt("euchre", "Jh Jd Ah Kh Ac", "Th Qh 9s Ts Js", "", "9c Qs Ks As 9d", then="9h")
    act(table, "alone").act(Action("discard", cards=["9d"]))
    assert card(act(table, "Jh Th 9h")) in ("Jd", "Ah", "Kh")


def test_a_loner_draws_trumps_though_the_best_is_out():
    table = dealt("euchre", "Jd Ah Kh Qh Ac", "Th Jh 9s Ts Js", "", "9c Qs Ks As 9d", then="9h")
    act(table, "alone").act(Action("discard", cards=["9d"]))
    assert card(table) == "Jd"


def test_a_defender_at_euchre_keeps_its_best_trump_for_trumping():
    table = dealt("euchre", "Jh 9c Tc 9s Ts", "", "", "9d", then="9h")
    act(table, "pass order").act(Action("discard", cards=["9d"]))
    assert card(table) != "Jh"


@pytest.mark.parametrize(("jack_counts", "expected"), [(True, "Jd"), (False, "Kd")])
def test_hearts_takes_the_jack_of_diamonds_when_it_can(jack_counts, expected):
    hands = "Ac 2d", "3c 3d", "4c 4d", "2c Kd Jd 9d 2h 3h 4h 5h 2s 3s 4s 6c 7c"
    table = dealt("hearts", *hands, passing=False, jack_of_diamonds=jack_counts)
    assert card(act(table, "2c Ac 3c 4c 2d 3d 4d")) == expected


def test_hearts_shoots_the_moon_with_a_hand_that_can():
    hands = (
        "Ac Kc Qc Ad Kd 4d As Ks Ah Kh Qh Jh 4h",
        "2c 5c 8c Jc 2d 5d 8d 2s 5s 8s Js 2h 5h",
        "3c 6c 9c 3d 6d 9d Jd 3s 6s 9s Qs 3h 6h",
        "",
    )
    table = dealt("hearts", *hands, passing=False)
    assert "shoots the moon" in finish(table) and table.game.hand_scores[1] == 0


def test_hearts_passes_low_cards_from_a_hand_for_the_moon():
    table = dealt("hearts", "", "", "", "Ac Kc 4c Ad Kd 2d As 3s Ah Kh Qh Jh Th")
    assert set(answer(table).cards) == {"4c", "2d", "3s"}


def test_hearts_takes_a_trick_to_stop_the_moon():
    hands = (
        "Ac Kc Qc Jc Tc 9c 8c 7c 6c Kh Qh Jh Th",
        "2c Ah 2h 2d 3d 4d 5d 6d 2s 3s 4s 5s 6s",
        "3c 4c 3h 4h 5h 6h 7d 8d 9d 7s 8s 9s Ts",
        "5c 7h 8h 9h Td Jd Qd Kd Ad Js Qs Ks As",
    )
    table = act(dealt("hearts", *hands, passing=False), "2c 3c 5c Ac Kc 2d 4c 7h Qc 3d 3h 8h Jc 4d 4h 9h Kh")
    assert card(table) == "Ah"


def test_hearts_keeps_the_guard_of_its_king_against_the_moon():
    hands = (
        "Ac Kc Qc Jc Tc 9c 8c 7c 6c Ah Qh Jh Th",
        "2c 2d 3d 4d 5d 6d 7d 8d 2h Kh 2s Ks As",
        "3c 3h 4h 5h 6h 9d Td 3s 4s 5s 6s 7s 8s",
        "4c 5c 7h 8h 9h Jd Qd Kd Ad 9s Ts Js Qs",
    )
    table = act(dealt("hearts", *hands, passing=False), "2c 3c 4c Ac Kc 8d 3h 5c Qc 7d 4h 7h Jc 6d 5h 8h Tc")
    assert card(table) not in ("2h", "Kh", "Ks", "As")


def test_oh_hell_takes_its_last_trick_with_its_highest_card():
    table = dealt("ohhell", "7c 2d 3d", "Ac 4d 5d", "2s Ks 7d", then="5s", most_cards=3)
    assert card(act(table, "0 1 1 7c Ac")) == "Ks"


@pytest.mark.parametrize(
    ("hand", "options", "expected"),
    [
        ("4h 5h 6h 7h 9c 9d 9s 2c 3c Kd", {}, "discard"),
        ("4h 5h 6h 7h 9c 9d 9s 2c 3c Kd", {"gin_bonus": 0, "undercut_bonus": 0}, "knock"),
        ("4h 5h 6h 2s 9c 9d 9s 2c Ad Kd", {}, "knock"),
        ("4h 5h 6h 7h 9c 9d 9s 3h 2h Kd", {}, "knock"),
    ],
)
def test_gin_knocks_early_unless_gin_is_near(hand, options, expected):
    table = act(dealt("gin", hand, "", then="8h" if "7h" in hand else "3h", **options), "take")
    assert answer(table) == Action(expected, cards=["Kd"])


def test_the_cards_that_can_meld_are_those_of_the_melds():
    rng, pack = Random(0), [*map(Card.parse, melds.BIT)]
    for _ in range(300):
        hand = melds.set_of(rng.sample(pack, 16))
        assert set(melds.bits_of(melds.meldable(hand))) == {
            bit for meld in melds.melds_in(hand) for bit in melds.bits_of(meld)
        }


def test_the_cribbage_bot_foresees_what_the_dealer_pegs():
    rng = Random(0)
    for _ in range(2000):
        ranks = rng.choice(["A234567", "A23456789TJQK", "A23"])
        cards = parse_cards(" ".join(rng.sample([rank + suit for rank in ranks for suit in "cdhs"], rng.randint(1, 8))))
        if counting.count_of(cards) <= counting.MOST_COUNT:
            *before, last = [counting.RANK_OF[each.code] for each in cards]
            foreseen = counting.scoring_ranks(before, counting.count_of(cards[:-1]))
            assert foreseen.get(last, 0) == total(counting.pegged(cards))


def pinochle_at_the_first_lead(hand, others=("", "", "")):
    table = act(dealt("pinochle", hand, *others), "250 pass pass pass")
    table.act(Action("trump", choice="hearts"))
    table.act(table.act(table.legal[0].least()))
    return table


def test_the_bidder_at_pinochle_pulls_trumps_when_it_has_no_masters():
    assert card(pinochle_at_the_first_lead("Th Kh Qh Jh 9h 9c Jc Qc 9d Jd Qd Kd")) == "9h"


def test_pinochle_knows_that_a_ten_is_a_master_once_both_aces_are_gone():
    table = pinochle_at_the_first_lead("Ac Ac Tc 9c 9c Jc 9d 9d Jd Jd Qd Qd", ("Tc Kc", "Kc Qc", "Qc Jc"))
    for _ in range(2):
        act(table, "Ac")
        for _ in range(3):
            table.act(table.legal[0].least())
    assert table.game.to_act == 1 and card(table) == "Tc"


@pytest.mark.parametrize("stored", [{}, {"played": [{"seats": [], "cards": [], "winner": 1}]}])
def test_pinochle_plays_a_turn_that_an_earlier_release_stored(stored):
    table = pinochle_at_the_first_lead("")
    while table.game.to_act is not None:
        turn = table.turn()
        public = {key: value for key, value in turn.public.items() if key not in ("order", "played")}
        table.act(table.game.bot(replace(turn, public=public | stored)))


def test_trick_sense_gives_cards():
    table = act(dealt("spades", "Kc", "Ac 4c 2d 3d 4d 5d 6d 7d 8d 9d Td Jd Qd", "", ""), "3 3 3 3 Kc")
    sense = TrickSense(table.turn(), Ranking("spades"))
    assert (sense.cards, sense.trick, len(sense.unseen)) == (parse_cards("4c Ac"), parse_cards("Kc"), 38)
    assert [sense.to_win(partner=0), sense.to_lose()] == parse_cards("Ac 4c")


@pytest.mark.parametrize(
    ("game", "options"),
    [
        *((game, {}) for game in SEATS),
        ("hearts", {"jack_of_diamonds": True, "points_on_first_trick": True}),
        ("euchre", {"stick_the_dealer": False, "partner_must_go_alone": True}),
        ("gin", {"oklahoma": True}),
    ],
)
def test_a_bot_answers_legally_and_changes_nothing_in_its_turn(game, options):
    table = LocalTable(game, SEATS[game], options, seed=0)

    def checking(turn):
        before = copy.deepcopy((turn.public, turn.legal, codes_of(turn.hand)))
        action = checked(table.game.bot(turn), turn.legal)
        assert (turn.public, turn.legal, codes_of(turn.hand)) == before
        return random_bot(turn) if turn.rng.random() < 0.3 else action

    for _ in range(10):
        table.play([checking] * SEATS[game])


def test_the_count_of_blunders_prints_its_kinds_and_positions(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["blunders", "hearts", "--seconds", "0.001", "--samples", "2", "--share", "0.3"])
    blunders.main()
    printed = capsys.readouterr().out
    assert "| lead: " in printed and ", not play " in printed


def test_trick_sense_keeps_copies_lets_a_bot_narrow_its_cards_and_passes_over_a_joker():
    legal, public = [Legal("play", cards=["Ah", "Ah", "9c"])], {"order": [0, 1], "played": []}
    hand = Hand(parse_cards("Ah Ah 9c X1"))
    sense = TrickSense(Turn("any", 0, hand, public, legal, legal[0].least(), [], 0, {}, lambda _: [], None), Ranking())
    assert ([card.code for card in sense.cards], sense.to_win().code) == (["9c", "Ah", "Ah"], "Ah")
    sense.cards = sense.cards[:1]
    assert sense.to_win().code == "9c"
