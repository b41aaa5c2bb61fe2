"""Plays a game at a table of the dealer's, and checks each step."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from random import Random
from typing import Any, NamedTuple

from cutcard import Card
from cutcard.errors import IllegalAction
from cutcard.turns import Action, checked, codes_of, random_bot
from cutcard.view import turn_of
from cutcard_server.engine import facts, visibility
from cutcard_server.engine.plugin.description import has_hints
from cutcard_server.engine.plugin.faults import guarded, passing_exceptions_on
from cutcard_server.engine.plugin.registry import installed_for_now
from cutcard_server.games import Felt, Game, find_game
from cutcard_server.testing.declarations import Names, check_declarations
from cutcard_server.testing.secrecy import Secrecy, refusal_of
from cutcard_server.testing.stored_table import StoredTable

MOST_TURNS = 2_000
"""A hand that takes more is taken never to end."""

MOST_HANDS = 200
"""The same for a game of many hands."""

_MOST_REFUSALS = 20
"""After so many in one turn, random play takes the default."""

_RESTART_CHANCE = 0.05
_OUT_OF_TURN_CHANCE = 0.2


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
    with installed_for_now(kind) as name, passing_exceptions_on():
        for size in sizes:
            rng = Random(f"{seed} {size}")
            trial = _Trial(kind, StoredTable(name, size, options or {}, seed), cards, rng)
            try:
                totals.append(trial.play(hands))
            except Exception as error:
                if isinstance(error, IllegalAction):
                    error.add_note(
                        "`legal` may offer too few cards (should the hand be over?), or `default` or `bot` broke it"
                    )
                error.add_note(f"at {size} seats with seed {seed}, in hand {trial.hand}: {trial.actions}")
                raise
    return Checked(*map(sum, zip(*totals, strict=True)))


class _Trial:
    def __init__(self, kind: type[Game], stored: StoredTable, may_name: list[Card], rng: Random) -> None:
        self._kind, self._stored, self._rng = kind, stored, rng
        self._secrecy, self._names = Secrecy(may_name, rng), Names(kind)
        self.hand = 0
        self.actions: list[tuple[int, Action]] = []

    def play(self, random_hands: int) -> Checked:
        turns = games_won = 0
        for self.hand in range(1, random_hands + MOST_HANDS + 1):
            has_ended = games_won > 0 or not self._kind.about.ends
            self._play_hand(random_bot if self.hand <= random_hands else self._kind.bot)
            turns, games_won = turns + len(self.actions), games_won + bool(self._stored.play.winners)
            if (self.hand > random_hands and has_ended) or self._stored.play.readiness.over:
                self._names.check_piles()
                return Checked(self.hand, turns, games_won)
        raise AssertionError(f"the game does not end: the house bots have played {MOST_HANDS} hands without winners")

    def _play_hand(self, bot: Callable[[Any], Any]) -> None:
        stored, self.actions = self._stored, []
        self._check(stored.begin())
        while (seat := stored.play.to_act) is not None:
            if len(self.actions) == MOST_TURNS:
                raise AssertionError(f"a hand does not end: it has had {MOST_TURNS} turns")
            if self._rng.random() < _RESTART_CHANCE:
                stored.restart()
            self._take_turn(seat, bot)
            self._act_out_of_turn()
        if not self.actions and not stored.live().game.winnings:
            raise AssertionError("a hand ended before any turn: set to_act, or call felt.ask_at_once, as it begins")
        stored.restart()

    def _take_turn(self, seat: int, bot: Callable[[Any], Any]) -> None:
        """After a refusal random play tries again, and the house bot plays the default, as it does at a table."""
        stored, default = self._stored, self._stored.play.default
        assert default
        for _ in range(_MOST_REFUSALS if bot is random_bot else 1):
            turn = turn_of(visibility.view(stored.table, seat), seat, self._rng)
            self.actions.append((seat, action := checked(guarded(partial(bot, turn)), stored.play.legal)))
            if self._is_accepted(seat, action, in_turn=True):
                return
            self.actions.pop()
            live = stored.live()
            if (words := refusal_of(partial(live.game.act, live.felt, default))) is not None:
                raise AssertionError(f"`act` refuses the default, {default}: {words}")
        self.actions.append((seat, default))
        self._check(stored.act(seat, default))

    def _is_accepted(self, seat: int, action: Action, *, in_turn: bool) -> bool:
        """Play an action, unless the game refuses it. An `IllegalAction` from another of its hooks is a fault."""

        def play(game: Game, felt: Felt) -> None:
            if in_turn:
                game.act(felt, action)
            else:
                game.act_out_of_turn(felt, seat, action)

        try:
            decided = self._stored.act(seat, action)
        except IllegalAction:
            live = self._stored.live()
            if (words := refusal_of(partial(play, live.game, live.felt))) is None:
                raise
            self._secrecy.check_refusal(self._stored.live(), seat, words, play)
            return False
        self._check(decided)
        return True

    def _act_out_of_turn(self) -> None:
        stored = self._stored
        for seat in range(stored.table.seats) if has_hints(self._kind) else ():
            if self._rng.random() < _OUT_OF_TURN_CHANCE:
                live, turn = stored.live(), stored.play.turn_of(seat)
                in_turn = [each.action for each in turn.legal] if turn else []
                if offered := [each for each in live.game.out_of_turn(live.felt, seat) if each.action not in in_turn]:
                    self._is_accepted(seat, self._rng.choice(offered).at_random(self._rng), in_turn=False)

    def _check(self, decided: list[facts.Fact]) -> None:
        table = self._stored.table
        if any(isinstance(fact, facts.Shuffled) and fact.cause == "fresh" for fact in decided):
            raise AssertionError("cards were dealt from a fresh deck: call felt.shuffle() first")
        if sorted(card for pile in table.piles.values() for card in pile) != list(range(len(table.codes))):
            raise AssertionError("a card is lost or doubled")
        self._names.follow(self._stored.play, table.piles)
        self._secrecy.check_names(table, decided)
        self._secrecy.check_independence(live := self._stored.live())
        self._secrecy.check_hints(live)
