"""A view drawn as text: in full for `look`, and as the panel that stays above the prompt."""

from cutcard.limits import FIRST_WATCHER, REFEREE
from cutcard.terminal_layout import Board, Codes
from cutcard.text import sanitize
from cutcard.view import Person, View
from cutcard.wording import counted, listed
from cutcard_tools.output.flow import GAP, aligned, flowed
from cutcard_tools.output.style import Style, columns
from cutcard_tools.terminal.drawing.boards import board_of
from cutcard_tools.terminal.drawing.boards.tournament import level_facts
from cutcard_tools.terminal.drawing.boards.turn_line import turn_line
from cutcard_tools.terminal.drawing.cautions import cautions
from cutcard_tools.terminal.drawing.scene import Scene
from cutcard_tools.terminal.drawing.words import changed_options, is_for_chips

PANEL_PILE_CARDS = 8
"""How many of a pile's top cards the panel shows."""

PANEL_SEAT_ROWS = 4
"""With more people seated than this, they share rows."""

EVENT_ROWS = 7
"""A game's panel leaves at least this many rows for the prompt and for the events above it."""

DETAIL_ROWS = 2
"""While a hand is played, the panel gives a game's details at most this many rows."""

_CARD_COLUMNS = 5


def hand_line(hand: Codes, style: Style) -> str:
    return f"Your hand: {style.cards(hand) or 'empty'}"


def table_lines(scene: Scene) -> list[str]:
    """Describe everything that the viewer knows except its own hand, one item a line."""
    view, style = scene.view, scene.style
    free = view.seats - sum(person.seat is not None for person in view.people)
    if view.state:
        board = board_of(scene)
        title, lines = _game_title(scene, board), aligned(_game_seats(scene, board), None)
        things = board.facts + board.details + _game_facts(scene)
        things += [f"{caption}: {style.cards(cards)}" for caption, cards in board.spreads if cards]
        things.append(" ".join(turn_line(scene, board, None)).rstrip())
    else:
        extras = (f" x{view.decks}" if view.decks > 1 else "") + (" with jokers" if view.jokers else "")
        title, things = f"{_title(scene)}, {sanitize(view.pack)} pack{extras}", _piles(view, style, None)
        lines = [f"seat {seat}" for seat in _seats(scene)] + _referee(view)
    if watchers := [sanitize(each.name) + f" ({each.place})" for each in view.people if each.place >= FIRST_WATCHER]:
        lines.append(f"watching: {', '.join(watchers)}")
    lines = _cautions(view, style) + lines + things + _access(scene) + [f"note {note}" for note in _notes(view, style)]
    return [f"{title}, {counted(free, 'free seat')}", *(f"  {line}" for line in lines)]


