"""The JSON messages between a contest and `cutcard enter`, on a websocket."""

import re

import msgspec
from msgspec import Struct

from cutcard_tools.bots.messages import Reply

SUBPROTOCOL = "cutcard.contest.v1"
PATH = "/enter"
REPLACED, FINISHED = 4001, 4002
"""Close codes, after which an entrant does not connect again."""

ANSWER_BYTES = 65_536
REQUEST_BYTES = 16 * 2**20
CHUNK_BYTES = 256 * 1024

LOG_NAME = re.compile(r"table-\d+-seat-\d+\.(phhs|jsonl)|errors\.txt|output\.txt")
"""The files that an entrant has from one match."""


class Welcome(Struct, tag="welcome"):
    name: str
    game: str


class Ask(Struct, tag="ask"):
    """A message for one copy of the bot. One without `seconds` is that copy's start."""

    id: int
    copy: int
    message: msgspec.Raw
    seconds: float | None = None


class Stop(Struct, tag="stop"):
    copy: int
    at_once: bool


class FilePart(Struct, tag="file"):
    """A piece of one of the entrant's own files."""

    folder: str
    name: str
    first: bool
    data: bytes


class Notice(Struct, tag="notice"):
    text: str


class Answer(Struct):
    """The first answer has the id 0, and says that the entrant's bot loads."""

    id: int
    reply: Reply


Request = Welcome | Ask | Stop | FilePart | Notice

encode = msgspec.json.encode
decode_request = msgspec.json.Decoder(Request).decode
decode_answer = msgspec.json.Decoder(Answer).decode
