"""What holds after any sequence of commands. Each property is also shown to catch a fault put in on purpose."""

import copy
from collections import Counter
from typing import get_args

import msgspec
import pytest
from msgspec.structs import replace

from cutcard.codecs import JSON
from cutcard.commands import READS
from cutcard.errors import Refusal
from cutcard.events import Event
from cutcard.view import fold
from cutcard_server.engine import facts, visibility
from cutcard_server.engine.rules import dispatch, moving
from cutcard_server.engine.state import Table
from cutcard_server.journal import entries
from tests.support.folding import fold_plainly
from tests.support.tabletop import CODE, Tabletop, naming

SEEDS = range(14)
STEPS = 150


async def every_card_is_in_one_place(top):
    table = top.table
    for _ in range(STEPS):
        top.act(top.choose())
        assert sorted(card for pile in table.piles.values() for card in pile) == list(range(len(table.codes)))
        assert table.up.isdisjoint(table.piles["deck"] + table.piles["muck"])
        for seat in range(table.seats):
            faces = [card in table.up for card in table.piles[f"hand:{seat}"]]
            assert faces == sorted(faces, reverse=True)
        assert table.host in table.members or (table.host is None and not table.seated_from(0))


async def deciding_and_refusing_change_nothing(top):
    for _ in range(STEPS):
        action, before = top.choose(), msgspec.msgpack.encode(top.table)
        decided = top.decide(action)
        assert msgspec.msgpack.encode(top.table) == before, action
        if isinstance(top.carry_out(action, decided), Refusal):
            assert msgspec.msgpack.encode(top.table) == before, action


async def folded_events_equal_look(top):
    for _ in range(STEPS):
        if isinstance(top.act(top.choose()), list):
            for viewer in top.viewers():
                top.look(viewer)
    for viewer, frames in top.frames.items():
        first = JSON.message(frames[0])
        seq, typed, plain = first.seq, first.view, msgspec.json.decode(frames[0])["view"]
        for frame in frames[1:]:
            if isinstance(message := JSON.message(frame), Event):
                assert message.seq == (seq := seq + 1)
                fold(typed, message)
                fold_plainly(plain, msgspec.json.decode(frame))
            elif getattr(message, "view", None):
                assert typed == message.view, (viewer, seq)
                assert plain == msgspec.json.decode(frame)["view"], (viewer, seq)


async def the_stored_table_is_the_table(top):
    for _ in range(5):
        top.play(STEPS // 5)
        for snapshot in (False, True):
            recovered, position = await entries.recover(await top.stored(snapshot=snapshot), CODE)
            assert recovered == top.table
        assert position.entries_since_snapshot == 0


async def undo_puts_back_what_was_there(top):
    table, lay_before = top.table, {}
    for _ in range(STEPS):
        lay = {name: pile.copy() for name, pile in table.piles.items() if pile}, table.up.copy()
        decided = top.act(top.choose())
        if isinstance(decided, Refusal) or not decided:
            continue
        if isinstance(decided[-1], facts.Dealt | facts.Moved):
            if isinstance(decided[0], facts.Shuffled):
                lay[0]["deck"] = decided[0].deck.copy()
            lay_before[table.seq] = lay, sights(table, *lay), sights(table, table.piles, table.up)
        if isinstance(decided[0], facts.Undone):
            (piles, up), saw_before, saw_after = lay_before[decided[0].of]
            now = {name: pile for name, pile in table.piles.items() if pile}
            showed = any(after - before for before, after in zip(saw_before, saw_after, strict=True))
            assert isinstance(decided[-1], facts.Shuffled) == (showed and "deck" in piles)
            if "deck" in piles:
                now["deck"] = top.past[table.seq][2] if showed else now["deck"]
            assert (now, table.up) == (piles, up)


def sights(table, piles, up):
    """The cards that a watcher sees, and that each seat does."""
    return [set(up), *(up | set(piles.get(f"hand:{seat}", ())) for seat in range(table.seats))]


async def check(holds):
    for seed in SEEDS:
        with naming(seed):
            await holds(Tabletop(seed))


def lose_a_mucked_card(monkeypatch):
    def apply(table, fact, real=Table.apply):
        real(table, fact)
        del table.piles["muck"][1:2]

    monkeypatch.setattr(Table, "apply", apply)


def make_the_pile_while_deciding(monkeypatch):
    def decide(table, place, command, context, real=dispatch.decide):
        if command.type == "move":
            table.piles.setdefault(command.to, [])
        return real(table, place, command, context)

    monkeypatch.setattr(dispatch, "decide", decide)


def keep_quiet_about_shown_cards(monkeypatch):
    def events_for(*arguments, real=visibility.events_for):
        public, private = real(*arguments)
        return replace(public, shown={}), private

    monkeypatch.setattr(visibility, "events_for", events_for)


def store_no_faces(monkeypatch):
    def encode_with_checksum(value, real=entries.encode_with_checksum):
        if isinstance(value, Table):
            value = copy.copy(value)
            value.up = set()
        return real(value)

    monkeypatch.setattr(entries, "encode_with_checksum", encode_with_checksum)


def undo_onto_the_top(monkeypatch):
    def taken_back(card_move, real=moving._taken_back):
        return replace(real(card_move), put=list(range(len(card_move.cards))))

    monkeypatch.setattr(moving, "_taken_back", taken_back)


FAULTS = {
    every_card_is_in_one_place: lose_a_mucked_card,
    deciding_and_refusing_change_nothing: make_the_pile_while_deciding,
    folded_events_equal_look: keep_quiet_about_shown_cards,
    the_stored_table_is_the_table: store_no_faces,
    undo_puts_back_what_was_there: undo_onto_the_top,
}


@pytest.mark.parametrize("holds", FAULTS)
async def test_whatever_is_sent(holds):
    await check(holds)


@pytest.mark.parametrize(("holds", "fault"), FAULTS.items())
async def test_the_property_catches_a_fault(holds, fault, monkeypatch):
    fault(monkeypatch)
    with pytest.raises(AssertionError):
        await check(holds)


def test_the_random_play_reaches_every_fact_and_every_refusal_of_a_table():
    """It plays on until all is reached, so a change of weights can only make it take a few seeds more."""
    refusals = "bad_message not_allowed not_enough_cards no_such_card conflict table_full limit_reached"
    of_games = {facts.Acted, facts.Announced, facts.StateChanged, facts.OptionsChanged, facts.Scored}
    simulated = {facts.Restored, facts.Reseated}  # A viewer here is known by its seat.
    elsewhere = of_games | simulated | {facts.Unlisted}  # Only the operator unlists.
    wanted, reached = {*get_args(facts.Fact), *refusals.split()} - elsewhere, Counter()
    for seed in range(20 * len(SEEDS)):
        if wanted <= set(reached) and reached[facts.Undone] > 30:
            break
        top = Tabletop(seed)
        for _ in range(STEPS):
            decided = top.act(top.choose())
            reached.update([decided.code] if isinstance(decided, Refusal) else map(type, decided))
    assert set(reached) == wanted
    assert reached[facts.Undone] > 30


def test_each_command_has_one_rule_which_no_other_name_shadows():
    for name, kind in dispatch._KINDS.items():
        holders = [module.__name__ for module in dispatch._MODULES if hasattr(module, name)]
        assert holders == ([] if issubclass(kind, READS) else [dispatch._RULES[kind].__module__]), name
