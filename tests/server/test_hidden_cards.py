"""Two tables that differ only in what a viewer may not see tell it the same, and its proofs open only what it saw."""

import random
from collections import defaultdict

import pytest
from msgspec.structs import replace

from cutcard.errors import NoSuchCard, Refusal
from cutcard.fairness.commitment import expand, position_hash
from cutcard_server.engine import facts, openings, visibility
from cutcard_server.engine.rules import moving, shuffles
from cutcard_server.journal import history
from tests.support.tabletop import Action, Tabletop, Viewer, naming

SEEDS = range(100, 112)
STEPS = 100
LOOK_EVERY = 5
SECRET = {"practice": False, "seed": None}  # The order of a practice table's deck is no secret.


class Twin:
    """The same play at a second table, where the cards that one viewer never saw in a round have changed names.

    The dealer's permutations are changed to deal them so, but their salts and hashes are kept, which masks those.
    Other seats' concealed cards are also put in another order before each deal or move.
    """

    def __init__(self, first, viewer):
        self.first, self.viewer, self.rng = first, viewer, random.Random(first.seed)
        self.codes = first.table.codes
        self.swaps = {round: self._swap(first.seen[viewer, round]) for round in range(1, first.table.round + 1)}
        opening = {round: fact for fact, round, _ in reversed(first.past.values()) if isinstance(fact, facts.Shuffled)}
        self.swap_by_secret = {fact.secret: self.swaps[round] for round, fact in opening.items()}

    def _swap(self, seen):
        """Copies of a card are swapped together, since a seat that names one cannot say which it means."""
        copies, alike = defaultdict(list), defaultdict(list)
        for card, code in enumerate(self.codes):
            copies[code].append(card)
        for cards in copies.values():
            if seen.isdisjoint(cards):
                alike[len(cards)].append(cards)
        swap = list(range(len(self.codes)))
        for groups in alike.values():
            for old, new in zip(groups, self.rng.sample(groups, len(groups)), strict=True):
                for card, other in zip(old, new, strict=True):
                    swap[card] = other
        return swap

    def expand(self, secret, size):
        indexes, salts, hashes = expand(secret, size)
        swap = self.swap_by_secret.get(secret, range(size))
        return [swap[index] for index in indexes], salts, hashes

    async def replay(self, script):
        second = Tabletop(self.first.seed, **SECRET)
        for step, ((place, message), hands, decided) in enumerate(script):
            swap = self.swaps[second.table.round]
            if message and "cards" in message and not self._is_viewer(second, place):
                names = {self.codes[card]: self.codes[other] for card, other in enumerate(swap)}
                message = message | {"cards": [names.get(code, code) for code in message["cards"]]}
            if not isinstance(decided, Refusal) and any(isinstance(f, facts.Dealt | facts.Moved) for f in decided):
                for seat, hand in enumerate(hands):
                    if seat != self.viewer.place:
                        # A blind pick must meet the same card at both tables.
                        blind = message.get("from") == f"hand:{seat}" and "cards" not in message
                        hand = [swap[card] for card in hand]
                        second.table.piles[f"hand:{seat}"] = hand if blind else self._reorder(hand, second.table.up)
            if place is None:
                await second.stored(snapshot=True)  # The reordering is in no journal entry.
            second.act(Action(place, message))
            if step % LOOK_EVERY == 0 and self.viewer in second.viewers():
                second.look(self.viewer)
        return second

    def _is_viewer(self, top, place):
        return place == self.viewer.place and self.viewer in top.viewers()

    def _reorder(self, hand, up):
        concealed = [card for card in hand if card not in up]
        order = self.rng.sample([self.codes[card] for card in concealed], len(concealed))
        copies = {code: iter([card for card in concealed if self.codes[card] == code]) for code in order}
        return [card for card in hand if card in up] + [next(copies[code]) for code in order]


def lucky_guess(top, rng):
    """A seat names a card that does lie in a pile. If it is hidden there, the guess is likely wrong at the twin."""
    source, pile = rng.choice([(name, pile) for name, pile in top.table.piles.items() if pile])
    move = {"type": "move", "from": source, "to": "muck", "cards": [top.table.codes[rng.choice(pile)]]}
    return (seated := top.table.seated_from(0)) and Action(rng.choice(seated), move)


async def twins_tell_the_same(seed):
    first, script = Tabletop(seed, **SECRET), []
    for step in range(STEPS):
        action = (step % 8 == 7 and lucky_guess(first, random.Random(step))) or first.choose()
        hands = [first.table.piles[f"hand:{seat}"].copy() for seat in range(first.table.seats)]
        script.append((action, hands, first.act(action)))
        if step % LOOK_EVERY == 0:
            for viewer in first.viewers():
                first.look(viewer)
    for viewer in list(first.frames):
        twin, present = Twin(first, viewer), viewer in first.viewers()
        record = await first.record(viewer) if present else None
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(shuffles, "expand", twin.expand)
            patch.setattr(openings, "expand", twin.expand)
            second = await twin.replay(script)
            assert second.frames[viewer] == first.frames[viewer], viewer
            assert not present or await second.record(viewer) == record, viewer


