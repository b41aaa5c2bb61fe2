"""Honest records pass with the right verdict, by the project's checker and by one written from the page."""

from collections import Counter

import pytest

from cutcard.commands import Deal, Gather, Kick, Leave, Move, Say, Shuffle
from cutcard.limits import PROOF_POSITIONS
from cutcard_server.engine.rules import membership
from tests.support import outside_checker as outside
from tests.support.rounds import Game, judged, random_game


def codes(cards):
    return sorted(card.code for card in cards)


def rounds_of(record):
    events = []
    for entry in record:
        events.append(entry)
        if entry["type"] == "gathered":
            yield events
            events = []


def must_be_exact(steps):
    """Whether the viewer saw every card that entered the deck."""
    return all(all(step.get("was", [None])) for step in steps if step["to"] == "deck" != step["from"])


def agree(record, met):
    place, verdicts = record[0]["place"], judged(record)
    assert all(verdict.ok for verdict in verdicts), "\n".join(map(str, verdicts))
    findings = iter(outside.check(record))
    for events, verdict in zip(rounds_of(record), verdicts, strict=False):
        shuffles = [each for each in events if each["type"] == "shuffled"]
        if not shuffles:
            continue
        finding, steps = next(findings), [step for each in events[:-1] for step in each.get("steps", [])]
        assert [each.fingerprint for each in verdict.shuffles] == finding.fingerprints
        assert verdict.own_cut == all(place in [cut["seat"] for cut in each.get("cuts", [])] for each in shuffles)
        if events[0]["type"] == "start" and not events[0]["view"]["fresh"]:
            assert verdict.status == "unchecked"
            met["late"] += 1
            continue
        seen = {card for step in steps for card in step["cards"] if card}
        assert {*codes(verdict.proved), *codes(verdict.unchecked)} == {*finding.proved, *finding.unchecked} == seen
        assert not (finding.unchecked and verdict.status != "unchecked")
        if must_be_exact(steps):
            assert not verdict.unchecked and not finding.unchecked
            chance = any(each.get("random") for each in events) or any(step.get("shuffled") for step in steps)
            below = any(step["from"] == "deck" != step["to"] and "take" in step for step in steps)
            if not below:
                assert verdict.status == ("unchecked" if chance else "verified" if verdict.own_cut else "uncut")
        met.update(["rounds", verdict.status, *(each["cause"] for each in shuffles)])
        met["restored"] += any(step["to"] == "deck" != step["from"] for step in steps)
        met["within"] += any(step["to"] == "deck" == step["from"] for step in steps)


async def test_both_checkers_agree_on_a_thousand_random_rounds():
    met, seed = Counter(), 0
    while met["rounds"] < 1000:
        seed += 1
        game = random_game(seed, rounds=10, moves=12)
        try:
            agree(await game.record(game.rng.choice([None, 0, *game.table.members])), met)
        except (AssertionError, outside.Rejected) as error:
            raise AssertionError(f"seed {seed}") from error
    for kind in ("verified", "uncut", "unchecked", "fresh", "asked", "move", "undo", "restored", "within", "late"):
        assert met[kind] >= 5, met


@pytest.mark.parametrize("seed", range(7))
async def test_long_tangled_rounds_pass_for_every_viewer(seed):
    game = random_game(seed, rounds=2, moves=80)
    for place in (None, *game.table.members):
        agree(await game.record(place), Counter())


async def test_a_card_seen_is_listed_even_when_an_earlier_one_took_its_origin():
    agree(await random_game(1045, rounds=3, moves=120).record(1), Counter())


def dealt(**create):
    game = Game(1, **create)
    game.cut()
    game.do(0, Deal, count=2)
    game.cut()
    return game


def hand(game, seat):
    return sorted(game.table.codes[card] for card in game.table.piles[f"hand:{seat}"])


async def verdict_of(game, place):
    if not game.table.fresh:
        game.do(game.table.host, Gather)
    (verdict,) = judged(await game.record(place))
    return verdict


async def test_a_round_is_in_play_until_it_is_gathered():
    game = Game(1)
    assert [each.status for each in judged(await game.record(0))] == ["in_play"]
    game.do(0, Deal, count=2)
    assert [(each.status, each.proved) for each in judged(await game.record(0))] == [("in_play", [])]


