"""What holds at a table of each game after any sequence of commands, with a fault put in to show that each bites."""

import random
from collections import Counter

import msgspec
import pytest
from msgspec.structs import replace

from cutcard import Card
from cutcard.codecs import JSON
from cutcard.errors import Refusal
from cutcard.events import Event
from cutcard.view import fold, turn_of
from cutcard_server.engine import facts, visibility
from cutcard_server.engine.play.felt import TableFelt
from cutcard_server.engine.rules import game_seats, joining
from cutcard_server.games import LocalTable
from cutcard_server.journal import entries
from tests.support.folding import fold_plainly
from tests.support.game_commands import GAMES, legal_act
from tests.support.game_top import TIME_IS_UP, GameTop
from tests.support.positions import announced
from tests.support.tabletop import CODE, Action, naming

SEEDS = range(3)
STEPS = 100
LOCAL_STEPS = 70
"""Enough for a hand of pinochle."""


async def the_table_is_whole_and_is_what_was_told_and_stored(top):
    """One play for all these, since playing is what takes the time."""
    table, reached = top.table, Counter()
    for step in range(STEPS * (2 if top.game == "pinochle" else 1)):  # Its hands are long.
        action, before = top.choose(), msgspec.msgpack.encode(table)
        decided = top.decide(action)
        assert msgspec.msgpack.encode(table) == before, f"deciding changed the table: {action}"
        was_playing = table.play.playing if table.play.to_act is not None else []
        top.carry_out(action, decided)
        reached.update([decided.code] if isinstance(decided, Refusal) else map(type, decided))
        for fact in [] if isinstance(decided, Refusal) else decided:
            if isinstance(fact, facts.Joined) and not fact.bot:
                inherited = fact.place in was_playing or table.piles.get(f"hand:{fact.place}")
                assert not inherited, "a newcomer has another's hand"
        assert not table.play.stopped
        assert sorted(card for pile in table.piles.values() for card in pile) == list(range(len(table.codes)))
        assert table.host is None or not table.members[table.host].bot
        if step % 5 == 4:
            for viewer in top.viewers():
                top.look(viewer)
        if step % 50 == 49:
            for snapshot in (False, True):
                recovered, *_ = await entries.recover(await top.stored(snapshot=snapshot), CODE)
                assert recovered == table, "the stored table differs"
    for frames in top.frames.values():
        folds_to_each_look(frames)
    return reached


def folds_to_each_look(frames):
    typed, plain = JSON.message(frames[0]).view, msgspec.json.decode(frames[0])["view"]
    for frame in frames[1:]:
        if isinstance(message := JSON.message(frame), Event):
            fold(typed, message)
            fold_plainly(plain, msgspec.json.decode(frame))
        elif getattr(message, "view", None):
            assert (typed, plain) == (message.view, msgspec.json.decode(frame)["view"]), "the folded view differs"


async def a_local_table_plays_the_same(top):
    table, rng = top.table, random.Random(top.seed)
    local, hands = LocalTable(top.game, table.seats, table.options), 0
    for _ in range(1, table.seats):
        top.act(Action(None, {"type": "join"}))
    for _ in range(LOCAL_STEPS):
        if (seat := table.play.to_act) is None:
            for short in [each for each, chips in enumerate(table.play.chips) if chips < table.play.stake]:
                top.act(Action(short, {"type": "rebuy"}))
            decided, said = top.act(TIME_IS_UP), 0
        else:
            message, said = legal_act(rng, visibility.view(table, seat).state), len(announced(local))
            decided = top.act(Action(seat, message))
        for shuffle in (fact for fact in decided if isinstance(fact, facts.Shuffled)):
            local.felt.stacked = [Card.parse(table.codes[card]) for card in shuffle.deck]
        if seat is None:
            local.begin()
        else:
            local.act(decided[0].action)

        told = [(fact.seat, fact.text) for fact in decided if isinstance(fact, facts.Announced)]
        assert (told, table.play.chips) == (announced(local)[said:], local.felt.chips), "the play differs"
        assert table.play.to_act == local.game.to_act, "the play differs"
        if (seat := table.play.to_act) is None:
            assert table.play.winnings == [local.game.winnings.get(each, 0) for each in range(table.seats)]
            hands += 1
        else:
            real = turn_of(visibility.view(table, seat), seat, rng)
            assert known(real, table.piles) == known(local.turn(), table.piles), "the play differs"
    assert hands


