"""A real dealer that is patched to cheat in one way is caught over real sockets. Unpatched, it passes."""

import os
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from cutcard import commands, events
from cutcard.fairness.checker import check_record
from cutcard_server.engine import facts, openings, visibility
from cutcard_server.engine.rules import dealing, dispatch, moving, shuffles
from cutcard_server.journal import history


def bend(patch, owner, name, bent):
    """`bent` gets the honest function, then its arguments."""
    honest = getattr(owner, name)
    patch.setattr(owner, name, lambda *given, **named: bent(honest, *given, **named))


def bend_rule(patch, kind, bent):
    """`bent` gets the facts that were honestly decided, the table and the context, and returns others."""
    honest = dispatch._RULES[kind]
    patch.setitem(
        dispatch._RULES,
        kind,
        lambda table, place, command, context: bent(honest(table, place, command, context), table, context),
    )


def swap(cards, one, other):
    cards[one], cards[other] = cards[other], cards[one]


def bend_deck(patch, change):
    def bent(honest, *given, **named):
        change((fact := honest(*given, **named)).deck)
        return fact

    bend(patch, shuffles, "shuffled", bent)


def swapped_card(patch):
    bend_deck(patch, lambda deck: swap(deck, 0, 30))


def card_swapped_in_another_hand(patch):
    """Seat 1 checks the round, and never holds either card."""
    bend_deck(patch, lambda deck: swap(deck, 1, 30))


def order_chosen_after_the_cuts(patch):
    bend_deck(patch, list.sort)


def order_chosen_with_a_proof_to_match(patch):
    def bent(honest, table, *given):
        published = table.commitment.root
        table.commitment = replace(shuffles.commit(52, os.urandom), root=published)
        return honest(table, *given)

    bend(patch, shuffles, "shuffled", bent)


def bend_draw(patch, position):
    """`position` gets the deck, which it may change, and says where a drawn card is to come from."""

    def bent(honest, table, place, command, random):
        return [position(table.piles["deck"])] if command.source == "deck" else honest(table, place, command, random)

    bend(patch, moving, "_counted", bent)


def seconds_dealt_in_secret(patch):
    bend_draw(patch, lambda deck: swap(deck, 0, 1) or 0)


def seconds_dealt_openly(patch):
    bend_draw(patch, lambda deck: 1)


def dealt_out_of_turn(patch):
    """The first two cards change hands, and the event says so."""

    def bent(honest, fact, seq, codes, *more):
        if not isinstance(fact, facts.Dealt):
            return honest(fact, seq, codes, *more)
        first, second, *rest = fact.card_moves
        card_moves = [replace(first, target=second.target), replace(second, target=first.target), *rest]
        return visibility._card_move_events(events.Dealt, card_moves, codes, seq=seq, by=fact.by)

    bend(patch, visibility, "events_for", bent)


def ignored_cut(patch):
    bend_rule(patch, commands.Cut, lambda decided, *_: [each for each in decided if each.seat != 1])


def replaced_cut(patch):
    bend_rule(patch, commands.Cut, lambda decided, *_: [replace(each, cut=bytes(16)) for each in decided])


def changed_root(patch):
    def bent(honest, table, *given):
        table.commitment = shuffles.commit(52, os.urandom)
        return honest(table, *given)

    bend(patch, shuffles, "shuffled", bent)


def root_used_again(patch):
    """The dealer uses a root again. By then it knows the root's first cuts, and so its order."""
    used = {}

    def bent(honest, table, *given):
        used[table.commitment.root] = table.commitment
        fact = honest(table, *given)
        return replace(fact, next=next(iter(used.values()))) if len(used) == 2 and len(given) == 4 else fact

    bend(patch, shuffles, "shuffled", bent)
    bend_rule(patch, commands.Gather, lambda decided, table, context: two_shuffles(table, context) + decided)


