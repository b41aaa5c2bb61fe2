"""The cases that the Python checker and the page's both run: a cheat for every check, and honest rounds beside them.

Each case breaks one rule and no other, so that it passes unnoticed, or for another reason, without that one check.
"""

from functools import cache
from typing import NamedTuple

from cutcard.fairness.commitment import cut_order
from cutcard.limits import PROOF_EVENTS
from tests.support.scripted_round import CUT, PACK, Round, pledges, state

CASES = {}


class Case(NamedTuple):
    round: dict
    status: str
    reasons: tuple[str, ...]
    """A part of each reason that the verdict must give."""
    counts: tuple[int, int] | None
    """How many cards are proved, and how many are unchecked."""
    readable: bool

    def expects(self, verdict):
        reasons = verdict["reasons"]
        return (
            (verdict["status"], len(reasons)) == (self.status, len(self.reasons))
            and all(part in reason for part, reason in zip(self.reasons, reasons, strict=True))
            and self.counts in (None, (len(verdict["proved"]), len(verdict["unchecked"])))
        )


def ends_the_round(event):
    return event["type"] == "gathered" or (event["type"], event.get("place")) == ("left", 0)


def case(status, *reasons, counts=None, each=None):
    """The function writes a round, which is then gathered unless it has been. `each` names values to run it with."""

    def build(script, *values):
        script(round := Round(), *values)
        if status != "in_play" and not any(map(ends_the_round, round.happened)):
            round.gather()
        readable = status != "unreadable"
        return Case(round.data(), status if readable else "failed", reasons, counts, readable)

    def register(script):
        name = script.__name__.replace("_", " ")
        for label, values in ({f": {key}": [value] for key, value in each.items()} if each else {"": []}).items():
            assert name + label not in CASES
            CASES[name + label] = cache(lambda values=values: build(script, *values))

    return register


def fails(reason, each=None):
    return case("failed", reason, each=each)


def person(place):
    return {"place": place, "name": "bo", "present": True}


# The table


@case("verified", counts=(2, 0))
def an_honest_round(r):
    r.open()


@case("in_play", "nothing is opened", counts=(0, 0))
def a_round_in_play(r):
    r.open()
    r.proof = None


@case("in_play", "nothing is opened", counts=(0, 0))
def a_late_start_and_nothing_since(r):
    r.begin_late()
    r.proof = None


@case("unchecked", "practice", "began before", counts=(0, 0))
def a_practice_table(r):
    r.begin_late(practice=True, root=None, audit=None)
    r.tell("stacked", by=0, count=1)
    r.deal()


@case("unchecked", "began before", counts=(0, 2))
def a_late_start(r):
    r.begin_late()
    r.deal("hand:0")


@fails(
    "names no pack",
    {
        "an unknown name": {"custom": None, "pack": "tarot", "jokers": 2},
        "no card": {"custom": "zz " * 7 + "zz"},
        "no decks": {"decks": 0},
        "too many decks": {"decks": 21},
        "too many jokers": {"jokers": 3},
        "too many cards": {"custom": "As " * 54 + "As", "decks": 20},
    },
)
def a_pack_that_cannot_be(r, view):
    r.begin(**view)
    r.open()


@fails(
    "do not add up",
    {
        "no deck": {"piles": {"muck": [None] * 8}, "fresh": False},
        "a card short": {"piles": {"deck": [None] * 7}, "fresh": False},
        "a card out of a fresh deck": {"piles": {"deck": [None] * 7, "muck": [None]}},
    },
)
def piles_unlike_the_pack(r, view):
    r.begin(**view)
    r.open()


@fails("more often than the pack holds")
def a_card_twice_on_the_table_at_the_start(r):
    r.begin_late()
    r.view["piles"] |= {"deck": [None] * 6, "board": PACK[:1]}
    r.piles["deck"].pop()


@fails("more often than the pack holds")
def something_that_is_no_card(r):
    r.begin_late()
    r.view["piles"]["hand:0"] = ["zz"]


# Roots and cuts


@fails(
    "did not use the root",
    {
        "no root": {"root": None},
        "no next root": {"next_root": None},
        "the same root next": {"next_root": Round().commitment(0)[0]},
    },
)
def a_broken_chain(r, fields):
    r.shuffle(**fields)


@fails("did not use the root")
def a_root_that_was_not_published(r):
    r.begin(root="ab" * 32)
    r.open()


@fails("did not use the root")
def a_table_that_publishes_no_root(r):
    r.begin(root=None)
    r.shuffle(root=None)


@fails("root of an earlier one")
def a_root_used_again(r):
    r.open()
    r.remember(spent={r.view["root"]: 3})


@fails("in your name")
def a_shuffle_that_the_seat_did_not_ask_for(r):
    r.remember(unasked=[r.shuffle()["seq"]])


@fails(
    "lists a cut twice",
    {"twice": (0, 0), "out of order": (1, 0), "an empty seat": (0, 3), "the referee": (0, 99), "below zero": (-1, 0)},
)
def a_cut_that_no_seat_gave(r, seats):
    r.view["people"] += [person(99), person(-1)]
    r.shuffle(seats=seats)


@fails("lists a cut twice")
def a_cut_from_a_seat_that_has_no_byte(r):
    r.begin(seats=300, people=[person(0), person(256)])
    r.shuffle(seats=(0, 256))


@fails("lists a cut twice")
def a_cut_from_a_seat_that_was_left(r):
    r.tell("left", place=1, name="bo")
    r.tell("joined", place=3, name="bo")
    r.open()


@case("verified")
def a_cut_from_a_seat_just_taken(r):
    r.tell("joined", place=3, name="bo")
    r.tell("left", place=2, name="bo")
    r.tell("joined", place=101, name="bo")
    r.shuffle(seats=(0, 3))


