"""`LocalTable.from_turn`, and the `Turn.history` from which it is made."""

import asyncio
import pickle
import pickletools
import re
import runpy
from collections import Counter, defaultdict
from itertools import combinations, islice
from pathlib import Path
from random import Random

import msgspec
import pytest

from cutcard import Pack
from cutcard.turns import random_bot
from cutcard_server.games import CannotSample, LocalTable, codes_of, find_game
from tests.support.games import AT_ONCE
from tests.support.search_games import DEFAULT, Candid, Recalling, Secretive, Unsampled

EXAMPLES = Path(__file__).parents[2] / "examples"
BUNDLED = ["hearts", "spades", "euchre", "ohhell", "gin", "cribbage", "pinochle"]
GAMES = {name: find_game(name) for name in BUNDLED} | {
    name: runpy.run_path(str(EXAMPLES / name / f"{name}.py"))[name.title().replace("_", "")]
    for name in ("whist", "crazy_eights", "president")
}
SHORT_GAMES = {
    "hearts": {"target": 20},
    "spades": {"target": 100, "lose_at": 100},
    "euchre": {"target": 2},
    "ohhell": {"most_cards": 2},
    "gin": {"target": 10},
    "cribbage": {"target": 61},
    "whist": {"target": 2},
    "president": {"target": 3},
}
PACK = codes_of(Pack.of().cards)


def new_table(name, seed, options=None, seats=None):
    return LocalTable(name if name in BUNDLED else GAMES[name], seats or GAMES[name].seats[-1], options, seed=seed)


def random_table(name, rng):
    """A game that is soon won, with any number of seats, and each of its own switches on or off."""
    usual, common = new_table(name, 0).view(0).options, LocalTable(Candid, 2).view(0).options
    switches = {key: rng.random() < 0.5 for key, value in usual.items() if type(value) is bool and key not in common}
    return new_table(name, rng.getrandbits(32), switches | SHORT_GAMES.get(name, {}), rng.choice(GAMES[name].seats))


def turns_of_a_hand(table, rng, slips=0.3):
    """The house bot plays, with random slips. It alone bids at pinochle, where random bids make an endless game."""
    table.begin()
    while table.game.to_act is not None:
        yield (turn := table.turn())
        slip = rng.random() < slips and turn.public.get("phase") != "bidding"
        table.act(random_bot(turn) if slip else type(table.game).bot(turn))


def after(table, actions):
    return next(islice(turns_of_a_hand(table, Random(0), slips=1), actions, None))


def seen(turn):
    fields = "game seat hand_number button names chips options public legal default"
    piles = {name: turn.pile(name) for name in turn.pile_names if turn.pile(name)}
    return {field: getattr(turn, field) for field in fields.split()} | {"hand": list(turn.hand), "piles": piles}


def hands(table):
    return [codes_of(table.view(seat).hand) for seat in range(table.felt.seats)]


def samples(turn, count, seed=0):
    return list(islice(LocalTable.tables_from_turn(turn, seed=seed), count))


def steps(turn):
    return [step for event in turn.history.events for step in event.steps]


def faces(step):
    return [now or was for now, was in zip(step.cards, step.was or step.cards, strict=True)]


def check_a_sample(turn, seed):
    sample = LocalTable.from_turn(turn, seed=seed)
    assert seen(sample.turn()) == seen(turn)
    assert steps(sample.turn()) == steps(turn)
    sample.play_out(Random(seed))
    assert sample.game.to_act is None


def known_cards(turn):
    """By another's hand, what the seat saw go in or saw shown there, unless a hidden card has left that hand since."""
    known = defaultdict(Counter)
    for step in steps(turn):
        cards = Counter(filter(None, faces(step)))
        if step.source == step.to:
            known[step.to] |= cards
        else:
            known[step.source] = known[step.source] - cards if all(faces(step)) else Counter()
            known[step.to] += cards
    others = (seat for seat in turn.history.playing if seat != turn.seat)
    return {seat: known[f"hand:{seat}"] for seat in others if known[f"hand:{seat}"]}


