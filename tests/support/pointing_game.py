"""A plug-in whose only action names another player."""

from cutcard.about import About, ActionText
from cutcard.turns import Legal
from cutcard_server.games import Game, announce, name_of


class Pointing(Game, kw_only=True):
    title = "Pointing"
    about = About(actions={"point": ActionText("Point at", "points at", "You point at")})

    def begin(self, felt, players):
        self.to_act = 0

    def legal(self, felt):
        return [Legal("point", choices=[name_of(seat) for seat in range(1, felt.seats)])]

    def act(self, felt, action):
        announce(felt, 0, "startle", action.choice)


class Boasting(Pointing, kw_only=True):
    def legal(self, felt):
        return [*super().legal(felt), Legal("boast", 1, 3)]