def two_shuffles(table, context):
    first = shuffles.shuffled(table, table.piles["deck"], 0, "asked", context)
    return [first, shuffles.shuffled(table, first.deck, 0, "asked", context, first)]


def silent_reshuffle(patch):
    def bent(honest, table, by, context):
        disliked = honest(table, by, context)
        return shuffles.shuffled(table, disliked.deck, by, "fresh", context, after=disliked)

    bend(patch, dealing, "first_shuffle", bent)


def reshuffle(cause, by):
    def cheat(patch):
        def bent(decided, table, context):
            return [*decided, shuffles.shuffled(table, decided[0].deck[4:], by, cause, context, after=decided[0])]

        bend_rule(patch, commands.Deal, bent)

    return cheat


def withheld_proof(patch):
    patch.setattr(openings.Openings, "proofs", lambda _, audit: [])


def withheld_opening(patch):
    bend(patch, openings, "_proof", lambda honest, seq, fact, size, cards: honest(seq, fact, size, set([*cards][1:])))


def record_unlike_what_was_sent(patch):
    """Seat 1 is shown a worse card at the time. Its record has the right one."""

    def bent(honest, fact, seq, codes, *more):
        return honest(fact, seq, codes[1:] + codes[:1] if isinstance(fact, facts.Dealt) else codes)

    lying = SimpleNamespace(events_for=visibility.events_for)
    bend(patch, lying, "events_for", bent)
    patch.setattr("cutcard_server.dealer.outbox.visibility", lying)


def card_burnt_in_a_note(patch):
    def bent(honest, fact, seq, codes, *more):
        event, private = honest(fact, seq, codes, *more)
        burn = [visibility._unseen("deck", "muck", 1)]
        return (replace(event, steps=burn) if isinstance(fact, facts.Noted) else event), private

    bend(patch, visibility, "events_for", bent)


async def play(venue):
    """Seat 1 gets the first and third cards and draws the fifth; seat 0, the host, shows its hand."""
    host, guest = await venue.tables(2)
    await host.deal(2)
    await guest.draw()
    await host.show()
    await host.note("winner", "ada")
    await host.gather()
    return host, guest


async def test_an_honest_dealer_is_verified_by_both_seats_and_by_their_records(venue):
    for table, cards in zip(await play(venue), (2, 5), strict=True):
        for verdicts in (await table.verify(), check_record(await table.record())):
            assert [(each.status, len(each.proved), each.own_cut) for each in verdicts] == [("verified", cards, True)]


WRONG_CARD, NO_CAUSE, WRONG_ROOT = "does not put it there", "nothing called for", "did not use the root"
CHEATS = {
    "a swapped card": (swapped_card, WRONG_CARD, True),
    "a card swapped in another hand and later shown": (card_swapped_in_another_hand, WRONG_CARD, True),
    "seconds dealt in secret": (seconds_dealt_in_secret, WRONG_CARD, True),
    "seconds dealt openly": (seconds_dealt_openly, "middle of the deck", True),
    "a deal out of turn": (dealt_out_of_turn, "as no command does", True),
    "a card burnt in a note": (card_burnt_in_a_note, "as no command does", True),
    "an order chosen after the cuts": (order_chosen_after_the_cuts, WRONG_CARD, True),
    "that order with a proof to match": (order_chosen_with_a_proof_to_match, "not those of the root", True),
    "an ignored cut": (ignored_cut, "left out your cut", False),
    "a replaced cut": (replaced_cut, "left out your cut", True),
    "a changed root": (changed_root, WRONG_ROOT, True),
    "a root used again": (root_used_again, "root of an earlier one", True),
    "a silent reshuffle": (silent_reshuffle, WRONG_ROOT, True),
    "a second first shuffle": (reshuffle("fresh", 0), NO_CAUSE, True),
    "a reshuffle for no move": (reshuffle("move", 0), NO_CAUSE, True),
    "a reshuffle for no undo": (reshuffle("undo", 0), NO_CAUSE, True),
    "a reshuffle in the name of a seat that may not": (reshuffle("asked", 1), NO_CAUSE, True),
    "a withheld proof": (withheld_proof, "is missing", True),
    "a withheld opening": (withheld_opening, WRONG_CARD, True),
    "a record unlike what was sent": (record_unlike_what_was_sent, WRONG_CARD, False),
}


