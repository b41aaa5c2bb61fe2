"""Each check of `cutcard load` catches a real dealer that has been made wrong in that one way."""

import msgspec
import pytest

from cutcard import commands
from cutcard.replies import Ok
from cutcard_server.dealer.commands import CommandProcessor
from cutcard_server.engine import facts, visibility
from cutcard_server.engine.rules import dispatch
from cutcard_server.engine.state import Table
from tests.support.loads import load, rewrite


def rewrite_steps(monkeypatch, kind, change):
    """Let `change` edit the steps of each event of this kind, as it leaves the dealer."""

    def edit(message, _):
        if message["type"] == kind and message.get("steps"):
            change(message["steps"])

    rewrite(monkeypatch, edit)


def misread_deals(monkeypatch, **fields):
    decide = dispatch.decide

    def decided(table, place, command, context):
        wrong = msgspec.structs.replace(command, **fields) if isinstance(command, commands.Deal) else command
        return decide(table, place, wrong, context)

    monkeypatch.setattr(dispatch, "decide", decided)


def deals_to_the_button_first(monkeypatch):
    misread_deals(monkeypatch, to=["hand:0", "hand:1", "hand:2", "hand:3"])


def deals_four(monkeypatch):
    misread_deals(monkeypatch, count=4)


def gives_two_seats_the_same_card(monkeypatch):
    def change(steps):
        for step in steps[:2]:
            step["cards"] = ["As" if card else None for card in step["cards"]]

    rewrite_steps(monkeypatch, "dealt", change)


def skips_a_seq(monkeypatch):
    apply = Table.apply

    def applied(table, fact):
        table.seq += isinstance(fact, facts.Shuffled)
        apply(table, fact)

    monkeypatch.setattr(Table, "apply", applied)


def shows_a_seat_its_neighbours_deal(monkeypatch):
    def change(steps):
        if any(steps[0]["cards"]):
            steps[1]["cards"] = ["As"]

    rewrite_steps(monkeypatch, "dealt", change)


def shows_what_is_gathered(monkeypatch):
    rewrite_steps(monkeypatch, "gathered", lambda steps: steps[0].update(was=["As", None, None, None, None]))


def shows_the_deck_in_views(monkeypatch):
    sees = visibility.sees
    monkeypatch.setattr(visibility, "sees", lambda viewer, pile, up: pile == "deck" or sees(viewer, pile, up))


def deals_twice(monkeypatch):
    decide = dispatch.decide

    def decided(table, place, command, context):
        return decide(table, place, command, context) * (2 if isinstance(command, commands.Deal) else 1)

    monkeypatch.setattr(dispatch, "decide", decided)


def acknowledges_without_dealing(monkeypatch):
    play = CommandProcessor._apply

    def played(self, session, command):
        if isinstance(command, commands.Deal):
            return Ok(id=command.id, seq=session.loaded.table.seq)
        return play(self, session, command)

    monkeypatch.setattr(CommandProcessor, "_apply", played)


def sends_what_cannot_be_read(monkeypatch):
    rewrite_steps(monkeypatch, "dealt", lambda steps: steps.append(5))


@pytest.mark.parametrize(
    ("spoil", "kind"),
    [
        (deals_to_the_button_first, "rotation"),
        (deals_four, "hand_size"),
        (gives_two_seats_the_same_card, "card_twice"),
        (skips_a_seq, "seq"),
        (shows_a_seat_its_neighbours_deal, "secret"),
        (shows_what_is_gathered, "secret"),
        (shows_the_deck_in_views, "secret"),
        (deals_twice, "applied_twice"),
        (acknowledges_without_dealing, "lost"),
        (sends_what_cannot_be_read, "protocol"),
    ],
)
async def test_a_wrong_dealer_is_caught(venue, monkeypatch, spoil, kind):
    spoil(monkeypatch)
    # A timetable sends its four commands however slow the machine is.
    result = await load(venue.url, tables=1, watchers=1, rate=400, seconds=0.01)
    # A made-up ace also makes a hand differ from its last view, and a repeated deal repeats its cards.
    also = {gives_two_seats_the_same_card: {"hand_size"}, deals_twice: {"card_twice"}}.get(spoil, set())
    assert {kind} <= set(result.violations_by_kind) <= {kind} | also, result.violation_details
    assert kind in {each.kind for each in result.violation_details}
    assert kind in result.failures[0]


async def test_a_dealer_that_forgets_its_receipts_is_caught_when_commands_are_sent_again(venue, monkeypatch):
    play, broken = CommandProcessor._apply, []

    def played(self, session, command):
        if isinstance(command, commands.Deal) and not broken:
            broken.append(True)
            session.transport.close(1012, "the reply will be lost")
        return play(self, session, command)

    monkeypatch.setattr(CommandProcessor, "_apply", played)
    monkeypatch.setattr("cutcard_server.dealer.session.Session.first_reply", lambda session, command: None)
    result = await load(venue.url, tables=1, rate=100, seconds=0.02)
    assert "applied_twice" in result.violations_by_kind
