"""The kinds of work that are made of commands. Each sets up, calls `ready`, and then works until it is cancelled."""

import asyncio
import secrets
from itertools import cycle
from math import ceil

from cutcard.limits import RETRY_WINDOW
from cutcard_tools.load.neighbour.client import Client, Command
from cutcard_tools.load.neighbour.worker import WIDE, Worker

_LOOK: Command = {"type": "look"}
_UNDO: Command = {"type": "undo"}
_DEAL: Command = {"type": "deal", "all": True, "to": [f"hand:{seat}" for seat in range(12)]}
_DECK = [rank + suit for suit in "cdhs" for rank in "23456789TJQKA"] + ["X1", "X2"]
_GAME_SEATS = [("holdem", 10), ("blackjack", 7), ("pinochle", 4)]


def _notes(worker: Worker) -> list[Command]:
    limits = worker.limits
    keys = (str(number).rjust(limits.name_chars, WIDE) for number in range(limits.notes))
    return [{"type": "note", "key": key, "value": WIDE * limits.note_chars} for key in keys]


def _deal_to_piles(worker: Worker, face: str) -> Command:
    piles = [f"p{number:031}" for number in range(min(worker.limits.piles, 1080))]
    return _DEAL | {"to": piles, "face": face}


async def _full_table(worker: Worker) -> tuple[Client, str]:
    host, made = await worker.host()
    await host.ask(*_notes(worker), _deal_to_piles(worker, "up"))
    return host, made.table


async def views(worker: Worker) -> None:
    host, _ = await _full_table(worker)
    await worker.ready()
    await host.repeat(_LOOK)


async def views_unread(worker: Worker) -> None:
    _, table = await _full_table(worker)
    await worker.add_watchers(table, reading=False, asking=_LOOK)
    await worker.ready()


async def deals(worker: Worker, *, reading: bool = True) -> None:
    host, made = await worker.host()
    if worker.watchers:
        await worker.add_watchers(made.table, reading=reading)
    await worker.ready()
    await host.repeat(_DEAL, _UNDO)


async def moves(worker: Worker) -> None:
    host, _ = await worker.host()
    await host.ask(_DEAL | {"to": ["hand:0"]})
    move = {"type": "move", "cards": _DECK * worker.shared.order.decks, "shuffle": True}
    await worker.ready()
    await host.repeat(move | {"from": "hand:0", "to": "board", "face": "up"}, move | {"from": "board", "to": "hand:0"})


async def stacks(worker: Worker) -> None:
    host, _ = await worker.host(practice=True, audit=None)
    cards = _DECK * worker.shared.order.decks
    await worker.ready()
    await host.repeat({"type": "stack", "cards": cards[::-1]}, {"type": "stack", "cards": cards})


async def shuffles(worker: Worker) -> None:
    host, made = await worker.host()
    round_: list[Command] = [{"type": "shuffle"}, _deal_to_piles(worker, "up"), {"type": "gather"}, {"type": "button"}]
    view = made.view
    await worker.ready()
    while True:
        cut = {"type": "cut", "root": view and view.root, "cut": secrets.token_hex(16)}
        view = (await host.burst(cut, *round_ * (RETRY_WINDOW // len(round_) - 1), _LOOK)).view or view


async def _long_round(worker: Worker) -> tuple[Client, int]:
    """A finished round of as many heavy events as a resume carries, or as the set-up has time for, and its last seq."""
    host, _ = await worker.host()
    deal = _deal_to_piles(worker, "down")  # Undoing it needs no shuffle, so the round keeps its proof.
    for _ in range(ceil(worker.limits.resume_events / 2)):
        await host.burst(deal, _UNDO, counted=False)
        if not worker.set_up_s:
            break
    await host.burst(_DEAL, counted=False)
    return host, (await host.ask({"type": "gather"})).seq


async def records(worker: Worker) -> None:
    host, last = await _long_round(worker)
    after = None
    await worker.ready()
    while True:
        page = await host.burst({"type": "record", "after": last - 1}, {"type": "record", "after": after})
        after = page.seq if page.more else None


async def resumes(worker: Worker) -> None:
    host, seq = await _long_round(worker)
    await worker.ready()
    while True:
        host.drop()
        await host.connect(after=max(0, seq + 2 - worker.limits.resume_events))  # Going and coming are events too.
        worker.shared.done["resume"] += 1
        seq = (await host.burst(_DEAL, _UNDO, counted=False)).seq or seq


async def acts(worker: Worker) -> None:
    _, made = await worker.host(referee=True)
    await (seat := worker.client()).take_place({"type": "join", "table": made.table, "name": worker.name})
    size = max(4, min(worker.limits.note_chars, worker.limits.frame_bytes // 64 - 16))
    values = ["x" * size, [100] * min(256, size // 4)]
    await worker.ready()
    await seat.repeat(*({"type": "act", "action": "a", "data": dict.fromkeys(map(str, range(64)), v)} for v in values))


async def chat(worker: Worker, *, reading: bool = True) -> None:
    host, made = await worker.host()
    await worker.add_watchers(made.table, reading=reading)
    await worker.ready()
    await host.repeat({"type": "say", "text": WIDE * worker.limits.chat_chars}, _notes(worker)[0])


async def crowds(worker: Worker) -> None:
    host, made = await worker.host()
    first, *others = watchers = [worker.client() for _ in range(worker.watchers)]
    await worker.ready()
    while True:
        places = await worker.together(each.take_place(worker.watch(made.table), counted=True) for each in watchers)
        for watcher in watchers:
            watcher.drop()
        await worker.together(each.connect() for each in watchers)
        await host.ask({"type": "kick", "watcher": places[0].place}, counted=True)
        first.forget_place()
        await worker.together(each.leave(counted=True) for each in others)


async def creates(worker: Worker, *, filled: bool = False) -> None:
    host = worker.client()
    await worker.ready()
    while True:
        await host.take_place(worker.create(listed=True), counted=True)
        if filled:
            await host.ask(*_notes(worker), counted=True)


async def notes_held(worker: Worker) -> None:
    await worker.ready()
    host, _ = await worker.host()
    await host.ask(*_notes(worker), counted=True)
    while True:
        await asyncio.sleep(1)
        await host.connect()


async def lists(worker: Worker) -> None:
    host = worker.client()
    for _ in range(ceil(worker.limits.listed_tables / worker.copies)):
        await host.take_place(worker.create(listed=True))
        if not worker.set_up_s:
            break
    await worker.ready()
    await host.repeat({"type": "tables"}, {"type": "games"})


async def bots(worker: Worker) -> None:
    game, seats = _GAME_SEATS[worker.number % len(_GAME_SEATS)]
    options = {"pause_s": 0, "bot_s": 0, "players": seats, "top_up": game != "pinochle"}
    host, _ = await worker.host(game=game, seats=seats, options=options, watch=True)
    await host.ask(*[{"type": "bot"}] * (seats - 1))
    await worker.ready()
    await host.ask({"type": "bot"})
    host.counts_events = True
    while True:
        await asyncio.sleep(1)
        await host.connect()


async def clocks(worker: Worker) -> None:
    """A seat whose clock runs out at once, so that it loses its blinds and can rebuy."""
    host, _ = await worker.host(game="holdem", seats=10, options={"pause_s": 0, "bot_s": 0, "clock_s": 0.001})
    await worker.ready()
    await host.ask(*[{"type": "bot"}] * 9, counted=True)
    for out in cycle((False, False, False, True)):
        await host.burst({"type": "sit", "out": out}, {"type": "act", "action": "fold"}, {"type": "rebuy"})
