"""A practice table without a server, for simulation, search and training. It stores nothing, and has no clock."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from random import Random
from typing import Any, Self

from msgspec.structs import replace

from cutcard import Hand
from cutcard.display import name_of
from cutcard.errors import BadMessage, CannotSample, IllegalAction, NotAllowed, NotYourTurn
from cutcard.events import Event
from cutcard.limits import Limits
from cutcard.shuffling import permuted
from cutcard.turns import Action, Answer, History, Legal, Turn, checked, only_action, own_legal
from cutcard_server.engine import visibility
from cutcard_server.engine.context import Context
from cutcard_server.engine.facts import Acted, StateChanged
from cutcard_server.engine.narration import narrator_for
from cutcard_server.engine.on_demand import BeforeBySeat, LocalEvents, LocalPiles
from cutcard_server.engine.piles import DECK, HANDS
from cutcard_server.engine.play import tournament
from cutcard_server.engine.play.felt import MOST_FACTS_PER_STEP, TableFelt, own_copy
from cutcard_server.engine.play.live_game import LiveGame
from cutcard_server.engine.play.options import fewest_players, options_of, set_up
from cutcard_server.engine.play.step import progress_after
from cutcard_server.engine.plugin import values
from cutcard_server.engine.plugin.interface import Game, Likelihood
from cutcard_server.engine.plugin.registry import find_game, new_game
from cutcard_server.engine.progress import GameProgress
from cutcard_server.engine.rules.creating import practice_table, seats_for
from cutcard_server.engine.sampling.sampler import Sampler

MOST_TURNS_PLAYED_OUT = 2_000
"""If the house bot has not ended the hand by then, it counts as a draw."""

_NO_ACTION = Action("")
_CONTEXT = Context(Limits(), os.urandom)


def practice_felt(game: Game, seats: int, seed: int | None = None) -> TableFelt:
    """A felt with the game's pack and chips, whose shuffles are those of a practice table with this seed."""
    table = practice_table(game, seats, os.urandom(16).hex() if seed is None else str(seed), _CONTEXT)
    felt = TableFelt(table, [game.options.chips] * seats, list(range(seats)), _CONTEXT)
    felt.notes_cards, felt.notes_all = game.can_be_sampled, False
    return felt


