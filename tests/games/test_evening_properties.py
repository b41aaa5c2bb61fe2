"""Random evenings of joins, leaves, kicks, stand-ins, rebuys, option changes, pauses and restarts.

`CUTCARD_TEST_EVENINGS=500` gives the long run.
"""

import os
from collections import Counter

import msgspec
import pytest
from msgspec.structs import replace

from cutcard.errors import Refusal
from cutcard_server.engine import facts, visibility
from cutcard_server.engine.play import ledger, runner, stacks, tournament
from cutcard_server.engine.players import Players
from cutcard_server.engine.rules import game_seats, joining
from cutcard_server.journal import entries
from tests.support.game_commands import random_evening, random_hosting
from tests.support.game_top import TIME_IS_UP, GameTop
from tests.support.tabletop import CODE, PUBLIC, Action, naming

EVENINGS = int(os.environ.get("CUTCARD_TEST_EVENINGS", "5"))
STEPS = 200
KINDS = ("holdem", "tournament", "blackjack")
SECRETS = [f"the secret of player number {number}" for number in range(7)]
MARK_ABSENCES = Action(None, {"type": "mark absences"})


class Evening(GameTop):
    """A few people come and go again and again. Every fourth table remembers so few that it forgets some."""

    def __init__(self, seed, kind):
        self.kind = kind
        self.limits = replace(self.limits, players=4 if seed % 4 == 3 else 500)
        super().__init__(seed, "blackjack" if kind == "blackjack" else "holdem")

    def _create(self):
        create = random_evening(self._rng, self.game, tournament=self.kind == "tournament")
        create["options"]["clock_s"] = 30
        return {"type": "create", "name": "ada"} | create

    def choose(self):
        rng, table = self._rng, self.table
        if any(self.context.stays_away(table, member) for member in game_seats.unmarked_absences(table)):
            return MARK_ABSENCES
        if table.host is not None and rng.random() < 0.08:
            view = visibility.view(table, table.host)
            somebody = rng.choice(view.people).place
            kick = {"type": "kick", "seat" if somebody < 100 else "watcher": somebody, "ban": rng.random() < 0.2}
            stand_ins = [{"type": "bot", "seat": seat} for seat in view.state.replaceable]
            return Action(table.host, rng.choice([random_hosting(rng, view), kick, *stand_ins * 3]))
        _, message = action = super().choose()
        if message and message["type"] == "join":
            message |= rng.choice([{"player": rng.choice(SECRETS)}] * 4 + [{}])
            message |= rng.choice([{}, {}, {"buy_in": rng.choice([10, 60, 400])}])
        return action

    def decide(self, action):
        return game_seats.mark_absences(self.table, self.context) if action == MARK_ABSENCES else super().decide(action)

    def look(self, viewer):
        """The checks read the table, so no frames are kept."""

    def _send(self, viewer, message):
        pass

    async def restart(self, *, snapshot):
        recovered, _ = await entries.recover(await self.stored(snapshot=snapshot), CODE)
        assert recovered == self.table, "the stored table differs"
        self.table = recovered


class Accountant:
    """Follows each player's net from the hands that it was dealt, with no help from the ledger."""

    def __init__(self):
        self.dealt_to, self.nets, self.settled_hand = {}, Counter(), 0

    def check(self, top):
        table, play = top.table, top.table.play
        if play.hand > self.settled_hand and not self.dealt_to:
            self.dealt_to = {seat: table.player_numbers[table.members[seat].identity] for seat in play.playing}
        if play.hand > self.settled_hand and play.to_act is None:
            self.nets.update({player: play.winnings[seat] for seat, player in self.dealt_to.items()})
            self.dealt_to, self.settled_hand = {}, play.hand
        rows = ledger.rows(table)
        assert sum(row.net for row in rows) == sum(self.nets.values()), "chips were made or lost"
        assert top.game != "holdem" or sum(self.nets.values()) == 0, "chips were made or lost"
        for row in rows:
            assert row.net == self.nets[row.player], "chips changed owner"
            assert row.chips >= 0
        assert len({row.name for row in rows if row.bought_in}) == len([row for row in rows if row.bought_in])
        if top.game == "holdem":
            off_the_table = sum(player.chips for player in table.players.values())
            in_the_pot = msgspec.json.decode(play.public)["pot"] if play.to_act is not None else 0
            bought = sum(player.bought_in for player in table.players.values())
            assert sum(play.chips) + in_the_pot + off_the_table == bought, "chips were made or lost"

    def check_cards(self, top, holders):
        """`holders` has the player to whom each seat's cards were last dealt."""
        table = top.table
        holders |= self.dealt_to
        for viewer in top.viewers():
            member = None if viewer == PUBLIC else table.members[viewer.place]
            for name, pile in () if member and member.bot else visibility.view(table, viewer.place).piles.items():
                if any(code and card not in table.up for code, card in zip(pile, table.piles[name], strict=True)):
                    own = member and name == f"hand:{member.place}"
                    assert own and holders[member.place] == table.player_numbers[member.identity], "another's cards"


