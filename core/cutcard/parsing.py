"""Converts the cards that people type to wire codes, or raises an error that explains what is wrong."""

import re

MAX_CARD_CHARS = 200
"""The longest text for one card, stray spaces included."""

MAX_LINE_CHARS = 32_768
"""The longest line of cards: room for the largest pack, written out in words."""

ECHO_CHARS = 20
"""How much of a refused text an error repeats."""

_RANK_NAMES = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king", "ace")
_RANK_WORDS = dict(zip(_RANK_NAMES, "23456789TJQKA", strict=True)) | {"deuce": "2"}
_RANK_MARKS = {rank.lower(): rank for rank in "23456789TJQKA"} | {"10": "T", "0": "T"}
_RANKS = _RANK_MARKS | _RANK_WORDS

_SUIT_SYMBOLS = {"club": "♣♧", "diamond": "♦♢", "heart": "♥♡❤", "spade": "♠♤"}
_SUIT_LETTERS = "cdhs"
_SUITS = {
    spelling: name[0] for name, symbols in _SUIT_SYMBOLS.items() for spelling in (name, name + "s", name[0], *symbols)
}

# Unicode gives each suit a row of 16: a gap, the ace to the jack, a knight, the queen, the king.
_BLOCK_ROWS = {"s": 0x1F0A0, "h": 0x1F0B0, "d": 0x1F0C0, "c": 0x1F0D0}
_BLOCK_COLUMNS = dict(enumerate("A23456789TJ", start=1)) | {13: "Q", 14: "K"}
_KNIGHTS = {"knight", *(chr(row + 12) for row in _BLOCK_ROWS.values())}

_JOKERS = {
    "X1": ("x1", "joker1", "joker 1", "black joker", "\N{PLAYING CARD BLACK JOKER}"),
    "X2": ("x2", "joker2", "joker 2", "red joker", "\N{PLAYING CARD RED JOKER}", "\N{PLAYING CARD WHITE JOKER}"),
}


def _spellings() -> dict[str, str]:
    """Every way to write one card, in lower case with single spaces, and its code."""
    codes = {spelling: code for code, spellings in _JOKERS.items() for spelling in spellings}
    for suit, row in _BLOCK_ROWS.items():
        codes |= {chr(row + column): rank + suit for column, rank in _BLOCK_COLUMNS.items()}
    for rank_text, rank in _RANKS.items():
        for suit_text, suit in _SUITS.items():
            forms = [f"{rank_text} of {suit_text}", f"{rank_text} {suit_text}", f"{suit_text} {rank_text}"]
            # "aces" and "kings" are plurals, not spades.
            if not (rank_text in _RANK_WORDS and suit_text in _SUIT_LETTERS):
                forms += [rank_text + suit_text, suit_text + rank_text]
            codes |= dict.fromkeys(forms, rank + suit)
    return codes


_CODES = _spellings()
_LONGEST_SPELLING_WORDS = 3
_TEXT_SELECTOR, _EMOJI_SELECTOR = "\N{VARIATION SELECTOR-15}", "\N{VARIATION SELECTOR-16}"
_CLAUSE = re.compile(r"[^,;\[\]\s][^,;\[\]]*")
_RUN_PART = re.compile(r"[\U0001F0A0-\U0001F0FF]|10.|..?")
_ANY_SUIT = "|".join(_SUITS)
_RANK_ONE = re.compile(rf"1 ?(of )?({_ANY_SUIT})|({_ANY_SUIT}) ?1")


def echo(text: str) -> str:
    """The start of a refused text, quoted so that it is safe in a log or on a terminal."""
    return repr(text[:ECHO_CHARS]) + ("..." if len(text) > ECHO_CHARS else "")


def read_code(text: str) -> str:
    """The wire code of the one card that `text` names."""
    codes = read_codes(text, MAX_CARD_CHARS)
    if not codes:
        raise ValueError("No card was given: write a rank and a suit, such as Qh.")
    if len(codes) > 1:
        raise ValueError(f"{echo(text)} is {len(codes)} cards: give one.")
    return codes[0]


def read_codes(text: str, max_chars: int = MAX_LINE_CHARS) -> list[str]:
    """The wire codes of the cards that `text` names, in the order written."""
    if not isinstance(text, str):
        raise TypeError(f"Cards are read from text, not from {type(text).__name__}.")
    if len(text) > max_chars:
        raise ValueError(f"{echo(text)} is too long: the limit is {max_chars} characters.")
    codes: list[str] = []
    for clause in _CLAUSE.findall(text.replace(_TEXT_SELECTOR, "").replace(_EMOJI_SELECTOR, "")):
        words = clause.split()
        # Fast path: most clauses are one card. No spelling starts with the words of another, so the loop below would
        # give the same result.
        if code := _CODES.get(" ".join(words).lower()):
            codes.append(code)
            continue
        at = 0
        while at < len(words):
            found, used = _read_next(words[at : at + _LONGEST_SPELLING_WORDS])
            codes += found
            at += used
    return codes


def _read_next(words: list[str]) -> tuple[list[str], int]:
    """The codes at the start of `words`, and how many words they took."""
    for used in range(1, len(words) + 1):
        if code := _CODES.get(" ".join(words[:used]).lower()):
            return [code], used
    # Poker players write a hand without spaces, as in AsKd. The rank must come first there, or a word such as "cats"
    # would be read as cards.
    run = _RUN_PART.findall(words[0].lower())
    if all(part in _CODES and part[0] not in _SUIT_LETTERS for part in run):
        return [_CODES[part] for part in run], 1
    raise ValueError(_cause(words))


def _cause(words: list[str]) -> str:
    """Explain why `words` does not start with a card."""
    first = words[0].lower()
    for used in range(1, len(words) + 1):
        if _RANK_ONE.fullmatch((phrase := " ".join(words[:used])).lower()):
            return f"{echo(phrase)} is ambiguous: write A for the ace, or 10 or T for the ten."
    shown = echo(words[0])
    if any(knight in first for knight in _KNIGHTS):
        return f"{shown} is a knight, which is no card here: the court cards are J, Q and K."
    if first == "j":
        return f"{shown} is ambiguous: write a jack with its suit, such as Jh, or a joker as X1 or X2."
    if first == "jk":
        return f"{shown} is ambiguous: write a joker as X1 or X2, or a jack and a king with their suits."
    if first in ("joker", "x"):
        return f"{shown} is ambiguous: there are two jokers, X1 and X2."
    if first in _RANKS:
        return f"{shown} is a rank without a suit: add clubs, diamonds, hearts or spades (c, d, h, s)."
    if first in _SUITS:
        return f"{shown} is a suit without a rank: add 2 to 10, J, Q, K or A."
    return f"{shown} is no card: write a rank (2 to 10, J, Q, K, A) and a suit (c, d, h, s), such as Qh."