def suit_of(code, turn):
    is_bower = turn.game == "euchre" and code[0] == "J"
    trump = (turn.public.get("trump") or "-")[0]
    return trump if is_bower and {code[1], trump} in ({"c", "s"}, {"d", "h"}) else code[1]


def voids(turn):
    """Each other seat with each suit that it did not follow."""
    found, led = set(), None
    for step in steps(turn):
        if step.source == "trick":
            led = None
        elif step.to == "trick":
            suit, seat = suit_of(step.cards[0], turn), int(step.source[-1])
            if suit != (led := led or suit) and seat != turn.seat:
                found.add((seat, led))
    return found


def pips(code):
    return min(10, "A23456789TJQK".index(code[0]) + 1)


def least_pips_after_a_go(turn):
    """What each of the other seat's cards is worth at least, by the counts that it could not add to."""
    least, count, last, own = 0, 0, None, f"hand:{turn.seat}"
    for step in steps(turn):
        if (step.source == "count" and count) or (step.to == "count" and step.source == last == own):
            least = max(least, 32 - count)
        if step.source == "count":
            count, last = 0, None
        elif step.to == "count":
            count, last = count + pips(step.cards[0]), step.source
    return max(least, 32 - count) if last == own else least


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 5))])
@pytest.mark.parametrize("name", GAMES)
def test_a_sample_looks_the_same_and_plays_to_the_end_in_any_hand_and_in_the_next_game(name, seed):
    table = random_table(name, rng := Random(f"{name} {seed}"))
    for number in range(40):
        is_last = bool(table.winners) or (name == "crazy_eights" and number == 2)
        share = 0.3 if seed else 0.08
        for index, turn in enumerate(turns_of_a_hand(table, rng)):
            if index == 0 or ((number < 2 or is_last) and rng.random() < share):
                check_a_sample(turn, index)
        if is_last:
            return
    pytest.fail("nobody won the game")


@pytest.mark.parametrize("name", ["hearts", "cribbage"])
def test_a_sample_does_not_know_what_others_have_chosen_at_once(name):
    table = new_table(name, 1)
    table.begin()
    last = table.felt.seats - 1
    guessed = set()
    for seed in range(2):
        chosen = table.copy()
        while chosen.game.to_act != last:
            chosen.act(chosen.turn().legal[0].at_random(Random(seed)))
        check_a_sample(chosen.turn(), seed)
        guessed.add(str(hands(LocalTable.from_turn(chosen.turn(), seed=5))))
    assert len(guessed) == 1


@pytest.mark.parametrize("name", ["hearts", "gin", "pinochle"])
def test_a_seat_that_is_not_to_act_can_sample_too(name):
    table = new_table(name, 2)
    view = table.view((after(table, 14).seat + 1) % table.felt.seats)
    sample = LocalTable.from_turn(view, seed=0)
    assert (seen(sample.view(view.seat)), sample.game.to_act) == (seen(view), table.game.to_act)


@pytest.mark.parametrize(
    "name",
    ["hearts", "pinochle", "euchre", "whist", "gin", "president"],
    ids=["own pass", "shown meld", "upcard", "turned card", "taken discards", "exchange"],
)
def test_a_card_that_was_seen_in_another_hand_is_there(name):
    table, rng, checked = new_table(name, 3), Random(3), 0
    for turn in (turn for _ in range(4) for turn in turns_of_a_hand(table, rng)):
        if (known := known_cards(turn)) and rng.random() < 0.25:
            for each in (table, *samples(turn, 4)):
                assert all(cards <= Counter(hands(each)[seat]) for seat, cards in known.items())
            if (checked := checked + 1) == 6:
                break
    assert checked >= 3