def check_it_goes_on(top):
    """The game waits only for somebody who can do something about it."""
    table, play = top.table, top.table.play
    assert not play.stopped
    answer, funded = play.readiness, [seat for seat in table.seated_from(0) if play.chips[seat] >= play.stake]
    if runner.wait_s(table) is None and not (play.paused or answer.over):
        assert play.to_act is None and answer.needed, "the game has stalled"
        if play.tournament and play.hand:
            assert len(funded) < 2 and answer.needs_rebuy, "the game has stalled"
        else:
            assert (
                len(
                    [seat for seat in funded if table.members[seat].away_since is None and seat not in play.sitting_out]
                )
                < play.fewest
            ), "the game has stalled"
    if play.tournament and play.hand:
        standings = play.tournament.shown.standings
        assert [each.rank for each in standings] == sorted(each.rank for each in standings)
        assert len({each.name for each in standings}) == len(standings)
        if play.to_act is not None:
            assert not any(play.owners[seat] in group for seat in play.playing for group in play.tournament.out)
        assert not answer.over or (standings and standings[0].rank == 1), "the game has stalled without a winner"


async def play_evenings(kind, count):
    reached = Counter()
    for seed in range(count):
        with naming(seed):
            top, accountant, holders, after_the_end = Evening(seed, kind), Accountant(), {}, 0
            for step in range(STEPS):
                action = top.choose()
                decided = top.act(action)
                if not isinstance(decided, Refusal) and decided:
                    reached[action.message["type"] if action.message else "time"] += 1
                    reached.update(fact.text.split()[0] for fact in decided if isinstance(fact, facts.Announced))
                    accountant.check(top)
                    if action == TIME_IS_UP or any(isinstance(fact, facts.Joined) for fact in decided):
                        accountant.check_cards(top, holders)
                    check_it_goes_on(top)
                if step % 40 == 39:
                    await top.restart(snapshot=step % 80 == 79)
                if (after_the_end := after_the_end + top.table.play.readiness.over) > 20:
                    break
            reached["hands"] += top.table.play.hand
            reached["ended"] += top.table.play.readiness.over
    return reached


@pytest.mark.parametrize("kind", KINDS)
async def test_no_chip_is_made_or_lost_no_hand_is_seen_and_the_game_goes_on(kind):
    reached = await play_evenings(kind, EVENINGS * (5 if kind == "tournament" else 1))  # Tournaments end sooner.
    print(dict(reached))
    assert {"join", "leave", "kick", "bot", "configure", "act", "time"} <= set(+reached)


def forget_a_leavers_chips(monkeypatch):
    def update(players, number, real=Players.update, **fields):
        real(players, number, **({"chips": 0} if fields.keys() == {"chips"} else fields))

    monkeypatch.setattr(Players, "update", update)


def count_no_rebuys(monkeypatch):
    monkeypatch.setattr(Players, "buy_in", lambda players, number, chips: None)


def settle_a_leaver_in_mid_hand(monkeypatch):
    monkeypatch.setattr(stacks, "in_hand", lambda play, seat: False)


def give_a_leavers_hand_to_anyone(monkeypatch):
    monkeypatch.setattr(joining, "in_hand", lambda play, seat: False)
    monkeypatch.setattr(game_seats, "muck_hand", lambda table, hand: [])


def never_end_a_tournament(monkeypatch):
    monkeypatch.setattr(tournament, "with_eliminations", lambda before, play, players, ended: (play, []))


@pytest.mark.parametrize(
    ("fault", "kind", "complaint"),
    [
        (forget_a_leavers_chips, "holdem", "made or lost"),
        (count_no_rebuys, "blackjack", "made or lost"),
        (settle_a_leaver_in_mid_hand, "holdem", "chips"),
        (give_a_leavers_hand_to_anyone, "holdem", "another's cards"),
        (never_end_a_tournament, "tournament", "stalled"),
    ],
)
async def test_the_property_catches_a_fault(fault, kind, complaint, monkeypatch):
    fault(monkeypatch)
    with pytest.raises(AssertionError, match=complaint):
        await play_evenings(kind, 100)
