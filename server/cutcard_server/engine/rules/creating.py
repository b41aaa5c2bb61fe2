"""The rule for `create`: a free table, a referee's table or a game."""

from cutcard import Pack, commands
from cutcard.errors import BadMessage, NotAllowed, Unavailable
from cutcard.limits import FIRST_WATCHER, REFEREE
from cutcard.replies import GameListing
from cutcard_server.engine.context import Context, read_cards
from cutcard_server.engine.names import checked_name
from cutcard_server.engine.packs import PackChoice, pack_codes
from cutcard_server.engine.piles import DECK, HANDS, MUCK
from cutcard_server.engine.play import follow_up, runner
from cutcard_server.engine.play.options import check_buy_in, guarded_or_refused, options_of, set_up
from cutcard_server.engine.players import Players
from cutcard_server.engine.plugin import hangs, values
from cutcard_server.engine.plugin.description import described
from cutcard_server.engine.plugin.faults import GameFault, guarded, log_once
from cutcard_server.engine.plugin.interface import Game
from cutcard_server.engine.plugin.registry import find_game, game_names, is_bundled, new_game
from cutcard_server.engine.rules.shuffles import commit
from cutcard_server.engine.state import Member, Table

USUAL_SEATS = 6
TITLE_CHARS = 200

_SEAT_COUNTS = range(1, len(HANDS) + 1)

_listings: dict[tuple[str, type[Game]], GameListing | None] = {}
"""None for a game whose listing failed too slowly to try again."""


def create(code: str, key: bytes, command: commands.Create, context: Context, player_key: bytes = b"") -> Table:
    """A new table, with its host in place."""
    name = checked_name(command.name, context.limits)
    place = REFEREE if command.referee else FIRST_WATCHER if command.watch else 0
    host = Member(place, name, key, 0, identity=player_key or key)
    if command.seed is not None and not command.practice:
        raise NotAllowed("a seed makes the shuffles known, so it needs practice: true")
    if command.audit is not None and command.practice:
        raise NotAllowed("a practice table's shuffles cannot be checked; leave out audit or practice")
    if command.game is None:
        if command.options is not None or command.buy_in is not None:
            raise BadMessage("options and buy_in belong to a game; name one in game")
        if command.seats == 1:
            raise BadMessage("a table without a game has 2 to 12 seats")
        return _table(code, host, command, command.seats or USUAL_SEATS, _pack(command), context)

    if command.referee or (command.pack, command.decks, command.jokers) != ("standard", 1, 0):
        raise BadMessage("a game brings its own referee and pack; leave out referee, pack, decks and jokers")
    game_name = command.game.strip().lower()
    kind, setup = find_game(game_name), (command.seats, repr(command.options or {}))
    hangs.check(kind, game_name, context.now, setup)

    def with_the_game() -> Table:
        seats = seats_for(kind, game_name, command.seats)
        game, schedule = set_up(kind, command.options or {}, seats)
        table = _table(code, host, command, seats, _choice_of(game.pack()), context)
        table.game, table.options, table.schedule = game_name, options_of(game), schedule
        table.bundled = is_bundled(game_name)
        check_buy_in(table, command.buy_in)
        table.play = runner.initial_progress(table, game, context)
        return table

    try:
        table = guarded_or_refused(with_the_game)
    except GameFault as fault:
        if fault.hung:
            hangs.record(kind, context.now, setup)
        log_once(f"the game {game_name} could not start", fault.cause, fault.where)
        raise Unavailable(f"the game {game_name} cannot start: {fault.cause}") from None
    _give_the_host_chips(table, host, command, context)
    return table


def practice_table(game: Game, seats: int, seed: str, context: Context) -> Table:
    """A table with the game's pack and someone in every seat, for play without a dealer."""
    people = {seat: Member(seat, f"seat {seat}", b"", 0) for seat in range(seats)}
    command = commands.Create(name="", practice=True, seed=seed)
    table = _table("", people[0], command, seats, _choice_of(game.pack()), context)
    table.members = people
    return table