@fails("hex digits", {"too short": "c0", "not hex": "zz" * 16})
def a_cut_that_is_no_cut(r, cut):
    r.shuffle(cuts=[{"seat": 0, "cut": cut}])


@case("verified")
def a_remembered_cut_that_went_in(r):
    r.open()
    r.remember(spent={r.view["root"]: 12})


@fails("left out your cut")
def an_acknowledged_cut_left_out(r):
    r.shuffle(seats=[1])
    r.remember()


@fails("left out your cut")
def an_acknowledged_cut_replaced(r):
    r.shuffle()
    r.remember(cuts={r.view["root"]: "ab" * 16})


@case("uncut", "no cut of yours", "cannot be confirmed here")
def one_shuffle_without_the_seats_cut_and_one_cut_elsewhere(r):
    r.shuffle(seats=[1])
    r.shuffle()
    r.remember(cuts={}, acknowledged=[])


@case("uncut", "cannot be confirmed here")
def a_cut_made_up_for_a_silent_seat(r):
    r.shuffle()
    r.remember(cuts={}, acknowledged=[])


@case("uncut", "no cut of yours")
def one_shuffle_of_two_without_the_seats_cut(r):
    r.open()
    r.shuffle(seats=[1])


@case("unchecked", "bottom of the deck", "no cut of yours")
def no_cut_and_another_doubt(r):
    r.shuffle(seats=[1])
    r.move("deck", "muck", take=[7])


# Pledges and calls: a dealer that has every other seat's help


def ground_cut(r, seat, seats):
    """A cut for the seat, tried until seat 0's first card is the worst of the pack."""
    root = bytes.fromhex(r.commitment(0)[0])
    for number in range(1000):
        cuts = [(each, number.to_bytes(16) if each == seat else bytes.fromhex(CUT)) for each in seats]
        if cut_order(root, cuts, r.size)[0] == 0:
            return number.to_bytes(16).hex()
    raise AssertionError("no cut gives that card")


def seat_a_bot(r):
    r.view["people"][1] |= {"bot": True}


@fails("from a house bot", {"with a call": True, "without one": False})
def a_cut_ground_for_a_house_bot(r, calls):
    seat_a_bot(r)
    if calls:
        r.call([0])
    r.shuffle("fresh", cut={1: ground_cut(r, 1, (0, 1))}, calls=False)
    r.deal()


@fails("from a house bot")
def a_pledge_for_a_house_bot(r):
    seat_a_bot(r)
    r.call()
    r.shuffle(seats=[0])


@fails("not fixed when the cuts were called", {"against its pledge": (0, 1), "with no pledge": (0,)})
def a_cut_ground_for_an_accomplice(r, pledged):
    r.call(pledged)
    r.shuffle("fresh", cut={1: ground_cut(r, 1, (0, 1))})
    r.deal()


@case("uncut", "had no pledge", counts=(2, 0))
def a_cut_ground_for_an_accomplice_with_no_call(r):
    r.shuffle("fresh", cut={1: ground_cut(r, 1, (0, 1))}, calls=False)
    r.deal()


@case("uncut", "had no pledge")
def the_seats_own_cut_given_openly(r):
    r.call([1], cuts=[{"seat": 0, "cut": CUT}])
    r.open()


@case("verified", counts=(2, 0))
def another_seats_cut_given_openly_before_the_call(r):
    r.call([0], cuts=[{"seat": 1, "cut": CUT}])
    r.open()


@fails("not fixed when the cuts were called")
def an_open_cut_changed_after_the_call(r):
    r.call([0], cuts=[{"seat": 1, "cut": "ab" * 16}])
    r.open()


@fails("two cuts to choose from", {"beside its pledge": ((0, 1), 1), "both open": ((0,), 2)})
def a_second_cut_in_the_call(r, how):
    r.call(how[0], cuts=[{"seat": 1, "cut": CUT}] * how[1])
    r.open()


@fails("lists a cut twice")
def two_pledges_for_one_seat(r):
    r.call(pledges=pledges(0, 1) + pledges(1, cut="ab" * 16))
    r.open()


@fails("hex digits")
def a_pledge_that_is_no_hash(r):
    r.call(pledges=[*pledges(0), {"seat": 1, "pledge": "ab"}])
    r.shuffle(seats=[0])


@case(
    "withheld",
    "the cut of bo was due",
    counts=(2, 0),
    each={"pledged": {}, "open": {"pledges": pledges(0), "cuts": [{"seat": 1, "cut": CUT}]}},
)
def a_withheld_cut(r, call):
    r.view["people"][1] = person(1)
    r.call(**call)
    r.shuffle("fresh", seats=[0])
    r.deal()


@case("withheld", "someone who left")
def a_cut_withheld_by_leaving(r):
    r.call()
    r.tell("left", place=1, name="bo")
    r.shuffle(seats=[0])


@case("withheld", "your own cut was due")
def the_seats_own_cut_said_to_be_late(r):
    r.call()
    r.shuffle(seats=[1])
    r.remember(acknowledged=[])


@case("withheld", "of ada was due", "bottom of the deck")
def a_withheld_cut_behind_a_lesser_doubt(r):
    r.call()
    r.shuffle(seats=[0])
    r.move("deck", "muck", take=[7])


def pledge_again(r):
    r.call(pledges=pledges(0) + pledges(1, cut=(ground := ground_cut(r, 1, (0, 1)))))
    r.shuffle("fresh", cut={1: ground})
    r.deal()


@fails("a second time")
def a_new_pledge_after_seeing_the_cuts(r):
    r.call()
    pledge_again(r)


