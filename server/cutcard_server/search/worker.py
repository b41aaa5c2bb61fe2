"""A process of the pool. It reads a game's name and a turn at a time, and writes the search's action, until its end."""

import faulthandler
import os
import pickle
import signal
import sys
from contextlib import suppress

from cutcard_server.engine.plugin.registry import find_game
from cutcard_server.search.bot import Search

HANG_S = 10
"""A process that is still at one turn after so long, its import of the game included, ends."""

NICENESS = 10
"""Where there are too few cores, the dealer goes first."""


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # It ends when the dealer does.
    if sys.platform != "win32":
        os.nice(NICENESS)
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb", buffering=0)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # What a game prints is no answer.
    with suppress(EOFError, BrokenPipeError):
        while True:
            name, bundled, seconds, turn = pickle.load(sys.stdin.buffer)
            faulthandler.dump_traceback_later(HANG_S, exit=True)
            try:
                action, is_a_guess = Search(seconds, game=find_game(name, bundled=bundled)).choice(turn)
                answer = pickle.dumps("it found no deal that fits" if is_a_guess else action)
            except Exception as error:  # Its text could name a card.
                answer = pickle.dumps(f"the game raised {type(error).__name__}")
            faulthandler.cancel_dump_traceback_later()
            answers.write(answer)


if __name__ == "__main__":
    main()
