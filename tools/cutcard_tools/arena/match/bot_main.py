"""The process that runs one bot's seat. Its arguments are the bot, and perhaps a file and a label for its output."""

import random
import sys

from cutcard.errors import CutcardError
from cutcard.hand_result import HandResult
from cutcard_tools.arena.match.ask import ask, tell, writable
from cutcard_tools.arena.match.output import OutputFile
from cutcard_tools.arena.match.pipes import ParentPipes
from cutcard_tools.bots.loading import hand_over_of, load_bot
from cutcard_tools.bots.messages import Reply, StartMessage, TurnMessage, decode_message, encode


def main(spec: str, output: str | None = None, label: str = "") -> None:
    parent = ParentPipes()
    messages = map(decode_message, parent.messages())
    if not isinstance(start := next(messages, None), StartMessage):
        return
    if output:
        sys.stdout = sys.stderr = OutputFile(output, label)
    rng = random.Random(start.seed)
    random.seed(rng.getrandbits(64))
    try:
        bot = load_bot(spec, start.game)
    except CutcardError as error:
        parent.send(encode(Reply(fault=writable(str(error)))))
        return
    hand_over = hand_over_of(bot)
    parent.send(encode(Reply(has_hand_over=hand_over is not None)))
    for message in messages:
        if isinstance(message, TurnMessage):
            parent.send(encode(ask(bot, message.turn(rng))))
        else:
            parent.send(encode(tell(hand_over, message) if hand_over and isinstance(message, HandResult) else Reply()))


if __name__ == "__main__":
    main(*sys.argv[1:])
