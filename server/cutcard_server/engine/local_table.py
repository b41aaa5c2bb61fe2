"""A game without a server, for long simulations: the same rules and bots over plain lists."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from functools import partial
from random import Random
from typing import Any, Self

import msgspec

from cutcard import Hand
from cutcard.errors import BadMessage, NotYourTurn
from cutcard.turns import Action, Answer, Legal, Turn, checked
from cutcard_server.engine.local_felt import LocalFelt as LocalFelt
from cutcard_server.engine.local_felt import copy_of_rng
from cutcard_server.engine.plugin import values
from cutcard_server.engine.plugin.interface import Game
from cutcard_server.engine.plugin.overrides import method_of
from cutcard_server.engine.plugin.registry import find_game, new_game

_NO_ACTION = Action("")


class LocalTable:
    """One game in this process. The same `seed` gives the same shuffles, whatever is played."""

    def __init__(
        self,
        game: str | type[Game],
        seats: int,
        options: Mapping[str, object] | None = None,
        *,
        seed: int | None = None,
    ) -> None:
        self.name = game if isinstance(game, str) else game.__name__.lower()
        self.game = new_game(find_game(game) if isinstance(game, str) else game, options or {})
        if seats not in self.game.seats:
            fewest, most = self.game.seats[0], self.game.seats[-1]
            raise BadMessage(f"{self.name} is for {fewest if fewest == most else f'{fewest} to {most}'} seats")
        self.felt = LocalFelt(self.game, seats, Random(seed))
        self.names: list[str | None] = [f"seat {seat}" for seat in range(seats)]
        """What a turn gives as the players' names."""
        self.legal: list[Legal] = []
        self.hand = 0
        """How many hands have begun."""
        self.playing: list[int] = []
        """The seats that were dealt into this hand."""
        self.actions: list[tuple[int, Action]] = []
        """Who did what in this hand. The actions of a turn that is taken at once are added when all have acted."""
        self._secret_actions: dict[int, Action] = {}
        self._chips_at_start, self._chips_after_step = self.felt.chips.copy(), self.felt.chips.copy()
        self._options = msgspec.to_builtins(self.game.options)
        self._bots_rng = Random(None if seed is None else f"bots {seed}")

    def begin(self, players: Iterable[int] | None = None) -> None:
        """Start a hand, by default for every seat. One that is short of chips rebuys first.

        If a hand is being played, it is called off and its bets are returned, unless `felt.chips` has been set since.
        """
        game, felt = self.game, self.felt
        if game.to_act is not None and felt.chips == self._chips_after_step:
            felt.chips[:] = self._chips_at_start
        seats = list(range(felt.seats)) if players is None else sorted(players)
        for seat in seats:
            if game.options.top_up or felt.chips[seat] < game.stake():
                felt.chips[seat] = game.options.chips
        self.hand += 1
        self.actions, self._secret_actions, self._chips_at_start = [], {}, felt.chips.copy()
        game.winnings, felt.announced, felt.asked_at_once, felt.winners = {}, [], (), None
        dealt_in = method_of(type(game), "seats_to_deal")(game, felt, seats)
        self.playing = list(dealt_in)
        game.begin(felt, dealt_in)
        self._find_the_next_turn()

    def _find_the_next_turn(self) -> None:
        """Seats that act at once are asked one after another here. None of them learns what the others chose."""
        game, felt = self.game, self.felt
        if felt.asked_at_once:
            game.to_act = felt.asked_at_once[len(self._secret_actions)]
        self.legal = [] if game.to_act is None else game.legal(felt)
        self._chips_after_step = felt.chips.copy()

    @property
    def winners(self) -> list[int]:
        """The seats that have won a game of many hands, from its end until the next `begin`."""
        return self.felt.winners or []

    def turn(self) -> Turn[Any]:
        """What the seat to act knows."""
        if self.game.to_act is None:
            raise NotYourTurn("no hand is being played")
        return self.view(self.game.to_act)

    def view(self, seat: int) -> Turn[Any]:
        """What any seat knows, at any time. Unless it is to act, `legal` is empty and `default` has no name."""
        game, felt = self.game, self.felt
        if not 0 <= seat < felt.seats:
            raise BadMessage(f"there is no seat {seat!r}; this table has seats 0 to {felt.seats - 1}")
        to_act = seat == game.to_act
        return Turn(
            self.name,
            seat,
            Hand(felt.cards(f"hand:{seat}")),
            game.public(felt),
            self.legal if to_act else [],
            game.default(felt, self.legal) if to_act else _NO_ACTION,
            felt.chips.copy(),
            felt.button,
            self._options,
            partial(felt.seen, seat=seat),
            self._bots_rng,
            self.hand,
            self.names.copy(),
            ["deck", *felt.pile_names()],
        )

    def copy(self, *, seed: int | None = None) -> Self:
        """A table in the same position, which plays on without changing this one.

        It deals the same cards as this one will. With a `seed`, the cards that are still to come are shuffled anew.
        """
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin.game, twin.felt = _copy_of_game(self.game), self.felt.copy(seed)
        twin.names, twin.legal, twin.actions = self.names.copy(), self.legal.copy(), self.actions.copy()
        twin.playing = self.playing.copy()
        twin._secret_actions = deepcopy(self._secret_actions) if self._secret_actions else {}
        twin._bots_rng = copy_of_rng(self._bots_rng) if seed is None else Random(f"bots {seed}")
        return twin

    def __copy__(self) -> Self:
        return self.copy()

    def act(self, answer: Answer) -> Action:
        """Play for the seat to act, or raise `IllegalAction`."""
        if self.game.to_act is None:
            raise NotYourTurn("no hand is being played")
        action = checked(answer, self.legal)
        self.act_unchecked(action)
        return action

    def act_unchecked(self, action: Action) -> None:
        """Play an action that is known to be legal and to have all its arguments."""
        game, felt = self.game, self.felt
        assert game.to_act is not None
        if not felt.asked_at_once:
            self.actions.append((game.to_act, action))
            game.act(felt, action)
        else:
            self._secret_actions[game.to_act] = action
            if len(self._secret_actions) == len(felt.asked_at_once):
                actions, game.to_act = self._secret_actions, felt.asked_at_once[0]
                self._secret_actions, felt.asked_at_once = {}, ()
                self.actions += actions.items()
                game.act_at_once(felt, actions)
        self._find_the_next_turn()

    def play(self, bots: Sequence[Callable[[Turn[Any]], Answer]]) -> list[int]:
        """Play one hand with a bot for each seat, and return each seat's winnings."""
        self.begin()
        while (seat := self.game.to_act) is not None:
            self.act(bots[seat](self.turn()))
        return [self.game.winnings.get(seat, 0) for seat in range(self.felt.seats)]


def _copy_of_game(game: Game) -> Game:
    """Through msgpack, as at a real table, which is many times faster than `deepcopy`."""
    try:
        twin = msgspec.msgpack.decode(values.to_msgpack(game), type=type(game))
    except (TypeError, OverflowError, msgspec.MsgspecError):  # A game that never meets a server may hold anything.
        return deepcopy(game)
    twin.options = game.options
    return twin if twin == game else deepcopy(game)