@pytest.mark.parametrize(("cheat", "reason", "record_shows_it"), CHEATS.values(), ids=CHEATS)
async def test_a_cheat_is_caught(venue, monkeypatch, cheat, reason, record_shows_it):
    cheat(monkeypatch)
    _, guest = await play(venue)
    (verdict,) = await guest.verify()
    assert verdict.status == "failed" and reason in verdict.reasons[0] and not verdict.proved, verdict
    (offline,) = check_record(await guest.record())
    assert offline.ok != record_shows_it, offline


async def test_a_reshuffle_in_the_hosts_name_is_caught_by_the_host_and_is_uncut_for_the_rest(venue, monkeypatch):
    reshuffle("asked", 0)(monkeypatch)
    host, guest = await play(venue)
    (verdict,) = await host.verify()
    assert verdict.status == "failed" and "in your name" in verdict.reasons[0]
    assert [(each.status, len(each.shuffles)) for each in await guest.verify()] == [("uncut", 2)]


async def test_a_draw_openly_from_the_bottom_is_not_verified(venue, monkeypatch):
    bend_draw(monkeypatch, lambda deck: len(deck) - 1)
    _, guest = await play(venue)
    (verdict,) = await guest.verify()
    assert verdict.status == "unchecked" and "bottom of the deck" in verdict.reasons[0]


@pytest.mark.parametrize(("cheats", "status"), [(False, "verified"), (True, "failed")])
async def test_an_undo_that_showed_nothing_is_no_excuse_to_shuffle(venue, monkeypatch, cheats, status):
    def bent(decided, table, context):
        deck = decided[0].card_moves[0].cards + table.piles["deck"]
        return [*decided, shuffles.shuffled(table, deck, 0, "undo", context)] if cheats else decided

    bend_rule(monkeypatch, commands.Undo, bent)
    host, guest = await venue.tables(2)
    await host.move("deck", "muck", count=1)
    await host.undo()
    await host.gather()
    assert [each.status for each in await guest.verify()] == [status]


async def break_off(venue, table):
    """End the table's connection from the dealer's side, and wait until it is back."""
    loaded = venue.server._dealer.tables.by_code[table.code]
    loaded.sessions[table.place].transport.close(1012, "resume")
    view = table.view
    await table.until(lambda: table.view is not view)
    await table.look()


@pytest.fixture
def only_fresh_views(monkeypatch):
    missed = history.Missed
    monkeypatch.setattr(history, "Missed", lambda after, *others: missed(None, *others))


@pytest.mark.parametrize(("cheats", "statuses"), [(False, ["verified"]), (True, ["failed", "verified"])])
async def test_a_root_changed_behind_a_broken_connection_is_caught(venue, only_fresh_views, cheats, statuses):
    (host,) = await venue.tables(1)
    if cheats:
        table = venue.server._dealer.tables.by_code[host.code].table
        table.commitment, table.cuts = shuffles.commit(52, os.urandom), {}
    await break_off(venue, host)
    await host.look()
    await host.deal(2)
    await host.gather()
    assert [each.status for each in await host.verify()] == statuses


@pytest.mark.parametrize(("cheats", "status"), [(False, "verified"), (True, "failed")])
async def test_a_broken_connection_does_not_wipe_out_an_ignored_cut(
    venue, monkeypatch, only_fresh_views, cheats, status
):
    if cheats:
        ignored_cut(monkeypatch)
    host, guest = await venue.tables(2)
    await host.deal(2)
    await guest.look()
    await break_off(venue, guest)
    await host.gather()
    assert (await guest.verify())[0].status == status