@pytest.mark.parametrize("name", ["hearts", "spades", "euchre", "ohhell", "pinochle", "whist"])
def test_a_seat_has_none_of_a_suit_that_it_did_not_follow(name):
    table, rng, checked = new_table(name, 4, seats=4), Random(4), 0
    for turn in (turn for _ in range(6) for turn in turns_of_a_hand(table, rng)):
        if (lacking := voids(turn)) and len(turn.hand) > 1 and rng.random() < 0.25:
            for each in (table, *samples(turn, 4)):
                held = {(seat, suit_of(code, turn)) for seat, hand in enumerate(hands(each)) for code in hand}
                assert not held & lacking
            if (checked := checked + 1) == 5:
                break
    assert checked >= 3


def test_a_seat_that_had_to_say_go_has_no_card_that_would_have_fitted():
    table, rng, checked = new_table("cribbage", 5), Random(5), 0
    for turn in (turn for _ in range(15) for turn in turns_of_a_hand(table, rng)):
        if (least := least_pips_after_a_go(turn)) > 2 and turn.pile(f"hand:{1 - turn.seat}"):
            checked += 1
            for each in (table, *samples(turn, 10)):
                assert min(map(pips, hands(each)[1 - turn.seat])) >= least
    assert checked >= 3


def assert_shares(tables, expected):
    """`expected` has the chance of each seat and card. One count in 150,000 is this far out by luck."""
    counts = Counter((seat, code) for table in tables for seat, hand in enumerate(hands(table)) for code in hand)
    for place, chance in expected.items():
        mean = len(tables) * chance
        assert abs(counts[place] - mean) <= 4.5 * (mean * (1 - chance)) ** 0.5 + 1e-6, (place, counts[place], mean)


@pytest.mark.parametrize(("name", "chance"), [("spades", 13 / 39), ("euchre", 5 / 18), ("gin", 10 / 41)])
def test_after_the_deal_an_unseen_card_is_as_likely_in_one_place_as_in_another(name, chance):
    table = new_table(name, 6)
    turn = after(table, 0)
    unseen = set(codes_of(table.game.pack().cards)) - {code for step in steps(turn) for code in step.cards}
    others = set(range(table.felt.seats)) - {turn.seat}
    assert_shares(samples(turn, 200), {(seat, code): chance for seat in others for code in unseen})


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 5))])
def test_late_in_a_hand_each_deal_that_fits_is_about_as_likely(seed):
    table = new_table("whist", seed)
    turn = after(table, 40)
    others = [seat for seat in range(4) if seat != turn.seat]
    unseen, lacking, known = {code for seat in others for code in hands(table)[seat]}, voids(turn), known_cards(turn)
    needed = {(seat, code) for seat, cards in known.items() for code in cards}
    deals = [
        {(seat, code) for seat, hand in zip(others, (one, two, unseen - {*one, *two}), strict=True) for code in hand}
        for one in combinations(unseen, 3)
        for two in combinations(unseen - set(one), 3)
    ]
    deals = [deal for deal in deals if needed <= deal and not {(seat, code[1]) for seat, code in deal} & lacking]
    places = [(seat, code) for seat in others for code in sorted(unseen)]
    expected = {place: sum(place in deal for deal in deals) / len(deals) for place in places}
    assert lacking
    assert_shares(samples(turn, 600 if seed else 150), expected)


def whole_hand(table):
    """The hands, and all that comes of them when the house bot plays on."""
    held = hands(table)
    while table.game.to_act is not None:
        table.act(type(table.game).bot(table.turn()))
    return held, table.actions, table.winnings()


@pytest.mark.parametrize("name", GAMES)
def test_a_seed_repeats_a_sample_whatever_the_hidden_cards_are(name):
    table = new_table(name, 7)
    turn = after(table, 3)
    other = LocalTable.from_turn(turn, seed=1)
    assert hands(table) != hands(other) != hands(LocalTable.from_turn(turn, seed=2))
    first, *others = (whole_hand(LocalTable.from_turn(each, seed=2)) for each in (turn, turn, other.turn()))
    assert others == [first, first]


