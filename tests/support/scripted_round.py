"""A round as seat 0 is told it, written event by event with no dealer, so that it can break any rule."""

from copy import deepcopy

import msgspec

from cutcard import codecs
from cutcard.fairness.checker import check_round
from cutcard.fairness.commitment import cut_order, pledge_of, position_hash, root_of
from cutcard.fairness.evidence import ClientEvidence
from cutcard.view import lay, lift
from tests.support.outside_checker import outline

PACK = [f"{rank}c" for rank in "23456789"]
CUT = "c0" * 16


def pledges(*seats, cut=CUT):
    return [{"seat": seat, "pledge": pledge_of(bytes.fromhex(cut)).hex()} for seat in seats]


def state(hand, to_act=None, **public):
    lists = {name: [] for name in ("playing", "legal", "chips", "sitting_out")}
    nothing = dict.fromkeys(["default", "winnings", "stopped"])
    return {"hand": hand, "turn": 0, "to_act": to_act, "stake": 0, "public": public} | lists | nothing


class Round:
    """Seats 0, 1 and 2 of four are taken, and seat 0 hosts. `piles` has the cards as they truly lie."""

    def __init__(self):
        self.happened, self.shuffles, self.memory, self.seq = [], [], None, 10
        self.proof = {"type": "proof", "shuffles": self.shuffles}
        self.called = self.undealt = None
        self.calls = {}
        self.begin()

    def begin(self, cards=PACK, indexes=None, **view):
        """Set the table up otherwise. `indexes` are what the dealer commits to, position by position."""
        self.size = len(cards)
        self.indexes = indexes or list(range(self.size))
        self.piles = {"deck": list(cards), "muck": [], "hand:0": [], "hand:1": [], "hand:2": []}
        self.dealer = 99 if view.get("game") or view.get("referee") else 0
        self.view = {
            "seats": 4,
            "pack": "custom",
            "custom": " ".join(cards),
            "decks": 1,
            "jokers": 0,
            "listed": False,
            "practice": False,
            "audit": "seen",
            "host": 0,
            "button": 0,
            "round": 1,
            "fresh": True,
            "root": self.commitment(0)[0],
            "undo_waiting": [],
            "notes": {},
            "shown": {},
            "people": [{"place": place, "name": "ada", "present": True} for place in range(3)],
            "piles": {name: [None] * len(pile) for name, pile in self.piles.items()},
        } | view

    def begin_late(self, **view):
        """Seat 0 comes in mid-round, and finds the first card in its hand."""
        self.begin(fresh=False, **view)
        self.piles["hand:0"].append(self.piles["deck"].pop(0))
        self.view["piles"] |= {"deck": [None] * (self.size - 1), "hand:0": PACK[:1]}

    def commitment(self, number):
        """The root, hashes and openings of the round's shuffle with this number."""
        salts = [bytes([number]) * 14 + position.to_bytes(2) for position in range(len(self.indexes))]
        hashes = [position_hash(index, salt) for index, salt in zip(self.indexes, salts, strict=True)]
        openings = [{"position": at, "index": self.indexes[at], "salt": salt.hex()} for at, salt in enumerate(salts)]
        return root_of(hashes).hex(), [each.hex() for each in hashes], openings

    def tell(self, type, *steps, **fields):
        self.seq += 1
        self.happened.append({"type": type, "seq": self.seq} | ({"steps": list(steps)} if steps else {}) | fields)
        return self.happened[-1]

    def call(self, seats=(0, 1), **fields):
        """Call for the cuts of a shuffle of the deck as it now lies."""
        fresh = self.view["fresh"] and not any("steps" in each or "cause" in each for each in self.happened)
        skipped = [at for at, index in enumerate(self.indexes) if index >= len(self.piles["deck"])]
        self.called = {"pledges": pledges(*seats), "fresh": fresh, "skipped": skipped} | fields
        self.calls.setdefault(self.commitment(len(self.shuffles))[0], self.called)
        return self.tell("cuts_called", call=self.called)

    def _call_before_the_last_event(self, seats):
        last = self.happened.pop()
        self.seq -= 1
        steps = [step for step in last.get("steps", []) if "deck" in (step["from"], step["to"])]
        self.call(seats, steps=[outline(step) for step in steps])
        self.seq += 1
        self.happened.append(last | {"seq": self.seq})

    def shuffle(self, cause="asked", seats=(0, 1), cut=None, calls=True, **fields):
        """It makes an honest call first, unless one was made. `cut` has other cuts by seat. Its proof opens all."""
        if calls and not self.called and cause in ("move", "undo"):
            self._call_before_the_last_event(seats)
        elif calls and not self.called:
            self.call(seats)
        self.undealt, self.called = self.called, None
        cuts = [{"seat": seat, "cut": (cut or {}).get(seat, CUT)} for seat in seats]
        root, hashes, openings = self.commitment(len(self.shuffles))
        given = [(each["seat"] % 256, bytes.fromhex(each["cut"])) for each in cuts]
        order = cut_order(bytes.fromhex(root), given, len(hashes))
        old = self.piles["deck"]
        self.piles["deck"] = [old[self.indexes[at]] for at in order if self.indexes[at] < len(old)]
        self.shuffles.append({"seq": self.seq + 1, "hashes": hashes, "openings": openings})
        roots = {"root": root, "next_root": self.commitment(len(self.shuffles))[0]}
        return self.tell("shuffled", **{"by": self.dealer, "cause": cause, "cuts": cuts} | roots | fields)

    def step(self, source, to, count=1, **fields):
        """Move cards, and give the step that says so. Seat 0 sees those that come to its hand or the board."""
        cards = lift(self.piles[source], fields.get("take"), count)
        if "deck" in (source, to):
            self.undealt = None
        if to == "deck" and source in ("hand:0", "board"):
            fields.setdefault("was", cards.copy())
        if to == "deck" and "put" not in fields:
            fields["put"] = list(range(count))[::-1]
        lay(self.piles.setdefault(to, []), fields.get("put"), cards)
        return {"from": source, "to": to, "cards": cards if to in ("hand:0", "board") else [None] * count} | fields

    def move(self, *step, **fields):
        return self.tell("moved", self.step(*step, **fields), by=0)

    def deal(self, *piles, by=None):
        """One card to each pile, by default two each to seats 0 and 1."""
        piles = piles or ["hand:0", "hand:1"] * 2
        if self.undealt:
            self.undealt.setdefault("deals", [{"to": list(dict.fromkeys(piles)), "packet": 1, "cards": len(piles)}])
        steps = [self.step("deck", pile) for pile in piles]
        return self.tell("dealt", *steps, by=self.dealer if by is None else by)

    def open(self):
        self.shuffle("fresh")
        self.deal()

    def undo(self, *steps, agreed=False):
        if agreed:
            self.tell("undo_asked", by=0, waiting=[1])
        return self.tell("undone", *steps, by=0, of=self.seq - agreed)

    def gather(self, **fields):
        steps = [self.step(name, "deck", len(pile)) for name, pile in self.piles.items() if pile and name != "deck"]
        return self.tell("gathered", *steps, **{"by": self.dealer, "round": 2} | fields)

    def remember(self, **memory):
        """Give the checker a client's memory, by default of a cut that was acknowledged for every root."""
        roots = [self.commitment(number)[0] for number in range(len(self.shuffles))]
        cuts = {"calls": self.calls, "cuts": dict.fromkeys(roots, CUT), "acknowledged": roots}
        self.memory = cuts | {"unasked": [], "spent": {}, "replacements": []} | memory

    def data(self):
        """The arguments of a check, as plain maps."""
        start = {"type": "start", "table": "AAAAAAAA", "place": 0, "seq": 10, "view": deepcopy(self.view)}
        proof = self.proof and self.proof | {"seq": self.seq}
        return {"start": start, "happened": self.happened, "proof": proof, "memory": self.memory}


def plain(verdict):
    """A verdict as the page's checker gives it."""
    return verdict and {
        "round": verdict.round,
        "status": verdict.status,
        "proved": [card.code for card in verdict.proved],
        "unchecked": [card.code for card in verdict.unchecked],
        "reasons": verdict.reasons,
        "shuffles": msgspec.to_builtins(verdict.shuffles),
    }


def python_verdict(round, evidence=None):
    """Of the round's events, or of the evidence that was kept of them."""
    start = evidence.start if evidence else codecs.entry(round["start"])
    happened = evidence.happened if evidence else [codecs.entry(event) for event in round["happened"]]
    proof = round["proof"] and codecs.entry(round["proof"])
    memory = round.get("memory") and msgspec.convert(round["memory"], ClientEvidence)
    return plain(check_round(start, happened, proof, memory))