@fails("did not follow the call that you answered")
def a_new_pledge_behind_a_broken_connection(r):
    r.call()
    r.happened.pop()
    r.seq -= 1
    pledge_again(r)
    r.remember()


@fails("did not follow the call that you answered")
def an_answered_call_that_the_dealer_has_forgotten(r):
    r.shuffle(calls=False)
    r.remember(calls={r.view["root"]: {"pledges": pledges(0, 1), "fresh": True}})


@case("withheld", "a shuffle that never came", counts=(2, 0))
def a_pretended_restart_with_a_new_root(r):
    r.open()
    r.remember(replacements=[r.view["root"]])


@case("withheld", "a shuffle that never came", "restored from a backup")
def a_pretended_restore_after_seeing_the_cuts(r):
    r.call()
    restore(r)
    r.called = None
    r.open()
    r.remember(cuts={(root := r.commitment(1)[0]): CUT}, acknowledged=[], replacements=[root])


@case("verified", counts=(2, 0))
def a_call_from_before_the_gather(r):
    r.begin(call={"pledges": pledges(0, 1), "fresh": True})
    r.shuffle(calls=False)
    r.deal()


@case("unchecked", "the deck changed")
def a_gather_that_was_not_announced(r):
    r.begin(call={"pledges": pledges(0, 1)})
    r.shuffle(calls=False)


@case("unchecked", "the deck changed")
def an_announced_gather_left_out(r):
    r.open()
    r.call(fresh=True)
    r.shuffle()


@case("unchecked", "the deck changed")
def the_deck_cut_after_the_call(r):
    r.open()
    r.call()
    r.move("deck", "deck", put=[3])
    r.shuffle()


@case("unchecked", "the deck changed")
def cards_put_back_in_another_order_than_announced(r):
    r.open()
    r.move("hand:0", "deck", 2, was=r.piles["hand:0"].copy())
    r.shuffle("move")
    r.undealt["steps"][0]["was"] = r.undealt["steps"][0]["was"][::-1]


@case("unchecked", "the deck changed")
def skipped_positions_picked_after_the_call(r):
    r.open()
    r.call(skipped=[3, 4, 5, 6])
    r.shuffle()


@case(
    "unchecked",
    "not the one announced",
    each={
        "a seat sat out": {"to": ["hand:0", "hand:1", "hand:2"], "packet": 1, "cards": 6},
        "another seat first": {"to": ["hand:1", "hand:0"], "packet": 1, "cards": 4},
        "other packets": {"to": ["hand:0", "hand:1"], "packet": 2, "cards": 4},
    },
)
def a_deal_chosen_to_suit_the_order(r, announced):
    r.call(deals=[announced])
    r.open()


@case("unchecked", "not the one announced", each={"between hands": None, "behind a false turn": 1})
def a_games_hand_dealt_unannounced(r, to_act):
    r.begin(game="holdem", state=state(0))
    r.call(deals=[])
    r.shuffle()
    r.tell("state_changed", state=state(1, to_act))
    r.deal()
    r.tell("state_changed", state=state(1))


@case("unchecked", "not the one announced")
def the_deck_cut_between_the_shuffle_and_its_announced_deal(r):
    r.call(deals=[{"to": ["hand:0", "hand:1"], "packet": 1, "cards": 4}])
    r.shuffle()
    r.move("deck", "deck", put=[7])
    r.deal()


@case("unchecked", "not the one announced", each={"a hand brought in": "hand:2", "the deck cut": "deck"})
def after_a_games_announced_deal(r, pile):
    r.begin(game="holdem", state=state(0))
    r.open()
    r.move("deck", "deck", put=[3]) if pile == "deck" else r.deal(pile)
    r.tell("state_changed", state=state(1))


@case("verified")
def a_games_draws_and_open_cards_need_no_announcement(r):
    r.begin(game="holdem", state=state(0))
    r.open()
    r.deal("muck", "board", "hand:0")
    r.tell("state_changed", state=state(1))


@fails("not those that lay there")
def seen_cards_put_back_unnamed_so_that_their_order_is_free(r):
    r.open()
    del r.move("hand:0", "deck", 2)["steps"][0]["was"]
    r.shuffle("move")


@fails("another pack or game")
def a_pack_reordered_behind_a_broken_connection(r):
    r.open()
    r.remember(setup="the standard pack")


@case("uncut", "nobody cut")
def a_shuffle_that_nobody_cut(r):
    r.shuffle(seats=[], calls=False)


# A round that the seat leaves


def leave(r):
    r.tell("left", r.step("hand:0", "muck", 2, was=r.piles["hand:0"].copy()), place=0, name="ada")


@case("verified", counts=(2, 0), each={"seen": "seen", "full, with the rest still sealed": "full"})
def a_round_that_was_left_under_audit(r, audit):
    r.begin(audit=audit)
    r.open()
    seen = {PACK.index(card) for card in r.piles["hand:0"]}
    r.shuffles[0]["openings"] = [each for each in r.shuffles[0]["openings"] if each["index"] in seen]
    leave(r)


@case("in_play", "nothing is opened")
def a_round_that_was_left_and_has_no_proof_yet(r):
    r.open()
    leave(r)
    r.proof = None


@fails("does not put it there")
def a_swapped_card_in_a_round_that_was_left(r):
    r.shuffle()
    r.piles["deck"].reverse()
    r.deal()
    leave(r)


# The proof


@fails("is missing", {"none": None, "empty": {"type": "proof", "shuffles": []}})
def a_withheld_proof(r, proof):
    r.open()
    r.proof = proof


@fails("not those of the root")
def a_proof_of_another_order(r):
    r.open()
    r.shuffles[0] |= dict(zip(("hashes", "openings"), r.commitment(5)[1:], strict=True))


