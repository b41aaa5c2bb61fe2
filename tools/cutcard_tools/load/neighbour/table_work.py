"""The kinds of work that are made of commands. Each sets up, calls `ready`, and then works until it is cancelled."""

import asyncio
import secrets
from itertools import cycle
from math import ceil

from cutcard.limits import RETRY_WINDOW
from cutcard_tools.load.neighbour.client import Command, NeighbourClient
from cutcard_tools.load.neighbour.workload import WIDE, Workload

_LOOK: Command = {"type": "look"}
_UNDO: Command = {"type": "undo"}
_DEAL: Command = {"type": "deal", "all": True, "to": [f"hand:{seat}" for seat in range(12)]}
_DECK = [rank + suit for suit in "cdhs" for rank in "23456789TJQKA"] + ["X1", "X2"]
_GAME_SEATS = [("holdem", 10), ("blackjack", 7), ("pinochle", 4)]


def _notes(workload: Workload) -> list[Command]:
    limits = workload.limits
    keys = (str(number).rjust(limits.name_chars, WIDE) for number in range(limits.notes))
    return [{"type": "note", "key": key, "value": WIDE * limits.note_chars} for key in keys]


def _deal_to_piles(workload: Workload, face: str) -> Command:
    piles = [f"p{number:031}" for number in range(min(workload.limits.piles, 1080))]
    return _DEAL | {"to": piles, "face": face}


async def _full_table(workload: Workload) -> tuple[NeighbourClient, str]:
    host, made = await workload.host()
    await host.ask(*_notes(workload), _deal_to_piles(workload, "up"))
    return host, made.table


async def views(workload: Workload) -> None:
    host, _ = await _full_table(workload)
    await workload.ready()
    await host.repeat(_LOOK)


async def views_unread(workload: Workload) -> None:
    _, table = await _full_table(workload)
    await workload.add_watchers(table, reading=False, asking=_LOOK)
    await workload.ready()


async def deals(workload: Workload, *, reading: bool = True) -> None:
    host, made = await workload.host()
    if workload.watchers:
        await workload.add_watchers(made.table, reading=reading)
    await workload.ready()
    await host.repeat(_DEAL, _UNDO)


async def moves(workload: Workload) -> None:
    host, _ = await workload.host()
    await host.ask(_DEAL | {"to": ["hand:0"]})
    move = {"type": "move", "cards": _DECK * workload.shared.plan.decks, "shuffle": True}
    await workload.ready()
    await host.repeat(move | {"from": "hand:0", "to": "board", "face": "up"}, move | {"from": "board", "to": "hand:0"})


async def stacks(workload: Workload) -> None:
    host, _ = await workload.host(practice=True, audit=None)
    cards = _DECK * workload.shared.plan.decks
    await workload.ready()
    await host.repeat({"type": "stack", "cards": cards[::-1]}, {"type": "stack", "cards": cards})


