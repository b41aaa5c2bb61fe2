"""Reading the cards that people type."""

import random
import unicodedata

import pytest

from cutcard import Card, Deck, Pack, parse_cards, parsing


def codes(text):
    return " ".join(card.code for card in parse_cards(text))


@pytest.mark.parametrize(
    "text",
    [
        *["Ts", "ts", "TS", "10s", "0S", "ST", "s10", "♠T", "10♠", "10♤", "10♠\ufe0f", "♠\ufe0e10", "🂪"],
        *["ten of spades", "TEN Of Spade", "10 of ♠", "spades 10", "ten♠", "  10   s\n", "10\u00a0♠"],
    ],
)
def test_the_ten_of_spades_is_read_in_every_form(text):
    assert Card.parse(text).code == "Ts"


def test_outlined_symbols_and_the_emoji_heart_are_suits():
    assert codes("2♧ 2♢ 2♡ 2♤ 2❤\ufe0f") == "2c 2d 2h 2s 2h"


def test_whatever_is_printed_is_read_back():
    deck = Deck(Pack.of(jokers=2))
    for card in deck:
        assert {Card.parse(text) for text in (card.code, str(card), f"{card:short}", f"{card:symbol}")} == {card}
    assert parse_cards(repr(deck)) == deck


def test_the_unicode_card_block_is_read_as_unicode_names_it():
    read = set()
    for character in map(chr, range(0x1F0A0, 0x1F100)):
        name = unicodedata.name(character, "").removeprefix("PLAYING CARD ")
        if "KNIGHT" in name:
            with pytest.raises(ValueError, match="is a knight"):
                Card.parse(character)
        elif " OF " in name or name in ("BLACK JOKER", "RED JOKER"):
            assert Card.parse(character) == Card.parse(name)
            read.add(Card.parse(character))
        elif name != "WHITE JOKER":
            with pytest.raises(ValueError, match="is no card"):
                Card.parse(character)
    assert len(read) == 54


def test_jokers_are_read_by_number_or_colour():
    assert codes("x1, joker 1, Black Joker, X2, joker2, red joker, 🃟") == "X1 X1 X1 X2 X2 X2 X2"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1S", "ambiguous: write A for the ace, or 10"),
        ("♠1", "ambiguous: write A for the ace, or 10"),
        ("1 of spades", "ambiguous: write A for the ace, or 10"),
        ("J", "ambiguous: write a jack with its suit"),
        ("JK", "ambiguous: write a joker as X1 or X2"),
        ("joker", "ambiguous: there are two jokers"),
        ("knight of hearts", "is a knight"),
        ("Q", "rank without a suit"),
        ("queen of cups", "rank without a suit"),
        ("♠", "suit without a rank"),
        ("As Kd", "is 2 cards"),
        ("", "No card was given"),
        ("  ", "No card was given"),
        *[(text, "is no card") for text in ("11s", "X3", "Zz", "aces", "kings", "cats", "Asx", "\ud800s")],
    ],
)
def test_an_error_says_why_the_text_is_not_one_card(text, cause):
    with pytest.raises(ValueError, match=cause):
        Card.parse(text)


@pytest.mark.parametrize("read", [Card.parse, parse_cards])
@pytest.mark.parametrize("value", [None, 10, b"As", ["A", "s"]])
def test_only_text_is_read(read, value):
    with pytest.raises(TypeError, match="from text"):
        read(value)


@pytest.mark.parametrize("read", [Card.parse, parse_cards])
def test_huge_text_is_refused_unread(read):
    with pytest.raises(ValueError, match="too long") as refusal:
        read("As " * 1_000_000)
    assert len(str(refusal.value)) < 100


def test_an_error_repeats_little_and_escapes_it():
    with pytest.raises(ValueError) as refusal:
        Card.parse("\x1b(2J" + "z" * 150)
    assert str(refusal.value).startswith(r"'\x1b(2J" + "z" * 16 + "'... is no card")


@pytest.mark.parametrize(
    "line",
    [
        "Ts Qh",
        "10♠, Q♥",
        "ten of spades queen of hearts",
        "10 s q h",
        "♠ 10 ♥ Q",
        "TsQh",
        "10♠Q♥",
        "🂪🂽",
        "ts;\nqh,",
    ],
)
def test_a_line_gives_its_cards_in_order(line):
    assert codes(line) == "Ts Qh"


def test_a_blank_line_has_no_cards():
    assert parse_cards(" ") == []


def test_a_line_is_refused_at_its_first_bad_word():
    with pytest.raises(ValueError, match=r"^'Zz' is no card"):
        parse_cards("As Zz Yy")


def test_a_comma_keeps_a_rank_and_a_suit_apart():
    with pytest.raises(ValueError, match="rank without a suit"):
        parse_cards("10, s")


def test_the_largest_pack_fits_on_a_line_in_words():
    assert len(parse_cards("queen of diamonds, " * 1080)) == 1080


def test_noise_is_a_card_or_a_printable_value_error():
    rng = random.Random(1)
    pieces = [*"10 29TJQKAXcdhs,♠♡İß🂬🂡\0\ud800\ufe0f", " of ", "joker", "ten"]
    for _ in range(3000):
        text = "".join(rng.choices(pieces, k=rng.randrange(6)))
        try:
            assert isinstance(Card.parse(text), Card)
        except ValueError as refusal:
            assert str(refusal).isprintable(), ascii(text)


def test_no_spelling_begins_with_the_words_of_another():
    for words in map(str.split, parsing._CODES):
        assert not any(" ".join(words[:used]) in parsing._CODES for used in range(1, len(words)))
