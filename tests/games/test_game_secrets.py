"""Two tables of a game that differ only in cards hidden from a viewer tell it the same, until those cards show."""

import random
from collections import Counter
from typing import NamedTuple

import pytest
from msgspec.structs import replace

from cutcard.errors import Refusal
from cutcard_server.engine import facts, visibility
from cutcard_server.engine.rules import shuffles
from cutcard_server.games.blackjack.game import Blackjack
from cutcard_server.games.holdem import Holdem
from tests.support.game_commands import GAMES
from tests.support.game_top import GameTop
from tests.support.tabletop import Action, naming

SEEDS = range(200, 205)
STEPS = 50
TWINS = 5


class Step(NamedTuple):
    """An action at the first table, with how it left each viewer's count of frames and the cards that each had seen."""

    action: Action
    decided: object
    round: int
    told: dict
    seen: dict


def take(top, action):
    decided = top.act(action)
    for viewer in top.viewers():
        top.look(viewer)
    told = {viewer: len(frames) for viewer, frames in top.frames.items()}
    return Step(action, decided, top.table.round, told, {key: set(cards) for key, cards in top.seen.items()})


def given(decided):
    """The cards that an action named, as they left the hand."""
    if isinstance(decided, Refusal) or not (decided and isinstance(decided[0], facts.Acted)):
        return []
    moves = (card_move for fact in decided if isinstance(fact, facts.Moved) for card_move in fact.card_moves)
    return (
        next(card_move.cards for card_move in moves if card_move.source != card_move.target)
        if decided[0].action.cards
        else []
    )


def taken(decided):
    """What was done, its cards aside; or None if it was refused."""
    acts = None if isinstance(decided, Refusal) else [fact for fact in decided if isinstance(fact, facts.Acted)]
    return acts and [(fact.by, replace(fact.action, cards=None), fact.auto) for fact in acts]


def twin_tells_the_same(first, script, viewer, rng, met):
    """Replay the script, with the cards that the viewer had not seen by its end dealt in one another's places."""
    codes, round = first.table.codes, script[-1].round
    unseen = sorted(set(range(len(codes))) - script[-1].seen.get((viewer, round), set()))
    # With every card changed, the play soon differs; with few, it goes on for long.
    changed = rng.sample(unseen, min(len(unseen), rng.choice([len(codes), len(codes) // 4])))
    if passed := [card for card in given(script[-1].decided) if card in unseen]:
        changed = [passed[0], rng.choice([card for card in unseen if codes[card] != codes[passed[0]]])]
    swap = dict(zip(changed, changed[1:] + changed[:1], strict=True))

    def shuffled(table, *arguments, real=shuffles.shuffled):
        fact = real(table, *arguments)
        opens_the_round = table.fresh and table.round == round
        return replace(fact, deck=[swap.get(card, card) for card in fact.deck]) if opens_the_round else fact

    second = GameTop(first.seed, first.game)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shuffles, "shuffled", shuffled)
        for step in script:
            (place, message), differs = step.action, step.round == round and not second.table.fresh
            cards = [swap.get(card, card) if differs else card for card in given(step.decided)]
            if cards and message:
                message = message | {"cards": [codes[card] for card in cards]}
            decided = second.act(Action(place, message))
            if viewer in second.viewers():
                second.look(viewer)
            its_own = message and place == viewer.place and viewer in second.viewers()
            seen, named = second.seen[viewer, round], [given(decided), given(step.decided)]
            plainly_other = named[0] != named[1] and not seen.isdisjoint(named[0] + named[1])
            if not its_own and (taken(decided) != taken(step.decided) or plainly_other):
                return
            if seen != step.seen.get((viewer, round), set()):
                return
            frames = second.frames[viewer]
            assert frames == first.frames[viewer][: step.told.get(viewer, 0)], f"{viewer} can tell the tables apart"
            out = [name for name, pile in second.table.piles.items() if name != "deck" and set(pile) & set(swap)]
            met["steps with other cards in play"] += bool(differs and out and frames)
            met["other cards passed"] += named[0] != named[1]


def check(game):
    met = Counter()
    for seed in SEEDS:
        first, rng = GameTop(seed, game), random.Random(seed)
        with naming(seed):
            script = [take(first, first.choose()) for _ in range(STEPS)]
            ends = [at for at, step in enumerate(script) if isinstance(step.decided, list) and taken(step.decided)]
            passes = [at for at in ends if script[at].decided[0].action.action == "give"][:1]
            for end in [*passes, *rng.sample(ends, min(len(ends), TWINS))]:
                viewers = [viewer for viewer, told in script[end].told.items() if told > script[end - 1].told[viewer]]
                # Cards are seldom passed face down, so then every viewer is tried.
                for viewer in viewers if end in passes else [rng.choice(viewers)]:
                    twin_tells_the_same(first, script[: end + 1], viewer, rng, met)
    return met


@pytest.mark.parametrize("game", GAMES)
def test_tables_that_differ_in_hidden_cards_send_the_same_frames(game):
    met = check(game)
    assert met["steps with other cards in play"] >= 10
    assert met["other cards passed"] or game != "pinochle"


def everyone_is_told(field):
    def leak(monkeypatch):
        def state(play, public, real=visibility._public_state):
            return replace(real(play, public), **{field: getattr(play, field)})

        monkeypatch.setattr(visibility, "_public_state", state)

    return leak


def an_action_names_its_cards(monkeypatch):
    def tell_act(fact, *more, real=visibility._act_events):
        public, private = real(fact, *more)
        return private.get(fact.by, public), {}

    monkeypatch.setattr(visibility, "_act_events", tell_act)


def the_total_counts_the_hole_card(monkeypatch):
    def public(game, felt, real=Blackjack.public):
        return real(game, felt) | {"dealer_total": sum(min(card.rank, 10) for card in felt.cards("dealer"))}

    monkeypatch.setattr(Blackjack, "public", public)


def a_fold_says_how_high_the_hand_was(monkeypatch):
    def act(game, felt, action, real=Holdem.act):
        if action.action == "fold":
            felt.announce(f"had {max(felt.cards(f'hand:{game.to_act}')).rank_str} high", game.to_act)
        real(game, felt, action)

    monkeypatch.setattr(Holdem, "act", act)


@pytest.mark.parametrize(
    ("game", "leak"),
    [
        pytest.param("pinochle", everyone_is_told("legal"), id="legal"),
        pytest.param("pinochle", everyone_is_told("default"), id="default"),
        ("pinochle", an_action_names_its_cards),
        ("blackjack", the_total_counts_the_hole_card),
        ("holdem", a_fold_says_how_high_the_hand_was),
    ],
)
def test_the_property_catches_a_leak(game, leak, monkeypatch):
    leak(monkeypatch)
    with pytest.raises(AssertionError, match="can tell the tables apart"):
        check(game)
