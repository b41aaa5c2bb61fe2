"""The reply to `ledger`: what each player has bought and holds, and the fewest payments that square it."""

from msgspec.structs import replace

from cutcard.ledger_files import ledger_files
from cutcard.replies import LedgerRow, Ok, Payment
from cutcard_server.engine.play.readiness import in_hand, occupants_of
from cutcard_server.engine.players import ledger_id
from cutcard_server.engine.progress import GameProgress
from cutcard_server.engine.state import Table

EXACT_PLAYERS = 12
"""For up to this many players who are up or down, the payments are certainly the fewest. The search takes 2^n steps."""

Balance = tuple[str | None, int]


def added_to(reply: Ok, table: Table, *, csv: bool) -> Ok:
    owed = payments(table, players := rows(table))
    tournament = table.play.tournament.shown if table.play and table.play.tournament else None
    files = ledger_files(table.code, players, owed, tournament) if csv else None
    return replace(reply, players=players, payments=owed, files=files)


def rows(table: Table) -> list[LedgerRow]:
    """One row for each player who has sat down at a game, is banned, or may come back though others may not.

    The biggest winner comes first.
    """
    numbers, stacks = table.player_numbers, _stacks(table.play) if table.play else {}
    seats = {numbers.get(occupant.identity): seat for seat, occupant in occupants_of(table).items()}
    here = {numbers.get(member.identity) for member in table.members.values()}
    found = []
    for number, player in sorted(table.players.items()):
        if player.has_sat or player.banned or (player.admitted and table.access != "open" and number not in here):
            chips, seat = stacks.get(number, player.chips), seats.get(number)
            net = chips - player.bought_in
            id = player.id or ledger_id(player.keys[0])
            who = player.bot, player.banned, id, player.came_at, player.left_at
            found.append(LedgerRow(number, player.name, player.bought_in, chips, net, seat, *who))
    return sorted(found, key=lambda row: -row.net)


def _stacks(play: GameProgress) -> dict[int, int]:
    return {
        owner: play.started_with[seat] if play.started_with and in_hand(play, seat) else play.chips[seat]
        for seat, owner in enumerate(play.owners)
        if owner is not None
    }


def payments(table: Table, ledger: list[LedgerRow]) -> list[Payment]:
    """What people owe each other, or the house in a game that is played against it. House bots are left out."""
    if table.play is None or table.schedule:  # A tournament is settled by its standings.
        return []
    names: dict[str | None, str] = {row.id: row.name for row in ledger}
    nets = [(row.id, row.net - table.players[row.player].from_bots) for row in ledger if not row.bot]
    balances: list[Balance] = [(id, net) for id, net in nets if net]
    if total := sum(net for _, net in nets):
        balances.append((None, -total))
    return [
        Payment(names.get(each.payer), names.get(each.payee), each.amount, each.payer, each.payee)
        for each in fewest_payments(balances)
    ]


def fewest_payments(balances: list[Balance]) -> list[Payment]:
    groups = _most_groups_that_square(balances) if len(balances) <= EXACT_PLAYERS else [balances]
    return [payment for group in groups for payment in _square(group)]


def _most_groups_that_square(balances: list[Balance]) -> list[list[Balance]]:
    """A group of n that adds up to 0 needs n - 1 payments, so the most groups give the fewest payments."""
    bits = [1 << index for index in range(len(balances))]
    sums, most = [0], [0]
    for _, amount in balances:
        sums += [total + amount for total in sums]
    for subset in range(1, len(sums)):
        most.append(max([most[subset ^ bit] for bit in bits if subset & bit]) + (0 if sums[subset] else 1))
    groups: list[list[Balance]] = []
    subset = len(sums) - 1
    while subset:
        if not sums[subset]:
            groups.append([])
        _, bit = max((most[subset ^ bit], bit) for bit in bits if subset & bit)
        groups[-1].append(balances[bits.index(bit)])
        subset ^= bit
    return groups


def _square(group: list[Balance]) -> list[Payment]:
    """The biggest loser pays the biggest winner until one of them is square, and so on."""
    left = {index: amount for index, (_, amount) in enumerate(group)}
    losers = sorted((index for index in left if left[index] < 0), key=left.__getitem__, reverse=True)
    winners = sorted((index for index in left if left[index] > 0), key=left.__getitem__)
    found = []
    while losers:
        loser, winner = losers[-1], winners[-1]
        amount = min(-left[loser], left[winner])
        found.append(Payment(group[loser][0], group[winner][0], amount))
        left[loser] += amount
        left[winner] -= amount
        for side in (losers, winners):
            if not left[side[-1]]:
                side.pop()
    return found
