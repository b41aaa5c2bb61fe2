"""Games in one process, stacked into a position or played with their state stored between actions."""

import json

import msgspec

from cutcard import parse_cards
from cutcard_server.engine import visibility
from cutcard_server.engine.facts import Announced
from cutcard_server.engine.visibility import ANYONE


def pile(table, name, seat=None):
    """A pile as text, as a seat or a watcher sees it."""
    return " ".join(card.code if card else "??" for card in seen(table, name, seat))


def public(table):
    return table.game.public(table.felt)


def offered(table):
    return [legal.action for legal in table.legal]


def stack(table, cards):
    table.felt.stacked = parse_cards(cards)


def play_through_storage(table, bot):
    """Finish the hand as the server would, from a state decoded afresh for each action. Yields before each."""
    while True:
        before = public(table)
        table.game = msgspec.msgpack.decode(msgspec.msgpack.encode(table.game), type=type(table.game))
        assert public(table) == before == json.loads(json.dumps(before))
        if table.game.to_act is None:
            return
        yield table.turn()
        table.act(bot(table.turn()))


def announced(table):
    """What the game has said in this hand, each line with its seat."""
    return [(fact.seat, fact.text) for fact in table.felt.facts if isinstance(fact, Announced)]


def seen(table, name, seat=None):
    felt = table.felt
    return visibility.cards_seen(felt.pack, felt.table.piles, felt.table.up, ANYONE if seat is None else seat, name)
