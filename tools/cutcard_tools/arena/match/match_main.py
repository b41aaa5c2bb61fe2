"""The process that plays one whole match, and reports to its parent in batches."""

import pickle
import sys

import msgspec

from cutcard.errors import CutcardError
from cutcard_tools.arena.match.ask import writable
from cutcard_tools.arena.match.pipes import ParentPipes
from cutcard_tools.arena.match.plan import MatchPlan
from cutcard_tools.arena.match.updates import UpdateBatcher


def main() -> None:
    parent = ParentPipes()
    if not (first := next(parent.messages(), None)):
        return
    plan: MatchPlan = pickle.loads(first)
    batcher = UpdateBatcher(lambda batch: parent.send(msgspec.msgpack.encode(batch)))
    try:
        _play(plan, batcher)
    except (CutcardError, OSError) as error:
        batcher.send(failure=writable(str(error)))
    except Exception:
        sys.stderr = sys.__stderr__  # It may be a bot's file.
        raise
    else:
        batcher.send(done=True)


def _play(plan: MatchPlan, batcher: UpdateBatcher) -> None:
    if plan.local:
        from cutcard_tools.arena.match.simulated import simulate

        simulate(plan, batcher)
    else:
        from cutcard_tools.arena.match.served import play_served
        from cutcard_tools.process import run

        run(play_served(plan, batcher.add))


if __name__ == "__main__":
    main()
