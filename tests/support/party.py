"""Friends at a game of a real dealer, on raw wires. The host keeps it paused, so a hand begins only at `deal`."""

from tests.support.games import AT_ONCE

NAMES = ("ada", "bo", "cy", "dee", "eve", "flo")


def secret(name):
    return f"the player secret of {name}"


def let_the_lowest_seat_win(monkeypatch):
    monkeypatch.setattr("cutcard_server.games.poker.Poker._strength", lambda game, felt, seat: -seat)


def let_the_highest_seat_win(monkeypatch):
    monkeypatch.setattr("cutcard_server.games.poker.Poker._strength", lambda game, felt, seat: seat)
    monkeypatch.setattr("cutcard_server.games.poker.pots.deciding_kicker", lambda winner, loser: None)


async def until(wire, condition=bool):
    """The game's state, once it meets the condition."""
    state = (await wire.view())["state"]
    while not condition(state):
        state = (await wire.wait_for("state_changed"))["state"]
    return state


async def announced(wire):
    await wire.ok("look")
    return [(event.get("seat"), event["text"]) for event in wire.events if event["type"] == "announced"]


class Party:
    """`wires` has each person's latest connection, by name."""

    def __init__(self, venue):
        self.venue, self.wires = venue, {}

    @classmethod
    async def of(cls, venue, count, game="holdem", seats=6, **options):
        party = cls(venue)
        party.host = party.wires["ada"] = await venue.wire()
        options = AT_ONCE | {"manual_start": True} | options
        await party.host.ok("create", name="ada", game=game, seats=seats, options=options, player=secret("ada"))
        party.code = party.host.table
        for name in NAMES[1:count]:
            await party.join(name)
        return party

    def __iter__(self):
        return iter(self.wires.values())

    async def join(self, name, **fields):
        wire = await self.venue.wire()
        await wire.ok("join", table=self.code, name=name, player=secret(name), **fields)
        self.wires[name] = wire
        return wire

    async def refused(self, code, name, **fields):
        wire = await self.venue.wire()
        return await wire.refused(code, "join", table=self.code, name=name, player=secret(name), **fields)

    async def leave(self, name):
        await self.wires.pop(name).ok("leave")

    async def resume(self):
        """Everyone comes back by token, as after a restart."""
        for name, old in self.wires.items():
            self.wires[name] = wire = await self.venue.wire()
            await wire.ok("join", token=old.token)
        self.host = self.wires["ada"]

    async def state(self):
        return (await self.host.view())["state"]

    async def deal(self):
        before = await self.state()
        await self.host.ok("start")
        await until(self.host, lambda state: state["hand"] > before["hand"])
        await self.host.ok("pause")
        return await self.state()

    async def play(self, text):
        """Actions such as "raise 30, call", each by the seat whose turn it is. Returns the state after them."""
        for action, *amount in map(str.split, text.split(",")):
            seat = (await self.state())["to_act"]
            wire = next(wire for wire in self if wire.seat == seat)
            await wire.ok("act", action=action, **{"amount": int(amount[0])} if amount else {})
        return await self.state()

    async def fold_round(self):
        while (state := await self.state())["to_act"] is not None:
            wire = next(wire for wire in self if wire.seat == state["to_act"])
            await wire.ok("act", **(await wire.view())["state"]["default"])
        return state

    async def ledger(self):
        """Each row's `bought_in` and `chips`, by name."""
        rows = (await self.host.ok("ledger"))["players"]
        assert all(row["net"] == row["chips"] - row["bought_in"] for row in rows)
        return {row["name"]: (row["bought_in"], row["chips"]) for row in rows}


def posted(state):
    """The blinds of this hand, by seat."""
    return {seat: action for _, seat, action, _ in state["public"]["actions"] if action.endswith("blind")}