def known(turn, piles):
    plain = turn.game, turn.seat, turn.public, turn.legal, turn.default, turn.button, dict(turn.options)
    return *plain, turn.hand, turn.chips, sorted(turn.pile_names), {name: turn.pile(name) for name in piles}


async def check(holds, game, seeds=SEEDS):
    results = []
    for seed in seeds:
        with naming(seed):
            results.append(await holds(GameTop(seed, game)))
    return results


@pytest.mark.parametrize("game", GAMES)
async def test_whatever_is_sent_the_table_is_whole_and_is_what_was_told_and_stored(game):
    reached = sum(await check(the_table_is_whole_and_is_what_was_told_and_stored, game), Counter())
    assert {facts.Gathered, facts.Left, facts.WentAway, "illegal_action", "not_your_turn", "table_full"} <= set(reached)
    assert reached[facts.Acted] > STEPS // 2


@pytest.mark.parametrize("game", GAMES)
async def test_a_local_table_plays_as_the_real_one_does(game):
    await check(a_local_table_plays_the_same, game)


def bet_the_tables_own_chips(monkeypatch):
    def begin(felt, table, chips, players, context, real=TableFelt.__init__):
        real(felt, table, table.play.chips if table.play else chips, players, context)

    monkeypatch.setattr(TableFelt, "__init__", begin)


def leave_the_last_hand_for_a_newcomer(monkeypatch):
    monkeypatch.setattr(game_seats, "muck_hand", lambda table, hand: [])


def free_a_seat_in_mid_hand(monkeypatch):
    monkeypatch.setattr(joining, "in_hand", lambda play, seat: False)


def tell_nobody_what_is_legal(monkeypatch):
    def events_for(fact, *arguments, real=visibility.events_for):
        public, private = real(fact, *arguments)
        return public, {} if isinstance(fact, facts.StateChanged) else private

    monkeypatch.setattr(visibility, "events_for", events_for)


def store_no_games_state(monkeypatch):
    def encode_with_checksum(value, real=entries.encode_with_checksum):
        if getattr(value, "play", None):
            value = replace(value, play=replace(value.play, state=b""))
        return real(value)

    monkeypatch.setattr(entries, "encode_with_checksum", encode_with_checksum)


def deal_no_packets_locally(monkeypatch):
    def deal(felt, count, to, *, packet=1, up=False, real=TableFelt.deal):
        real(felt, count, to, packet=packet if felt.notes_all else 1, up=up)

    monkeypatch.setattr(TableFelt, "deal", deal)


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        (bet_the_tables_own_chips, "deciding changed"),
        (leave_the_last_hand_for_a_newcomer, "a newcomer"),
        (free_a_seat_in_mid_hand, "a newcomer"),
        (tell_nobody_what_is_legal, "the folded view"),
        (store_no_games_state, "the stored table"),
    ],
)
async def test_the_property_catches_a_fault(fault, complaint, monkeypatch):
    fault(monkeypatch)
    with pytest.raises(AssertionError, match=complaint):
        await check(the_table_is_whole_and_is_what_was_told_and_stored, "holdem", range(200))


async def test_the_comparison_catches_a_local_table_that_deals_otherwise(monkeypatch):
    deal_no_packets_locally(monkeypatch)
    with pytest.raises(AssertionError, match="the play differs"):
        await check(a_local_table_plays_the_same, "pinochle")


def test_a_host_that_is_still_marked_away_cannot_give_its_own_seat_to_a_bot():
    """While the store fails, a place that comes back is not marked present at once."""
    top = GameTop(0, "holdem")
    top.act(Action(0, None))
    top.context.now += top.limits.grace_s
    assert top.act(Action(0, {"type": "bot", "seat": 0})).code == "not_allowed"