@fails("not those of the root")
def a_commitment_to_more_positions_than_cards(r):
    r.begin(indexes=list(range(9)))
    r.shuffle()


@fails("hex digits")
def a_hash_that_is_no_hash(r):
    r.open()
    r.shuffles[0]["hashes"][0] = "zz"


@fails("hex digits")
def a_salt_that_is_no_salt(r):
    r.open()
    r.shuffles[0]["openings"][0]["salt"] = "00"


@fails(
    "does not match its hash",
    {
        "another salt": {"salt": CUT},
        "another index": {"index": 1},
        "an index below zero": {"index": -1},
        "a position past the end": {"position": 8},
        "a position below zero": {"position": -8},
    },
)
def a_false_opening(r, fields):
    r.open()
    r.shuffles[0]["openings"][0] |= fields


@fails("does not match its hash")
def a_commitment_to_an_index_past_the_pack(r):
    r.begin(indexes=[*range(7), 8])
    r.shuffle()


@fails("one card at two positions")
def a_commitment_to_one_card_twice(r):
    r.begin(indexes=[0, *range(7)])
    r.open()


@fails("lies past the deck")
def a_skipped_position_left_sealed(r):
    r.open()
    r.shuffle()
    r.shuffles[1]["openings"].pop()


@case("verified")
def unseen_cards_left_sealed(r):
    r.shuffle()
    r.shuffles[0]["openings"] = []
    r.deal("hand:1")


@case("verified")
def a_full_audit(r):
    r.begin(audit="full")
    r.open()


@fails("opens the whole order")
def a_full_audit_with_a_position_sealed(r):
    r.begin(audit="full")
    r.shuffle()
    r.shuffles[0]["openings"].pop()


@fails("opens the whole order")
def a_full_audit_with_a_position_opened_twice_instead(r):
    r.begin(audit="full")
    r.shuffle()
    r.shuffles[0]["openings"][0] = r.shuffles[0]["openings"][1]


@case("unchecked", "no longer keeps", counts=(0, 0))
def a_round_whose_start_was_trimmed(r):
    r.open()
    r.proof = {"type": "proof", "shuffles": [], "kept_from": 11}


@case("verified", counts=(2, 0))
def a_round_that_starts_where_the_history_does(r):
    r.open()
    r.proof["kept_from"] = 10


@fails("is missing")
def a_proof_withheld_though_the_round_is_kept(r):
    r.open()
    r.proof = {"type": "proof", "shuffles": [], "kept_from": 10}


@fails("left out your cut")
def a_cut_left_out_of_a_trimmed_round(r):
    r.shuffle(seats=[1])
    r.remember()
    r.proof = {"type": "proof", "shuffles": [], "kept_from": 11}


def restore(r):
    """The dealer replaces the root, and gives no proof of the round."""
    r.shuffles.append({})
    r.tell("restored", root=r.commitment(len(r.shuffles))[0])
    r.proof = None


@case("unchecked", "restored from a backup", counts=(0, 0))
def a_round_in_which_the_dealer_was_restored(r):
    r.open()
    restore(r)
    r.tell("said")
    r.piles["deck"].reverse()
    r.deal()
    r.shuffle()


@fails("did not use the root")
def the_root_from_before_a_restore(r):
    r.tell("restored", root="ab" * 32)
    r.open()


@fails("as no command does")
def a_card_burnt_in_a_restore(r):
    r.open()
    r.tell("restored", r.step("deck", "muck"), root="ab" * 32)


# The cards


@fails("does not put it there")
def a_swapped_card(r):
    r.shuffle()
    r.piles["deck"].reverse()
    r.deal()


@fails("does not put it there")
def a_card_seen_and_not_opened(r):
    r.open()
    r.shuffles[0]["openings"] = []


@case("verified", counts=(4, 0))
def another_seat_shows_its_cards_in_any_order(r):
    r.open()
    r.piles["hand:1"].reverse()
    r.move("hand:1", "board")
    r.move("hand:1", "board")


@fails("does not put it there")
def another_seat_shows_a_card_that_it_was_not_dealt(r):
    r.open()
    r.move("hand:1", "board", cards=r.piles["deck"][:1])


@fails("does not put it there")
def another_seat_shows_one_card_twice(r):
    r.open()
    r.move("hand:1", "board", cards=r.move("hand:1", "board")["steps"][0]["cards"])


@fails("does not put it there")
def cards_change_places_in_the_muck(r):
    r.open()
    r.move("deck", "muck", 2)
    r.piles["muck"].reverse()
    r.move("muck", "board")


@fails("does not put it there")
def unseen_cards_change_places_in_the_seats_own_hand(r):
    r.shuffle()
    r.move("deck", "hand:0", 2, cards=[None, None])
    r.piles["hand:0"].reverse()
    r.move("hand:0", "board")


@fails("in play more often than it was dealt")
def a_seat_is_passed_one_card_of_a_hand_and_shows_two(r):
    r.open()
    r.deal("hand:2")
    cards = list(r.piles["hand:1"])
    r.move("hand:1", "hand:2")
    for card in cards:
        r.move("hand:2", "board", cards=[card])


@case("verified", counts=(4, 0))
def another_seat_shows_both_copies_of_a_card(r):
    r.begin(["As", "As", "Kd", "Qh"])
    r.shuffle()
    r.move("deck", "hand:1", 4)
    for card in ("As", "Kd", "As", "Qh"):
        r.move("hand:1", "board", cards=[card])


def show_one_of_two_copies(r):
    r.begin(["As", "As", "Kd", "Qh"])
    r.shuffle()
    r.move("deck", "hand:1", 4)
    r.move("hand:1", "board", cards=["As"])


@case("verified", counts=(1, 0))
def one_of_two_copies_is_shown_and_taken(r):
    show_one_of_two_copies(r)
    r.move("board", "hand:0", cards=["As"])