async def shuffles(workload: Workload) -> None:
    host, made = await workload.host()
    round_: list[Command] = [
        {"type": "shuffle"},
        _deal_to_piles(workload, "up"),
        {"type": "gather"},
        {"type": "button"},
    ]
    view, pledge = made.view, {"type": "pledge"}
    await workload.ready()
    while True:
        cut = {"type": "cut", "root": view and view.root, "cut": secrets.token_hex(16)}
        view = (await host.burst(cut, pledge, *round_ * (RETRY_WINDOW // len(round_) - 1), _LOOK)).view or view


async def _long_round(workload: Workload) -> tuple[NeighbourClient, int]:
    """Play a round with as many heavy events as a resume can carry and time allows. Return its host and last seq."""
    host, _ = await workload.host()
    deal = _deal_to_piles(workload, "down")  # Undoing it needs no shuffle, so the round keeps its proof.
    for _ in range(ceil(workload.limits.resume_events / 2)):
        await host.burst(deal, _UNDO, counted=False)
        if not workload.set_up_s:
            break
    await host.burst(_DEAL, counted=False)
    return host, (await host.ask({"type": "gather"})).seq


async def records(workload: Workload) -> None:
    host, last = await _long_round(workload)
    after = None
    await workload.ready()
    while True:
        page = await host.burst({"type": "record", "after": last - 1}, {"type": "record", "after": after})
        after = page.seq if page.more else None


async def resumes(workload: Workload) -> None:
    host, seq = await _long_round(workload)
    await workload.ready()
    while True:
        host.drop()
        # Leaving and returning add two events.
        await host.connect(after=max(0, seq + 2 - workload.limits.resume_events))
        workload.shared.done["resume"] += 1
        seq = (await host.burst(_DEAL, _UNDO, counted=False)).seq or seq


async def acts(workload: Workload) -> None:
    _, made = await workload.host(referee=True)
    await (seat := workload.client()).take_place({"type": "join", "table": made.table, "name": workload.name})
    size = max(4, min(workload.limits.note_chars, workload.limits.frame_bytes // 64 - 16))
    values = ["x" * size, [100] * min(256, size // 4)]
    await workload.ready()
    await seat.repeat(*({"type": "act", "action": "a", "data": dict.fromkeys(map(str, range(64)), v)} for v in values))


async def chat(workload: Workload, *, reading: bool = True) -> None:
    host, made = await workload.host()
    await workload.add_watchers(made.table, reading=reading)
    await workload.ready()
    await host.repeat({"type": "say", "text": WIDE * workload.limits.chat_chars}, _notes(workload)[0])


async def crowds(workload: Workload) -> None:
    host, made = await workload.host()
    first, *others = watchers = [workload.client() for _ in range(workload.watchers)]
    await workload.ready()
    while True:
        places = await workload.together(each.take_place(workload.watch(made.table), counted=True) for each in watchers)
        for watcher in watchers:
            watcher.drop()
        await workload.together(each.connect() for each in watchers)
        await host.ask({"type": "kick", "watcher": places[0].place}, counted=True)
        first.forget_place()
        await workload.together(each.leave(counted=True) for each in others)


async def creates(workload: Workload, *, filled: bool = False) -> None:
    host = workload.client()
    await workload.ready()
    while True:
        await host.take_place(workload.create(listed=True), counted=True)
        if filled:
            await host.ask(*_notes(workload), counted=True)


async def notes_held(workload: Workload) -> None:
    await workload.ready()
    host, _ = await workload.host()
    await host.ask(*_notes(workload), counted=True)
    while True:
        await asyncio.sleep(1)
        await host.connect()


async def lists(workload: Workload) -> None:
    host = workload.client()
    for _ in range(ceil(workload.limits.listed_tables / workload.copies)):
        await host.take_place(workload.create(listed=True))
        if not workload.set_up_s:
            break
    await workload.ready()
    await host.repeat({"type": "tables"}, {"type": "games"}, {"type": "qr", "link": "x" * 200})


async def bots(workload: Workload) -> None:
    game, seats = _GAME_SEATS[workload.number % len(_GAME_SEATS)]
    options = {"pause_s": 0, "bot_s": 0, "players": seats, "top_up": game != "pinochle"}
    host, _ = await workload.host(game=game, seats=seats, options=options, watch=True)
    await host.ask(*[{"type": "bot"}] * (seats - 1))
    await workload.ready()
    await host.ask({"type": "bot"})
    host.counts_events = True
    while True:
        await asyncio.sleep(1)
        await host.connect()


async def clocks(workload: Workload) -> None:
    """A seat whose clock runs out at once, so that it loses its blinds and can rebuy."""
    host, _ = await workload.host(game="holdem", seats=10, options={"pause_s": 0, "bot_s": 0, "clock_s": 0.001})
    await workload.ready()
    await host.ask(*[{"type": "bot"}] * 9, counted=True)
    for out in cycle((False, False, False, True)):
        await host.burst({"type": "sit", "out": out}, {"type": "act", "action": "fold"}, {"type": "rebuy"})


async def hosts(workload: Workload) -> None:
    """Every command of a game's host. Its table has too few players for a hand, and `finish` ends a second one."""
    host, made = await workload.host(game="holdem", seats=10, options={"players": 10})
    await host.ask(*[{"type": "bot"}] * 8)
    deputy, finisher = workload.client(), workload.client()
    place = (await deputy.take_place(workload.watch(made.table))).place
    await workload.ready()
    await finisher.take_place(workload.create(game="holdem"))
    await finisher.ask({"type": "finish"}, counted=True)
    for blind in cycle((20, 10)):
        for command in _host_commands(blind, place):
            await host.ask(command, counted=True)
        await deputy.ask({"type": "reseat", "swap": [1, 2]}, {"type": "rename", "name": workload.name}, counted=True)
        await deputy.ask({"type": "preview", "table": made.table}, counted=True)
        await deputy.ask({"type": "host", "place": made.place}, counted=True)


async def results(workload: Workload) -> None:
    """A seat that leaves its hands to a bot, and comes back to hold and skip each result."""
    host, _ = await workload.host(game="gin", options={"pause_s": 60, "bot_s": 0})
    await host.ask({"type": "bot"})
    await workload.ready()
    skipped = 0
    while True:
        view = (await host.burst({"type": "bot", "seat": 0}, {"type": "look"})).view
        if view and (state := view.state) and state.winnings and state.hand > skipped:
            skipped = state.hand
            await host.burst({"type": "sit"}, {"type": "hold"}, {"type": "skip"})


def _host_commands(blind: int, deputy: int | None) -> list[Command]:
    return [
        {"type": "pause"},
        {"type": "configure", "options": {"big_blind": blind}},
        {"type": "start"},
        {"type": "access", "access": "approve"},
        {"type": "admit", "place": deputy},
        {"type": "ledger", "csv": True},
        {"type": "hint"},
        {"type": "host", "place": deputy},
    ]
