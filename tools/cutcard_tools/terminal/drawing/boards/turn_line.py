"""The line that says whose turn it is, what is legal, or what the table waits for."""

from math import ceil

from msgspec.structs import replace

from cutcard.terminal_layout import Board
from cutcard.text import sanitize
from cutcard.turns import Action, GameState, Hint, Legal
from cutcard.view import View
from cutcard.wording import listed
from cutcard_tools.output.style import Style
from cutcard_tools.terminal.drawing.boards.tournament import final_standings
from cutcard_tools.terminal.drawing.game_info import GameInfo
from cutcard_tools.terminal.drawing.scene import Scene
from cutcard_tools.terminal.drawing.words import as_typed, is_for_chips

HURRY_S = 5

LISTED_CARDS = 12
"""Sets that have more cards than this between them are summed up, and not listed."""

_SITTING_OUT = "You are sitting out: type back to play."


def stopped_line(state: GameState) -> str:
    return f"The game has stopped: {sanitize(state.stopped)}."


def paused_line(scene: Scene) -> list[str]:
    """Say why the game waits for its host, and to the host what to type."""
    state, style, is_host = scene.state, scene.style, scene.hosting
    if state.stopped:
        what, next_step = stopped_line(state), "deal the next hand"
    elif state.winners:
        return [f"Type {style.bold('rematch')} to play again." if is_host else "The host may start a rematch."]
    else:
        what, next_step = ("The game is paused.", "go on") if state.hand else ("The game has not started.", "begin")
    waiting = f"Type {style.bold('start')} to {next_step}." if is_host else "Waiting for the host."
    return [style.paint(what, "yellow"), waiting]


def why_not_dealt_in(view: View, state: GameState, place: int | None) -> str:
    """Say why this seat will miss the next hand and how to get back in, or return "" if nothing keeps it out."""
    if place is None or place >= len(state.chips) or (state.to_act is not None and place in state.playing):
        return ""
    if place in state.ready:
        return ""
    if place in state.declined:
        return "You are out. To come back in, type rebuy."
    if place in state.needs_rebuy:
        return "You are out of chips: type rebuy, or rebuy no."
    person, standings = view.person(place), state.tournament.standings if state.tournament else []
    if person and any(standing.name == person.name for standing in standings):
        return "You are out of the tournament."
    if place in state.sitting_out:
        return "You are sitting out: type back to play for these stakes." if is_for_chips(view) else _SITTING_OUT
    return ""


def offers(view: View, state: GameState, style: Style, game: GameInfo) -> list[str]:
    """Each legal action, as it is typed."""
    hand = view.piles.get(f"hand:{state.to_act}", [])
    offered = [
        style.bold(sanitize(legal.action))
        + (" any card of yours" if legal.count == 1 else f" any {legal.count} of your cards")
        if len(hand) > 1 and set(legal.cards or []) == set(hand) and legal.min is None and not legal.choices
        else offer(legal, style)
        for legal in as_typed(state.legal, view)
    ]
    return [*dict.fromkeys(offered)] + [style.bold(phrase) for phrase in game.offered_shortcuts(state.legal, view)]


def offer(legal: Legal, style: Style) -> str:
    words = [style.bold(sanitize(legal.action))]
    if legal.min is not None and legal.max in (None, legal.min):
        words.append(str(legal.min))
    elif legal.min is not None:
        words.append(f"{legal.min} to {legal.max}")
        if legal.step > 1:
            words.append(f"by {legal.step}s")
    if legal.cards is not None:
        if legal.count > 1:
            words.append(f"{legal.count} of")
        elif legal.choices and len(legal.cards) > 1:
            words.append("one of")
        words.append(style.cards(dict.fromkeys(legal.cards)))
    if legal.sets:
        words.append(_sets_in_words(legal.sets, style))
    if legal.choices is not None:
        if len(legal.sets or legal.cards or ()) > 1:
            words.append("then")
        words.append("/".join(map(sanitize, legal.choices)))
    return " ".join(words)


def _sets_in_words(sets: list[list[str]], style: Style) -> str:
    cards = dict.fromkeys(code for each in sets for code in each)
    if len(sets) > 1 and all(len(each) == 1 for each in sets):
        return f"one of {style.cards(cards)}"
    if len(sets) == 1 or sum(map(len, sets)) <= LISTED_CARDS:
        return " or ".join(map(style.cards, sets))
    among = f" from {style.cards(cards)}" if len(cards) <= LISTED_CARDS else ""
    example = next((each for each in sets if len(each) > 1), sets[-1])
    return f"a set{among} (such as {style.cards(example)})"


def hint_lines(hint: Hint, out_of_turn: list[Legal], style: Style, game: GameInfo) -> list[str]:
    lines = [sanitize(hint.text) + (f": {style.cards(hint.cards)}" if hint.cards else "")] if hint.text else []
    return lines + ([f"You may: {', '.join(out_of_turn_offers(out_of_turn, style, game))}"] if out_of_turn else [])


