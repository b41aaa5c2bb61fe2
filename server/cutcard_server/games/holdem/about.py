"""What hold'em says of itself."""

from cutcard.about import About, ActionText, OptionText

ABOUT = About(
    featured=True,
    summary="No limit, as a cash game or a tournament",
    rules=[
        "Two players post the blinds, and everyone gets two cards face down. Five more come face up in the middle for "
        "all to use: three (the flop), then one (the turn), then one (the river). There is a round of betting before "
        "the flop, and after each of the three.",
        "On your turn, fold, check or call, or bet or raise. A bet is at least the big blind, and a raise at least the "
        "last bet or raise. You may always go all in, and can then win only as much from each player as you put in. "
        "The rest goes into a side pot.",
        "The last player left wins the pot, or else the best five cards do. From the highest: straight flush, four of "
        "a kind, full house, flush, straight, three of a kind, two pair, a pair, high card. Between hands of the same "
        "name, the highest card left over (the kicker) decides. Equal hands split the pot.",
    ],
    cards=["Ah", "As"],
    options={
        "ante": OptionText("Ante", "Every player pays it before each hand.", zero="None"),
        "big_blind_ante": OptionText("Big blind ante", "The big blind pays it for the whole table.", zero="None"),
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
    },
    by_suit=False,
    layout="layout.js",
    terminal="terminal",
    formats=["phh"],
)
