"""The quick forms of the checks on what a game returns refuse exactly what the rules say."""

import sys

import pytest

from cutcard.display import Display, Label
from cutcard.errors import Refusal
from cutcard_server.engine.plugin import description, values
from cutcard_server.text import _NOT_TEXT


@pytest.mark.parametrize(
    ("number", "fits"), [(2**64 - 1, True), (2**64, False), (-(2**63), True), (-(2**63) - 1, False)]
)
def test_a_public_state_holds_just_the_integers_that_msgpack_can(number, fits):
    state = {"long text": "9" * 30, "inner": [{"number": number}]}
    for each in (state, {"number": number}):
        if fits:
            assert values.shared_map(values.json_map(each)) == each
        else:
            with pytest.raises((OverflowError, ValueError)):
                values.json_map(each)


@pytest.mark.parametrize("wrap", [lambda inner: [inner], lambda inner: {"a": inner}], ids=["lists", "maps"])
def test_a_public_state_nests_up_to_the_limit(wrap):
    inner = 0
    for _ in range(values.NESTING - 1):
        inner = wrap(inner)
    assert values.json_map({"a": inner, "b": []})
    with pytest.raises(ValueError, match="nest"):
        values.json_map({"a": wrap(inner)})


def test_chips_are_plain_integers_within_the_limit():
    assert [(type(each), each) for each in values.wholes((True, -3, 7))] == [(int, 1), (int, -3), (int, 7)]
    for bad in (2**53, -(2**53), 1.0, "1"):
        with pytest.raises((ValueError, TypeError)):
            values.wholes([1, bad])


def test_a_display_holds_no_forbidden_character_and_no_long_text():
    forbidden = _NOT_TEXT.findall("".join(map(chr, range(sys.maxunicode + 1))))
    assert "\n" in forbidden
    for text in [*forbidden, "x" * 2_001]:
        with pytest.raises(Refusal):
            description._check_texts(Display(labels=[Label(0, text)]))
    for text in ['a "quoted" \\ word', "10\N{NO-BREAK SPACE}♠", "x" * 2_000]:
        description._check_texts(Display(labels=[Label(0, text)]))
