"""A table as one viewer sees it, with all that is needed to put it into words."""

from dataclasses import dataclass, field

from cutcard import display
from cutcard.limits import REFEREE
from cutcard.text import sanitize
from cutcard.turns import GameState
from cutcard.view import View, seat_of
from cutcard.wording import third_person
from cutcard_tools.output.style import Style
from cutcard_tools.terminal.drawing.game_info import GameInfo

NAME_CHARS = 14


@dataclass
class Scene:
    code: str
    view: View
    place: int | None
    style: Style
    game: GameInfo
    leavers: dict[int, str] = field(default_factory=dict)
    """The names of those who left a seat, until the next hand begins or somebody else sits there."""
    level_seconds: float | None = None
    """The time left in a tournament's level, if it is known better than from the state."""

    @property
    def state(self) -> GameState:
        assert self.view.state
        return self.view.state

    @property
    def hosting(self) -> bool:
        return self.place is not None and self.place == self.view.host

    def hand_of(self, place: int | None) -> list[str | None]:
        """A copy of the place's hand. A watcher's is empty."""
        return list(self.view.piles.get(f"hand:{place}", []))

    def face_up(self, seat: int) -> list[str | None]:
        return self.hand_of(seat)[: self.view.shown.get(f"hand:{seat}", 0)]

    def short_name(self, seat: int) -> str:
        name = person.name if (person := self.view.person(seat)) else self.leavers.get(seat, f"seat {seat}")
        return sanitize(name if len(name) <= NAME_CHARS else f"{name[: NAME_CHARS - 2]}..")

    def with_names(self, text: str) -> str:
        """A game's text, sanitized, with a player's name for each `{2}`."""
        return display.with_names(sanitize(text), self.short_name)

    def name(self, place: int | None) -> str:
        """What a place is called in a sentence."""
        if place is None:
            return "somebody"
        if place == self.place:
            return "you"
        position = "the referee" if place == REFEREE else f"{'watcher' if seat_of(place) is None else 'seat'} {place}"
        if (name := person.name if (person := self.view.person(place)) else self.leavers.get(place)) is None:
            return position
        # Names are free text. Add the seat to an ambiguous one, so that nobody can pose as another player or as "you".
        others = ["you", *(other.name for other in self.view.people if other.place != place)]
        ambiguous = any(other.casefold() == name.casefold() for other in others)
        return f"{sanitize(name)} ({position})" if ambiguous else sanitize(name)

    def does(self, place: int | None, verb: str) -> str:
        return (
            f"You {verb}" if place is not None and place == self.place else f"{self.name(place)} {third_person(verb)}"
        )
