"""Plays a game at a real table and at a local one side by side, and checks each step."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from random import Random
from typing import Any, NamedTuple

import msgspec

from cutcard import Card
from cutcard.errors import IllegalAction
from cutcard.turns import checked, codes_of, random_bot
from cutcard_server.engine import facts
from cutcard_server.engine.local_felt import LocalFelt
from cutcard_server.engine.piles import DECK, MUCK
from cutcard_server.engine.plugin import values
from cutcard_server.engine.plugin.description import display_of, prompt_of
from cutcard_server.engine.plugin.faults import guarded, passing_exceptions_on
from cutcard_server.engine.plugin.overrides import own_about
from cutcard_server.engine.plugin.registry import installed_for_now
from cutcard_server.games import Game, LocalTable, RealTableWarning, find_game
from cutcard_server.testing.declarations import Names, check_declarations
from cutcard_server.testing.secrecy import Secrecy
from cutcard_server.testing.stored_table import StoredTable

MOST_TURNS = 2_000
"""A hand that takes more is taken never to end."""

MOST_HANDS = 200
"""The same for a game of many hands."""

_RESTART_CHANCE = 0.05


class Checked(NamedTuple):
    """How much `check_game` has played."""

    hands: int
    turns: int
    games_won: int


def check_game(
    game: str | type[Game],
    options: Mapping[str, Any] | None = None,
    *,
    seats: int | None = None,
    hands: int = 4,
    seed: int = 0,
    may_name: str | Iterable[str] = (),
) -> Checked:
    """Play a game, and raise `AssertionError` or the game's own exception at the first thing that is wrong.

    It plays at the smallest and the largest table, unless `seats` is given. The first `hands` hands are random, and
    then the house bot plays one more, or in a game that ends, on to its winners and one hand of the rematch.
    `may_name` lists cards that the game's words may name unseen, as in "The 2♣ leads".
    """
    kind = find_game(game) if isinstance(game, str) else game
    check_declarations(kind)
    sizes = [seats] if seats else sorted({kind.seats[0], kind.seats[-1]})
    cards, totals = [Card.parse(code) for code in codes_of(may_name)], []
    with installed_for_now(kind) as name, passing_exceptions_on(), warnings.catch_warnings():
        warnings.simplefilter("error", RealTableWarning)
        for size in sizes:
            rng = Random(f"{seed} {size}")
            tables = _BothTables(
                StoredTable(name, size, options or {}, rng), LocalTable(name, size, options, seed=seed), cards, rng
            )
            try:
                totals.append(tables.play(hands))
            except Exception as error:
                if isinstance(error, IllegalAction):
                    error.add_note("`default`, `bot` or a random choice broke `legal`, which may offer too few cards")
                error.add_note(f"at {size} seats with seed {seed}, in hand {tables.local.hand}: {tables.local.actions}")
                raise
    return Checked(*map(sum, zip(*totals, strict=True)))


class _FollowingFelt(LocalFelt):
    """Each shuffle gives the order that the real table's gave."""

    orders: list[list[Card]]

    def shuffle(self, *, gather: bool = True) -> None:
        self.stacked = self.orders.pop(0) if self.orders else None
        super().shuffle(gather=gather)


class _BothTables:
    def __init__(self, real: StoredTable, local: LocalTable, may_name: list[Card], rng: Random) -> None:
        self.real, self.local, self._rng = real, local, rng
        self.local.felt = self._felt = _FollowingFelt(local.game, local.felt.seats, rng)
        self._secrecy, self._names = Secrecy(may_name, rng), Names(type(local.game))

    def play(self, random_hands: int) -> Checked:
        about = own_about(type(self.local.game))
        must_end, turns, games_won = bool(about and about.ends), 0, 0
        for hand in range(1, random_hands + MOST_HANDS + 1):
            has_ended = games_won > 0
            turns += self._play_hand(random_bot if hand <= random_hands else self.local.game.bot)
            games_won += bool(self.local.winners)
            if hand > random_hands and (has_ended or not must_end):
                self._names.check_piles()
                return Checked(hand, turns, games_won)
        raise AssertionError(f"the game does not end: the house bots have played {MOST_HANDS} hands without winners")

    def _play_hand(self, bot: Callable[[Any], Any]) -> int:
        local = self.local
        self._follow(self.real.begin(), local.begin)
        for turn in range(MOST_TURNS):
            if (seat := local.game.to_act) is None:
                if not turn and not local.game.winnings:
                    raise AssertionError(
                        "a hand ended before any turn: set to_act, or call felt.ask_at_once, as it begins"
                    )
                self.real.restart()
                return turn
            if self._rng.random() < _RESTART_CHANCE:
                self.real.restart()
            action = checked(guarded(lambda: bot(local.turn())), local.legal)
            self._follow(self.real.act(seat, action), lambda action=action: local.act(action))
        raise AssertionError(f"a hand does not end: it has had {MOST_TURNS} turns")

    def _follow(self, decided: list[facts.Fact], local_step: Callable[..., object]) -> None:
        """Take at the local table the step that the real one has taken."""
        table, play, game, felt = self.real.table, self.real.play, self.local.game, self._felt
        shuffles = (fact for fact in decided if isinstance(fact, facts.Shuffled))
        felt.orders = [[Card.parse(table.codes[card]) for card in shuffle.deck] for shuffle in shuffles]
        local_step()
        if felt.orders:
            raise AssertionError("cards were dealt from a fresh deck: call felt.shuffle() first")
        public, display = msgspec.json.decode(values.json_map(game.public(felt))), display_of(game, felt)
        prompt = "" if game.to_act is None else prompt_of(game, felt)
        if play.stopped:
            raise AssertionError(f"the real table has stopped: {play.stopped}")
        if sorted(card for pile in table.piles.values() for card in pile) != list(range(len(table.codes))):
            raise AssertionError("a card is lost or doubled")
        readable = sorted({*table.piles, *felt.pile_names()} - {DECK, MUCK})
        winnings = None if game.to_act is not None else [game.winnings.get(seat, 0) for seat in range(felt.seats)]
        real_and_local = {
            "piles": (
                {name: [table.codes[card] for card in table.piles.get(name, ())] for name in readable},
                {name: codes_of(felt.cards(name)) for name in readable},
            ),
            "turn": ((play.to_act, play.legal, play.prompt), (game.to_act, self.local.legal, prompt)),
            "public state": ((msgspec.json.decode(play.public), play.display), (public, display)),
            "result": ((play.chips, play.winnings, play.winners), (felt.chips, winnings, self.local.winners)),
        }
        for what, (real, local) in real_and_local.items():
            if real != local:
                raise AssertionError(
                    f"the two tables differ in their {what}, so the game depends on more than its fields and the felt:"
                    f"\n real: {real}\nlocal: {local}"
                )
        self._names.follow(play, table.piles)
        self._secrecy.check_names(table, decided)
        self._secrecy.check_independence(self.local)
