"""Orderly and Moving: a game takes only legal turns, cuts no clock short, never stops, and waits only for people."""

import asyncio

from cutcard.limits import Limits
from cutcard_server.dealer.maintenance import RECONNECT_S
from cutcard_server.dealer.turn_timers import RETRY_S, DueTimer
from cutcard_server.engine import facts
from cutcard_server.quota.scheduler import RECHECK_S
from tests.simulation.ledger import offers, require

SLACK_S = 0.2
"""The dealer reads its clock once for a batch of commands, and the store may then take this long over them."""

FIRST_PAUSE_S = 1.5


def allows(legal, action):
    """Whether a complete action is within the list, by protocol.md's words."""
    bounds = next((each for each in legal if each.action == action.action), None)
    if bounds is None:
        return False
    amounts = [None] if bounds.min is None else range(bounds.min, (bounds.max or bounds.min) + 1, bounds.step)
    cards, offered = action.cards or [], bounds.cards or []
    return (
        (action.amount is None) == (bounds.min is None)
        and action.amount in amounts
        and action.choice in (bounds.choices or [None])
        and len(cards) == (bounds.count if offered else 0)
        and all(cards.count(card) <= offered.count(card) for card in cards)
    )


def _now():
    return asyncio.get_running_loop().time()


class Umpire:
    def __init__(self, tally):
        self._tally = tally
        self._reconnects = {}
        self._games, self._turn_began, self._waiting, self._held_until = {}, {}, {}, {}
        self._called_in = {}
        """For each table, the turn in which the pause before a hand ended with a call for cuts."""
        self._players, self._dealt_to = {}, {}
        """For each table, the key of the player in each place: now, and when the hand began."""

    def opened(self, table):
        self._games[table["code"]] = table["game"], table["options"]
        self._turn_began[table["code"]] = _now()
        self._players[table["code"]] = {
            place: each["player_key"] or each["key"] for place, each in table["members"].items()
        }

    def restarted(self):
        """Every clock and pause starts again."""
        self._turn_began = dict.fromkeys(self._turn_began, _now())

    def stored(self, code, before, after, receipt):
        """One event has been stored, with the `Moment`s around it. Without a receipt, the dealer did it unasked."""
        fact, play, (game, options) = after.fact, before.play, self._games[code]
        if isinstance(fact, facts.Reseated):
            moved = dict(enumerate(fact.seats))
            self._players[code] = {moved.get(place, place): key for place, key in self._players[code].items()}
            self._tally["seats changed"] += 1
        elif not game:
            self._tally["act for a referee"] += isinstance(fact, facts.Acted)
        elif isinstance(fact, facts.Acted):
            self._acted(code, fact, play, before.keys.get(fact.by), receipt)
        elif isinstance(fact, facts.Joined) and fact.place < len(play.chips):
            in_hand = play.to_act is not None and fact.place in play.playing
            inherits = in_hand or after.piles[f"hand:{fact.place}"]
            self._players[code][fact.place] = fact.identity
            returns = in_hand and not fact.bot and self._dealt_to[code][fact.place] == fact.identity
            require(fact.bot or returns or not inherits, "Secret", "a newcomer was given the hand of seat", fact.place)
            self._tally["back in mid-hand"] += returns
            self._tally["bot sits down"] += fact.bot
        elif isinstance(fact, facts.CutsCalled) and play.to_act is None:
            self._waited(code, _pause_s(play, options))
            self._called_in[code] = play.turn
        elif isinstance(fact, facts.OptionsChanged):
            self._games[code] = game, fact.options
            self._tally["options changed"] += 1
        elif isinstance(fact, facts.Left):
            at_stake = play.stake and play.to_act is not None and fact.place in play.playing
            require(not (fact.kicked and at_stake), "Orderly", "a seat was kicked out of a pot in", play)
            self._tally["kicked from a game" if fact.kicked else "left a game"] += 1
        elif isinstance(fact, facts.Announced):
            self._tally["bot stands in"] += "standing in" in fact.text
            self._tally["tournament won"] += "wins the tournament" in fact.text
            self._tally["rebuy"] += "rebuy" in fact.text
            self._tally["straddle asked for"] += "will straddle" in fact.text
            self._tally["straddle posted"] += "posts the straddle" in fact.text
        elif isinstance(fact, facts.Moved) and any(each.source == "muck" for each in fact.card_moves):
            self._shown_from_the_muck(code, fact, play, after, receipt)
        elif isinstance(fact, facts.StateChanged):
            now = fact.play
            require(not now.stopped, "Moving", game, "stopped:", now.stopped)
            require(now.turn - play.turn in (0, 1) and min(now.chips) >= 0, "Orderly", play, "became", now)
            most_s = options["time_bank_s"] if options["clock_s"] and now.to_act is not None and not now.at_once else 0
            require(0 <= now.bank_s <= most_s, "Orderly", "a time bank holds", now.bank_s, "s of", most_s)
            self._tally["time bank used"] += sum(now.banks_used.values()) > sum(play.banks_used.values())
            if now.hand != play.hand:
                require(play.to_act is None, "Orderly", "a hand began during another")
                require(not (play.paused or play.finishing or play.notice_s), "Orderly", "a hand began in", play)
                self._dealt_to[code] = self._players[code].copy()
                ready = set(before.keys) - set(() if play.tournament and play.hand else _left_out(play))
                require(ready.issuperset(now.playing), "Orderly", now.playing, "were dealt in, of", ready)
                if self._called_in.get(code) != play.turn:
                    self._waited(code, _pause_s(play, options))
                self._tally["hand sat out"] += bool(play.sitting_out)
            if play.notice_s and not now.notice_s:
                self._waited(code, play.notice_s)
                self._tally["notice given"] += 1
            if now.turn != play.turn:
                self._turn_began[code] = _now()
                self._tally[f"{game} hand"] += now.to_act is None

    def _shown_from_the_muck(self, code, fact, play, after, receipt):
        """Cards come back only after the hand, face up, and at the word of the player who was dealt into that seat."""
        ((card_move,), seat) = fact.card_moves, receipt and receipt.place
        is_own = card_move.target == f"hand:{seat}" and self._dealt_to[code].get(seat) == self._players[code][seat]
        require(
            is_own and play.to_act is None and after.up.issuperset(card_move.cards), "Secret", fact, "came in", play
        )
        self._tally["shown from the muck"] += 1

    def _acted(self, code, fact, play, key, receipt):
        turn = play.at_once.get(fact.by) or offers(play).get(fact.by)
        require(turn and allows(turn.legal, fact.action), "Orderly", fact, "was taken in", play)
        if turn.action:
            require((fact.action, fact.auto) == (turn.action, turn.auto), "Orderly", fact, "was chosen as", turn)
            self._tally["turn taken at once"] += 1
            return
        if receipt:
            sits_out = play.tournament and fact.action == turn.default
            require(
                receipt.place == fact.by and (sits_out or not fact.auto), "Orderly", fact, "was sent by", receipt.place
            )
            return
        require(not play.paused, "Orderly", fact, "was taken during a pause")
        if key == b"" or fact.by in _bots_stand_in(play):
            self._tally["bot's turn"] += 1
        else:
            require(fact.auto and fact.action == turn.default, "Orderly", fact, "is not the default")
            self._tally["clock's turn" if key else "leaver's turn"] += 1
            if key and _has_the_clock(play, fact.by):
                self._waited(code, _clock_s(play, self._games[code][1]) or float("inf"))

    def _waited(self, code, seconds):
        waited = _now() - self._turn_began[code]
        require(waited >= seconds - SLACK_S, "Orderly", code, "went on after", waited, "s of", seconds)

    def at_rest(self, dealer, settled):
        """What is the dealer's to do is done in time. A table that was empty, or is read again, waits anew."""
        now, waiting = _now(), {}
        self._reconnects = {loaded: self._reconnect(loaded, now) for loaded in dealer.tables.by_code.values()}
        for code, loaded in dealer.tables.by_code.items():
            table = loaded.table
            if (
                table.play
                and loaded.sessions
                and not dealer.transaction.store_is_failing
                and (wait := _dealers_wait_s(loaded)) is not None
            ):
                was, turn, since = self._waiting.get(code, (None, None, None))
                since = since if was is table and turn == (table.play.turn, wait) else now
                waiting[code] = table, (table.play.turn, wait), since
                if not settled:
                    continue
                ends, _, first_turn = self._reconnects[loaded]
                if table.play.turn != first_turn or table.play.to_act is None:
                    ends = loaded.loaded_at + RECONNECT_S
                late = now - max(since, ends) - wait
                require(late < RETRY_S + SLACK_S, "Moving", code, "has stalled in", table.play)
                # Talk at the table would soon make up for a clock that nobody set, and so hide it.
                set_in_time = loaded.due is not None and loaded.due > now - SLACK_S
                if _is_held_by_a_limit(dealer, loaded):
                    self._held_until[code] = now + RECHECK_S + SLACK_S
                is_set = set_in_time or loaded in dealer.timers.dirty or now < self._held_until.get(code, 0)
                require(is_set, "Moving", code, "has no clock running in", table.play)
        self._waiting = waiting

    def _reconnect(self, loaded, now):
        """The time to come back stops at an empty table, but only for a turn that began within it.

        Returns when it ends, since when the table is empty, and that turn.
        """
        ends, empty_since, turn = self._reconnects.get(loaded, (loaded.loaded_at + RECONNECT_S, None, None))
        if loaded.table.play and now < loaded.loaded_at + RECONNECT_S + SLACK_S:
            turn = loaded.table.play.turn
        if empty_since is not None and empty_since < ends:
            ends += now - empty_since
        return ends, None if loaded.sessions else now, turn


