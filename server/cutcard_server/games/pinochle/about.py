"""How pinochle describes itself."""

from cutcard.about import About, ActionText
from cutcard_server.games.pinochle.tricks import RANKS

ABOUT = About(
    summary="Bid, meld and take tricks with a partner, to 1,500",
    rules=[
        "Partners sit opposite. Each player gets 12 of 48 cards, two of each from the nine to the ace. "
        "The ten ranks between the ace and the king.",
        "Bidding starts at 250 and rises in tens. The highest bidder names trump, gets four cards from the partner, "
        "and gives four back. Then everyone's meld is counted and shown.",
        "Follow suit if you can, or else play a trump, and beat the best card if you can. "
        "Each ace, ten and king taken is worth 10, and so is the last trick.",
        "A side's meld counts only if it takes a trick. If the bidders' meld and tricks fall short of the bid, "
        "they lose the bid from their score. The first side to 1,500 wins.",
    ],
    cards=["Qs", "Jd"],
    actions={
        "bid": ActionText("Bid", "bids", "You bid"),
        "pass": ActionText("Pass", "passes", "You pass"),
        "trump": ActionText("", "names", "You name"),
        "give": ActionText("Pass", logged=False),
        "play": ActionText("Play", logged=False),
    },
    teams=2,
    ends=True,
    ranks=RANKS,
    pause_s=12,
)
