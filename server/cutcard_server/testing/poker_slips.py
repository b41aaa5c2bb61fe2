"""Finds slips in a subclass of `Poker` that would play on as another game than its author meant."""

from typing import get_args, get_type_hints

from cutcard import Card, Pack
from cutcard_server.engine.plugin.registry import options_type
from cutcard_server.games.poker import Limit, Poker, PokerOptions


def check_poker(kind: type[Poker]) -> None:
    if not issubclass(options := options_type(kind), PokerOptions):
        raise AssertionError("the options of a game of poker extend `PokerOptions`")
    if kind.pack is not Poker.pack:
        raise AssertionError("the evaluator must know the pack: instead of the method, give `Evaluator(pack=...)`")
    own_limits = set(get_args(get_type_hints(options)["limit"])) - set(get_args(Limit))
    if (kind.most_to_bet is not Poker.most_to_bet) != bool(own_limits):
        raise AssertionError('`most_to_bet` and a name for its limit go together, as in `limit: Literal["spread"]`')
    cards = list(Pack.of(kind.evaluator.pack).cards)
    for board in (0, 3, 5):
        hand = cards[-kind.hole_cards :], cards[:board]
        if type(kind.evaluator.strength(*hand)) is not int:
            raise AssertionError("the evaluator's `strength` gives a whole number")
        match kind.evaluator.describe(*hand):
            case (str(), [Card(), *_]):
                pass
            case _:
                raise AssertionError("the evaluator's `describe` gives a name and a list of cards")
