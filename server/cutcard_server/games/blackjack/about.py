"""What blackjack says of itself."""

from cutcard.about import About, ActionText, OptionText

ABOUT = About(
    summary="Beat the dealer without passing 21",
    rules=[
        "Bet, and get two cards. Court cards count 10, and an ace 1 or 11. You win your bet if you end nearer to 21 "
        "than the dealer, and lose it at once if you pass 21. Blackjack, which is 21 in the first two cards, pays 3 "
        "to 2.",
        "Hit to take a card, and stand to stop. On your first two cards you may double your bet for exactly one more "
        "card, or split two cards of equal value into two hands, up to four. Split aces get one card each.",
        "If the dealer shows an ace, you may take insurance. It costs half your bet, and pays 2 to 1 if the dealer has "
        "blackjack. The dealer plays last, and draws to 17.",
    ],
    cards=["Kd", "Ac"],
    options={
        "min_bet": OptionText("Smallest bet"),
        "max_bet": OptionText("Largest bet"),
        "decks": OptionText("Decks"),
        "penetration": OptionText("Percent of the shoe dealt", zero="A fresh shoe each hand"),
        "hit_soft_17": OptionText("The dealer hits soft 17"),
        "surrender": OptionText("Allow surrender", "Give up half the bet instead of playing the first two cards."),
        "six_to_five": OptionText("Blackjack pays 6 to 5"),
    },
    actions={
        "bet": ActionText("Bet", "bets", "You bet"),
        "insure": ActionText("Insure", "takes insurance for", "You take insurance for"),
        "decline": ActionText("Decline", "declines insurance", "You decline insurance"),
        "hit": ActionText("Hit", "hits", "You hit"),
        "stand": ActionText("Stand", "stands", "You stand"),
        "double": ActionText("Double", "doubles", "You double"),
        "split": ActionText("Split", "splits", "You split"),
        "surrender": ActionText("Surrender", "surrenders", "You surrender"),
    },
    layout="layout.js",
    terminal="terminal",
)
