"""Fits a load test's plan to its game, as the dealer lists that game."""

import asyncio
from contextlib import suppress

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from cutcard.errors import BadMessage, CutcardError, quoted
from cutcard.replies import GameListing
from cutcard_tools.load.generator.raw_websocket import ConnectFailed, dial
from cutcard_tools.load.plan import USUAL_SEATS, Encoding, LoadPlan


class _Reply(Struct):
    type: str
    games: list[GameListing] = []


async def fit_to_game(plan: LoadPlan) -> LoadPlan:
    """Fill in the seats, if they are 0, and the options that keep a table playing. Raises `CutcardError`."""
    games = {each.game: each for each in await _games(plan)}
    if not (game := games.get(plan.game)):
        raise BadMessage(f"there is no game {quoted(plan.game)}; the games are: {', '.join(games)}")
    seats = plan.seats or game.about.usual_seats or min(max(USUAL_SEATS, game.min_seats), game.max_seats)
    # Every stack is topped up for every hand, so no seat ever runs out of chips.
    chips = plan.options.get("chips", game.options.get("chips"))
    options = {"pause_s": 0} | plan.options | {"players": seats} | ({"top_up": True, "chips": chips} if chips else {})
    return replace(plan, seats=seats, options=options, house=plan.house or game.min_seats == 1)


async def _games(plan: LoadPlan) -> list[GameListing]:
    replies, problem = asyncio.Queue[list[GameListing]](), ""

    def on_message(frame: bytes, now: float) -> None:
        with suppress(msgspec.DecodeError):
            if (reply := msgspec.json.decode(frame, type=_Reply)).type == "ok":
                replies.put_nowait(reply.games)

    for url in plan.urls:
        try:
            websocket = await dial(url, Encoding.JSON, on_message, lambda: None, plan.timeout)
        except ConnectFailed as failure:
            problem = f"cannot reach a dealer at {url}: {failure}"
            continue
        try:
            websocket.send(b'{"type":"games","id":1}')
            return await asyncio.wait_for(replies.get(), plan.timeout)
        except TimeoutError:
            problem = f"the dealer at {url} did not list its games in {plan.timeout:g} s"
        finally:
            websocket.close()
    raise CutcardError(problem)
