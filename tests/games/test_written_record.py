"""A record is written as hand histories that hold every hand, and that PokerKit and `replay` play to the same stacks.

CUTCARD_HISTORY_TABLES sets how many random evenings of eight hands are played.
"""

import os
import re
import tomllib
import warnings
from collections import Counter
from decimal import Decimal
from random import Random

import pytest
from pokerkit import HandHistory
from pokerkit.notation import PokerStarsParser

from cutcard import codecs
from cutcard_server.games import find_game
from cutcard_server.games.poker.phh.history import history_of
from cutcard_server.games.poker.phh.playing import play
from cutcard_server.journal import history
from cutcard_server.journal.formats import writer_for
from tests.support.poker_evenings import HANDS, ROOMY, evening
from tests.support.tabletop import naming

TABLES = int(os.environ.get("CUTCARD_HISTORY_TABLES", 12))
FORCED = [{}, {}, {"ante": 3}, {"big_blind_ante": 7}, {"straddle": "always"}]
CARDS = {"phh": r"(?:d dh p\d+|d db|sm) (\w+)", "pokerstars": r"\[([\w ]+)\]"}


async def written(wire, format, **fields):
    return "".join(page["text"] for page in await wire.record_pages(format=format, **fields))


def stars_hands(text):
    return text.split("\n\n\n\n")[:-1]


def results(entries):
    """By hand, what each seat won or lost."""
    states = (entry["state"] for entry in entries if entry["type"] == "state_changed")
    return {state["hand"]: state["winnings"] for state in states if state["winnings"]}


def added_up(hand):
    """What each seat won or lost by the lines of a PokerStars hand, as a tracker adds them up."""
    seats = {name: int(seat) - 1 for seat, name in re.findall(r"(?m)^Seat (\d+): (.*) \(\$\d+ in chips\)$", hand)}
    won, bets, pot = Counter(), Counter(), 0
    for line in hand.partition("*** SUMMARY")[0].splitlines():
        if re.match(r"\*\*\* (FLOP|TURN|RIVER)", line):
            bets.clear()
        elif found := re.fullmatch(
            r"(.*): (posts [a-z ]+|calls|bets|raises \$(\d+) to) \$(\d+)( and is all-in)?", line
        ):
            seat, amount = seats[found[1]], int(found[4])
            if found[3]:
                assert amount - int(found[3]) == max(bets.values())
                amount -= bets[seat]
            bets[seat] += 0 if "ante" in found[2] else amount
            won[seat], pot = won[seat] - amount, pot + amount
        elif found := re.fullmatch(r"Uncalled bet \(\$(\d+)\) returned to (.*)", line):
            won[seats[found[2]]], pot = won[seats[found[2]]] + int(found[1]), pot - int(found[1])
        elif found := re.fullmatch(r"(.*) collected \$(\d+) from .*pot.*", line):
            won[seats[found[1]]] += int(found[2])
    assert re.search(rf"(?m)^Total pot \${pot} ", hand)
    return won


class ParserWithAntes(PokerStarsParser):
    """PokerKit's own parser has no pattern for an ante, and knows only no-limit hold'em."""

    ANTE_POSTING = re.compile(r"(?P<player>.+): posts the ante \D?(?P<ante>[0-9.]+)")
    VARIANT = re.compile(r" (?P<variant>Hold'em No Limit|Omaha Pot Limit) ")
    VARIANTS = {"Hold'em No Limit": "NT", "Omaha Pot Limit": "PO"}


def last_stacks(hand):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return list(hand)[-1].stacks


def excuse(fields, text, seen):
    """Count the hand, if it has something in which PokerKit's rules differ, as docs/games/holdem.md lists."""
    blinds, antes = (
        fields[name][:: -1 if len(fields["seats"]) == 2 else 1] for name in ("blinds_or_straddles", "antes")
    )
    leavers = {line.split()[1] for line in fields["actions"] if line.endswith("folds out of turn")}
    given_up = {line.split()[0] for line in fields["actions"] if re.match(r"p\d+ (f|sm)( #|$)", line)}
    collectors, folders = (
        set(re.findall(rf"(?m)^(.*){verb}", text)) for verb in (r" collected \$", ": (?:folds|mucks hand)$")
    )
    reasons = {
        "everyone in a side pot gave up": bool(leavers and collectors & folders),
        "ended before a leaver's turn": not leavers <= given_up,
        "short blind": any(
            stack < abs(blind) + ante
            for stack, blind, ante in zip(fields["starting_stacks"], blinds, antes, strict=True)
        ),
    }
    seen.update(reason for reason in reasons if reasons[reason])
    return any(reasons.values())


def assert_same_but_for_odd_chips(theirs, ours, seen):
    assert sum(theirs) == sum(ours) and all(abs(a - b) < len(ours) for a, b in zip(theirs, ours, strict=True))
    seen["same" if theirs == ours else "odd chips"] += 1


