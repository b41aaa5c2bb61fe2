"""Fits a load test's plan to its games, as the dealer lists them."""

import asyncio
from contextlib import suppress

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from cutcard.errors import BadMessage, CutcardError, quoted
from cutcard.replies import GameListing
from cutcard_tools.load.generator.raw_websocket import ConnectFailed, dial
from cutcard_tools.load.plan import USUAL_SEATS, Encoding, LoadPlan, TablePlan


class _Reply(Struct):
    type: str
    games: list[GameListing] = []


async def fit_to_games(plan: LoadPlan) -> LoadPlan:
    """Give each game its seats, its options, and those that keep a table playing. Raises `CutcardError`."""
    listings = {each.game: each for each in await _games(plan)}
    if unknown := next((each.game for each in plan.games if each.game not in listings), None):
        raise BadMessage(f"there is no game {quoted(unknown)}; the games are: {', '.join(listings)}")
    known = {name for each in plan.games for name in listings[each.game].options}
    games = [_fitted(plan, each, listings[each.game], known) for each in plan.games]
    if plan.seats and all(each.seats != plan.seats for each in games):
        sizes = ", ".join(f"{each.game} would have {each.seats}" for each in games)
        raise BadMessage(f"--seats {plan.seats} is for none of the games: {sizes}")
    return replace(plan, games=games)


def _fitted(plan: LoadPlan, table: TablePlan, game: GameListing, known: set[str]) -> TablePlan:
    """An option that is `known` to no game is left for the dealer to refuse, as is a wrong size for one game."""
    allowed = min(max(plan.seats or game.about.usual_seats or USUAL_SEATS, game.min_seats), game.max_seats)
    seats = table.seats or (plan.seats if len(plan.games) == 1 else 0) or allowed
    shared = {name: value for name, value in plan.options.items() if name in game.options or name not in known}
    options = {"pause_s": game.about.pause_s if plan.is_human else 0} | shared | table.options | {"players": seats}
    if chips := options.get("chips", game.options.get("chips")):
        options |= {"top_up": True, "chips": chips}  # So no seat ever runs out of chips.
    return replace(table, seats=seats, options=options, house=table.house or game.min_seats == 1)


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