async def test_a_viewer_proves_its_own_cards_and_those_passed_or_shown_to_it():
    game = dealt()
    mine, (passed, _), (shown, _) = (hand(game, seat) for seat in range(3))
    game.do(1, Move, source="hand:1", to="hand:0", cards=[passed])
    game.do(2, Move, source="hand:2", to="hand:2", cards=[shown], face="up")
    game.do(1, Leave)
    seat, public = await verdict_of(game, 0), await verdict_of(game, None)
    assert (seat.status, codes(seat.proved), seat.own_cut) == ("verified", sorted([*mine, passed, shown]), True)
    assert (public.status, codes(public.proved), public.own_cut) == ("uncut", [shown], False)
    assert seat.shuffles[0].cut_by == [0, 1, 2] and seat.order is None


async def test_a_full_audit_gives_the_whole_order():
    game = Game(1, audit="full")
    game.do(0, Shuffle)
    order = [game.table.codes[card] for card in game.table.piles["deck"]]
    assert [card.code for card in (await verdict_of(game, None)).order] == order


async def test_a_restored_card_is_proved_only_for_the_seat_that_saw_it_go_in():
    game = dealt()
    card = hand(game, 1)[0]
    game.do(1, Move, source="hand:1", to="deck", cards=[card], shuffle=True)
    game.do(0, Deal, all=True, to=["board"], face="up")
    restorer, other = await verdict_of(game, 1), await verdict_of(game, 0)
    assert (restorer.status, len(restorer.proved)) == ("verified", 48)
    assert (other.status, codes(other.unchecked), len(other.proved)) == ("unchecked", [card], 48)


async def test_an_untraced_card_is_unchecked_though_its_twin_is_proved():
    game = dealt(pack=["As"] * 8)
    game.do(1, Move, source="hand:1", to="deck", cards=["As"])
    game.do(0, Move, source="deck", to="hand:0", count=1)
    verdict = await verdict_of(game, 0)
    assert (verdict.status, codes(verdict.proved), codes(verdict.unchecked)) == ("unchecked", ["As", "As"], ["As"])


async def test_a_stand_in_proves_nothing_of_the_hand_that_it_found():
    game = dealt()
    found = hand(game, 2)
    game.transaction.apply_and_journal(
        game.loaded, membership.presence(game.table, game.table.members[2], (), game.context)
    )
    game.do(0, Kick, seat=2, keep_hand=True)
    game.join()
    verdict = await verdict_of(game, 2)
    assert (verdict.status, verdict.proved, codes(verdict.unchecked)) == ("unchecked", [], found)


async def test_a_practice_table_proves_nothing():
    game = Game(1, practice=True)
    game.do(0, Deal, count=2)
    verdict = await verdict_of(game, 0)
    assert (verdict.status, verdict.proved) == ("unchecked", [])


@pytest.mark.parametrize(("extra", "status"), [(0, "verified"), (1, "unchecked")])
async def test_a_round_has_a_proof_up_to_the_limit_of_positions(extra, status):
    game = dealt(pack=["As", "Kd"] * 25, decks=20)
    for _ in range(PROOF_POSITIONS // 1000 - 1 + extra):
        game.do(0, Shuffle)
        game.cut()
    assert (await verdict_of(game, 0)).status == status


def chat(game, lines):
    for _ in range(lines):
        game.do(0, Say, text="hm")


@pytest.mark.parametrize(("events", "status"), [(27, "verified"), (30, "verified"), (31, "unchecked")])
async def test_a_round_past_the_limit_of_card_events_has_no_proof(events, status, monkeypatch):
    for module in ("cutcard.fairness.checker", "cutcard_server.engine.openings"):
        monkeypatch.setattr(f"{module}.PROOF_EVENTS", 30)
    game = dealt()
    for _ in range(events - 2):
        game.do(0, Move, source="hand:0", to="hand:0", cards=hand(game, 0)[:1])
    assert (await verdict_of(game, 0)).status == status


async def test_a_round_that_spans_pages_is_verified():
    game = dealt()
    chat(game, 1100)
    assert (await game.page(0))["more"]
    assert (await verdict_of(game, 0)).status == "verified"


@pytest.mark.parametrize("while_reading", [False, True])
async def test_trimmed_history_leaves_only_the_broken_round_unchecked(while_reading):
    game = dealt(limits={"history_events": 600})
    chat(game, 510)
    first_page = await game.page(0)
    chat(game, 1000)
    game.do(0, Gather)
    chat(game, 560)  # A round is kept whole for some time after its end.
    game.round(0)
    record = first_page["entries"] + await game.record(0, first_page["seq"]) if while_reading else await game.record(0)
    statuses = [(each.round, each.status) for each in judged(record)]
    parts = 2 if while_reading else 1
    assert statuses == [(1, "unchecked")] * parts + [(2, "verified")]