def _is_held_by_a_limit(dealer, loaded):
    """A timer that is due waits, as commands do, while its address has stored too much or has output unread."""
    scheduler = dealer._scheduler
    timers = (work for work in scheduler._waiting if isinstance(work, DueTimer) and work.loaded is loaded)
    return any(scheduler.must_wait(timer, dealer.now) for timer in timers)


def _bots_stand_in(play):
    return [] if play.stake else play.stand_ins


def _left_out(play):
    return [seat for seat in play.sitting_out if seat not in _bots_stand_in(play)]


def _clock_s(play, options):
    called = play.stake and play.to_act in (*play.leaving, *play.stand_ins)
    return min(options["clock_s"] or play.called_s, play.called_s) if called else options["clock_s"] + play.bank_s


def _has_the_clock(play, seat):
    """Whether the person in a seat whose turn it is is waited for."""
    folded_at_once = [*play.absent, *play.sitting_out] if play.tournament else []
    return seat not in (*_bots_stand_in(play), *play.timed_out, *folded_at_once)


def _pause_s(play, options):
    if set(play.held) & set(play.readiness.readers):
        return Limits().hold_s
    if (play.held or play.skipped) and not play.readiness.readers:
        return 0
    if play.held:
        return options["pause_s"]
    return _and_reading(play, options["pause_s"]) if play.hand else min(options["pause_s"], FIRST_PAUSE_S)


