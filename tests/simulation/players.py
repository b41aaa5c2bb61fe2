"""People with the reference client: they come, play, go away, come back, and pick up a second device."""

import asyncio
from contextlib import suppress
from functools import partial

from cutcard import commands
from cutcard.codecs import JSON, MSGPACK
from cutcard.errors import BadToken, IllegalAction, NoSuchTable, Refusal
from cutcard.fairness.deck_rules import RESHUFFLED, UNPLAYED
from cutcard.links import parse_server
from cutcard_client import Client, Disconnected, Kicked, TableGone, TakenOver, Unreachable
from cutcard_client.protocol.channel import Channel
from tests.simulation import choices
from tests.simulation.ledger import key_of, require
from tests.simulation.umpire import allows

RECONNECT_S = 60
TABLES_IN_USE = 2


class Player:
    address = "ordinary"
    quick_join = (None,)

    def __init__(self, world, name, token=None):
        self._world, self._rng, self._name, self._token = world, world.rng, name, token

    async def live(self):
        while not self._world.ending:
            await self.visit()
            await asyncio.sleep(self._rng.choice([0.05, 0.5, 3]))
            await self._world.open_hours.wait()

    async def visit(self):
        """One client, from its first connection to its last."""
        codec = self._rng.choice([JSON, MSGPACK])
        channel = Channel(partial(self._world.dial, codec, self.address), codec, RECONNECT_S)
        try:
            async with Client(channel, parse_server("ws://simulated")) as client:
                while await self._stay(client, await self._find_place(client)):
                    pass
        except (BadToken, NoSuchTable, Kicked, TableGone) as error:
            lost = self._token and self._world.ledger.holds(key_of(self._token))
            require(not lost, "Kept", self._name, "still holds a place, and was told", repr(error))
            self._token = None
        except (Refusal, TakenOver, Unreachable) as error:
            self._world.tally[type(error).__name__] += 1

    def _codes(self):
        """The tables to choose from. Now and then those are the heavy neighbour's."""
        world = self._world
        return list(world.heavy_codes) if world.heavy_codes and self._rng.random() < 0.15 else world.codes

    def _table_options(self):
        return choices.table_options(self._rng, self._rng.choice(self._world.kinds))

    def _next_command(self, table):
        return choices.next_command(self._rng, table)

    async def _find_place(self, client):
        rng, codes = self._rng, self._codes()
        if self._token:
            return await client.join(token=self._token)
        if not codes or rng.random() < 0.1:
            table = await client.create(self._name, **self._table_options())
            codes[:] = [*codes, table.code][-TABLES_IN_USE:]
        else:
            table = await client.join(
                rng.choice([*codes, *codes, *self.quick_join]), self._name, watch=rng.random() < 0.15
            )
        self._token = table.token
        return table

    async def _stay(self, client, table):
        """Play for a while. True if the place was then given up, which frees the client for another."""
        world, rng = self._world, self._rng
        world.tables[table] = key = key_of(table.token)
        try:
            while rng.random() < 0.98 and world.open_hours.is_set() and not world.ending:
                if world.strikes("takeover"):
                    world.spawn(type(self)(world, self._name, table.token).visit())
                if table.view.state and table.view.state.legal and rng.random() < 0.15:
                    await asyncio.sleep(rng.uniform(0.3, 0.6))  # About as long as a turn clock, so that the two race.
                burst = rng.choice([1, 1, 1, 2, 5]) if rng.random() < 0.995 else 80
                await self._play(table, key, [self._next_command(table) for _ in range(burst)])
                if rng.random() < 0.03:
                    await self._check_up(client, table)
                await asyncio.sleep(rng.uniform(0, 0.1))
            await self._check_up(client, table)
            if world.ending or rng.random() < 0.6:
                return False
            await self._play(table, key, [commands.Leave()])
            if world.ledger.holds(key):
                return False
            self._token = None
            return True
        finally:
            del world.tables[table]

    async def _play(self, table, key, burst):
        may_apply = self._world.oracles.may_apply

        async def send(command):
            may_apply[key] += 1
            state = table.view.state
            answers = isinstance(command, commands.Act) and state and command.turn == state.turn
            legal = answers and allows(state.legal, command)
            try:
                await table.send(command)
            except Refusal as refusal:
                require(not (legal and isinstance(refusal, IllegalAction)), "Moving", command, "got", refusal)
                may_apply[key] -= 1

        for outcome in await asyncio.gather(*map(send, burst), return_exceptions=True):
            if outcome and not (type(outcome) is Disconnected and "before this reply came" in str(outcome)):
                raise outcome

    async def _check_up(self, client, table):
        with suppress(Refusal):
            for verdict in await table.verify():
                self._world.tally[f"verdict {verdict.status}"] += 1
                self._world.tally[f"{table.view.game} {verdict.status}"] += bool(table.view.game)
                honest = verdict.ok and not {RESHUFFLED, UNPLAYED}.intersection(verdict.reasons)
                require(honest, "Checkable", "an honest dealer of", table.code, "got", verdict)
            if self._rng.random() < 0.2:
                await client.tables()
                async for _ in client.record(table.code, self._rng.choice([None, table.token])):
                    pass
