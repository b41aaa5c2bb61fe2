"""A game in play: how a hand begins, how an action reaches the game, and whose turn comes next.

The dealer and `LocalTable` both play through this. The dealer adds a time limit and stores each step; see `step.py`.
"""

from collections.abc import Mapping
from typing import Any

from cutcard.turns import Action, Legal
from cutcard_server.engine.facts import Acted, OptionsChanged
from cutcard_server.engine.play.felt import TableFelt
from cutcard_server.engine.play.options import checked_game, options_of
from cutcard_server.engine.plugin import values
from cutcard_server.engine.plugin.interface import Game


class LiveGame:
    """A step is one or more calls that change the game, and then `next_seat`."""

    def __init__(self, game: Game, felt: TableFelt, playing: list[int], at_once: dict[int, Acted | None]) -> None:
        self.game, self.felt = game, felt
        self.playing = playing
        """The seats that were dealt into this hand."""
        self.at_once = at_once
        """The seats of a turn that is taken at once, each with its answer when it has given one."""

    def begin_hand(self, ready: list[int]) -> None:
        game, felt = self.game, self.felt
        game.to_act, game.winnings, felt.winners, self.at_once = None, {}, [], {}
        chosen = list(game.seats_to_deal(felt, ready.copy()))
        self.playing = ready if chosen == ready else [seat for seat in ready if seat in chosen]
        game.begin(felt, self.playing.copy())

    def play_action(self, seat: int, action: Action, auto: bool = False) -> bool:
        """Play a checked action, and return whether that ends the turn.

        In a turn that is taken at once, neither the game nor anyone else learns of an action until the last is in.
        """
        game, felt = self.game, self.felt
        if not self.at_once:
            felt.facts.append(Acted(seat, action, auto))
            game.act(felt, action if action.cards is None else _copy_of(action))
            return True
        self.at_once[seat] = Acted(seat, action, auto)
        answers = [answer for answer in self.at_once.values() if answer]
        if len(answers) < len(self.at_once):
            return False
        game.to_act, self.at_once = answers[0].by, {}
        felt.facts += answers
        game.act_at_once(felt, {answer.by: _copy_of(answer.action) for answer in answers})
        return True

    def play_out_of_turn(self, seat: int, action: Action) -> None:
        before = self.game.to_act
        self.game.act_out_of_turn(self.felt, seat, _copy_of(action))
        if self.game.to_act != before or self.felt.asked_at_once:
            raise ValueError("an action out of turn cannot change whose turn it is")

    def seat_left(self, seat: int) -> None:
        """A game calls off a turn that is being taken at once by changing `to_act`."""
        before = self.game.to_act
        self.game.on_seat_left(self.felt, seat)
        if self.game.to_act != before:
            self.at_once = {}

    def change_options(self, changes: Mapping[str, Any]) -> None:
        game = self.game
        game.options = checked_game(type(game), options_of(game) | dict(changes), self.felt.seats).options
        self.felt.facts.append(OptionsChanged(options_of(game)))

    def next_seat(self) -> int | None:
        """The seat to act, which of several is the first that has yet to answer. None if the hand is over."""
        game, felt = self.game, self.felt
        if felt.asked_at_once:
            self.at_once, felt.asked_at_once = dict.fromkeys(felt.asked_at_once), ()
        if self.at_once:
            game.to_act = next(seat for seat, answer in self.at_once.items() if answer is None)
        seat = game.to_act
        if seat is None:
            return None
        if felt.winners:
            raise ValueError("end_game goes with the end of a hand, so set to_act to None")
        return seat if type(seat) is int else values.whole(seat)

    def legal_for(self, seat: int) -> list[Legal]:
        """This leaves `to_act` at the seat, as the game's `default` and `prompt` need it."""
        self.game.to_act = seat
        legal = self.game.legal(self.felt)
        if not legal or seat not in self.playing:
            raise ValueError("the seat to act must be in the hand, and have something that it may do")
        return legal

    def winnings(self) -> list[int]:
        """Each seat's, for a hand that has just ended."""
        won = [0] * self.felt.seats
        for seat, amount in self.game.winnings.items():
            won[values.seat(seat, len(won))] = values.whole(amount)
        return won


def _copy_of(action: Action) -> Action:
    """The game may change the list of cards, which a fact holds too."""
    return action if action.cards is None else Action(action.action, action.amount, [*action.cards], action.choice)
