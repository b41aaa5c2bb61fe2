"""Hands of hold'em or Omaha written as text, and seeded random ones with side pots and short all-ins."""

from cutcard import Pack, parse_cards
from cutcard.turns import Action
from cutcard_server.games import LocalTable


def dealt(stacks, holes="", board="", game="holdem", **options):
    """A hand begun, with the button in the last seat. `holes` is like "As Kd, 2c 2d", from seat 0 on."""
    table = LocalTable(game, len(stacks), options, seed=0)
    table.felt.chips, table.felt.button = list(stacks), len(stacks) - 1
    if holes:
        hands, board = [parse_cards(hole) for hole in holes.split(",")], parse_cards(board)
        cards = [hand[lap] for lap in range(len(hands[0])) for hand in hands]
        burns = [card for card in table.game.pack().cards if card not in cards + board]
        table.felt.stacked = [*cards, burns[0], *board[:3], burns[1], board[3], burns[2], board[4]]
    table.begin()
    return table


def actions(text):
    """The actions of a text such as "call, raise 30"."""
    return [Action(words[0], *map(int, words[1:])) for words in map(str.split, text.split(","))]


def play(table, text):
    for action in actions(text):
        table.act(action)
    return table


def offered(table):
    return ", ".join(map(str, table.legal))


def public(table):
    return table.game.public(table.felt)


def random_deal(rng, hole_cards=2):
    """Stacks, hole cards, board and options, as `dealt` takes them."""
    seats = rng.choice([2, 3, 3, 4, 4, 5, 6, 6, 7, 8, 9, 10])
    stacks = [
        rng.randint(1, 14) if rng.random() < 0.06 else rng.randint(15, rng.choice([40, 300])) for _ in range(seats)
    ]
    # A short pack makes for split pots.
    pack, needed = Pack.of(rng.choice(["standard", "short32"])).cards, hole_cards * seats + 5
    codes = rng.sample([card.code for card in (pack if needed <= len(pack) else Pack.of().cards)], needed)
    holes = ",".join(" ".join(codes[hole_cards * seat : hole_cards * (seat + 1)]) for seat in range(seats))
    return stacks, holes, " ".join(codes[-5:]), rng.choice([{}, {}, {"ante": 3}, {"big_blind_ante": 7}])


def random_action(rng, legal):
    weights = {"fold": 2, "check": 5, "call": 6, "bet": 3, "raise": 2, "show": 1, "muck": 1}
    [choice] = rng.choices(legal, [weights[each.action] for each in legal])
    if choice.action not in ("bet", "raise"):
        return choice.least()
    return Action(choice.action, rng.choice([choice.min, choice.min, choice.max, rng.randint(choice.min, choice.max)]))