@case("verified")
def one_of_two_copies_is_shown_put_back_and_drawn(r):
    show_one_of_two_copies(r)
    r.move("board", "deck", was=["As"])
    r.move("deck", "hand:0", cards=["As"])


@fails("turned into")
def a_card_in_sight_changes(r):
    r.open()
    r.move("hand:0", "board", cards=r.piles["deck"][:1])


@fails("turned into")
def a_card_shown_in_another_hand_changes(r):
    r.open()
    r.move("deck", "hand:1", cards=r.piles["deck"][:1])
    r.move("hand:1", "board", cards=r.piles["hand:1"][1:2])


@fails("not those that lay there")
def another_card_is_said_to_have_left(r):
    r.open()
    r.move("hand:0", "muck", was=r.piles["deck"][:1])


def shuffle_pile(r, name, count, **fields):
    r.tell("moved", r.step("deck", name, count), r.step(name, name, count, shuffled=True, **fields), by=0)


@case("unchecked", "shuffled another pile", counts=(2, 0), each={"face up": "board", "face down": "stock"})
def a_shuffled_pile(r, name):
    r.shuffle()
    shuffle_pile(r, name, 2, **{"cards": r.piles["deck"][1::-1]} if name == "board" else {})
    r.piles[name].reverse()
    r.move(name, "hand:0", 2)


@fails("changed its cards")
def a_shuffle_of_a_pile_changes_its_cards(r):
    r.shuffle()
    shuffle_pile(r, "board", 2, cards=[r.piles["deck"][0], None])


@case("unchecked", "picked from a hand")
def a_card_picked_at_random(r):
    r.open()
    r.move("hand:1", "hand:0")["random"] = True


@case("verified", counts=(2, 0))
def the_seats_own_card_is_put_back_and_drawn(r):
    r.open()
    r.move("hand:0", "deck", was=r.piles["hand:0"][:1])
    r.move("deck", "board")


@fails("does not put it there")
def a_card_put_back_in_sight_comes_out_as_another(r):
    r.open()
    r.move("hand:0", "deck")
    r.move("deck", "board", cards=r.piles["hand:1"][:1])


@case("unchecked", "face down", counts=(2, 1), each={"from a hand": "hand:1", "from the muck": "muck"})
def an_unseen_card_is_put_back_and_drawn(r, source):
    r.open()
    r.move("deck", "muck")
    r.move(source, "deck")
    r.move("deck", "board")


@fails("more often than the pack holds")
def an_unseen_card_comes_back_as_one_in_sight(r):
    r.open()
    r.move("hand:1", "deck")
    r.move("deck", "board", cards=r.piles["hand:0"][:1])


@fails("does not put it there")
def a_card_that_may_be_untraced_is_put_back_in_sight_and_comes_out_as_another(r):
    r.open()
    r.move("hand:1", "deck")
    r.move("deck", "hand:1")
    r.piles["hand:1"].reverse()
    r.move("hand:1", "board")
    r.move("board", "deck")
    r.move("deck", "board", cards=r.piles["deck"][1:2])


# Steps that cannot happen


@fails(
    "takes cards that are not there",
    {
        "no such pile": {"from": "stock", "cards": []},
        "too many": {"cards": [None] * 3},
        "one position twice": {"take": [0, 0]},
        "a position too many": {"take": [0, 1, 1]},
        "a position too few": {"take": [0]},
        "past the end": {"take": [0, 2]},
        "below zero": {"take": [0, -1]},
    },
)
def cards_taken_from_nowhere(r, fields):
    r.open()
    r.move("hand:1", "muck", 2)["steps"][0] |= fields


@fails("takes cards that are not there")
def no_card_taken_from_no_such_pile(r):
    r.open()
    r.tell("moved", {"from": "stock", "to": "muck", "cards": [], "take": []}, by=0)


@fails("takes cards that are not there")
def one_card_taken_in_two_steps(r):
    r.open()
    step = r.step("hand:1", "muck", 2)
    r.tell("left", step, step, place=1, name="bo")


@fails("where they cannot lie")
def cards_put_past_the_end_of_a_pile(r):
    r.open()
    r.move("hand:1", "muck", put=[1])


@fails("not empty", {"with cards": ["board"], "twice": ["muck", "muck"], "that never was": ["stock"]})
def a_pile_removed(r, removed):
    r.open()
    r.move("deck", "board")
    r.tell("said", removed=removed)


@fails("removes the deck")
def the_empty_deck_removed(r):
    r.open()
    r.move("deck", "muck", 4)["removed"] = ["deck"]


@case("verified")
def an_emptied_pile_removed(r):
    r.open()
    r.move("deck", "board")
    r.move("board", "muck")["removed"] = ["board"]


# Who deals, and how

NO_COMMAND = "as no command does"


@case("verified", each={"the host": {"host": 1}, "the button": {"button": 1}})
def a_deal_by(r, view):
    r.begin(**view)
    r.shuffle()
    r.deal(by=1)


@case("verified")
def a_deal_by_each_new_dealer(r):
    r.shuffle()
    r.tell("host_changed", host=1)
    r.tell("button_moved", by=1, button=2)
    r.tell("said")
    r.deal(by=1)
    r.gather(by=2)


@case("verified")
def a_deal_by_the_watcher_that_hosts(r):
    r.begin(host=100, people=[*r.view["people"], person(100)])
    r.shuffle()
    r.deal(by=100)


@case("verified")
def a_deal_by_a_watcher_that_was_made_host(r):
    r.shuffle()
    r.tell("joined", place=101, name="cy")
    r.tell("host_changed", host=101)
    r.deal(by=101)


