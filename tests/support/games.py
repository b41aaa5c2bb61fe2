"""Games that exist for one test, and bots at real tables."""

from importlib.metadata import EntryPoint

from cutcard_server.engine.plugin import registry

AT_ONCE = {"pause_s": 0, "bot_s": 0}


def install(monkeypatch, name, target):
    """Make `module:Class` a game of this process, as an installed entry point would."""
    monkeypatch.setitem(registry._installed(), name, EntryPoint(name, target, registry.GROUP))


async def play_out(table, bot):
    async for turn in table.turns():
        await table.act(bot(turn))
