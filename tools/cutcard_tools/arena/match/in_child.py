"""Plays a match in a child process, so that a bot that shares the process cannot spoil the output or the result."""

import pickle

import msgspec

from cutcard.errors import CutcardError
from cutcard_tools.arena.match.child_process import ChildProcess, ProcessEnded
from cutcard_tools.arena.match.plan import MatchPlan
from cutcard_tools.arena.match.updates import Batch, OnUpdate
from cutcard_tools.bots.messages import LOAD_S

_decode = msgspec.msgpack.Decoder(Batch).decode


class BotBrokeProcess(CutcardError):
    """A bot in a local match ended the process, or hangs and cannot be interrupted."""


async def play_in_child(plan: MatchPlan, on_update: OnUpdate, silence_s: float = LOAD_S) -> None:
    """`silence_s` is how much longer than a turn's time a local match may go without a word."""
    child, batch = await ChildProcess.start("match_main"), Batch(loading=True)
    child.send(pickle.dumps(plan))  # Unlike msgpack, this carries a file name that is not UTF-8.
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
        if plan.local:
            raise BotBrokeProcess(f"the process with the bots {error}") from None
        raise CutcardError(f"the process of a match {error}") from None
    finally:
        await (child.stop() if batch.done else child.stop(0))