async def proofs_open_only_seen_cards_of_finished_rounds(seed):
    """Judged for a viewer who is also told how the deck lay before each shuffle, and so can read any opening."""
    top, cards_opened = Tabletop(seed, **SECRET), 0
    for _ in range(2):
        top.play(STEPS // 2)
        for viewer in top.viewers():
            record, opened = await top.record(viewer), set()
            for shuffle in (each for entry in record if entry["type"] == "proof" for each in entry["shuffles"]):
                _, round, deck = top.past[shuffle["seq"]]
                assert round < top.table.round
                for opening in shuffle["openings"]:
                    digest = position_hash(opening["index"], bytes.fromhex(opening["salt"]))
                    assert digest.hex() == shuffle["hashes"][opening["position"]]
                    opened.add(opening["salt"])
                    if opening["index"] < len(deck):
                        assert deck[opening["index"]] in top.seen[viewer, round], viewer
                        cards_opened += 1
            told = set(f"{record}{top.frames[viewer]}".replace("'", '"').split('"'))
            assert told.isdisjoint(secrets_of(top) - opened), viewer
    return cards_opened


def secrets_of(top):
    used = [fact.secret for fact, _, _ in top.past.values() if isinstance(fact, facts.Shuffled)]
    secrets = [*used, top.table.commitment.secret]
    return {each.hex() for secret in secrets for each in (secret, *expand(secret, len(top.table.codes))[1])}


async def check(holds):
    results = []
    for seed in SEEDS:
        with naming(seed):
            results.append(await holds(seed))
    return results


async def test_tables_that_differ_in_hidden_cards_send_the_same_frames_and_records():
    await check(twins_tell_the_same)


async def test_a_proof_opens_no_unseen_card_and_nothing_before_the_round_is_over():
    assert sum(await check(proofs_open_only_seen_cards_of_finished_rounds)) > 100


async def test_a_proof_does_not_tell_that_a_folded_hand_held_a_second_copy():
    top = Tabletop(1, **SECRET, watch=False, pack=["As", "As"], decks=1, jokers=0)
    for place, message in [
        (None, {"type": "join"}),
        (0, {"type": "deal", "count": 1, "to": ["hand:1"]}),
        (0, {"type": "deal", "count": 1, "to": ["discard"], "face": "up"}),
        (1, {"type": "move", "from": "discard", "to": "hand:1", "count": 1, "at": "bottom"}),
        (1, {"type": "move", "from": "hand:1", "to": "discard", "cards": ["As"], "face": "up"}),
        (1, {"type": "move", "from": "hand:1", "to": "muck", "keep": 0}),
        (0, {"type": "gather"}),
    ]:
        top.act(Action(place, message))
    *_, proof, _ = await top.record(Viewer(0, 0))
    # Seat 0 saw an ace picked up and an ace put down, which may well have been the same one.
    assert len(proof["shuffles"][0]["openings"]) == 1


def look_shows_the_muck(monkeypatch):
    def view(table, viewer, real=visibility.view):
        seen = real(table, viewer)
        seen.piles["muck"] = [table.codes[card] for card in table.piles["muck"]]
        return seen

    monkeypatch.setattr(visibility, "view", view)


def events_tell_where_in_the_hand_a_card_lay(monkeypatch):
    def events_for(fact, *arguments, real=visibility.events_for):
        public, private = real(fact, *arguments)
        if isinstance(fact, facts.Moved):
            public = replace(public, steps=[replace(public.steps[0], take=fact.card_moves[0].take), *public.steps[1:]])
        return public, private

    monkeypatch.setattr(visibility, "events_for", events_for)


def replies_name_burnt_cards(monkeypatch):
    monkeypatch.setattr(
        visibility, "moved_cards", lambda fact, codes: [codes[card] for card in fact.card_moves[0].cards]
    )


def refusals_confirm_a_guess(monkeypatch):
    def named(table, place, command, up, real=moving._named):
        try:
            return real(table, place, command, up)
        except NoSuchCard:
            there = command.cards[0] in [table.codes[card] for card in table.piles.get(command.source, [])]
            raise NoSuchCard("that card is face down" if there else "that card is elsewhere") from None

    monkeypatch.setattr(moving, "_named", named)


def proofs_open_every_card(monkeypatch):
    monkeypatch.setattr(
        openings.Openings, "proofs", lambda self, audit, real=openings.Openings.proofs: real(self, "full")
    )


def proofs_run_into_the_next_round(monkeypatch):
    def add_proof(page, followed, began, ended, kept_from, real=history.RecordPage._add_proof):
        return real(page, followed, ended, page._table.seq, kept_from)

    monkeypatch.setattr(history.RecordPage, "_add_proof", add_proof)


@pytest.mark.parametrize(
    ("holds", "leak"),
    [
        (twins_tell_the_same, look_shows_the_muck),
        (twins_tell_the_same, events_tell_where_in_the_hand_a_card_lay),
        (twins_tell_the_same, replies_name_burnt_cards),
        (twins_tell_the_same, refusals_confirm_a_guess),
        (twins_tell_the_same, proofs_open_every_card),
        (proofs_open_only_seen_cards_of_finished_rounds, proofs_open_every_card),
        (proofs_open_only_seen_cards_of_finished_rounds, proofs_run_into_the_next_round),
    ],
)
async def test_the_property_catches_a_leak(holds, leak, monkeypatch):
    leak(monkeypatch)
    with pytest.raises(AssertionError):
        await check(holds)
