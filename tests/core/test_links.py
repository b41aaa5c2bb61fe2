"""Invite links as they arrive from a chat or a mail."""

import pytest

from cutcard.links import Link, parse_link

TOKEN = "c4a1e0b7d2f94c63a8e15b70"


@pytest.mark.parametrize("server", ["cards.example", "[::1]:8765"])
@pytest.mark.parametrize(
    "shape", ["{}.", "{})", "({}).", "<{}>,", "[{}]", "“{}”", "{}!\n", "{}?utm_source=chat", "{}&fbclid=a1"]
)
def test_what_a_sentence_or_a_tracker_adds_is_ignored(server, shape):
    for token in (None, TOKEN):
        link = Link(f"ws://{server}", "K7QM2XWD", token)
        assert parse_link(shape.format(link)) == link


def test_a_query_may_come_before_the_token_and_a_bare_code_may_end_a_sentence():
    assert parse_link(f"http://a.example/t/K7QM2XWD?utm=x#{TOKEN}") == Link("ws://a.example", "K7QM2XWD", TOKEN)
    assert parse_link("http://a.example/t/K7QM2XWD%29").table == parse_link("(k7qm 2xwd).").table == "K7QM2XWD"


def test_any_token_and_an_ipv6_address_survive():
    link = Link("ws://[::1]", "K7QM2XWD", "a token? (of my own & odd).")
    assert parse_link(str(link)) == link
    assert parse_link("[::1]") == Link("ws://[::1]")
