"""What the players choose: the tables that they open, and their commands. Many are refused, as people's are."""

from weakref import WeakKeyDictionary

import msgspec

from cutcard import commands
from tests.simulation.ledger import PACK, REFEREE
from tests.support.commands import random_admission
from tests.support.game_commands import random_evening, random_game, random_game_command

GAMES = ("holdem", "blackjack", "pinochle", "hearts", "cribbage")

_last_hands = WeakKeyDictionary()
"""The cards that each client's table last held. A view forgets a folded hand, and a player does not."""


def table_options(rng, kind):
    if kind in GAMES:
        hosted, tournament = rng.random() < 0.6, kind == "holdem" and rng.random() < 0.4
        game = "omaha" if kind == "holdem" and rng.random() < 0.35 else kind
        table = random_evening(rng, game, tournament=tournament) if hosted else random_game(rng, game)
        if kind == "cribbage":
            table["seats"] = 2
        if kind in ("hearts", "cribbage") and rng.random() < 0.5:  # Then a game soon ends, and seats can change.
            table["options"]["target"] = 5
        table["options"] |= {"clock_s": rng.choice([0, 0.4, 0.4]), "pause_s": rng.choice([0, 0.3])}
        table["options"] |= {"bot_s": rng.choice([0, 0.02])}
    else:
        table = {"pack": "short24", "seats": rng.randint(2, 5), "referee": kind == "referee"}
    return table | {
        "listed": rng.random() < 0.5,
        "practice": rng.random() < 0.15,
        "watch": rng.random() < 0.1,
    }


def next_command(rng, table):
    """Any command but `leave`, chosen from what this place can see."""
    view, place = table.view, table.place
    _last_hands[table] = last_hand = list(view.piles.get(f"hand:{place}") or _last_hands.get(table, ()))
    if rng.random() < (0.15 if (view.state.seats_open if view.state else view.fresh) else 0.003):
        swap = [rng.choice([place, rng.randrange(view.seats)]), rng.randrange(view.seats)]
        return rng.choice([commands.Reseat(swap=swap), commands.Reseat(draw=True)])
    if view.game and place == view.host and view.state.replaceable and rng.random() < 0.5:
        return commands.Bot(seat=rng.choice(view.state.replaceable))
    if view.game and rng.random() < 0.9:
        return _command(random_game_command(rng, view, place, last_hand))
    if place == view.host and rng.random() < (0.01 if view.access == "open" else 0.2):
        return _command(random_admission(rng, view))
    if view.referee and place != REFEREE and rng.random() < 0.6:
        cards = [card.code for card in table.hand[:2]] or None
        return commands.Act(action="play", cards=cards, data=rng.choice([None, {"bid": rng.randrange(100)}]))
    if place in view.undo_waiting and rng.random() < 0.8:
        return commands.Undo(agree=rng.random() < 0.9)
    if place in (view.host, view.button) and rng.random() < 0.35:
        return _as_dealer(rng, table)
    if rng.random() < 0.7:
        return _move(rng, table)
    return rng.choice(
        [
            commands.Look(),
            commands.Undo(),
            commands.Undo(),
            commands.Note(key=rng.choice(["trump", "bid"]), value=rng.choice([None, rng.randrange(1000)])),
            commands.Say(text=f"line {rng.randrange(10**6)}", to=rng.choice([None, [rng.choice(view.people).place]])),
            commands.Shuffle(),
        ]
    )


def _command(message):
    return msgspec.convert(message, getattr(commands, message["type"].title()))


def _as_dealer(rng, table):
    if rng.random() < 0.05:
        other = rng.choice(table.view.people)
        if other.seat is None:
            return commands.Kick(watcher=other.place)
        return commands.Kick(seat=other.seat, keep_hand=not other.present and rng.random() < 0.5)
    return rng.choice(
        [
            commands.Deal(count=rng.randint(1, 3), packet=rng.randint(1, 2)),
            commands.Deal(count=1, face="up"),
            commands.Deal(count=2, to=["board"], face=rng.choice([None, "down"])),
            commands.Shuffle(gather=rng.random() < 0.6),
            commands.Gather(),
            commands.Button(),
            commands.Stack(cards=rng.sample(PACK, 2)),
        ]
    )


def _move(rng, table):
    view, hand, seat = table.view, f"hand:{table.seat or 0}", rng.randrange(table.view.seats)
    if table.place == REFEREE:
        hand = f"hand:{rng.randrange(view.seats)}"
    source = rng.choice(["deck", "deck", hand, hand, rng.choice(sorted(view.piles))])
    seen = [card for card in view.piles[source] if card]
    named = {"cards": [rng.choice(seen if seen and rng.random() < 0.9 else PACK)]}
    return commands.Move(
        source=source,
        to=rng.choice([hand, hand, "deck", "muck", "discard", f"hand:{seat}", f"tricks:{seat}"]),
        face=rng.choice([None, None, None, "up", "down"]),
        at=rng.choice(["top", "bottom"]),
        shuffle=rng.random() < 0.08,
        if_seq=table.seq if rng.random() < 0.1 else None,
        **rng.choice([named if seen else {"count": 1}, named, {"count": 1}, {"count": 2}, {"keep": rng.randrange(20)}]),
    )