class LocalTable(LiveGame):
    """One game in this process. The same `seed` gives the same shuffles, whatever is played.

    `felt.facts` has what this hand's `history` tells, and after `note_everything` all of its facts.
    """

    def __init__(
        self,
        game: str | type[Game],
        seats: int,
        options: Mapping[str, object] | None = None,
        *,
        seed: int | None = None,
    ) -> None:
        if isinstance(game, str):
            self.name, kind = game, find_game(game)
        elif isinstance(game, type) and issubclass(game, Game):
            self.name, kind = game.__name__.lower(), game
        else:
            raise BadMessage(f"give a game's name or class, not {type(game).__name__}")
        if not isinstance(options, Mapping | None):
            raise BadMessage(f"give the options as a dict, not {type(options).__name__}")
        seats = seats_for(kind, self.name, seats)
        rules, self._schedule = set_up(kind, options or {}, seats)
        super().__init__(rules, practice_felt(rules, seats, seed), [], {})
        self.names: list[str | None] = [member.name for member in self.felt.table.members.values()]
        """What a turn gives as the players' names."""
        self.legal: list[Legal] = []
        self.hand = 0
        """How many hands have begun."""
        self._play = GameProgress(state=b"", public=b"", stake=0, fewest=seats, chips=self.felt.chips)
        self._tournament = tournament.at_the_start()
        self._chips_at_start = self._chips_after_step = self.felt.chips.copy()
        self._options, self._codes = options_of(self.game), self.felt.table.codes
        self._bots_rng = Random(None if seed is None else f"bots {seed}")
        self._before: BeforeBySeat | None = None
        """None if this hand has no history."""
        # To undo a refused move, the position is saved before each. Our own games refuse none, and are spared that.
        self._may_refuse = not kind.__module__.startswith("cutcard_server.games.")

    @classmethod
    def from_turn(cls, turn: Turn[Any], *, seed: int | None = None) -> Self:
        """A table that agrees with all that the turn's seat has seen in this hand, and is random in the rest."""
        return next(cls.tables_from_turn(turn, seed=seed))

    @classmethod
    def tables_from_turn(cls, turn: Turn[Any], *, seed: int | None = None) -> Iterator[Self]:
        """Such tables without end. This is quicker than calling `from_turn` for each."""
        sampler = cls.sampler(turn, rng := Random(seed), game_of(turn), None)
        while True:
            if table := sampler.guess():
                table.felt.table.seed, table._bots_rng = str(rng.getrandbits(64)), Random(rng.getrandbits(64))
                yield table.copy()

    @classmethod
    def sampler(cls, turn: Turn[Any], rng: Random, kind: type[Game], likelihood: Likelihood | None) -> Sampler[Self]:
        history = turn.history
        if not kind.can_be_sampled:
            raise CannotSample(f"the game {turn.game} cannot be sampled")
        if history is None:
            raise CannotSample("this turn has no history, as its seat has not seen the whole hand")
        table = cls(kind, len(turn.chips), turn.options, seed=0)
        table.game, table._schedule = new_game(kind, turn.options), None  # The options are a level's already.
        table.game.recall(values.as_sent(history.public))
        table.name, table.hand, table._options = turn.game, turn.hand_number - 1, dict(turn.options)
        table.names, table.felt.table.button, table.felt.chips = [*turn.names], history.button, [*history.chips]
        for seat, member in table.felt.table.members.items():
            member.name = name_of(seat)
        return Sampler(table, turn, rng, likelihood)

    def note_everything(self) -> None:
        """Keep all the facts that a dealer would, as `events` needs."""
        self.felt.notes_cards = self.felt.notes_all = True

    @property
    def actions(self) -> list[tuple[int, Action]]:
        """Who did what in this hand. The actions of a turn that is taken at once are added when all have acted."""
        return [(fact.by, fact.action) for fact in self.felt.facts if type(fact) is Acted]

    @property
    def winners(self) -> list[int]:
        """The seats that have won a tournament or a game of many hands, from its end until the next `begin`."""
        return self._funded() if self.over else self.felt.winners

    @property
    def over(self) -> bool:
        """Whether this is a tournament that has ended."""
        return self.game.to_act is None and not self._allows_rebuys() and len(self._funded()) < 2

    def _funded(self) -> list[int]:
        return [seat for seat, chips in enumerate(self.felt.chips) if chips >= self.game.stake()]

    def _allows_rebuys(self) -> bool:
        return self._schedule is None or self._schedule.allows_rebuys(self._tournament.shown.level, self.hand)

    def begin(self, players: Iterable[int] | None = None) -> None:
        """Start a hand, by default for every seat. One that is short of chips rebuys first, or in a tournament is out.

        If a hand is being played, it is called off and its bets are returned, unless `felt.chips` has been set since.
        """
        game, felt = self.game, self.felt
        seats = list(range(felt.seats)) if players is None else self._enough_seats(players)
        if game.to_act is not None and felt.chips == self._chips_after_step:
            felt.chips = self._chips_at_start.copy()
        stake = game.stake()
        if self._allows_rebuys():
            for seat in seats:
                if game.options.top_up or felt.chips[seat] < stake:
                    felt.chips[seat] = game.options.chips
        elif len(seats := [seat for seat in seats if felt.chips[seat] >= stake]) < 2:
            raise NotAllowed("the tournament is over")
        self.hand, self._chips_at_start = self.hand + 1, felt.chips.copy()
        felt.facts, felt.most_facts = [], MOST_FACTS_PER_STEP
        if self._schedule:
            options = game.options
            self._tournament = tournament.before_a_hand(self, self._schedule, self._tournament)
            if game.options is not options:
                self._options = options_of(game)
        before = (values.as_sent(game.public(felt)), felt.button, felt.chips.copy()) if game.can_be_sampled else None
        self.begin_hand(seats)
        self._before = BeforeBySeat(*before, self.playing) if before else None
        self._end_the_step()

    def _enough_seats(self, players: Iterable[int]) -> list[int]:
        seats, fewest = sorted(set(map(self._seat, players))), fewest_players(self.game, self.felt.seats)
        if len(seats) < fewest:
            raise BadMessage(f"a hand of {self.name} needs at least {fewest} of the seats, not {len(seats)}")
        return seats

    def _seat(self, seat: int) -> int:
        if seat not in range(self.felt.seats):
            raise BadMessage(f"there is no seat {seat!r}; this table has seats 0 to {self.felt.seats - 1}")
        return int(seat)

    def _end_the_step(self) -> None:
        """Seats that act at once are asked one after another here. None of them learns what the others chose."""
        felt = self.felt
        if felt.notes_all:
            play = replace(self._play, hand=self.hand, turn=self._play.turn + 1, winners=[])
            self._play = progress_after(replace(play, started_with=self._chips_at_start), self)
            felt.facts.append(StateChanged(self._play))
            felt.reading_ms = 0
            self.legal = own_legal(self._play.legal)
        else:
            self.legal = [] if (seat := self.next_seat()) is None else self.legal_for(seat)
        felt.most_facts = len(felt.facts) + MOST_FACTS_PER_STEP
        self._chips_after_step, felt.chips = felt.chips, felt.chips.copy()

    def ask(self, seat: int) -> None:
        """Make it this seat's turn, as it may be for any that has yet to answer when several act at once."""
        self.legal = self.legal_for(seat)

    def turn(self) -> Turn[Any]:
        """What the seat to act knows."""
        if self.game.to_act is None:
            raise NotYourTurn("no hand is being played")
        return self._view(self.game.to_act)

    def view(self, seat: int) -> Turn[Any]:
        """What any seat knows now. Unless it is to act, `legal` is empty and `default` has no name."""
        return self._view(self._seat(seat))

    def _view(self, seat: int) -> Turn[Any]:
        game, felt = self.game, self.felt
        table, pack, to_act = felt.table, felt.pack, seat == game.to_act
        before, history = self._before, None
        if before is not None:
            history = History(*before[seat], LocalEvents(felt.facts, seat, self._codes, before.made))
        piles = LocalPiles(visibility.cards_seen, pack, table.piles.copy(), table.up.copy(), seat)
        piles.game = type(game)
        return Turn(
            self.name,
            seat,
            Hand([pack[card] for card in table.piles[HANDS[seat]]]),
            values.as_sent(game.public(felt)),
            own_legal(self.legal) if to_act else [],
            game.default(felt, self.legal) if to_act else _NO_ACTION,
            felt.chips.copy(),
            table.button,
            self._options.copy(),
            piles,
            self._bots_rng,
            self.hand,
            self.names.copy(),
            list(table.piles),
            history,
        )

    def events(self, seats: Iterable[int]) -> list[list[Event]]:
        """For each of these seats, this hand's events as a dealer would send them, but without their seqs."""
        codes, narrator = self._codes, narrator_for(type(self.game))
        versions = [visibility.events_for(fact, 0, codes, False, narrator) for fact in self.felt.facts]
        return [[private.get(seat, public) for public, private in versions] for seat in seats]

    def copy(self, *, seed: int | None = None) -> Self:
        """A table in the same position, which plays on without changing this one.

        It deals the same cards as this one will. With a `seed`, the cards that are still to come are shuffled anew.
        """
        twin = self.twin()
        twin.names, twin.legal, table = self.names.copy(), own_legal(self.legal), twin.felt.table
        if seed is None:
            twin._bots_rng = Random.__new__(Random)  # This saves seeding it from the system, which is slow.
            twin._bots_rng.setstate(self._bots_rng.getstate())
        else:
            twin._bots_rng = Random(seed)
            table.seed, table.piles[DECK] = str(seed), permuted(sorted(table.piles[DECK]), twin._bots_rng.randbytes)
        return twin

    def twin(self) -> Self:
        """A quicker copy, for a trial that is thrown away. It shares `names`, `legal` and the bots' generator."""
        twin, felt = object.__new__(type(self)), object.__new__(TableFelt)
        vars(twin).update(vars(self))
        vars(felt).update(vars(self.felt))
        twin.game, twin.felt, felt.table = values.exactly(self.game, type(self.game)), felt, own_copy(felt.table)
        twin.game.options, twin.at_once = self.game.options, self.at_once.copy()
        felt.players, felt.chips, felt.facts = felt.players.copy(), felt.chips.copy(), felt.facts.copy()
        return twin

    def __copy__(self) -> Self:
        return self.copy()

    def act(self, answer: Answer) -> Action:
        """Play for the seat to act, or raise `IllegalAction` and change nothing."""
        if self.game.to_act is None:
            raise NotYourTurn("no hand is being played")
        self.act_unchecked(action := checked(answer, self.legal))
        return action

    def act_unchecked(self, action: Action) -> None:
        """Play an action that fits `legal` and has all its arguments. The game may still refuse it."""
        if not self._may_refuse or self.at_once:
            return self.advance(action)
        game, felt, saved = self.game, self.felt, self.twin()
        try:
            return self.advance(action)
        except IllegalAction:  # The caller may hold the game and the felt, so those objects stay.
            for name in game.__struct_fields__:
                setattr(game, name, getattr(saved.game, name))
            vars(felt).update(vars(saved.felt))
            self.ask(game.to_act or 0)
            raise

    def advance(self, action: Action) -> None:
        """Play a checked action. If the game refuses it, the table is spoilt."""
        assert self.game.to_act is not None
        self.play_action(self.game.to_act, action)
        self._end_the_step()

    def play_out(self, rng: Random) -> list[int]:
        """Let the house bot finish the hand for every seat, as quickly as can be, and return the winnings."""
        game, felt, bot = self.game, self.felt, type(self.game).bot
        notes_cards, felt.notes_cards, self._before, self._bots_rng = felt.notes_cards, felt.notes_all, None, rng
        for _ in range(MOST_TURNS_PLAYED_OUT):
            if (seat := game.to_act) is None:
                break
            try:
                self.act_unchecked(only_action(self.legal) or checked(bot(self._view(seat)), self.legal))
            except IllegalAction:
                self.act(game.default(felt, self.legal))
        felt.notes_cards = notes_cards
        return self.winnings()

    def play(self, bots: Sequence[Callable[[Turn[Any]], Answer]]) -> list[int]:
        """Play a new hand with a plain function for each seat, and return each seat's winnings."""
        if callable(bots) or len(bots) < self.felt.seats:
            raise BadMessage(f"give a list with a bot for each of the {self.felt.seats} seats")
        for each in range(self.felt.seats):
            if not callable(bots[each]):
                kind = type(bots[each]).__name__
                raise BadMessage(f"the bot for seat {each} must be a function, not {kind}; load_bot gives one")
        self.begin()
        while (seat := self.game.to_act) is not None:
            self.act(bots[seat](self._view(seat)))
        return self.winnings()


def game_of(turn: Turn[Any]) -> type[Game]:
    return turn.pile.game if isinstance(turn.pile, LocalPiles) else find_game(turn.game)
