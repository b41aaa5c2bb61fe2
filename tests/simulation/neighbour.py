"""A heavy neighbour: from its own address it sends the largest things allowed, and at times stops reading."""

from cutcard import commands
from tests.simulation import choices
from tests.simulation.ledger import REFEREE
from tests.simulation.players import Player

WIDE = "\N{PLAYING CARD ACE OF SPADES}" * 1000


class Neighbour(Player):
    """It opens tables of its own, at which ordinary players sometimes sit down too."""

    address = "heavy"
    quick_join = ()

    async def _stay(self, client, table):
        self._world.heavy_tables.add(table.code)
        return await super()._stay(client, table)

    def _codes(self):
        return self._world.heavy_codes

    def _table_options(self):
        return choices.table_options(self._rng, self._rng.choice(["free", "referee"])) | {"listed": False}

    def _next_command(self, table):
        rng, view = self._rng, table.view
        if rng.random() < 0.3:
            return choices.next_command(rng, table)
        if view.referee and table.place < REFEREE and rng.random() < 0.3:
            return commands.Act(action="bid", data=dict.fromkeys(map(str, range(rng.choice([2, 15]))), WIDE))
        note = commands.Note(key=f"note {rng.randrange(28)}", value=WIDE)
        return rng.choice([commands.Look(), commands.Say(text=WIDE), note, note])
