"""What every game of poker says of itself."""

from msgspec.structs import asdict, replace

from cutcard.about import About, ActionText, OptionText
from cutcard_server.games.poker.evaluator import Evaluator

ABOUT = About(
    summary="Poker",
    rules=[
        "Two players post the blinds before the deal. The board is five cards face up in the middle, for all to use: "
        "three (the flop), then one (the turn), then one (the river). There is a round of betting before the flop, and "
        "after each of the three.",
        "On your turn, fold, check or call, or bet or raise. A bet is at least the big blind, and a raise at least the "
        "last bet or raise. With no limit, you may bet all your chips. With a pot limit, you may call and then raise "
        "by as much as the pot holds. With a fixed limit, each bet or raise is one big blind, or two from the turn on, "
        "and a round has at most four.",
        "If you are all in, you can win only as much from each player as you put in. The rest goes into a side pot.",
        "The last player left wins the pot, or else the best hand does.{ranking} Equal hands split the pot.",
    ],
    options={
        "limit": OptionText("Betting", choices=[("no", "No limit"), ("pot", "Pot limit"), ("fixed", "Fixed limit")]),
        "ante": OptionText("Ante", "Every player pays it before each hand.", zero="None"),
        "big_blind_ante": OptionText("Big blind ante", "The big blind pays it for the whole table.", zero="None"),
        "straddle": OptionText(
            "Straddle",
            "The player after the big blind posts twice as much, and acts last before the flop.",
            choices=[("off", "None"), ("optional", "If they like"), ("always", "Always")],
        ),
        "auto_muck": OptionText("Muck beaten hands", "A beaten hand is thrown away unseen, without asking."),
        "new_players": OptionText(
            "New players", choices=[("free", "Play at once"), ("post", "Post a blind"), ("wait", "Wait for blind")]
        ),
        "tournament": OptionText("Tournament", "turbo, standard, slow, or levels such as 5/10, 10/20, 25/50/5"),
        "level_minutes": OptionText("Minutes a level", zero="As scheduled"),
        "level_hands": OptionText("Hands a level", zero="As scheduled"),
        "rebuy_levels": OptionText("Levels with rebuys", zero="None"),
    },
    actions={
        "fold": ActionText("Fold", "folds", "You fold"),
        "check": ActionText("Check", "checks", "You check"),
        "call": ActionText("Call", "calls", "You call"),
        "bet": ActionText("Bet", "bets", "You bet"),
        "raise": ActionText("Raise to", "raises to", "You raise to"),
        "show": ActionText("Show", logged=False),
        "muck": ActionText("Muck", "mucks", "You muck"),
        "show_one": ActionText("Show"),
        "straddle": ActionText("Straddle"),
        "no_straddle": ActionText("No straddle"),
    },
    by_suit=False,
    layout="layout.js",
    terminal="terminal",
    formats=["pokerstars"],
)

_RANKING = " From the highest: {}. Between hands of the same name, the highest card left over (the kicker) decides."
_UNSAID = asdict(About())


def with_the_rest(own: About, evaluator: Evaluator, *, has_phh: bool) -> About:
    """A game's own words, and those of `ABOUT` for all that it leaves out."""
    given = {name: value for name, value in asdict(own).items() if value != _UNSAID[name]}
    ranking = _RANKING.format(", ".join(reversed(evaluator.kinds))) if evaluator.ranks_by_kinds else ""
    shared = [rule.format(ranking=ranking) for rule in ABOUT.rules]
    openings = tuple(rule.partition("{")[0] for rule in ABOUT.rules)  # `own` may be a changed copy of another game's.
    given["rules"] = [rule for rule in own.rules if not rule.startswith(openings)] + shared
    given["formats"] = ["phh"] * has_phh + [name for name in own.formats or ABOUT.formats if name != "phh"]
    return replace(ABOUT, **given | {"options": ABOUT.options | own.options, "actions": ABOUT.actions | own.actions})