@fails(NO_COMMAND)
def a_deal_by_a_watcher_that_does_not_host(r):
    r.shuffle()
    r.tell("joined", place=101, name="cy")
    r.deal(by=101)


@fails(
    NO_COMMAND,
    {
        "another seat": (1, {}),
        "an empty seat with the button": (3, {"button": 3}),
        "the host, where there is a referee": (0, {"referee": True}),
        "the host, in a game": (0, {"game": "holdem"}),
    },
)
def a_deal_by_no_dealer(r, values):
    by, view = values
    r.begin(**view)
    r.shuffle()
    r.deal(by=by)


@fails(
    NO_COMMAND,
    {"out of turn": ["hand:0", "hand:1", "hand:1", "hand:0"], "to the deck": ["hand:0", "deck"]},
)
def a_deal(r, piles):
    r.shuffle()
    r.deal(*piles)


@fails(NO_COMMAND)
def a_deal_from_another_pile(r):
    r.open()
    r.tell("dealt", r.step("hand:1", "muck"), by=0)


@fails(NO_COMMAND)
def a_deal_whose_packets_grow(r):
    r.shuffle()
    r.tell("dealt", r.step("deck", "hand:0"), r.step("deck", "hand:1", 2), by=0)


@fails(NO_COMMAND, {"unshuffled": ("muck", "muck", False), "to another pile": ("muck", "hand:2", True)})
def a_move_with_a_second_step(r, values):
    source, to, shuffled = values
    r.open()
    r.tell("moved", r.step("deck", "muck"), r.step(source, to, shuffled=shuffled), by=0)


@case("verified")
def a_hand_mucked_on_leaving(r):
    r.open()
    r.tell("left", r.step("hand:1", "muck", 2), place=1, name="bo")


@fails(NO_COMMAND, {"from the deck": ("deck", "muck"), "to another hand": ("hand:1", "hand:2")})
def other_cards_moved_on_leaving(r, piles):
    r.open()
    r.tell("left", r.step(*piles), place=1, name="bo")


TOUCH_NO_CARD = {
    "joined": {"place": 3, "name": "bo"},
    "went_away": {"place": 1},
    "returned": {"place": 1},
    "host_changed": {"host": 0},
    "button_moved": {"by": 0, "button": 1},
    "noted": {"by": 0, "key": "score", "value": 1},
    "said": {"by": 0, "text": "hm"},
    "undo_asked": {"by": 0, "waiting": [1]},
    "undo_declined": {"by": 1},
    "acted": {"by": 1, "action": "fold"},
    "announced": {"text": "hm"},
    "state_changed": {"state": state(1)},
    "renamed": {"place": 1, "name": "cy"},
    "unlisted": {},
    "scored": {"line": {"hand": 1, "sides": [{"seats": [0], "points": 2, "total": 2}]}},
}


@fails(NO_COMMAND, {type: type for type in TOUCH_NO_CARD})
def a_card_burnt_in(r, type):
    r.open()
    r.tell(type, r.step("deck", "muck"), **TOUCH_NO_CARD[type])


SEATS_CHANGED = "the seats changed"


def reseat(r, *steps, seats=(0, 2, 1, 3)):
    r.tell("reseated", *steps, by=0, seats=list(seats))


@case("verified", counts=(2, 0))
def seats_changed_before_the_call(r):
    reseat(r)
    r.open()


@fails(SEATS_CHANGED)
def seats_changed_after_the_call(r):
    r.call()
    reseat(r)
    r.open()


@fails(SEATS_CHANGED)
def seats_changed_between_the_shuffle_and_the_deal(r):
    r.shuffle()
    reseat(r)
    r.deal()


@fails(SEATS_CHANGED)
def seats_changed_while_cards_are_held(r):
    r.open()
    reseat(r)


@fails(SEATS_CHANGED, {"two in one": (0, 1, 1, 3), "one short": (0, 2, 1), "one too far": (0, 1, 2, 4)})
def new_seats_that_are_not_the_old_ones(r, seats):
    reseat(r, seats=seats)
    r.open()


@fails(SEATS_CHANGED)
def the_deck_cut_as_seats_change(r):
    reseat(r, r.step("deck", "deck", put=[7]))
    r.open()


@case("verified")
def an_event_of_a_later_protocol(r):
    r.open()
    r.tell("waved")


@case("unchecked", "does not know")
def cards_moved_in_an_event_of_a_later_protocol(r):
    r.open()
    r.tell("waved", r.step("deck", "muck"))


@case("verified")
def a_field_of_a_later_protocol(r):
    r.shuffle()
    r.deal()["random"] = True


@fails("nothing called for the gather")
def a_new_round_though_the_deck_is_untouched(r):
    r.tell("left", r.step("hand:1", "muck", 0), place=1, name="bo")


@fails("was stacked")
def a_stacked_deck(r):
    r.tell("stacked", by=0, count=1)
    r.deal()


@fails("nothing called for the gather", {"by another seat": {"by": 1}, "into the same round": {"round": 1}})
def a_gather(r, fields):
    r.open()
    r.gather(**fields)


# The ends of the deck

MIDDLE = "middle of the deck"


@fails("before it was shuffled")
def a_deal_from_an_unshuffled_deck(r):
    r.deal()


@fails(MIDDLE)
def the_second_card_drawn(r):
    r.open()
    r.move("deck", "hand:0", take=[1])


@fails(MIDDLE)
def a_deal_from_the_bottom(r):
    r.shuffle()
    r.tell("dealt", r.step("deck", "hand:0", take=[7]), by=0)


@case("unchecked", "bottom of the deck")
def a_draw_from_the_bottom(r):
    r.open()
    r.move("deck", "hand:0", take=[3])


