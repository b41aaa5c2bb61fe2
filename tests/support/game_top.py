"""A `Tabletop` with one of the three games, at which the dealer's clock is one more thing that can happen."""

from msgspec.structs import replace

from cutcard_server.engine import visibility
from cutcard_server.engine.play import runner
from tests.support.commands import random_join
from tests.support.game_commands import random_game, random_game_command
from tests.support.tabletop import LIMITS, Action, Tabletop

TIME_IS_UP = Action(None, None)


class GameTop(Tabletop):
    limits = replace(LIMITS, piles=128)

    def __init__(self, seed, game, /, **create):
        self.game = game
        super().__init__(seed, **create)

    def _create(self):
        create = random_game(self._rng, self.game)
        create["options"]["clock_s"] = 30
        return {"type": "create", "name": "ada"} | create

    def choose(self):
        """Mostly what moves the game on, with people coming and going all the while."""
        rng, table = self._rng, self.table
        people = [place for place, member in table.members.items() if not member.bot]
        to_act, due = table.play.to_act, runner.wait_s(table) is not None
        deserted = any(seat not in table.members for seat in table.play.playing)
        if not people or rng.random() < (0.3 if to_act is None or deserted else 0.04):
            return Action(None, random_join(rng))
        if due and rng.random() < (0.08 if to_act in people else 0.7):
            return TIME_IS_UP
        place = to_act if to_act in people and rng.random() < 0.75 else rng.choice([*people, table.host or people[0]])
        away, luck = table.members[place].away_since is not None, rng.random()
        if luck < (0.3 if away else 0.03):
            return Action(place, None)
        if luck > 0.96:
            return Action(place, {"type": "leave"})
        return Action(place, random_game_command(rng, visibility.view(table, place), place))

    def decide(self, action):
        return runner.proceed(self.table, self.context) if action == TIME_IS_UP else super().decide(action)
