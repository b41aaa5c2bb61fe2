"""Every public name of the last release still imports, and takes the arguments that it took."""

import inspect
import pkgutil
from importlib.metadata import entry_points
from pathlib import Path

import pytest

from cutcard import parse_cards
from cutcard_server.games import LocalTable

LINES = Path(__file__).with_name("names.txt").read_text(encoding="utf-8").splitlines()
RELEASED = [line for line in LINES if not line.startswith("#")]


def find(name):
    """What a name stands for, or None for a field that is only annotated."""
    try:
        return pkgutil.resolve_name(name)
    except AttributeError:
        owner, _, field = name.rpartition(".")
        if ":" in owner and field in inspect.get_annotations(pkgutil.resolve_name(owner)):
            return None
        raise


def check_arguments(released, today):
    """Make the shortest call, the longest by position and the longest by keyword."""
    named = [each for each in released.parameters.values() if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
    required = [each for each in named if each.default is each.empty]
    for given, by_position in [(required, True), (named, True), (named, False)]:
        positional = [
            each.name
            for each in given
            if each.kind is each.POSITIONAL_ONLY or (by_position and each.kind is each.POSITIONAL_OR_KEYWORD)
        ]
        bound = today.bind(*positional, **{each.name: each.name for each in given if each.name not in positional})
        for each in given:
            assert bound.arguments.get(each.name, each.name) == each.name, f"{each.name} has moved"
    variadic = {each.kind for each in released.parameters.values() if each not in named}
    assert variadic <= {each.kind for each in today.parameters.values()}


@pytest.mark.parametrize("module", sorted({line.partition(":")[0] for line in RELEASED}))
def test_each_name_imports_and_takes_its_released_arguments(module):
    broken = []
    for line in (line for line in RELEASED if line.startswith(f"{module}:")):
        name, _, arguments = line.removesuffix(")").partition("(")
        try:
            found = find(name)
            if line.endswith(")"):
                check_arguments(inspect.signature(eval(f"lambda {arguments}: None")), inspect.signature(found))
        except (ImportError, AttributeError, TypeError, AssertionError) as error:
            broken.append(f"{line}: {error}")
    assert broken == []


@pytest.mark.parametrize(
    "changed",
    [lambda a, *, c=0: None, lambda a, b, *, c=0: None, lambda b, a=0, *, c=0: None, lambda a, *, b=0, c=0: None],
    ids=["removed", "required", "moved", "keyword only"],
)
def test_the_check_notices_an_argument_that_is(changed):
    with pytest.raises((TypeError, AssertionError)):
        check_arguments(inspect.signature(lambda a, b=0, *, c=0: None), inspect.signature(changed))


async def test_the_attributes_that_only_instances_have_are_there(venue):
    (table,) = await venue.tables(1)
    await table.deal(1)
    await table.gather()
    (verdict,) = await table.verify()
    local = LocalTable("holdem", 2)
    for instance, attributes in [
        (table, "code token place seat link seat_link"),
        (table.view, "piles shown notes people host button round fresh undo_waiting referee game options state root"),
        (table.view, "seats pack decks jokers listed practice audit custom"),
        (verdict, "round status ok reasons"),
        (venue.server, "url"),
        (local, "game felt"),
        (local.felt, "stacked seats button chips"),
    ]:
        assert [name for name in attributes.split() if not hasattr(instance, name)] == []


def test_a_stacked_felt_deals_those_cards():
    table = LocalTable("holdem", 2)
    table.felt.stacked = cards = parse_cards("As Ks Qs Js")
    table.begin()
    assert {*table.felt.cards("hand:0"), *table.felt.cards("hand:1")} == set(cards)


def test_the_games_are_found_through_their_entry_point_group():
    found = {each.name: each for each in entry_points(group="cutcard.games")}
    assert all(found[name].load() for name in ("blackjack", "holdem", "pinochle"))
