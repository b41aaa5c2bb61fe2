"""`check_game` with games that offer sets of cards, and that refuse some of what they offer."""

import pytest

from cutcard.errors import IllegalAction
from cutcard.turns import Action, Legal
from cutcard_server.games import codes_of
from cutcard_server.testing import check_game
from tests.support.laying_game import Laying, Showing


class StubbornBot(Laying, kw_only=True):
    @staticmethod
    def bot(turn):
        return Action.of("lay", cards="Kh Kd")


class OffersTheOthersCards(Laying, kw_only=True):
    def legal(self, felt):
        return [Legal("pass"), Legal("lay", sets=[codes_of(felt.cards("hand:1")[:2])])]


class NamesACard(Laying, kw_only=True):
    def refusal(self, felt):
        return f"the {felt.cards('hand:1')[0]:symbol} would beat that"


class NamesACardOutOfTurn(Showing, kw_only=True):
    refusal = NamesACard.refusal


class HintsAtCards(Laying, kw_only=True):
    def refusal(self, felt):
        return f"the other hand is worth {sum(ord(card.code[0]) for card in felt.cards('hand:1'))}"


class RefusesItsDefault(Laying, kw_only=True):
    def act(self, felt, action):
        raise IllegalAction("never")


class DefaultGoesWrong(Laying, kw_only=True):
    def default(self, felt, legal):
        return Action("fly" if self.turns else "pass")


@pytest.mark.parametrize("game", [Laying, Showing, StubbornBot])
def test_a_game_may_refuse_what_it_offers(game):
    assert check_game(game, hands=12).turns == 13 * 3


@pytest.mark.parametrize(
    ("game", "fault"),
    [
        (OffersTheOthersCards, "`state_changed` names .. .., unseen by seat 0"),
        (NamesACard, "a refusal names .., unseen by seat 0"),
        (NamesACardOutOfTurn, "a refusal names .., unseen by seat 0"),
        (HintsAtCards, "a refusal depends on cards unseen by seat 0"),
        (RefusesItsDefault, "`act` refuses the default"),
    ],
)
def test_a_fault_in_sets_or_refusals_is_found(game, fault):
    with pytest.raises(AssertionError, match=fault):
        check_game(game, hands=30)


def test_an_illegal_default_is_not_taken_for_a_refusal():
    with pytest.raises(IllegalAction, match="fly"):
        check_game(DefaultGoesWrong)
