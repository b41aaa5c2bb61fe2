"""Practice tables of the family games, at which a test can choose the cards by their seed."""

from cutcard_server.games import LocalTable
from tests.support.party import until
from tests.web.visitor import TOUCH

MOST_SEEDS = 20_000


def table(game, seats, others=0, seed=1, **options):
    """The arguments of `seated`. House bots take the seats that are left."""
    options = {"bot_s": 0, "pause_s": 0, "players": seats, "manual_rematch": True} | options
    create = {"game": game, "seats": seats, "practice": True, "seed": seed, "options": options}
    return create | {"others": others, "bots": seats - 1 - others}


def family(game, seats, **more):
    """Such a table on a phone, whose results stay until they are skipped."""
    return table(game, seats, **{"pause_s": 60} | more) | {"browser": TOUCH}


def seed_where(game, seats, suits, **options):
    """The first seed whose first hand `suits`. That gets a `LocalTable`, and may play on it."""

    def begun(seed):
        (table := LocalTable(game, seats, options, seed=seed)).begin()
        return table

    return next(seed for seed in range(MOST_SEEDS) if suits(begun(seed)))


async def play_default(wire):
    await wire.ok("act", **(await until(wire, lambda state: state["legal"]))["default"])


async def join_page(visit, code, name=None, **options):
    visitor = await visit(f"/t/{code}", **TOUCH | options)
    if name:
        await visitor.page.get_by_label("Your name").fill(name)
    return visitor
