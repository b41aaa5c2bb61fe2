"""Plays a match in a child process, so that a bot that shares the process cannot spoil the output or the result."""

import sys
from functools import partial

import msgspec

from cutcard.errors import CutcardError
from cutcard_tools.arena.match.ask import writable
from cutcard_tools.arena.match.plan import MatchPlan
from cutcard_tools.arena.match.served import play_served
from cutcard_tools.arena.match.simulated import simulate
from cutcard_tools.arena.match.updates import Batch, OnUpdate, UpdateBatcher
from cutcard_tools.bots.messages import LOAD_S
from cutcard_tools.child_main import Parent
from cutcard_tools.child_process import ChildProcess, ProcessEnded
from cutcard_tools.process import run

_decode = msgspec.msgpack.Decoder(Batch).decode


class BotBrokeProcess(CutcardError):
    """A bot in a local match ended the process, or hangs and cannot be interrupted."""


async def play_in_child(plan: MatchPlan, on_update: OnUpdate, silence_s: float = LOAD_S) -> None:
    """`silence_s` is how much longer than a turn's time a local match may go without a word."""
    name = "the process with the bots" if plan.local else "the process of a match"
    child, batch = await ChildProcess.start(name, partial(_main, plan)), Batch(loading=True)
    try:
        while not batch.done:
            seconds = silence_s + (LOAD_S if batch.loading else plan.timeout)
            batch = await child.receive(_decode, seconds if plan.local else None)
            for update in batch.updates:
                on_update(update)
            if batch.failure:
                raise CutcardError(batch.failure)
    except TimeoutError:
        raise BotBrokeProcess("a bot or the game hangs and cannot be interrupted") from None
    except ProcessEnded as error:
        raise (BotBrokeProcess(error) if plan.local else error) from None
    finally:
        await (child.stop() if batch.done else child.stop(0))


def _main(plan: MatchPlan, parent: Parent) -> None:
    batcher = UpdateBatcher(lambda batch: parent.send(msgspec.msgpack.encode(batch)))
    try:
        simulate(plan, batcher) if plan.local else run(play_served(plan, batcher.add))
        batcher.send(done=True)
    except (CutcardError, OSError) as error:
        batcher.send(failure=writable(str(error)))
    except Exception:
        sys.stderr = sys.__stderr__  # It may be a bot's file.
        raise
