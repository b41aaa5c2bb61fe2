"""Plays a match in a child process, so that neither its game nor a bot in it can spoil the output or the result."""

import asyncio
import random
import sys
import threading
from collections.abc import Collection
from contextlib import suppress
from functools import partial

import msgspec

from cutcard.errors import CutcardError
from cutcard_tools.arena.match.ask import writable
from cutcard_tools.arena.match.local_link import LocalLink, Timer
from cutcard_tools.arena.match.plan import MatchPlan
from cutcard_tools.arena.match.playing import Match
from cutcard_tools.arena.match.process_link import ProcessLink
from cutcard_tools.arena.match.updates import SEND_EVERY_S, Batch, OnUpdate, UpdateBatcher
from cutcard_tools.arena.processes.launcher import Launcher
from cutcard_tools.bots.messages import LOAD_S
from cutcard_tools.child_main import Parent
from cutcard_tools.child_process import EXIT_S, ProcessEnded
from cutcard_tools.process import run, shorten_gc_pauses

_decode = msgspec.msgpack.Decoder(Batch).decode

open_launcher = partial(Launcher.open, module=__name__)


class BotBrokeProcess(CutcardError):
    """A bot in a local match ended the process, or hangs and cannot be interrupted."""


async def play_in_child(
    launcher: Launcher,
    plan: MatchPlan,
    on_update: OnUpdate,
    *,
    silence_s: float = LOAD_S,
    cores: Collection[int] = (),
) -> None:
    """`silence_s` is how much longer than a turn's time a local match may go without a word."""
    name = "the process with the bots" if plan.local else "the process of a match"
    child = await launcher.start(name, partial(_main, plan), cores=cores, launches=not plan.local)
    batch = Batch(loading=True)
    try:
        while not batch.done:
            seconds = silence_s + (LOAD_S if batch.loading else plan.timeout) if plan.local else LOAD_S
            try:
                batch = await child.receive(_decode, seconds)
            except TimeoutError:  # It may be this process that has stood still, as after Ctrl-Z.
                batch = await child.receive(_decode, 1)
            for update in batch.updates:
                on_update(update)
            if batch.failure:
                raise CutcardError(batch.failure)
    except TimeoutError:
        if plan.local:
            raise BotBrokeProcess("a bot or the game hangs and cannot be interrupted") from None
        raise CutcardError("the game stopped: its rules hang") from None
    except ProcessEnded as error:
        raise (BotBrokeProcess(error) if plan.local else error) from None
    finally:
        if plan.local:
            await child.stop(EXIT_S if batch.done else 0)
        else:  # Unless it is done, it has yet to stop its bots and close their logs.
            await child.stop(0 if batch.done else 3 * EXIT_S)


def process_link(launcher: Launcher, plan: MatchPlan, rotation: int, seat: int, bot: int) -> ProcessLink:
    return ProcessLink(launcher, plan.launch_of(bot), plan.output_of(rotation, seat, bot))


async def _play_with_processes(plan: MatchPlan, batcher: UpdateBatcher, parent: Parent) -> None:
    """It reports even while a bot thinks, and is cancelled when the parent closes its pipe."""
    playing = asyncio.create_task(Match(plan, partial(process_link, Launcher.inherited(), plan), batcher.add).play())

    def cancel_with_the_pipe() -> None:
        parent.receive()
        with suppress(RuntimeError):  # The match is over.
            playing.get_loop().call_soon_threadsafe(playing.cancel)

    threading.Thread(target=cancel_with_the_pipe, daemon=True).start()
    while not (await asyncio.wait([playing], timeout=SEND_EVERY_S))[0]:
        batcher.send_if_due()
    playing.result()


def _main(plan: MatchPlan, parent: Parent) -> None:
    batcher = UpdateBatcher(lambda batch: parent.send(msgspec.msgpack.encode(batch)))
    try:
        if plan.local:
            random.seed(plan.seed_for("random"))
            match = Match(plan, partial(LocalLink, plan, timer=Timer(), batcher=batcher), batcher.add)
            with suppress(StopIteration):
                match.play().send(None)  # Nothing waits, and an event loop would keep an async bot from having its own.
        else:
            shorten_gc_pauses()
            run(_play_with_processes(plan, batcher, parent))
        batcher.send(done=True)
    except (CutcardError, OSError) as error:
        batcher.send(failure=writable(str(error)))
    except asyncio.CancelledError:
        pass
    except Exception:
        sys.stderr = sys.__stderr__  # It may be a bot's file.
        raise