def _and_reading(play, seconds):
    return seconds and seconds + play.reading_ms / 1000


def _dealers_wait_s(loaded):
    """How long the dealer may wait before it goes on by itself, or None if it is for people to act."""
    play, members, options = loaded.table.play, loaded.table.members, loaded.table.options
    if loaded.awaits_cuts:
        return Limits().cut_s
    if play.resume_s:
        return play.resume_s
    if play.paused or (play.finishing and play.to_act is None):
        return None
    if play.to_act is not None:
        people = all(seat in members and not members[seat].bot and _has_the_clock(play, seat) for seat in offers(play))
        return _and_reading(play, _clock_s(play, options)) or None if people else _and_reading(play, options["bot_s"])
    if play.leaving:  # A seat that is free to go has a last look first.
        return None
    if play.notice_s:
        return play.notice_s
    if play.tournament and play.hand:
        return _pause_s(play, options) if sum(map(bool, play.chips)) > 1 else None
    # Bots play on for those who stepped away only while a person in a seat is present.
    present = any(seat < len(play.chips) and not each.bot and each.away_since is None for seat, each in members.items())
    ready = [
        seat
        for seat, chips in enumerate(play.chips)
        if seat in members and seat not in (_left_out(play) if present else play.sitting_out)
        if members[seat].bot
        or seat in _bots_stand_in(play)
        or (seat in loaded.sessions and members[seat].away_since is None)
        if members[seat].bot or options["top_up"] or max(chips, play.rebuy_amounts.get(seat, 0)) >= play.stake
    ]
    return _pause_s(play, options) if len(ready) >= play.fewest else None