@fails(MIDDLE)
def a_card_put_into_the_middle(r):
    r.open()
    r.move("hand:0", "deck", put=[1])


@fails(MIDDLE)
def cards_laid_on_the_deck_in_the_wrong_order(r):
    r.open()
    del r.move("hand:0", "deck", 2, put=[0, 1])["steps"][0]["put"]


@case("unchecked", "does not know")
def a_card_drawn_and_put_under_the_deck_in_one_event(r):
    r.open()
    r.tell("waved", r.step("deck", "hand:0"), r.step("hand:0", "deck", put=[3]))


@fails(MIDDLE)
def cards_scrambled_on_their_way_into_the_deck(r):
    r.open()
    r.move("hand:1", "deck", 2, shuffled=True)


@case("verified", counts=(8, 0))
def cards_moved_between_the_ends_of_the_deck(r):
    r.shuffle()
    r.move("deck", "hand:0", 2)
    r.move("hand:0", "deck", put=[6])
    r.move("deck", "deck", 3, put=[4, 5, 6])
    r.move("deck", "deck", take=[6])
    r.move("deck", "board", 7)


# The cause of a shuffle

NO_CAUSE = "nothing called for the shuffle"


@fails(NO_CAUSE)
def a_shuffle_asked_by_another_seat(r):
    r.shuffle(by=1)


@fails(NO_CAUSE)
def a_shuffle_that_moves_a_card(r):
    r.open()
    r.shuffle()["steps"] = [r.step("deck", "muck")]


@fails(NO_CAUSE, {cause: cause for cause in ("fresh", "move", "undo")})
def a_reshuffle_after_a_deal(r, cause):
    r.open()
    r.shuffle(cause)
    r.deal()


@fails(NO_CAUSE, {cause: cause for cause in ("move", "undo")})
def a_round_that_opens_with_a_shuffle_for(r, cause):
    r.shuffle(cause, calls=False)


@case("unchecked", "began before", "the deck changed", each={cause: cause for cause in ("move", "undo")})
def a_late_start_at_a_shuffle_for(r, cause):
    r.begin_late(call={"pledges": pledges(0, 1), "skipped": [7]})
    r.shuffle(cause, calls=False)


@fails(NO_CAUSE)
def a_late_start_at_a_first_shuffle(r):
    r.begin_late()
    r.open()


@fails(NO_CAUSE)
def a_late_start_and_a_shuffle_for_a_line_of_chat(r):
    r.begin_late()
    r.tell("said")
    r.shuffle("move")


@fails(NO_CAUSE)
def a_first_shuffle_that_no_card_follows(r):
    r.shuffle("fresh")
    r.tell("said")
    r.tell("said")
    r.deal()


@case("verified")
def a_shuffle_after_a_move_into_the_deck(r):
    r.open()
    r.move("hand:0", "deck")
    r.shuffle("move")
    r.deal("board")


@fails(NO_CAUSE)
def a_shuffle_after_a_move_elsewhere(r):
    r.open()
    r.move("hand:0", "muck")
    r.shuffle("move")


@fails(NO_CAUSE)
def a_shuffle_some_time_after_a_move_into_the_deck(r):
    r.open()
    r.move("hand:0", "deck")
    r.tell("said")
    r.shuffle("move")


# Undo


def take_back(r, pile, agreed=False):
    r.shuffle()
    r.move("deck", pile)
    r.undo(r.step(pile, "deck"), agreed=agreed)


@case("verified")
def a_burn_taken_back(r):
    take_back(r, "muck")


@fails(NO_CAUSE, {cause: cause for cause in ("move", "undo")})
def a_shuffle_after_an_undo_that_showed_nothing(r, cause):
    take_back(r, "muck")
    r.shuffle(cause)


@case("verified")
def a_shuffle_after_an_agreed_undo(r):
    r.shuffle()
    r.move("deck", "board")
    r.tell("undo_asked", by=0, waiting=[1])
    r.tell("said")
    r.undo(r.step("board", "deck"))
    r.shuffle("undo")


@fails(NO_CAUSE)
def a_shuffle_after_a_declined_undo(r):
    r.shuffle()
    r.move("deck", "muck")
    r.tell("undo_asked", by=0, waiting=[1])
    r.tell("undo_declined", by=1)
    r.undo(r.step("muck", "deck"))
    r.shuffle("undo")


@fails(NO_CAUSE)
def two_shuffles_for_one_undo(r):
    take_back(r, "board", agreed=True)
    r.shuffle("undo")
    r.shuffle("undo", calls=False)


@case("verified")
def a_shuffle_after_the_undo_of_a_seat_with_only_watchers_beside_it(r):
    r.begin(people=[person(0), person(100)])
    r.shuffle(seats=[0])
    r.move("deck", "hand:0")
    r.undo(r.step("hand:0", "deck"))
    r.shuffle("undo", seats=[0])


@fails("not shuffled after the undo", {"agreed": ("board", True), "of a draw": ("hand:0", False)})
def no_shuffle_after_an_undo(r, values):
    take_back(r, *values)


@case("verified")
def no_shuffle_of_an_empty_deck_after_an_undo(r):
    r.open()
    r.move("deck", "muck", 4)
    r.move("hand:0", "board")
    r.undo(r.step("board", "hand:0"), agreed=True)


@case("verified")
def no_shuffle_after_the_undo_of_a_discard(r):
    r.open()
    r.move("deck", "muck")
    r.move("muck", "hand:1")
    r.undo(r.step("hand:1", "muck"))


@case("verified")
def a_deal_taken_back(r):
    r.open()
    r.undo(*[r.step(pile, "deck") for pile in ["hand:1", "hand:0"] * 2], agreed=True)
    r.shuffle("undo")


NOT_THE_LATEST = "not the latest deal or move"


