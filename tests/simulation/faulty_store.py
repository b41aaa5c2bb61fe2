"""A real store that takes time, fails, and kills its dealer. The ledger learns of what it really kept."""

import asyncio

from cutcard_server.store import NotStored, StoreError, Uncertain

COMMIT_S = 0.004


class Crash(BaseException):
    """The dealer's process ends here, so no `except Exception` may see it."""


class FaultyStore:
    def __init__(self, world, store):
        self._world, self._store = world, store
        self.generation = store.generation
        self._full_for = 0
        self.busy = False

    async def _take_time(self):
        self.busy = True
        await asyncio.sleep(self._world.rng.uniform(0, COMMIT_S))
        self.busy = False

    async def commit(self, writes):
        world = self._world
        await self._take_time()
        if world.strikes("crash before commit"):
            raise Crash
        if world.strikes("not stored"):
            self._full_for = world.rng.choice([1, 1, 2, 10])
        if self._full_for:
            self._full_for -= 1
            raise NotStored("the simulated disk is full")
        if world.strikes("uncertain, lost"):
            raise Uncertain("the simulated disk did not answer")
        with world.watching():
            await self._store.commit(writes)
            world.note("kept", repr([entry[:3] for entry in writes.entries]).encode())
            world.tally.update(trimmed=len(writes.trims), deleted=len(writes.drops))
            world.ledger.keep(writes)
        await self._take_time()
        if world.strikes("crash after commit"):
            raise Crash
        if world.strikes("uncertain, kept"):
            raise Uncertain("the simulated disk did not answer")

    def __getattr__(self, name):
        """Every other call is a read."""

        async def read(*arguments):
            if self._world.rng.random() < 0.2:
                await self._take_time()
            if self._world.strikes("failed read"):
                raise StoreError("the simulated disk cannot be read")
            return await getattr(self._store, name)(*arguments)

        return read
