"""A game that has no `display` laid out, from its piles and its public state."""

from typing import Any

from cutcard.terminal_layout import Board
from cutcard.text import sanitize
from cutcard.wording import counted
from cutcard_tools.terminal.drawing.scene import Scene

PILE_CARDS = 8
"""How many of a pile's latest cards are shown."""

VALUE_CHARS = 200


def lay_out(title: str, scene: Scene, public: dict[str, Any]) -> Board:
    view, state, style = scene.view, scene.state, scene.style
    board, chips, winnings = Board(title), dict(enumerate(state.chips)), state.winnings or []
    for seat in state.playing + [person.place for person in view.people if person.seat is not None]:
        held = len(scene.hand_of(seat))
        cells = [
            style.bold("D") if seat == view.button else "",
            f"{chips.get(seat, 0):>5}" if any(state.chips) else "",
            counted(held, "card") if held else "",
            style.cards(scene.face_up(seat)),
        ]
        board.seats[seat] = [[*cells, style.gain(dict(enumerate(winnings)).get(seat))]]
    for name, pile in view.piles.items():
        if pile and not name.startswith("hand:"):
            # A game adds cards at a pile's end, so that is the part worth seeing.
            earlier = style.faint(f"+{len(pile) - PILE_CARDS} ") if len(pile) > PILE_CARDS else ""
            cards = earlier + style.cards(pile[-PILE_CARDS:]) if any(pile) else str(len(pile))
            board.facts.append(f"{sanitize(name)}: {cards}")
    told = [f"{key}: {_words(value)[:VALUE_CHARS]}" for key, value in public.items() if value not in (None, "", [], {})]
    board.facts += [style.paint(each, "yellow") for each in told]
    board.turn_summary = ", ".join(told)
    return board


def _words(value: object) -> str:
    if isinstance(value, dict):
        return f"({', '.join(f'{key} {_words(each)}' for key, each in value.items())})"
    if isinstance(value, list):
        return f"[{' '.join(map(_words, value))}]"
    return "-" if value is None else ("no", "yes")[value] if isinstance(value, bool) else str(value)
