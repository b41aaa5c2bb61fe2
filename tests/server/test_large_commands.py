"""The largest commands do work in proportion to their cards, and leave little behind in caches."""

import gc
import random
import tracemalloc

import pytest

from cutcard.limits import REFEREE, Limits
from cutcard.pack import MAX_CARDS
from cutcard_server.engine import facts, visibility
from cutcard_server.engine.packs import PackChoice, pack_codes
from cutcard_server.engine.piles import HANDS
from tests.support.tabletop import Action, Tabletop

CODES = pack_codes(PackChoice("standard", None, 20, 2))


class FullTable(Tabletop):
    limits = Limits()

    def __init__(self, decks):
        super().__init__(1, type="create", name="ada", seats=12, decks=decks, jokers=2, practice=True)
        for _ in range(11):
            self.act(Action(None, {"type": "join"}))

    def _create(self):
        return {}


@pytest.fixture
def steps_built(monkeypatch):
    built, real = [], visibility._step
    monkeypatch.setattr(visibility, "_step", lambda *arguments: built.append(1) or real(*arguments))
    return built


def test_a_step_is_built_for_the_public_and_for_its_own_holder_alone(steps_built):
    (fact,) = FullTable(20).decide(Action(0, {"type": "deal", "all": True, "face": "up"}))
    _, private = visibility.events_for(fact, 1, CODES)
    assert len(list(private.values())) == 12
    assert len(steps_built) == 2 * MAX_CARDS
    steps_built.clear()
    visibility.event_for_viewer(fact, 1, CODES, 3)
    assert len(steps_built) == MAX_CARDS + MAX_CARDS // 12


def test_every_viewer_is_told_and_retold_the_steps_that_it_would_get_one_by_one():
    top = FullTable(1)
    top.act(Action(0, {"type": "deal", "count": 1, "face": "up"}))
    top.act(Action(0, {"type": "deal", "count": 2}))
    top.act(Action(0, {"type": "move", "from": "hand:0", "to": "hand:1", "keep": 0}))
    top.act(Action(0, {"type": "deal", "all": True, "to": [*HANDS, "board"]}))
    for seat in range(12):
        top.act(Action(seat, {"type": "undo"}))
    kinds = (facts.Dealt, facts.Moved, facts.Undone)
    past = [fact for fact, _, _ in top.past.values() if isinstance(fact, kinds)]
    assert {type(fact) for fact in past} == set(kinds)
    for fact in past:
        public, private = visibility.events_for(fact, 1, CODES, referee=True)
        for viewer in (visibility.ANYONE, *range(12), REFEREE, 100):
            event = private.get(viewer, public)
            assert event.steps == [visibility._step(card_move, viewer, CODES) for card_move in fact.card_moves]
            assert event == visibility.event_for_viewer(fact, 1, CODES, viewer)


@pytest.mark.parametrize("face", ["up", "down"])
def test_both_ways_of_listing_a_deal_of_single_cards_agree(face):
    top = FullTable(1)
    top.act(Action(0, {"type": "deal", "count": 1, "face": "up"}))
    (fact,) = top.decide(Action(0, {"type": "deal", "all": True, "face": face, "to": [*HANDS[:3], "a", "b"]}))
    assert fact.card_moves == list(fact._packets())


def deal_many_shapes():
    for at in range(300, 364):
        for count in (visibility._CACHED_CARDS, 300):
            visibility.events_for(
                facts.Dealt(0, 1, [facts.DealtPile("hand:0", list(range(count)), False, at, 0)]), 1, CODES
            )


def gather_many_piles():
    for count in (visibility._CACHED_CARDS, MAX_CARDS):
        sizes = {f"p{number:031}": count for number in range(1024)}
        visibility.events_for(facts.Gathered(0, 1, 0, sizes, []), 1, CODES)


def use_many_packs():
    rng = random.Random(1)
    for _ in range(400):
        pack_codes(PackChoice("custom", " ".join(rng.choices(CODES, k=52)), 20, 2))


@pytest.mark.parametrize("fill", [deal_many_shapes, gather_many_piles, use_many_packs])
def test_no_cache_grows_past_three_megabytes(fill):
    tracemalloc.start()
    try:
        fill()
        gc.collect()
        assert tracemalloc.get_traced_memory()[0] < 3_000_000
    finally:
        tracemalloc.stop()
