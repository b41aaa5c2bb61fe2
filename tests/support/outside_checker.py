"""A checker of records, written from protocol.md and docs/shuffle-proof.md. It must import nothing from the project."""

import hashlib
import struct
from collections import Counter
from dataclasses import dataclass, field

RANKS = {"standard": "23456789TJQKA", "short36": "6789TJQKA", "short32": "789TJQKA", "short24": "9TJQKA"}
RANKS["pinochle"] = "99TTJJQQKKAA"
SEALED, LOST = "sealed", "lost"  # Beside a card, a place may hold: one never opened; one that could not be followed.


class Rejected(Exception):
    pass


@dataclass
class Finding:
    proved: list = field(default_factory=list)
    unchecked: list = field(default_factory=list)
    fingerprints: list = field(default_factory=list)
    second_try: bool = False
    restored: bool = False
    withheld: list = field(default_factory=list)
    unfixed: bool = False


def require(condition, why):
    if not condition:
        raise Rejected(why)


def position_hash(index, salt):
    return hashlib.sha256(b"cutcard.v1.position" + struct.pack(">H", index) + bytes.fromhex(salt)).hexdigest()


def root_of(hashes):
    return hashlib.sha256(b"cutcard.v1.root" + bytes.fromhex("".join(hashes))).hexdigest()


def pledge_of(cut):
    return hashlib.sha256(b"cutcard.v1.pledge" + bytes.fromhex(cut)).hexdigest()


def withheld_from(call, cuts):
    due = {each["seat"]: each["pledge"] for each in call["pledges"]}
    due |= {each["seat"]: pledge_of(each["cut"]) for each in call.get("cuts", [])}
    for each in cuts:
        require(due.pop(each["seat"], None) == pledge_of(each["cut"]), "a cut that the call did not fix")
    return sorted(due)


def outline(step):
    kept = ["take"] * (step["from"] == "deck") + ["put", "was"] * (step["to"] == "deck")
    blank = {"from": step["from"], "to": step["to"], "cards": [None] * len(step["cards"])}
    return blank | {name: step[name] for name in kept if name in step}


def public_of(root, cuts):
    return bytes.fromhex(root) + b"".join(bytes([cut["seat"]]) + bytes.fromhex(cut["cut"]) for cut in cuts)


def fingerprint(root, cuts):
    return hashlib.sha256(b"cutcard.v1.fingerprint" + public_of(root, cuts)).digest()[:10].hex("-", 2)


def order_of(root, cuts, size):
    stream = hashlib.shake_256(b"cutcard.v1.cuts" + public_of(root, cuts)).digest(4 * (2 * size + 16))
    words = (word for (word,) in struct.iter_unpack(">I", stream))
    order = list(range(size))
    for i in range(size - 1, 0, -1):
        j = next(word for word in words if word < 2**32 - 2**32 % (i + 1)) % (i + 1)
        order[i], order[j] = order[j], order[i]
    return order


def new_deck(deck, order, indexes):
    """`indexes` maps the opened positions to their indexes."""
    return [deck[indexes[p]] if p in indexes else SEALED for p in order if indexes.get(p, -1) < len(deck)]


def pack_of(view):
    decks, jokers = view.get("decks", 1), ["X1", "X2"][: view.get("jokers", 0)]
    one = view["custom"].split() if view["pack"] == "custom" else [r + s for s in "cdhs" for r in RANKS[view["pack"]]]
    return [card for card in one + jokers for _ in range(decks)]


class Round:
    """Follows what the proof says must lie at each place. Cards hidden in others' hands share one bag."""

    def __init__(self, piles, proofs):
        self.piles, self.proofs, self.excused = piles, proofs, False
        self.bag, self.finding = Counter(), Finding()
        self.bag[LOST] = sum(pile.count((LOST, False)) for name, pile in piles.items() if name != "deck")

    def shuffle(self, event, size):
        deck = self.piles["deck"]
        self.finding.fingerprints.append(fingerprint(event["root"], event.get("cuts", [])))
        if self.proofs is None:
            self.piles["deck"] = [(LOST, False)] * len(deck)
            return
        require(event["seq"] in self.proofs, "a shuffle has no proof")
        proof = self.proofs.pop(event["seq"])
        hashes, openings = proof["hashes"], proof.get("openings", [])
        require(len(hashes) == size and root_of(hashes) == event["root"], "the hashes do not give the root")
        for each in openings:
            require(position_hash(each["index"], each["salt"]) == hashes[each["position"]], "a false opening")
        indexes = {each["position"]: each["index"] for each in openings}
        require(len(set(indexes.values())) == len(openings), "an index twice")
        after = new_deck([card for card, _ in deck], order_of(event["root"], event.get("cuts", []), size), indexes)
        require(len(after) == len(deck), "the skipped positions are not all opened")
        self.piles["deck"] = [(card, False) for card in after]

    def step(self, step):
        """An entry of a pile is (what must be there, whether it has been seen there); None is `in the bag`."""
        source, target, count = self.piles[step["from"]], self.piles.setdefault(step["to"], []), len(step["cards"])
        take, put = step.get("take", range(count)), step.get("put", range(count))
        if step["from"] == "deck":
            ends = (list(range(count)), list(range(len(source) - count, len(source))))
            require(sorted(take) in ends, "a card left the middle of the deck")
        moving = [source[i] for i in take]
        for i in sorted(take, reverse=True):
            del source[i]
        if step.get("shuffled"):
            moving = [self.hide(entry) for entry in moving]
        arrivals = []
        for entry, now, was in zip(moving, step["cards"], step.get("was", [None] * count), strict=True):
            if now or was:
                entry = self.see(entry, now or was)
            if step["to"] == "deck" != step["from"] and not was:
                entry = (LOST, False)
            elif not now and step["to"].startswith("hand:"):
                entry = self.hide(entry)
            arrivals.append(entry)
        for i, entry in sorted(zip(put, arrivals, strict=True), key=lambda pair: pair[0]):
            target.insert(i, entry)

    def hide(self, entry):
        if entry is not None:
            self.bag[entry[0]] += 1

    def see(self, entry, card):
        if entry is None:
            entry = (card if self.bag[card] else LOST, False)
            require(self.bag[entry[0]], f"nobody was dealt {card}")
            self.bag[entry[0]] -= 1
        expected, seen = entry
        require(expected in (card, LOST), f"{card} is not the card committed to")
        if not seen:
            (self.finding.proved if expected == card else self.finding.unchecked).append(card)
        return card, True


