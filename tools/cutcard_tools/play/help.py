"""What `help` prints. All of it fits above the table on a screen of 80 by 24."""

from textwrap import wrap

from cutcard.view import View
from cutcard_tools.display.style import Style
from cutcard_tools.play.verbs import FOR_THE_HOST, Verb, verbs_at

_FREE = (
    ("deal 5", "draw", "play Qh 10s", "give As to bo"),
    ("deal 3 to board", "draw from discard", "discard 2c down", "note trump hearts"),
)
_GAMES: dict[str, list[tuple[str, ...]]] = {
    "holdem": [("check", "call", "fold", "all in"), ("bet 20", "raise 60", "raise min", "60")],
    "blackjack": [("bet 10", "hit", "stand", "double"), ("split", "surrender", "insure", "decline")],
    "pinochle": [("bid 260", "pass", "trump hearts", "pass As Ah Kd Qs"), ("play Qh", "Qh")],
}
_REMARKS = {"holdem": "A raise names your whole bet on this street, not what you add."}
_WORDS = {
    "CARDS": "CARDS are as in Qh, 10s or queen of hearts.",
    "PILE": "A PILE is deck, hand, a player, or any name, such as board or tricks:me.",
    "PLAYER": "A PLAYER is a name or a seat's number.",
}
_WIDTH = 78


def overview(view: View, place: int, style: Style) -> list[str]:
    verbs = verbs_at(view, place)
    names = wrap(
        f"Commands: {' '.join(name for name in verbs if name not in FOR_THE_HOST)}", _WIDTH, subsequent_indent="  "
    )
    if place == view.host:
        hosts = " ".join(name for name in verbs if name in FOR_THE_HOST)
        names += wrap(f"As the host: {hosts}", _WIDTH, subsequent_indent="  ")
    if "deal" in verbs:
        lead, rows = "For example:", list[tuple[str, ...]](_FREE)
    elif view.referee:
        lead, rows = "The referee alone moves cards. Tell it what you do:", [("act pick Qh", "act bid 3", "act pass")]
    else:
        rows = list(_GAMES.get(view.game or "", []))
        lead = "On your turn, type one of the actions shown" + (", such as:" if rows else ", with what it needs.")
    examples = ["  " + style.paint("".join(f"{line:19}" for line in row).rstrip(), "cyan") for row in rows]
    remarks = [remark] if (remark := _REMARKS.get(view.game or "")) else []
    return [*names, lead, *examples, *remarks, f"Type {style.bold('help COMMAND')} for more about one."]


def about(verb: Verb, style: Style) -> list[str]:
    words = [f"  {meaning}" for word, meaning in _WORDS.items() if word in verb.usage]
    return [style.bold(verb.usage), f"  {verb.summary[0].upper()}{verb.summary[1:]}.", *words]