@fails(
    NOT_THE_LATEST,
    {
        "from another pile": {"source": "hand:1", "to": "deck"},
        "to another pile": {"source": "muck", "to": "hand:2"},
        "to another place in the deck": {"source": "muck", "to": "deck", "put": [1]},
    },
)
def an_undo_that_moves_a_card(r, step):
    r.open()
    r.move("deck", "muck")
    r.undo(r.step(**step))


@fails(NOT_THE_LATEST)
def an_undo_that_moves_more_cards(r):
    r.open()
    r.move("hand:1", "muck")
    r.move("hand:1", "muck")
    r.undo(r.step("muck", "hand:1", 2))


@fails(NOT_THE_LATEST)
def an_undo_of_nothing(r):
    r.shuffle()
    r.undo()


@fails(NOT_THE_LATEST)
def an_undo_across_a_shuffle(r):
    r.open()
    r.move("deck", "muck")
    r.shuffle()
    r.undo(r.step("muck", "deck"))


@fails(NOT_THE_LATEST, {"the same again": ("muck", "deck"), "of the undo": ("deck", "muck")})
def a_second_undo(r, piles):
    r.open()
    r.move("deck", "muck")
    r.move("deck", "muck")
    r.undo(r.step("muck", "deck"))
    r.undo(r.step(*piles))


@case("unchecked", "began before")
def a_late_start_at_an_undo(r):
    r.begin_late()
    r.undo(r.step("hand:0", "muck"))


@fails(NOT_THE_LATEST)
def a_late_start_and_then_a_false_undo(r):
    r.begin_late()
    r.move("deck", "muck")
    r.undo(r.step("hand:0", "muck"))


# A game's dealer trying orders

RESHUFFLED, UNPLAYED = "shuffled again", "without playing a hand out"


def begin_hand(r):
    r.begin(game="holdem", state=state(4))
    r.open()
    r.tell("state_changed", state=state(5, to_act=0))


def end_hand(r, hand=5):
    r.tell("state_changed", state=state(hand))
    r.tell("announced", text="ada wins")


@case("verified")
def a_hand_played_out(r):
    begin_hand(r)
    end_hand(r)


@case("unchecked", RESHUFFLED)
def a_shuffle_in_mid_hand(r):
    begin_hand(r)
    r.shuffle()
    end_hand(r)


@case("verified")
def the_discards_shuffled_when_the_shoe_runs_out(r):
    begin_hand(r)
    r.deal(*["board"] * 4)
    r.move("board", "deck", 4)
    r.shuffle("move")
    end_hand(r)


@case("unchecked", UNPLAYED)
def a_deal_thrown_away(r):
    begin_hand(r)


@case("unchecked", UNPLAYED)
def a_deal_thrown_away_before_the_hand_began(r):
    begin_hand(r)
    end_hand(r, hand=4)


@case("unchecked", UNPLAYED)
def a_deal_thrown_away_with_no_word_of_the_game(r):
    r.begin(game="holdem")
    r.open()


@case("unchecked", UNPLAYED)
def a_hand_without_a_deal(r):
    r.begin(game="holdem")
    r.shuffle()
    end_hand(r)


@case("unchecked", RESHUFFLED, UNPLAYED)
def several_orders_thrown_away(r):
    r.begin(game="holdem")
    r.shuffle()
    r.shuffle()


@case("unchecked", "began before")
def a_late_start_after_the_hand_was_played(r):
    r.begin_late(game="holdem", state=state(5))


# What is no message of the protocol. Python refuses to decode it, and the page, which decodes nothing, fails the round.


@case("unreadable", NO_CAUSE)
def a_shuffle_for_an_unknown_cause(r):
    take_back(r, "board", agreed=True)
    r.shuffle("luck", calls=False)


@case("unreadable", "takes cards that are not there")
def a_position_between_two_cards(r):
    r.open()
    r.move("hand:1", "muck")["steps"][0]["take"] = [0.5]


@case("unreadable", "cannot read")
def a_step_without_cards(r):
    r.open()
    del r.move("hand:1", "muck")["steps"][0]["cards"]


# The limits of a proof


def shuffle_a_large_pack(r, times):
    r.begin(["As"] * 1000)
    for _ in range(times):
        r.shuffle()
        r.shuffles[-1]["openings"] = []


@case("verified")
def as_many_positions_as_a_proof_may_have(r):
    shuffle_a_large_pack(r, 6)


@case("unchecked", "too long")
def a_shuffle_more(r):
    shuffle_a_large_pack(r, 7)


@case("verified")
def as_many_card_events_as_a_proof_may_have_and_one_of_each_other_type(r):
    r.open()
    for type, fields in TOUCH_NO_CARD.items():
        r.tell(type, **fields)
    for _ in range(PROOF_EVENTS - 2):
        r.move("hand:0", "hand:0")


@case("unchecked", "too long")
def a_card_event_more(r):
    take_back(r, "muck")
    r.deal()
    for _ in range(PROOF_EVENTS - 3):
        r.move("hand:0", "hand:0")


def chat_until(r, events):
    r.open()
    while len(r.happened) < events - 1:
        r.tell("said")


@case("verified", counts=(2, 0))
def more_chat_than_the_limit(r):
    chat_until(r, PROOF_EVENTS + 1)


@case("unchecked", "too long")
def no_proof_from_a_dealer_that_counts_chat(r):
    chat_until(r, PROOF_EVENTS + 1)
    r.proof = None


@fails("is missing")
def no_proof_after_a_line_less(r):
    chat_until(r, PROOF_EVENTS)
    r.proof = None


@fails("is missing")
def an_empty_proof_after_more_chat_than_the_limit(r):
    chat_until(r, PROOF_EVENTS + 1)
    r.shuffles.clear()