def out_of_turn_offers(offered: list[Legal], style: Style, game: GameInfo) -> list[str]:
    """Each as it is typed, by the words on its button."""
    lines = []
    for legal in offered:
        text = game.about.actions.get(legal.action)
        words = (text.button.lower() if text else "") or legal.action
        if legal.cards and legal.count == len(legal.cards):
            legal, words = replace(legal, cards=None), f"{words} all"
        elif legal.cards and legal.count == 1:
            words += " any of"
        lines.append(offer(replace(legal, action=words), style))
    return lines


def _clock(seconds: float, bank_s: int, style: Style) -> str:
    left = ceil(seconds)
    words = f"{left - bank_s} s, then {bank_s} of time bank" if left > bank_s else f"time bank {left} s"
    return f" ({style.paint(words if bank_s else f'{left} s', 'bright_red' if seconds <= HURRY_S else 'yellow')})"


def turn_line(scene: Scene, board: Board, seconds: float | None) -> list[str]:
    """Return the line in pieces. The caller may start a new row between any two of them."""
    view, state, style = scene.view, scene.state, scene.style
    clock = "" if seconds is None else _clock(seconds, state.bank_s, style)
    if state.legal:
        *others, last = offers(view, state, style, scene.game)
        asked = style.bold(style.paint(board.prompt or "Your turn", "green")) + clock
        typed = " ".join([*(f"{each}," for each in others), last])
        return [asked, f"Type: {typed}"] if board.prompt else [f"{asked}:", *(f"{each}," for each in others), last]
    return (_winners(scene) if state.winners else []) + _waiting(scene, board, clock)


def _winners(scene: Scene) -> list[str]:
    winners = scene.state.winners
    names = ["You"] if scene.place in winners else []
    names += [scene.short_name(seat) for seat in winners if seat != scene.place]
    verb = "wins" if len(names) == 1 and scene.place not in winners else "win"
    return [scene.style.bold(scene.style.paint(f"{listed(names)} {verb} the game.", "green"))]


def _waiting(scene: Scene, board: Board, clock: str) -> list[str]:
    view, state, place, style = scene.view, scene.state, scene.place, scene.style
    if state.over:
        return ["The game is over.", *(f" {style.bold(standing)}" for standing in final_standings(state))]
    why = why_not_dealt_in(view, state, place)
    if not why and state.tournament and place in state.sitting_out:  # Such a seat is dealt in, and folded.
        why = _SITTING_OUT
    if place in state.stand_ins and not is_for_chips(view):
        why = "A bot plays for you: type back to play on."
    own = [style.paint(why, "yellow")] if why else []
    if state.paused or state.stopped:
        swaps = state.seats_open and scene.hosting and scene.game.about.teams
        return [*paused_line(scene), *own, *([f"For other teams, type {style.bold('swap')}."] if swaps else [])]
    own += _stand_in_hint(scene)
    if state.to_act is not None:
        late = place is not None and place < view.seats and place not in state.playing
        awaited = listed([scene.short_name(seat) for seat in state.choosing or [state.to_act]])
        waiting = style.faint(f"Waiting for {awaited}") + clock + style.faint(".")
        if state.chosen:
            return [f"You chose: {_in_words(state.chosen, scene)}.", waiting, *own]
        if late and not why:
            return [waiting, f"You are dealt in {board.dealt_in}.", *own]
        return [waiting, *own]
    return own if why else _between_hands(scene) + own


def _in_words(action: Action, scene: Scene) -> str:
    amount = "" if action.amount is None else str(action.amount)
    cards, choice = scene.style.cards(action.cards or []), scene.with_names(action.choice or "")
    return " ".join(filter(None, [sanitize(action.action), amount, cards, choice]))


def _stand_in_hint(scene: Scene) -> list[str]:
    """Tell the host how to stop waiting for an absent seat."""
    state, purpose = scene.state, "to call the clock" if is_for_chips(scene.view) else "for a stand-in"
    awaited = (state.to_act, *state.choosing, *state.waiting_for)
    seats = [seat for seat in awaited if seat in state.replaceable and seat != scene.place]
    unattended = scene.view.host in state.stand_ins and scene.place in state.playing and not is_for_chips(scene.view)
    return [f"Type {scene.style.bold(f'bot {seats[0]}')} {purpose}."] if seats and (scene.hosting or unattended) else []


def _between_hands(scene: Scene) -> list[str]:
    view, state, style = scene.view, scene.state, scene.style
    if not state.needed:
        what = "next game" if state.winners else "next hand" if state.hand else "first hand"
        holders = listed([scene.short_name(seat) for seat in state.holding])
        waiting = style.faint(f"The result is held by {holders}." if holders else f"Waiting for the {what}.")
        hold = "" if scene.place in state.holding else f" or {style.bold('hold')}"
        return [waiting, *([f"Type {style.bold('continue')}{hold}."] if scene.place in state.readers else [])]
    names = [scene.short_name(seat) + (" to rebuy" if seat in state.needs_rebuy else "") for seat in state.waiting_for]
    waiting = f"Waiting for {listed(names) or 'players'}."
    can_invite = scene.hosting and sum(each.seat is not None for each in view.people) < view.seats
    return [waiting, f"Send the link, or type {style.bold('bot')}."] if can_invite else [waiting]