@pytest.mark.slow
async def test_every_hand_is_written_and_ends_on_the_stacks_that_it_had(open_venue):
    venue, seen = await open_venue(ROOMY), Counter()
    for seed in range(TABLES):
        rng = Random(seed)
        game, limit = rng.choice(["holdem", "omaha"]), rng.choice(["no", "pot", "fixed"])
        host, _ = await evening(venue, rng, game, limit=limit, auto_muck=rng.random() < 0.7, **rng.choice(FORCED))
        won, text = results(await host.whole_record()), await written(host, "phh")
        hands, stars = tomllib.loads(text, parse_float=Decimal), stars_hands(await written(host, "pokerstars"))
        assert [*map(int, hands)] == [*won] == [*range(1, HANDS + 1)], seed
        for (number, fields), theirs in zip(hands.items(), stars, strict=True):
            with naming(f"{seed}: {fields}"):
                outcome = play(history_of(fields))
                assert (outcome.stacks, outcome.finished) == (fields["finishing_stacks"], True)
                assert all(warning.startswith("the largest blind is short") for warning in outcome.warnings)
                changes = dict(
                    zip(fields["seats"], map(int.__sub__, outcome.stacks, fields["starting_stacks"]), strict=True)
                )
                assert changes == {seat: won[int(number)][seat - 1] for seat in fields["seats"]}
                assert changes == {seat: added_up(theirs)[seat - 1] for seat in fields["seats"]}
                seen["leavers"] += any("implied" in line for line in fields["actions"])
                if fields["variant"] in ("NT", "PO") and not excuse(fields, theirs, seen):
                    assert_same_but_for_odd_chips(last_stacks(HandHistory(**fields)), outcome.stacks, seen)
        host.drop()
    print(dict(seen))
    assert min(seen["leavers"], seen["ended before a leaver's turn"]) and seen["same"] > 10 * seen["odd chips"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "options", "parse"),
    [
        ("holdem", {}, HandHistory.from_pokerstars),
        ("holdem", {"ante": 3}, ParserWithAntes()),
        ("holdem", {"big_blind_ante": 7}, ParserWithAntes()),
        ("omaha", {}, ParserWithAntes()),
    ],
    ids=["from_pokerstars", "antes", "big blind ante", "omaha"],
)
async def test_pokerkit_reads_a_players_pokerstars_file_back_to_the_same_stacks(open_venue, game, options, parse):
    venue, seen = await open_venue(ROOMY), Counter()
    for seed in range(max(3, TABLES // 4)):
        host, tokens = await evening(venue, Random(seed), game, leaving=0.02, **options)
        for token in tokens[:2]:
            hands = tomllib.loads(await written(host, "phh", table=host.table, token=token)).values()
            for fields, text in zip(
                hands, stars_hands(await written(host, "pokerstars", table=host.table, token=token)), strict=True
            ):
                if fields["blinds_or_straddles"][1] < 0:  # Its parser takes the second player's post for the big blind.
                    seen["missed blind beside a dead small blind"] += 1
                elif "finishing_stacks" in fields and not excuse(fields, text, seen):
                    with naming(f"{seed}\n{text}"), warnings.catch_warnings():
                        warnings.simplefilter("ignore")
                        (read,) = parse(text, error_status=True)
                        assert (read.seats, read.starting_stacks) == (fields["seats"], fields["starting_stacks"])
                        assert_same_but_for_odd_chips(last_stacks(read), fields["finishing_stacks"], seen)
                    seen["side pots"] += "Side pot" in text
        host.drop()
    print(dict(seen))
    assert seen["side pots"] and seen["same"] > 10 * seen["odd chips"]


@pytest.mark.slow
@pytest.mark.parametrize("format", ["phh", "pokerstars"])
async def test_a_player_gets_each_hand_that_it_was_dealt_and_no_card_that_it_did_not_see(
    open_venue, monkeypatch, format
):
    monkeypatch.setattr(history, "PAGE_EVENTS", 7)
    venue, unfinished = await open_venue(ROOMY), 0
    for seed in range(max(3, TABLES // 4)):
        host, tokens = await evening(venue, Random(seed), game := ("holdem", "omaha")[seed % 2])
        for token in tokens:
            entries = await host.whole_record(table=host.table, token=token, times=True)
            text, writer = (
                await written(host, format, table=host.table, token=token),
                writer_for(find_game(game), format),
            )
            assert text == "".join(writer.follow(codecs.entry(entry)) for entry in entries) + writer.close(), seed
            own, rounds = f"hand:{entries[0]['place']}", [(set(), set())]
            for entry in entries:
                rounds += [(set(), set())] * (entry["type"] == "gathered")
                for step in entry.get("steps", ()):
                    rounds[-1][0].update(filter(None, step["cards"]))
                    rounds[-1][1].update(step["cards"] if step["to"] == own else ())
            hands = stars_hands(text) if format == "pokerstars" else text.split("\n\n")[:-1]
            named = [set(re.findall("[2-9TJQKA][cdhs]", " ".join(re.findall(CARDS[format], hand)))) for hand in hands]
            assert all(in_sight in named for in_sight, dealt in rounds if dealt), seed
            assert all(cards in [in_sight for in_sight, _ in rounds] for cards in named), seed
            unfinished += sum(
                "leaves the table" in hand or ("starting_stacks" in hand and "finishing" not in hand) for hand in hands
            )
        host.drop()
    assert unfinished


@pytest.mark.parametrize(("game", "format"), [(None, "phh"), ("hearts", "phh"), ("holdem", "game"), ("holdem", "")])
async def test_a_format_that_the_game_does_not_list_is_refused(venue, game, format):
    (host,) = await venue.seated(1, game=game, seats=4)
    assert (await host.ask("record", format=format))["code"] == "bad_message"
