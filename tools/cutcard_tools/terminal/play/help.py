"""What `help` and `rules` print. The help fits above the table on a screen of 80 by 24."""

from collections.abc import Sequence
from textwrap import wrap

from cutcard.about import OptionText
from cutcard.text import sanitize
from cutcard.view import View
from cutcard_tools.output.style import Style
from cutcard_tools.terminal.drawing.game_info import GameInfo
from cutcard_tools.terminal.play.typed_lines import FOR_THE_HOST, verbs_at
from cutcard_tools.terminal.play.verbs import Verb

_FREE = (
    *("deal 5", "draw", "play Qh 10s", "give As to bo"),
    *("deal 3 to board up", "draw from discard", "discard 2c down", "note trump hearts"),
)
_WORDS = {
    "CARDS": "CARDS are as in Qh, 10s or queen of hearts.",
    "PILE": "A PILE is deck, hand, a player, or any name, such as board or tricks:me.",
    "up|down": "Without up or down, cards lie as the pile's top card does. On an empty pile they stay hidden.",
    "PLAYER": "A PLAYER is a name or a seat's number.",
}
_WIDTH = 78
_EXAMPLES_IN_A_ROW = 4


def overview(view: View, place: int, style: Style, game: GameInfo) -> list[str]:
    verbs = verbs_at(view, place)
    names = wrap(
        f"Commands: {' '.join(name for name in verbs if name not in FOR_THE_HOST)}", _WIDTH, subsequent_indent="  "
    )
    if place == view.host:
        hosts = " ".join(name for name in verbs if name in FOR_THE_HOST)
        names += wrap(f"As the host: {hosts}", _WIDTH, subsequent_indent="  ")
    examples: Sequence[str]
    if "deal" in verbs:
        lead, examples = "For example:", _FREE
    elif view.referee:
        lead, examples = "The referee alone moves cards. Tell it what you do:", ("act pick Qh", "act bid 3", "act pass")
    elif examples := game.layout.examples:
        lead = "On your turn, type one of the actions shown, such as:"
    else:
        lead = "On your turn, type an action that is shown, or just a card, amount or choice."
        examples = [sanitize(action) for action in game.about.actions]
    rows = [examples[start : start + _EXAMPLES_IN_A_ROW] for start in range(0, len(examples), _EXAMPLES_IN_A_ROW)]
    lines = ["  " + style.paint("".join(f"{line:18} " for line in row).rstrip(), "cyan") for row in rows]
    if game.layout.advice:
        lines.append(game.layout.advice)
    if hidden := [name for name in verbs if name in game.about.actions]:
        lines.append(f"Here {hidden[0]} is an action. For a command of an action's name, type /{hidden[0]}.")
    return [*names, lead, *lines, f"Type {style.bold('help COMMAND')} for more about one."]


def rules(view: View, style: Style, game: GameInfo) -> list[str]:
    """The game's rules, and the value at this table of each option that the game describes."""
    about = game.about
    lines = [style.bold(sanitize(game.title)) + (f": {sanitize(about.summary)}" if about.summary else "")]
    lines += [sanitize(paragraph) for paragraph in about.rules] or ["This game does not give its rules."]
    options = [
        f"{text.label or name}: {_option_value(view.options[name], text)}"
        for name, text in about.options.items()
        if name in view.options and (view.options[name] or text.zero or name != "chips") and view.options[name] != ""
    ]
    if view.options.get("strong_bots"):
        options.append("Bots: strong")
    if clock_s := view.options.get("clock_s"):
        bank_s = view.options.get("time_bank_s")
        options.append(f"Time for a turn: {clock_s} s" + (f", and a time bank of {bank_s} s" if bank_s else ""))
    return [*lines, style.faint(sanitize(f"At this table: {'; '.join(options)}."))] if options else lines


def _option_value(value: object, text: OptionText) -> str:
    if label := next((label for choice, label in text.choices if choice == value), None):
        return label
    if isinstance(value, bool):
        return "yes" if value else "no"
    return text.zero if text.zero and not value else str(value)


def about(verb: Verb, style: Style) -> list[str]:
    words = [f"  {meaning}" for word, meaning in _WORDS.items() if word in verb.usage]
    return [style.bold(verb.usage), f"  {verb.summary[0].upper()}{verb.summary[1:]}.", *words]
