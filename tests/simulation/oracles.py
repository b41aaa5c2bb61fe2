"""Secret, Whole, Once and Kept: every frame as it leaves the dealer, and every view, held against the ledger."""

import csv
import re
from collections import Counter, defaultdict

import msgspec

from cutcard_server.engine import facts
from tests.simulation.ledger import REFEREE, key_of, offers, require, require_whole

UNCOUNTED = ("create", "join", "tables", "look", "ledger", "hint", "record", "pledge")
RETRY_WINDOW = 64
# A pattern that starts with its characters is searched for far faster than one that starts with a word boundary.
_CARD = re.compile(r"[2-9TJQKA][cdhs]\b(?<!\w..)")
_KEY = re.compile(r"[0-9a-f]{32,}")


def cards_in(value):
    """Whatever looks like a card, in any field or sentence."""
    return set(_CARD.findall(repr(value)))


def is_counted(command):
    """Whether its id protects it from being applied twice. A revealed cut has none, and needs none."""
    return command["type"] not in UNCOUNTED and "id" in command


class Oracles:
    def __init__(self, ledger):
        self.ledger = ledger
        self.may_apply = Counter()
        """For each key, the commands that its players have sent, less those that they were told had been refused."""
        self._tokens = set()
        self._offers = defaultdict(list)
        self._first_replies = {}
        self._records_asked_from_a_place = set()
        self._states_judged = {}

    def offered(self, key, command):
        """A command reaches the dealer."""
        self._tokens.add(command.get("new_token"))
        if command["type"] == "record" and self.ledger.holds(key):
            self._records_asked_from_a_place.add((key, command["id"]))
        if is_counted(command) and command not in (offers := self._offers[key, command["id"]]):
            offers.append(command)

    def told(self, key, frame, command, superseded):
        """A frame leaves for the connection that holds `key`. Returns the key that it holds afterwards."""
        own = {command.get("token"), command.get("new_token")} if command else set()
        for word in set(_KEY.findall(repr(frame))) - own:
            require(word not in self._tokens and word not in self.ledger.secrets, "Secret", "a key is in", frame)
        if command is None:
            require(key, "Secret", "a connection without a place got", frame)
            code, _, since = self.ledger.places[key]
            self._moment(code, frame["seq"])
            self._event(code, self.ledger.place_at(key, frame["seq"]), since, frame)
            return key
        require(frame.get("id") == command.get("id"), "Once", command, "was answered by", frame)
        if frame["type"] == "error":
            self._refusal(key, frame, command, superseded)
        elif command["type"] in ("create", "join"):
            key = key_of(frame["token"])
            # It may have been taken away again in the same commit.
            held = key in self.ledger.places and self._moment(frame["table"], frame["seq"]).keys.get(frame["place"])
            require(held == key, "Kept", "a place was given before it was stored:", frame)
            self._view(frame["table"], frame["place"], frame["seq"], frame["view"])
        elif command["type"] == "look":
            self._view(self.ledger.places[key][0], self.ledger.place_at(key, frame["seq"]), frame["seq"], frame["view"])
        elif command["type"] == "record":
            self._record(key, command, frame)
        elif command["type"] == "ledger":
            self._nets(self.ledger.places[key][0], frame)
            require(("files" in frame) == command.get("csv", False), "Kept", command, "was answered by", frame)
        elif command["type"] == "hint":
            require(cards_in(frame) <= self._seen_in_the_round(key, frame["seq"]), "Secret", "a hint tells", frame)
        elif command["type"] in ("tables", "pledge"):
            require(not cards_in(frame), "Secret", frame)
        elif command["type"] == "cut":
            require(command["cut"] in self.ledger.cuts, "Kept", command, "was acknowledged before it was stored")
        else:
            self._receipt(key, frame, command)
        return key

    def _moment(self, code, seq):
        moments = self.ledger.tables[code]
        require(seq < len(moments), "Kept", "a client was told of seq", seq, "of", code, "before it was stored")
        return moments[seq]

    def _seen_in_the_round(self, key, seq):
        """The cards that this key's player has had in sight since the last gather, at any place."""
        code, seen = self.ledger.places[key][0], set()
        for at in range(seq, 0, -1):
            if isinstance((moment := self._moment(code, at)).fact, facts.Gathered):
                break
            seen.update(*map(moment.seen, self._places_of(key, at)))
        return seen

    def _nets(self, code, reply):
        require(not cards_in(reply), "Secret", reply)
        if "files" in reply:
            written = [(row["id"], int(row["net"])) for row in csv.DictReader(reply["files"]["ledger"].splitlines())]
            require(written == [(row["id"], row["net"]) for row in reply["players"]], "Kept", "the file of", reply)
        if "pots" in msgspec.json.decode(self._moment(code, reply["seq"]).play.public):
            require(sum(row["net"] for row in reply["players"]) == 0, "Whole", "the nets do not add up in", reply)

    def _view(self, code, place, seq, view):
        self._piles(code, place, seq, view["piles"])
        self._state(self._moment(code, seq), place, view.get("state"))
        moment = self._moment(code, seq)
        if cards := cards_in(view["call"]) - (moment.codes(moment.shown) if moment.play else set()):
            key, moments = moment.keys.get(place), self.ledger.tables[code][: seq + 1]
            seen = (each.seen(place if each.keys.get(place) == key else None) for each in reversed(moments))
            require(any(cards <= each for each in seen), "Secret", "place", place, "is told", view["call"])

    def _state(self, moment, place, state):
        """A game's state. Only the seat to act learns what it may do, and the rest names only cards that all saw."""
        play = moment.play
        require((state is None) == (play is None), "Kept", state, "was stored as", play)
        if play is None:
            return
        public = dict(state)
        own = [public.pop("legal"), public.pop("default"), public.pop("prompt", "")]
        chosen = play.at_once[place].action if place in play.at_once else None
        require(public.pop("chosen", None) == msgspec.to_builtins(chosen), "Secret", place, "got a choice in", state)
        if turn := offers(play).get(place):
            require(own == msgspec.to_builtins([turn.legal, turn.default, turn.prompt]), "Kept", own, "was", turn)
            if isinstance(moment.fact, facts.StateChanged):  # Later, a card has left before the next state comes.
                hand = moment.codes(moment.piles[f"hand:{place}"])
                require(cards_in(own) <= hand, "Secret", "seat", place, "holds", hand, "and was offered", own)
        else:
            require(not any(own), "Secret", "place", place, "was told what seat", play.to_act, "may do:", own)
        require(cards_in(public) <= moment.codes(moment.public), "Secret", "a card never shown is in", public)
        may_be_replaced = {*play.absent, *play.timed_out}.difference(play.stand_ins)
        require(may_be_replaced.issuperset(public.pop("replaceable", ())), "Kept", state, "was stored as", play)
        unless_empty = msgspec.structs.asdict(play.readiness) | {
            "stand_ins": play.stand_ins,
            "paused": play.paused,
            "last_hand": play.finishing and play.to_act is not None,
            "next_options": play.next_options,
            "tournament": play.tournament and msgspec.to_builtins(play.tournament.shown),
            "display": play.display and msgspec.json.decode(msgspec.json.encode(play.display)),
            "choosing": list(offers(play)) if play.at_once else [],
            "winners": play.winners,
            "reading_ms": play.reading_ms,
            "seats_open": play.to_act is None and (play.winners or not play.hand) and not play.readiness.over and True,
            "bank_s": not play.called_turn_s and play.bank_s,
            "declined": play.declined,
            "holding": [seat for seat in play.held if seat in play.readiness.readers],
        }
        stored = {name: value for name, value in unless_empty.items() if value}
        stored |= {"public": msgspec.json.decode(play.public), "to_act": place if turn else play.to_act}
        stored |= {name: getattr(play, name) for name in public.keys() - unless_empty.keys() - stored.keys()}
        require(public == stored, "Kept", public, "was stored as", stored)

    def _act(self, fact, place, event):
        if place == fact.by or (fact.for_referee and place == REFEREE):
            told = [event.get(name) for name in ("action", "amount", "cards", "choice", "data")]
            require(told == [*msgspec.structs.astuple(fact.action), fact.data], "Kept", event, "was stored as", fact)
        else:
            public = () if fact.for_referee else ("by", "action", "amount", "choice", "auto", "words")
            require(set(event) <= {"type", "seq", *public}, "Secret", "place", place, "was told", event)

    def _piles(self, code, place, seq, piles):
        moment = self._moment(code, seq)
        if piles != (right := moment.view(place)):
            require(cards_in(piles) <= moment.seen(place), "Secret", "place", place, "sees", piles, "not", right)
            require(sum(map(len, piles.values())) == len(moment.pack), "Whole", "place", place, "sees", piles)
            require(False, "Kept", "at", code, seq, "place", place, "sees", piles, "not", right)

    def _event(self, code, place, since, event):
        seq = event["seq"]
        moment = self._moment(code, seq)
        fact = moment.fact
        require(seq > since, "Secret", "place", place, "was told of the time before it came:", event)
        require(type(fact).__name__.lower() == event["type"].replace("_", ""), "Kept", event, "was stored as", fact)
        if event["type"] == "acted":
            self._act(fact, place, event)
        elif event["type"] == "state_changed":
            self._state(moment, place, event["state"])
        elif cards := cards_in(event):
            allowed = moment.seen(place) | self._moment(code, seq - 1).seen(place)
            if event["type"] == "cuts_called" and moment.play:  # Blackjack shows its discards again as they go back.
                allowed |= moment.codes(moment.shown)
            require(cards <= allowed, "Secret", "place", place, "was shown", sorted(cards - allowed), "in", event)
        if "text" in event:
            require(event["text"] == fact.text, "Kept", event, "was stored as", fact)
            listeners = getattr(fact, "to", None)
            require(not listeners or place in (fact.by, *listeners), "Secret", "place", place, "overheard", event)

    def _reads_as_its_place(self, key, command, reply):
        """A place that is lost while its record is read still gets that page, which ends before the loss."""
        code, *_ = self.ledger.places.get(key, [None])
        if code != command["table"]:
            return False
        in_time = (key, command["id"]) in self._records_asked_from_a_place
        return self.ledger.holds(key) or (in_time and self._places_of(key, reply["seq"]))

    def _record(self, key, command, reply):
        code, token = command["table"], command.get("token")
        if token:
            key = key_of(token)
        elif not self._reads_as_its_place(key, command, reply):
            key = None
        for entry in reply["entries"]:
            seq = entry["seq"]
            require(seq <= reply["seq"], "Secret", "a page that ends at", reply["seq"], "holds", entry)
            before = seq if entry["type"] in ("start", "end") else seq - 1
            places = self._places_of(key, before) if key else [None]
            require(places or entry["type"] == "end", "Secret", "a record goes on where its player was not:", entry)
            place = next(iter(places), None)
            if entry["type"] == "start":
                require(entry["place"] == place, "Secret", "a record begins at another's place:", entry)
                self._view(code, place, seq, entry["view"])
            elif entry["type"] == "proof":
                self._proof(self.ledger.tables[code], place, entry)
            elif entry["type"] != "end":
                self._event(code, place, 0, entry)

    def _places_of(self, key, seq):
        """The places that this key's player had at this seq."""
        ledger = self.ledger
        keys = self._moment(ledger.places[key][0], seq).keys
        return [place for place, each in keys.items() if each and ledger.players[each] == ledger.players[key]]

    def _proof(self, moments, place, proof):
        for shuffle in proof["shuffles"]:
            deck = moments[shuffle["seq"] - 1].piles["deck"]
            opened = {deck[each["index"]] for each in shuffle["openings"] if each["index"] < len(deck)}
            seen = set().union(*(moment.in_sight(place) for moment in moments[shuffle["seq"] : proof["seq"]]))
            require(opened <= seen, "Secret", "a proof opens", sorted(opened - seen), "to place", place)

    def _receipt(self, key, reply, command):
        seq = self.ledger.applied[key].get(command["id"])
        require(seq is not None, "Kept", command, "was acknowledged before it was stored")
        code, place = self.ledger.places[key][0], self.ledger.place_at(key, seq)
        first = self._first_replies.setdefault((key, command["id"]), reply)
        require(reply["seq"] == seq and reply == first, "Once", command, "applied at", seq, "got", first, "and", reply)
        if cards := cards_in(reply):
            # A move may be followed by the shuffle that it asked for.
            at = seq - (type(self._moment(code, seq).fact).__name__ == "Shuffled")
            allowed = self._moment(code, at).seen(place) | self._moment(code, at - 1).seen(place)
            require(cards <= allowed, "Secret", "place", place, "was shown", sorted(cards - allowed), "in", reply)

    def _refusal(self, key, error, command, superseded):
        if cards := cards_in(error) - cards_in(command):
            # An illegal action is answered with the legal ones. The hand may have been played on in the same commit.
            code, _, since = self.ledger.places[key]
            moments = (each for each in reversed(self.ledger.tables[code][since:]) if each.play)
            turns = ((each, seat) for each in moments for seat in offers(each.play) if each.keys.get(seat) == key)
            offered = error["code"] == "illegal_action" and any(cards <= each.seen(seat) for each, seat in turns)
            if not offered and error["code"] == "illegal_action" and command["action"] in ("show", "show_one"):
                seqs = range(len(self.ledger.tables[code]) - 1, since - 1, -1)
                ended = (seq for seq in seqs if self._moment(code, seq).play.to_act is None)
                offered = any(cards <= self._seen_in_the_round(key, seq) for seq in ended)
            require(offered, "Secret", command, "was refused with", error)
        if error["code"] in ("bad_token", "no_such_table") and "token" in command:
            require(not self.ledger.holds(key_of(command["token"])), "Kept", "a good token got", error)
        if not is_counted(command) or superseded or not self.ledger.holds(key):
            return
        # Two devices at one place can give one id to different commands, of which one is rightly refused.
        if command["id"] in self.ledger.applied[key] and len(self._offers[key, command["id"]]) == 1:
            remembered = list(self.ledger.applied[key])[-RETRY_WINDOW:]
            require(command["id"] not in remembered, "Once", command, "was applied, and got", error)

    def at_rest(self, dealer, settled, tables):
        """After each step. `settled` says that the dealer has nothing in hand that it has yet to commit."""
        for code, loaded in dealer.tables.by_code.items() if dealer else ():
            if settled:
                moments = self.ledger.tables[code]
                held = loaded.table.seq, loaded.table.piles, loaded.table.play
                kept = len(moments) - 1, moments[-1].piles, moments[-1].play
                require(held == kept, "Kept", "the dealer has", held, "and the store", kept)
            else:
                require_whole(loaded.table.piles, loaded.codes, "the dealer")
        for table, key in tables.items():
            self._piles(table.code, table.place, table.seq, table.view.piles)
            state, moment = table.view.state, self._moment(table.code, table.seq)
            judged = self._states_judged.get(table, (None, None))
            if state is not judged[0] or moment.play is not judged[1]:
                self._state(moment, table.place, msgspec.to_builtins(state))
                self._states_judged[table] = state, moment.play
            played, allowed = self.ledger.played[key], self.may_apply[key]
            require(played <= allowed, "Once", played, "commands were applied for", allowed, "sent and not refused")
