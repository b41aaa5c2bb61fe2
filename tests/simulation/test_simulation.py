"""A quick batch of the simulation, and the proof that it replays and that it bites."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

from cutcard_server.dealer.outbox import Outbox
from cutcard_server.engine import visibility
from cutcard_server.engine.play import runner
from cutcard_server.engine.state import Table
from cutcard_server.journal.history import RecordPage
from cutcard_server.quota.scheduler import Scheduler
from tests.simulation.choices import GAMES
from tests.simulation.ledger import Broken
from tests.simulation.world import FAULTS, KINDS, simulate


def seeds_for(*kinds):
    return range(KINDS.index(list(kinds)), 100 * len(KINDS), len(KINDS))


def reach(unseen, seeds, steps, *, least):
    """Run at least so many seeds, and more until each of these things has happened."""
    for count, seed in enumerate(seeds[:40], 1):
        unseen -= set(+simulate(seed, steps).tally)
        if count >= least and not unseen:
            break
    assert not unseen


def test_the_promises_hold_through_every_kind_of_fault():
    unseen = {*FAULTS, "evicted", "trimmed", "unavailable", "rate_limited", "close 1012", "close 4000"}
    unseen |= {"neighbour held back", "dropped for not reading", "table evicted for its size"}
    reach(
        unseen | {"ok record", "seats changed", "verdict unchecked", "verdict verified", "verdict withheld"},
        seeds_for("free"),
        2_000,
        least=4,
    )


@pytest.mark.slow
def test_the_promises_hold_in_every_game_and_the_games_go_on():
    unseen = {f"{game} hand" for game in GAMES} | {"holdem verified", "illegal_action", "not_your_turn", "rebuy"}
    unseen |= {"clock's turn", "leaver's turn", "bot's turn", "bot stands in", "hand sat out", "kicked from a game"}
    unseen |= {"options changed", "ok ledger", "ok start", "ok access", "turn taken at once", "ok skip", "ok reseat"}
    unseen |= {"crash after commit", "not stored", "close 1012"}
    seeds = [seed for seeds in zip(*map(seeds_for, GAMES), strict=False) for seed in seeds]
    reach(unseen - {"pinochle hand"}, seeds, 1_000, least=len(GAMES))
    reach({"pinochle hand"}, seeds_for("pinochle"), 4_000, least=1)  # Its hands are long.
    # A host seldom changes the terms, and only some tables of poker have each of the rest.
    seldom = {"notice given", "omaha hand", "ok hint", "shown from the muck", "time bank used"}
    reach(seldom | {"straddle asked for", "straddle posted"}, seeds_for("holdem"), 4_000, least=1)


def test_the_promises_hold_at_a_referees_table():
    reach({"act for a referee", "ok deal", "ok move", "ok record"}, seeds_for("referee"), 600, least=1)


def test_a_seed_replays_exactly_in_another_process():
    command = [sys.executable, "-m", "tests.simulation", "--seed", "6", "--steps", "600"]
    root, environment = Path(__file__).parents[2], os.environ | {"PYTHONHASHSEED": "1"}
    with subprocess.Popen(command, cwd=root, env=environment, stdout=subprocess.PIPE, text=True) as elsewhere:
        assert f"trace {simulate(6, 600).fingerprint}\n" in elsewhere.communicate(timeout=120)[0]
    assert simulate(6, 50).fingerprint != simulate(13, 50).fingerprint


def caught(promise, kind="free", how=""):
    seed = seeds_for(kind)[1]
    with pytest.raises(Broken, match=f"^{promise}: .*{how}") as failure:
        simulate(seed, 20_000)
    assert f"--seed {seed} --steps 20000" in failure.value.__notes__[-1]


def test_it_catches_frames_that_leave_before_their_commit(monkeypatch):
    monkeypatch.setattr(Outbox, "send", lambda outbox, session, frame: session.transport.send(frame))
    caught("Kept")


def test_it_catches_a_dealer_without_the_retry_check(monkeypatch):
    monkeypatch.setattr("cutcard_server.dealer.session.Session.first_reply", lambda session, command: None)
    caught("Once")


def test_it_catches_a_hand_shown_to_the_next_seat(monkeypatch):
    sees = visibility.sees
    monkeypatch.setattr(
        visibility, "sees", lambda viewer, pile, up: sees(viewer, pile, up) or pile == f"hand:{viewer ^ 1}"
    )
    caught("Secret")


def test_it_catches_a_record_that_is_another_members(monkeypatch):
    def read_as_the_first(page, store, table, member, *more, real=RecordPage.__init__):
        real(page, store, table, next(iter(table.members.values()), member), *more)

    monkeypatch.setattr(RecordPage, "__init__", read_as_the_first)
    caught("Secret")


def test_it_catches_a_dealt_card_that_stays_in_the_deck(monkeypatch):
    deal = Table._deal

    def carelessly(table, fact):
        deal(table, fact)
        table.piles["deck"].append(fact.dealt_piles[0].cards[0])

    monkeypatch.setattr(Table, "_deal", carelessly)
    caught("Whole")


@pytest.mark.parametrize(
    ("game", "field"), [("holdem", "legal"), ("blackjack", "legal"), ("pinochle", "default"), ("hearts", "prompt")]
)
def test_it_catches_everyone_being_told_what_a_seat_may_do(game, field, monkeypatch):
    real = visibility._public_state
    monkeypatch.setattr(
        visibility, "_public_state", lambda play, public: replace(real(play, public), **{field: getattr(play, field)})
    )
    caught("Secret", game, "may do")


@pytest.mark.parametrize("kind", ["pinochle", "referee"])
def test_it_catches_everyone_being_told_the_cards_of_an_action(kind, monkeypatch):
    def act_events(fact, *more, real=visibility._act_events):
        public, private = real(fact, *more)
        return private.get(fact.by, public), {}

    monkeypatch.setattr(visibility, "_act_events", act_events)
    caught("Secret", kind, "acted")


@pytest.mark.slow
def test_it_catches_a_dealer_that_holds_everyone_back_for_one_address(monkeypatch):
    def must_wait(scheduler, work, now, real=Scheduler.must_wait):
        return real(scheduler, work, now) or any(real(scheduler, other, now) for other in scheduler._waiting)

    monkeypatch.setattr(Scheduler, "must_wait", must_wait)
    with pytest.raises(Broken, match=r"^Fair: "):
        reach({"never"}, seeds_for("free"), 3_000, least=1)


def test_it_catches_a_clock_that_runs_fast(monkeypatch):
    real = runner.wait_s
    monkeypatch.setattr(runner, "wait_s", lambda table: (wait := real(table)) and wait / 10)
    caught("Orderly", "holdem", "went on after")


def test_it_catches_a_game_that_waits_for_a_seat_that_has_left(monkeypatch):
    def wait_s(table, real=runner.wait_s):
        return real(table) if table.play.to_act in (None, *table.members) else None

    monkeypatch.setattr(runner, "wait_s", wait_s)
    caught("Moving", "blackjack")