def check(entries, cuts=None):
    """A finding for each round with a shuffle, or `Rejected`. `cuts` maps roots to the viewer's acknowledged cuts."""
    require(entries[0]["type"] == "start" and entries[-1]["type"] == "end", "the record is not whole")
    starts = [at for at, entry in enumerate(entries) if entry["type"] == "start"]
    findings = []
    for number, following in enumerate(starts[1:]):
        last = entries[following - 1]["seq"]
        require(last < entries[following]["seq"], "a start that goes back")
        findings += check_stretch([*entries[starts[number] : following], {"seq": last}], cuts)
    return findings + check_stretch(entries[starts[-1] :], cuts)


def check_stretch(entries, cuts):
    """The findings from one `start` to the next, or to the end."""
    start, *body, end = entries
    events = [entry for entry in body if entry["type"] != "proof"]
    require([each["seq"] for each in events] == list(range(start["seq"] + 1, end["seq"] + 1)), "a gap")
    for before, entry in zip(entries, body, strict=False):
        if entry["type"] == "proof":
            ends = before["type"] == "gathered" or (before["type"], before.get("place")) == ("left", start["place"])
            require(ends and before["seq"] == entry["seq"], "a proof out of place")
    view, findings, began = start["view"], [], start["seq"]
    pack, root, fresh = pack_of(view), view["root"], view.get("fresh", False)
    proofs = {e["seq"]: e for e in body if e["type"] == "proof"}
    ends = iter([each["seq"] for each in events if each["type"] == "gathered"])
    restores = [each["seq"] for each in events if each["type"] == "restored"]

    def begin(piles):
        if fresh:
            piles = {name: [] for name in piles} | {"deck": [(card, False) for card in pack]}
        ended = next(ends, None)
        proof = proofs.get(ended or end["seq"]) if ended or began < end["seq"] else None
        restored = any(began < seq <= (ended or end["seq"]) for seq in restores)
        excused = restored or (proof is not None and began < proof.get("kept_from", began))
        round = Round(piles, None if excused or not proof else {each["seq"]: each for each in proof["shuffles"]})
        round.excused, round.finding.restored = excused, restored
        return round

    now = begin({name: [(card or LOST, bool(card)) for card in pile] for name, pile in view["piles"].items()})
    state, order_stands, dealt = view.get("state"), False, False
    hands_before = state["hand"] if state and fresh else None
    call, since_call = view.get("call"), None
    for before, event, after in zip([{}, *events], events, [*events[1:], {}], strict=False):
        state, dealt = event.get("state", state), dealt or event["type"] == "dealt"
        order_stands = order_stands and bool(now.piles["deck"])
        if event["type"] == "gathered":
            if hands_before is not None:
                now.finding.second_try |= not (dealt and state["hand"] > hands_before and state["to_act"] is None)
            hands_before, order_stands, dealt = state and state["hand"], False, False
            require(not now.proofs, "a proof of a shuffle that never was")
            shuffles, length, began = len(now.finding.fingerprints), event["seq"] - began, event["seq"]
            excused = now.excused or not shuffles or length > 10_000 or shuffles * len(pack) > 6_000
            require(now.proofs is not None or excused, "a round has no proof")
            fresh = True
            findings.append(now.finding)
            now = begin(now.piles)
        elif event["type"] == "restored":
            require(not event.get("steps"), "a restore that moves cards")
            root, call = event.get("root"), None
        elif event["type"] == "cuts_called":
            require(not call, "a second call")
            call, since_call = event["call"], []
        elif event["type"] == "shuffled":
            require(event["root"] == root, "not the root that was published")
            listed = event.get("cuts", [])
            require(root not in (cuts or {}) or {"seat": start["place"], "cut": cuts[root]} in listed, "a cut ignored")
            caused = {
                "asked": True,
                "fresh": fresh and after.get("type") in ("dealt", "moved"),
                "move": before.get("type") == "moved" and before["steps"][-1]["to"] == "deck",
                "undo": before.get("type") == "undone",
            }
            require(caused[event["cause"]], "a shuffle without a cause")
            now.finding.second_try |= bool(view.get("game")) and order_stands
            if call:
                now.finding.withheld += withheld_from(call, listed)
                now.finding.unfixed |= not (fresh if call.get("fresh") else since_call == call.get("steps", []))
            call = since_call = None
            now.shuffle(event, len(pack))
            root, fresh, order_stands = event["next_root"], False, True
        else:
            for step in event.get("steps", []):
                require(not fresh, "a card left a fresh deck")
                now.step(step)
                if since_call is not None and "deck" in (step["from"], step["to"]):
                    since_call.append(outline(step))
    return [finding for finding in [*findings, now.finding] if finding.fingerprints]