def test_two_deals_that_differ_only_in_unseen_cards_give_the_same_history_and_samples():
    tables, swapped = [new_table("gin", seed) for seed in (1, 2)], PACK.copy()
    swapped[0:20:2], swapped[-10:] = PACK[-10:], PACK[0:20:2]
    for table, deck in zip(tables, (PACK, swapped), strict=True):
        table.felt.stacked = deck
        table.begin()
        table.act("pass")
    one, two = (table.turn() for table in tables)
    assert one.hand == two.hand and hands(tables[0]) != hands(tables[1])
    assert (repr(one.history), pickle.dumps(one.history)) == (repr(two.history), pickle.dumps(two.history))
    assert [whole_hand(each) for each in samples(one, 3)] == [whole_hand(each) for each in samples(two, 3)]


def test_sampling_and_playing_a_sample_change_neither_the_turn_nor_the_table_nor_the_next_sample():
    table, untouched = new_table("hearts", 8), new_table("hearts", 8)
    turn, same = after(table, 10), after(untouched, 10)
    tables, played = LocalTable.tables_from_turn(turn, seed=0), []
    for _ in range(3):
        played.append(whole_hand(next(tables)))
    assert played == [whole_hand(each) for each in samples(same, 3)]
    assert (seen(turn), turn.history, whole_hand(table)) == (seen(same), same.history, whole_hand(untouched))


@pytest.mark.parametrize("name", BUNDLED)
def test_a_pickled_turn_gives_the_same_sample(name):
    turn = after(new_table(name, 9), 6)
    one, two = (LocalTable.from_turn(each, seed=1) for each in (turn, pickle.loads(pickle.dumps(turn))))
    assert (seen(two.turn()), whole_hand(two)) == (seen(turn), whole_hand(one))


@pytest.mark.parametrize("name", GAMES)
def test_a_history_names_no_unseen_card_whether_read_printed_or_pickled(name):
    table, shown = new_table(name, 10), defaultdict(set)
    for number, turn in enumerate(islice(turns_of_a_hand(table, Random(10)), 25)):
        for seat in range(table.felt.seats):
            view = table.view(seat)
            shown[seat] |= {card.code for pile in view.pile_names for card in view.pile(pile) if card}
            shown[seat] |= set(re.findall(r"'(\w\w)'", repr(view.public)))
            if name == "whist":  # It is shown and hidden again between two turns.
                shown[seat].add(table.game.turned)
        if number % 4 == 0:
            pickled = pickle.dumps(turn.history)
            read = msgspec.json.encode(list(turn.history.events)).decode()
            words = {each for _, each, _ in pickletools.genops(pickled) if isinstance(each, str)}
            words |= set(re.findall(r"\w+", f"{read} {turn.history} {turn!r}"))
            played = {code for _, action in table.actions if action.action == "play" for code in action.cards}
            assert words & set(PACK) <= shown[turn.seat] | played
            assert b"cutcard_server" not in pickled


def test_the_history_of_a_kept_turn_never_grows():
    table, twin = new_table("euchre", 11), new_table("euchre", 11)
    at_the_time = [list(turn.history.events) for turn in turns_of_a_hand(twin, Random(0))]
    kept = list(turns_of_a_hand(table, Random(0)))
    after(table, 3)
    assert [list(turn.history.events) for turn in kept] == at_the_time
    assert len(at_the_time[0]) < len(at_the_time[-1])


def test_a_history_has_the_table_as_it_was_before_the_hand():
    table = new_table("hearts", 12)
    list(turns_of_a_hand(table, Random(0)))
    before, history = table.view(0), after(table, 9).history
    assert (history.public, history.button, history.chips) == (before.public, before.button, before.chips)
    assert history.playing == [0, 1, 2, 3]


