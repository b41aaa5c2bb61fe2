"""The fullest tables of hold'em and blackjack, and a check of what is covered on them."""

from tests.support.party import until
from tests.support.wire import Wire

SIZES = {"small": (320, 568), "phone": (390, 720), "sideways": (720, 340), "laptop": (1280, 720)}

_COVERED = """() => {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(".tags { pointer-events: auto } .centre, .seat, .occupant, .held { pointer-events: none }"
    + ".card, .tag, .nameplate, .felt-text { pointer-events: auto }");
  document.adoptedStyleSheets = [sheet];
  // A card must show its rank and its suit, and a label both its ends.
  const points = (element, {width}) =>
    !element.dataset.card ? [[0.15, 0.5], [0.85, 0.5]]
    : width < 48 ? [[0.15, 0.12], [0.4, 0.12], [0.4, 0.38], [0.28, 0.62]] : [[0.07, 0.08], [0.2, 0.3]];
  const all = document.querySelectorAll(".table :is([data-card], .tag, .name, .felt-text)");
  const covered = [...all].filter((element) => {
    const box = element.getBoundingClientRect();
    return box.width && box.height && points(element, box).some(([x, y]) =>
      !element.contains(document.elementFromPoint(box.x + x * box.width, box.y + y * box.height)));
  });
  document.adoptedStyleSheets = [];
  return covered.map((element) => element.dataset.card ?? element.textContent);
}"""


async def hidden_cards(visitor):
    """The cards and labels that something covers, or that lie off the screen."""
    return await visitor.page.evaluate(_COVERED)


async def assert_all_shows_at_every_size(visitor):
    for name, (width, height) in SIZES.items():
        await visitor.page.set_viewport_size({"width": width, "height": height})
        await visitor.page.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
        assert (hidden := await hidden_cards(visitor)) == [], (name, hidden)


async def turn_of(wire):
    return await until(wire, lambda state: state["to_act"] == wire.seat)


async def poker_table(url, stacks, seed=3, game="holdem", **options):
    """The wires of a poker table whose first hand has begun. Seat 0 has the button."""
    host, *guests = wires = [await Wire.open(url) for _ in stacks]
    options |= {"chips": stacks[0], "min_buy_in": min(stacks), "max_buy_in": max(stacks), "players": len(stacks)}
    table = {"game": game, "seats": len(stacks), "practice": True, "seed": seed}
    await host.ok("create", name="ada", **table, options=options | {"pause_s": 0})
    for seat, guest in enumerate(guests, 1):
        await guest.ok("join", table=host.table, name=f"player {seat}", buy_in=stacks[seat])
    await until(host, lambda state: state["hand"])
    await host.ok("configure", options={"pause_s": options.get("pause_s", 600)})
    return wires


async def all_in(wire):
    most = (await turn_of(wire))["legal"][-1]
    await wire.ok("act", action=most["action"], amount=most.get("max"))


def splits_everywhere(frame):
    """A `tamper` for a table of seven: the visitor and seat 2 have four hands each, and the others long ones."""
    if "view" not in frame:
        return frame
    view, split = frame["view"], ["8s 2d 3c Ah 4s", "8h Td", "8d 4h 9c", "8c 5s Kd"]
    hands = [split, ["2s 3h 4d 5c Ts"], split, ["As Kd"], ["Th 6c 9d"], ["9s 9h"], ["3s 3d 4c 7h"]]
    spots = [[] for _ in hands]
    for seat, own in enumerate(hands):
        for number, cards in enumerate(own, 1):
            view["piles"][pile := f"spot{number}:{seat}"] = cards.split()
            ending = {"result": "lose" if number > 1 else "win", "won": 50}
            spots[seat].append({"pile": pile, "bet": 50, "total": 18, "soft": False, "doubled": False} | ending)
    view["piles"]["dealer"] = ["Ac", "2h", "2c", "Qs", "2d"]
    view["state"] |= {"to_act": None, "legal": [], "winnings": [-100, 50, -125, 75, -50, 0, 1250]}
    settled = {"phase": "settled", "spots": spots, "dealer_total": 17, "dealer_result": "stand"}
    view["state"]["public"] |= settled | {"insurance": [25] + [0] * 6, "insurance_won": [-25] + [0] * 6}
    return frame
