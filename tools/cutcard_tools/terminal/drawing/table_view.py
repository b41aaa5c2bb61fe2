"""A view drawn as text: in full for `look`, and as the panel that stays above the prompt."""

from cutcard.limits import FIRST_WATCHER, REFEREE
from cutcard.terminal_layout import Board, Codes
from cutcard.turns import GameState
from cutcard.view import Person, View
from cutcard.wording import counted, listed
from cutcard_tools.output.flow import GAP, aligned, flowed
from cutcard_tools.output.messages import sanitize
from cutcard_tools.output.style import Style, columns
from cutcard_tools.terminal.drawing.boards import board_of
from cutcard_tools.terminal.drawing.boards.board import short_name
from cutcard_tools.terminal.drawing.boards.tournament import level_facts
from cutcard_tools.terminal.drawing.boards.turn_line import turn_line
from cutcard_tools.terminal.drawing.cautions import cautions
from cutcard_tools.terminal.drawing.game_info import GameInfo, installed_game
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


def hand_of(view: View, place: int | None) -> list[str | None]:
    """A copy of the place's hand. A watcher's is empty."""
    return list(view.piles.get(f"hand:{place}", []))


def hand_line(hand: Codes, style: Style) -> str:
    return f"Your hand: {style.cards(hand) or 'empty'}"


def table_lines(
    code: str,
    view: View,
    place: int | None,
    style: Style,
    level_seconds: float | None = None,
    leavers: dict[int, str] | None = None,
    game: GameInfo | None = None,
) -> list[str]:
    """Describe everything that the viewer knows except its own hand, one item a line."""
    free = view.seats - sum(person.seat is not None for person in view.people)
    pack = f"{sanitize(view.pack)} pack"
    if view.decks > 1:
        pack += f" x{view.decks}"
    if view.jokers:
        pack += " with jokers"
    if view.state:
        game = game or installed_game(view.game)
        board = board_of(view, view.state, place, style, game, leavers or {})
        title = style.bold(_game_title(code, view, view.state, board))
        lines = aligned(_game_seats(view, view.state, board, place, style, leavers or {}), None)
        things = board.facts + board.details + _game_facts(view, view.state, style, level_seconds)
        things += [f"{caption}: {style.cards(cards)}" for caption, cards in board.spreads if cards]
        things.append(" ".join(turn_line(view, view.state, place, style, game, board, None)).rstrip())
    else:
        title, things = f"{style.bold(_title(code, view))}, {pack}", _piles(view, style, None)
        lines = [f"seat {seat}" for seat in _seats(view, place, style)] + _referee(view)
    if watchers := [sanitize(each.name) + f" ({each.place})" for each in view.people if each.place >= FIRST_WATCHER]:
        lines.append(f"watching: {', '.join(watchers)}")
    lines = (
        _cautions(view, style)
        + lines
        + things
        + _access(view, style)
        + [f"note {note}" for note in _notes(view, style)]
    )
    return [f"{title}, {counted(free, 'free seat')}", *(f"  {line}" for line in lines)]