def panel(
    scene: Scene,
    hand: Codes,
    size: tuple[int, int],
    notice: str,
    seconds: float | None = None,
    behind: bool = False,
) -> str:
    """Draw the table and the hand for a screen of `size` columns and rows.

    `seconds` is the time left in the turn. While the view is `behind` the table, its turn may be over.
    """
    view, style, (width, height) = scene.view, scene.style, size
    rule, inside = "─" if style.unicode else "-", width - 2
    rows = flowed(_cautions(view, style), inside)
    if view.state:
        board = board_of(scene)
        title, most = _game_title(scene, board), max(height // 2, height - EVENT_ROWS - 1)
        rows += aligned(_game_seats(scene, board, marks_turn=not behind), inside)
        rows += flowed(board.facts + _game_facts(scene) + _access(scene) + _notes(view, style), inside)
        held = _side_by_side([("", hand), *board.spreads], style, inside)
        held += flowed([style.faint("Enter goes on.")] if behind else turn_line(scene, board, seconds), inside, " ")
        spare = most - len(rows) - len(held)
        rows += _details(board.details, style, inside, spare if view.state.to_act is None else min(spare, DETAIL_ROWS))
    else:
        title, seats = _title(scene), _seats(scene)
        rows += seats if len(seats) <= PANEL_SEAT_ROWS else flowed(seats, inside)
        rows += flowed(_referee(view) + _piles(view, style, PANEL_PILE_CARDS), inside)
        rows += flowed(_access(scene) + _notes(view, style), inside)
        held, most = _fanned(hand, style, inside), height // 2
    watchers = sum(person.place >= FIRST_WATCHER for person in view.people)
    if watchers:
        title += f", {watchers} watching"
    top = f"{style.faint(rule * 2)} {title} "
    if notice:
        top += f"{style.faint(rule * 2)} {style.paint(notice, 'yellow')} "
    room = max(1, most - len(held))
    if len(rows) > room:
        rows[room - 1 :] = [style.faint("and more: type look")]
    lines = [top + style.faint(rule * (width - 1 - columns(top))), *(f" {row}" for row in rows + held[:most])]
    return "\n".join(lines)


def _details(details: list[str], style: Style, width: int, room: int) -> list[str]:
    """As many of the details as fit the rows of `room`."""
    for count in range(len(details), 0, -1):
        more = [style.faint("more: type look")] if count < len(details) else []
        if len(rows := flowed(details[:count] + more, width)) <= room:
            return rows
    return [style.faint("more: type look")] if details and room > 0 else []


def _title(scene: Scene) -> str:
    kind = "Practice table" if scene.view.practice else "Table"
    return scene.style.bold(f"{kind} {sanitize(scene.code)}, round {scene.view.round}")


def _game_title(scene: Scene, board: Board) -> str:
    title = f"{board.title} at {'practice table' if scene.view.practice else 'table'} {sanitize(scene.code)}"
    if scene.state.hand:
        title += f", hand {scene.state.hand}" + (f": {board.stage}" if board.stage else "")
    return scene.style.bold(title)


def _game_facts(scene: Scene) -> list[str]:
    """What holds for any game: the tournament's level, and what the host has decided."""
    state, decided = scene.state, []
    if state.paused and state.legal:  # Otherwise the turn's line says so.
        decided.append("paused")
    if state.last_hand and not state.over:
        decided.append("last hand")
    if changes := changed_options(scene.view.options, state.next_options):
        decided.append(f"next hand: {changes}")
    return level_facts(state, scene.level_seconds) + [scene.style.paint(each, "yellow") for each in decided]


def _cautions(view: View, style: Style) -> list[str]:
    return [style.paint(clause, "yellow") for clause in cautions(view)]


def _access(scene: Scene) -> list[str]:
    view, style = scene.view, scene.style
    facts = {"open": [], "approve": ["the host admits newcomers"], "locked": ["locked"]}[view.access]
    asking = listed([scene.short_name(place) for place in view.asking])
    return [*map(style.faint, facts), *([style.paint(f"asking for a seat: {asking}", "yellow")] if asking else [])]


def _game_seats(scene: Scene, board: Board, *, marks_turn: bool = True) -> list[list[str]]:
    """The cells of a row for each seat in use. That includes a seat whose player left during this hand."""
    view, state, style, rows = scene.view, scene.state, scene.style, []
    for seat, own_rows in sorted(board.seats.items()):
        if (person := view.person(seat)) is None and (state.to_act is None or seat not in state.playing):
            continue
        marks = {"you": seat == scene.place, "out": seat in state.sitting_out}
        marks |= {"clock called" if is_for_chips(view) else "bot plays": seat in state.stand_ins}
        marks |= {"leaving": seat in state.leaving, "needs chips": seat in state.needs_rebuy}
        marks |= {"away": not person.present} if person else {"left": True}
        name, pointer = scene.short_name(seat), "▸" if style.unicode else ">"
        is_to_act = marks_turn and (seat == state.to_act or seat in state.choosing)
        who = style.bold(style.paint(f"{pointer} {seat} {name}", "green")) if is_to_act else f"  {seat} {name}"
        rows += [["" if index else who + _marked(marks, style), *cells] for index, cells in enumerate(own_rows)]
    return rows


def _side_by_side(spreads: list[tuple[str, Codes]], style: Style, width: int) -> list[str]:
    rows = ["", "", ""]
    for caption, cards in spreads:
        if not cards:
            continue
        lead = GAP if rows[0] else ""
        if caption:
            lead += f"{caption} "
        drawn = _fanned(cards, style, width - columns(rows[1] + lead))
        if len(cards) * (_CARD_COLUMNS - 1) >= width - columns(rows[1] + lead):
            lots = [([f"{name}:"] if name else []) + [style.card(card) for card in lot] for name, lot in spreads if lot]
            return [row for lot in lots for row in flowed(lot, width, " ")]
        blank = " " * columns(lead)
        rows = [row + before + part for row, before, part in zip(rows, (blank, lead, blank), drawn, strict=True)]
    return rows if rows[0] else []


def _referee(view: View) -> list[str]:
    return [f"referee: {sanitize(person.name)}"] if (person := view.person(REFEREE)) else []


def _marked(marks: dict[str, bool], style: Style) -> str:
    said = ", ".join(mark for mark, true in marks.items() if true)
    return style.faint(f" ({said})") if said else ""


def _seats(scene: Scene) -> list[str]:
    return [_seat(scene, person) for person in scene.view.people if person.seat is not None]


def _seat(scene: Scene, person: Person) -> str:
    view, style, seat = scene.view, scene.style, person.place
    marks = {"you": seat == scene.place, "host": seat == view.host, "button": seat == view.button}
    name = style.paint(sanitize(person.name), "green" if person.present else "bright_black")
    text = f"{seat} {name}{_marked(marks | {'away': not person.present}, style)}"
    if hand := scene.hand_of(seat):
        text += f": {counted(len(hand), 'card')}"
    if shown := scene.face_up(seat):
        text += f", showing {style.cards(shown)}"
    return text


def _piles(view: View, style: Style, most: int | None) -> list[str]:
    occupied = {f"hand:{person.place}" for person in view.people}
    drawn = []
    for name, pile in view.piles.items():
        if name in occupied or not (pile or name == "deck"):
            continue
        top = pile[:most]
        more = style.faint(f" +{len(pile) - len(top)}") if len(top) < len(pile) else ""
        drawn.append(f"{sanitize(name)}: {style.cards(top) + more if any(top) else counted(len(pile), 'card')}")
    return drawn


def _notes(view: View, style: Style) -> list[str]:
    return [f"{sanitize(key)}: {style.paint(sanitize(value), 'yellow')}" for key, value in view.notes.items()]


def _fanned(hand: Codes, style: Style, width: int) -> list[str]:
    """Draw cards with borders, overlapping if necessary.

    If they still do not fit one row, list them without borders.
    """
    if not hand or len(hand) * (_CARD_COLUMNS - 1) >= width:
        return flowed([style.card(card) for card in hand], width, " ")
    top, side, bottom = ("╭───╮", "│", "╰───╯") if style.unicode else (".---.", "|", "'---'")
    if len(hand) * _CARD_COLUMNS > width:
        faces = "".join(f"{side}{style.card(card, 3)}" for card in hand)
        return [top[:-1] * len(hand) + top[-1], faces + side, bottom[:-1] * len(hand) + bottom[-1]]
    faces = "".join(f"{side}{style.card(card, 3)}{side}" for card in hand)
    return [top * len(hand), faces, bottom * len(hand)]
