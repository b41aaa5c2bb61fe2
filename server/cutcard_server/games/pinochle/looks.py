"""How pinochle describes itself, and how a hand of it looks."""

from cutcard.about import About, ActionText
from cutcard.display import Display, Label, Row, Scoreboard, ScoreRow, Trick, name_of
from cutcard.wording import counted
from cutcard_server.games.pinochle.meld import meld_points
from cutcard_server.games.pinochle.public import PinochlePublic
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

_SIDES = [[0, 2], [1, 3]]


def display(public: PinochlePublic) -> Display:
    leader, last = public["leader"], public["last_trick"]
    details = [
        Row(
            "Meld", [meld["cards"] for meld in own], seat, ", ".join(f"{meld['name']} {meld['points']}" for meld in own)
        )
        for seat, own in enumerate(public["melds"])
        if own
    ]
    return Display(
        centre=[] if leader is None else [Trick(_from(leader))],
        status=_status(public),
        scoreboard=Scoreboard(_SIDES, _score_rows(public)),
        labels=[label for seat in range(4) for label in _labels(public, seat)],
        details=[Row("Last trick", [last["cards"]], by=_from(last["leader"])), *details] if last else details,
        trump=public["trump"] or "",
    )


def _from(leader: int) -> list[int]:
    return [(leader + step) % 4 for step in range(4)]


def _status(public: PinochlePublic) -> str:
    bid, bidder = public["bid"], public["bidder"]
    if bidder is None:
        return "Bidding" if public["phase"] == "bidding" else ""
    if public["phase"] == "scored":
        return f"{name_of(bidder)} {'made' if public['made'] else 'missed'} the bid of {bid}"
    return f"{name_of(bidder)} bid {bid}"


def _score_rows(public: PinochlePublic) -> list[ScoreRow]:
    rows = [ScoreRow("Score", [*public["scores"][:2]])]
    if public["phase"] in ("playing", "scored"):
        rows.append(ScoreRow("Meld", [sum(meld_points(public["melds"][seat]) for seat in side) for side in _SIDES]))
        rows.append(ScoreRow("Tricks", [*public["taken"][:2]]))
    if points := public["points"]:
        rows.append(ScoreRow("This hand", [f"{each:+}" for each in points[:2]]))
    return rows


def _labels(public: PinochlePublic, seat: int) -> list[Label]:
    if public["phase"] in ("playing", "scored"):
        meld = meld_points(public["melds"][seat])
        return [Label(seat, counted(public["tricks"][seat], "trick")), Label(seat, f"Meld {meld}")]
    if public["passed"][seat]:
        return [Label(seat, "Pass")]
    bid = public["bids"][seat]
    return [Label(seat, f"Bid {bid}", "good" if seat == public["bidder"] else "")] if bid else []