async def against_bots(venue, name, **options):
    seats = min(4, GAMES[name].seats[-1])
    table = await (await venue.client()).create("ada", game=name, seats=seats, options=AT_ONCE | options)
    for _ in range(seats - 1):
        await table.add_bot()
    return table


@pytest.mark.parametrize(
    "name", [name if name in ("euchre", "cribbage") else pytest.param(name, marks=pytest.mark.slow) for name in BUNDLED]
)
async def test_a_client_at_a_dealer_can_sample_each_of_its_turns(venue, name):
    table, kept = await against_bots(venue, name, hands=3, **SHORT_GAMES.get(name, {})), []
    async with asyncio.timeout(120):
        async for turn in table.turns():
            check_a_sample(turn, len(kept))
            kept.append((turn, len(turn.history.events)))
            await table.act(GAMES[name].bot(turn))
    assert kept[-1][0].hand_number > 1
    assert all(len(turn.history.events) == count for turn, count in kept)


async def test_a_client_can_sample_after_a_short_break_in_which_others_played(venue):
    def note(connected):
        connections.append(connected)

    connections, client = [], await venue.client(on_connection=note)
    ada = await client.create("ada", game="gin", seats=2, options=AT_ONCE)
    bo = await (await venue.client()).join(ada.code, "bo")
    async with asyncio.timeout(30):
        await bo.until(lambda: bo.turn)
        client._channel._socket.transport.abort()
        await bo.act("pass")
        turn = await anext(ada.turns())
    assert connections[-2:] == [False, True]
    assert [event.action for event in turn.history.events if hasattr(event, "action")] == ["pass"]
    check_a_sample(turn, 0)


async def test_a_hand_that_began_before_the_client_came_cannot_be_sampled_but_the_next_can(venue):
    first = await against_bots(venue, "cribbage", hands=2)
    async with asyncio.timeout(30):
        await first.until(lambda: first.turn)
        table, numbers = await (await venue.client()).join(first.code, token=first.token), set()
        async for turn in table.turns():
            numbers.add(turn.hand_number)
            if turn.hand_number == 1:
                assert turn.history is None
                with pytest.raises(CannotSample, match="has not seen the whole hand"):
                    LocalTable.from_turn(turn)
            else:
                check_a_sample(turn, 0)
            await table.act(turn.default)
    assert numbers == {1, 2}


@pytest.mark.parametrize("game", ["holdem", "omaha", "blackjack", Unsampled])
def test_a_game_may_say_that_it_cannot_be_sampled(game):
    (table := LocalTable(game, 2, seed=0)).begin()
    with pytest.raises(CannotSample, match=f"the game {table.name} cannot be sampled"):
        LocalTable.from_turn(table.turn())


def third_hand(game):
    table = LocalTable(game, 2, seed=0)
    for _ in range(2):
        table.play([lambda turn: DEFAULT] * 2)
    table.begin()
    return table.turn()


def test_a_carried_field_that_is_not_public_is_named_as_the_likely_cause(monkeypatch):
    monkeypatch.setattr("cutcard_server.engine.sampling.sampler.MOST_GUESSES", 50)
    with pytest.raises(CannotSample, match=r"other cards moved in the deal.*neither `public` nor `recall`"):
        LocalTable.from_turn(third_hand(Secretive), seed=0)


@pytest.mark.parametrize("game", [Candid, Recalling])
def test_a_carried_field_comes_from_public_by_its_name_or_through_recall(game):
    check_a_sample(turn := third_hand(game), 0)
    assert LocalTable.from_turn(turn, seed=0).game.extra == 3


def test_a_bot_that_changes_its_history_spoils_neither_the_table_nor_another_seats_history():
    table = LocalTable("hearts", 4, seed=1)
    table.begin()
    history = table.turn().history
    history.playing.clear(), history.chips.clear(), history.public.clear()
    table.act(table.turn().default)
    other = table.turn().history
    assert (other.playing, other.chips, other.public["hand_number"]) == ([0, 1, 2, 3], [0] * 4, 0)