def panel(
    code: str,
    view: View,
    place: int | None,
    hand: Codes,
    style: Style,
    size: tuple[int, int],
    notice: str,
    seconds: int | None = None,
    level_seconds: float | None = None,
    leavers: dict[int, str] | None = None,
    game: GameInfo | None = None,
    catching_up: bool = False,
) -> str:
    """Draw the table and the hand for a screen of `size` columns and rows.

    `seconds` is the time left in the turn, and `level_seconds` that in a tournament's level. `leavers` has the
    names of those who have left their seats during this hand. `game` is by default the game that is installed
    here. While `catching_up`, the view is behind the table, so its turn may be over.
    """
    width, height = size
    rule = "─" if style.unicode else "-"
    if view.state:
        game = game or installed_game(view.game)
        board = board_of(view, view.state, place, style, game, leavers or {})
        title = style.bold(_game_title(code, view, view.state, board))
        facts = board.facts + _game_facts(view, view.state, style, level_seconds) + _access(view, style)
        cells = _game_seats(view, view.state, board, place, style, leavers or {}, marks_turn=not catching_up)
        rows = flowed(_cautions(view, style), width - 2) + aligned(cells, width - 2)
        rows += flowed(facts + _notes(view, style), width - 2)
        held = _side_by_side([("", hand), *board.spreads], style, width - 2)
        turn = turn_line(view, view.state, place, style, game, board, seconds)
        held += flowed([style.faint("Enter goes on.")] if catching_up else turn, width - 2, " ")
        most = max(height // 2, height - EVENT_ROWS - 1)
        spare = most - len(rows) - len(held)
        rows += _details(
            board.details, style, width - 2, spare if view.state.to_act is None else min(spare, DETAIL_ROWS)
        )
    else:
        title, seats = style.bold(_title(code, view)), _seats(view, place, style)
        rows = flowed(_cautions(view, style), width - 2)
        rows += seats if len(seats) <= PANEL_SEAT_ROWS else flowed(seats, width - 2)
        rows += flowed(_referee(view) + _piles(view, style, PANEL_PILE_CARDS), width - 2)
        rows += flowed(_access(view, style) + _notes(view, style), width - 2)
        held, most = _fanned(hand, style, width - 2), height // 2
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


def _title(code: str, view: View) -> str:
    return f"{'Practice table' if view.practice else 'Table'} {sanitize(code)}, round {view.round}"


def _game_title(code: str, view: View, state: GameState, board: Board) -> str:
    title = f"{board.title} at {'practice table' if view.practice else 'table'} {sanitize(code)}"
    if state.hand:
        title += f", hand {state.hand}"
        if board.stage:
            title += f": {board.stage}"
    return title


def _game_facts(view: View, state: GameState, style: Style, level_seconds: float | None) -> list[str]:
    """What holds for any game: the tournament's level, and what the host has decided."""
    decided = []
    if state.paused and state.legal:  # Otherwise the turn's line says so.
        decided.append("paused")
    if state.last_hand and not state.over:
        decided.append("last hand")
    if changes := changed_options(view.options, state.next_options):
        decided.append(f"next hand: {changes}")
    return level_facts(state, level_seconds) + [style.paint(each, "yellow") for each in decided]


def _cautions(view: View, style: Style) -> list[str]:
    return [style.paint(clause, "yellow") for clause in cautions(view)]


def _access(view: View, style: Style) -> list[str]:
    facts = {"open": [], "approve": ["the host admits newcomers"], "locked": ["locked"]}[view.access]
    asking = listed([short_name(view, place) for place in view.asking])
    return [*map(style.faint, facts), *([style.paint(f"asking for a seat: {asking}", "yellow")] if asking else [])]


def _game_seats(
    view: View,
    state: GameState,
    board: Board,
    place: int | None,
    style: Style,
    leavers: dict[int, str],
    *,
    marks_turn: bool = True,
) -> list[list[str]]:
    """The cells of a row for each seat in use. That includes a seat whose player left during this hand."""
    rows = []
    for seat, own_rows in sorted(board.seats.items()):
        if (person := view.person(seat)) is None and (state.to_act is None or seat not in state.playing):
            continue
        marks = {"you": seat == place, "out": seat in state.sitting_out}
        marks |= {"clock called" if is_for_chips(view) else "bot plays": seat in state.stand_ins}
        marks |= {"leaving": seat in state.leaving, "needs chips": seat in state.needs_rebuy}
        marks |= {"away": not person.present} if person else {"left": True}
        said = ", ".join(mark for mark, true in marks.items() if true)
        name, pointer = short_name(view, seat, leavers.get(seat)), "▸" if style.unicode else ">"
        is_to_act = marks_turn and (seat == state.to_act or seat in state.choosing)
        who = style.bold(style.paint(f"{pointer} {seat} {name}", "green")) if is_to_act else f"  {seat} {name}"
        if said:
            who += style.faint(f" ({said})")
        rows += [["" if index else who, *cells] for index, cells in enumerate(own_rows)]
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


def _seats(view: View, place: int | None, style: Style) -> list[str]:
    return [_seat(view, person, person.place == place, style) for person in view.people if person.seat is not None]


def _seat(view: View, person: Person, own: bool, style: Style) -> str:
    marks = {"you": own, "host": person.place == view.host, "button": person.place == view.button}
    said = ", ".join(mark for mark, true in (marks | {"away": not person.present}).items() if true)
    name = style.paint(sanitize(person.name), "green" if person.present else "bright_black")
    hand = hand_of(view, person.place)
    shown = hand[: view.shown.get(f"hand:{person.place}", 0)]
    text = f"{person.place} {name}"
    if said:
        text += style.faint(f" ({said})")
    if hand:
        text += f": {counted(len(hand), 'card')}"
    if shown:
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