def _give_the_host_chips(table: Table, host: Member, command: commands.Create, context: Context) -> None:
    """A new table is stored as a snapshot, so these facts are applied here and never journalled."""
    assert table.play
    players = Players(table, context.limits)
    number = players.find_or_add(host.identity, host.name)
    players.update(number, admitted=True, wanted_buy_in=command.buy_in)
    players.give_an_id(number, command.player)
    table.play, following = follow_up.settled(table, table.play, players.facts, context)
    for fact in players.facts + following:
        table.apply(fact)
    table.mark_between_hands()


def games() -> list[GameListing]:
    """The games that can be created here. A faulty game is left out, and `create` reports its fault."""
    return [listing for name in game_names() if (listing := _listing(name))]


def load_bundled_games() -> None:
    """Importing them all takes longer than any table should wait, so a server does that before it accepts anyone."""
    for name in filter(is_bundled, game_names()):
        _listing(name)


def _listing(name: str) -> GameListing | None:
    try:
        kind = find_game(name)
    except Unavailable:
        return None

    def describe() -> GameListing:
        title = values.printable(kind.title, TITLE_CHARS) if isinstance(kind.title, str) else ""
        fewest, most = values.whole(kind.seats[0]), values.whole(kind.seats[-1])
        seats_for(kind, name, None)
        options = options_of(new_game(kind, {}))
        if not kind.can_be_sampled:
            del options["strong_bots"]
        return GameListing(name, title or name, max(fewest, 1), min(most, len(HANDS)), options, described(kind))

    if (name, kind) not in _listings:
        try:
            _listings[name, kind] = guarded(describe)
        except GameFault as fault:
            log_once(f"the game {name} is not listed", fault.cause, fault.where)
            if fault.slow:
                _listings[name, kind] = None
    return _listings.get((name, kind))


def seats_for(kind: type[Game], name: str, asked: int | None) -> int:
    if asked is not None and asked in _SEAT_COUNTS and asked in kind.seats:
        return int(asked)
    possible = [seats for seats in _SEAT_COUNTS if seats in kind.seats]
    if not possible:
        raise Unavailable(f"the game {name} cannot start: a table has 1 to {len(HANDS)} seats, and it is for none")
    if asked is not None:
        fewest, most = possible[0], possible[-1]
        raise BadMessage(f"{name} is for {fewest if fewest == most else f'{fewest} to {most}'} seats")
    usual = kind.about.usual_seats or USUAL_SEATS
    return min(possible, key=lambda seats: abs(seats - usual))


def _table(code: str, host: Member, command: commands.Create, seats: int, pack: PackChoice, context: Context) -> Table:
    size = len(pack_codes(pack))
    return Table(
        code=code,
        seats=seats,
        pack=pack,
        listed=command.listed,
        practice=command.practice,
        seed=None if command.seed is None else str(command.seed),
        audit=None if command.practice else command.audit or "seen",
        piles={DECK: list(range(size)), MUCK: []} | {hand: [] for hand in HANDS[:seats]},
        members={host.place: host},
        host=host.place,
        next_watcher=max(FIRST_WATCHER, host.place + 1),
        commitment=None if command.practice else commit(size, context.random),
        referee=command.referee,
    )


def _pack(command: commands.Create) -> PackChoice:
    kind = read_cards(command.pack) if isinstance(command.pack, list) else command.pack
    jokers = 2 if command.jokers is True else int(command.jokers)
    try:
        name = Pack.of(kind, command.decks, jokers).name
    except ValueError as error:
        raise BadMessage(f"pack: {error}") from None
    return PackChoice(name, " ".join(kind) if isinstance(kind, list) else None, command.decks, jokers)


def _choice_of(pack: Pack) -> PackChoice:
    if pack.name == "custom":
        return PackChoice("custom", " ".join(card.code for card in pack.cards), 1, 0)
    jokers = len([card for card in pack.cards if card.suit is None])
    decks = (len(pack) - jokers) // len(Pack.of(pack.name))
    return PackChoice(values.text(pack.name), None, decks, jokers // decks)
