"""Eight games, each dealt and played for a round with the reference client, as docs/free-table.md tells it."""

import inspect
import re
from itertools import combinations, cycle
from pathlib import Path

from cutcard import Deck, Rank, orders


async def sit(venue, seats, seed=1, **options):
    """The players, of whom the first deals."""
    players = await venue.tables(seats, practice=True, seed=seed, **options)
    await players[0].shuffle(gather=True)
    return players


async def caught_up(players):
    for player in players:
        await player.look()
    return players


def sizes(player):
    return {name: len(pile) for name, pile in player.view.piles.items() if pile}


def codes(cards):
    return {card.code for card in cards if card}


def deadwood(cards):
    """The least that the unmatched cards of a gin hand can count."""
    if not cards:
        return 0
    first, *rest = sorted(cards, key=orders.ace_low)
    alike = [card for card in rest if card.rank == first.rank]
    melds, run = [meld for size in (2, 3) for meld in combinations(alike, size)], []
    for card in rest:
        if card.suit == first.suit and orders.ace_low(card) == orders.ace_low(first) + len(run) + 1:
            run = [*run, card]
            melds += [run] * (len(run) > 1)
    return min([pips(first) + deadwood(rest), *(deadwood(set(rest) - set(meld)) for meld in melds)])


def pips(card):
    return min(10, orders.ace_low(card))


async def test_gin_rummy(venue):
    dealer, other = players = await sit(venue, 2)
    await dealer.deal(10)
    await dealer.deal(1, to="discard", face="up")

    def best(cards):
        return min((deadwood(set(cards) - {card}), card.code) for card in cards)

    sources = set()
    for player in cycle([other, dealer]):
        await player.look()
        if wanted := best([*player.hand, player.pile("discard")[0]])[0] < deadwood(player.hand) - 5:
            await player.draw(source="discard")
        else:
            await player.draw()
        sources.add(wanted)
        count, card = best(player.hand)
        if count <= 10:
            await player.discard(card, face="down")
            break
        await player.discard(card, face="up")
    knocker = player
    for player in players:
        await player.show()
    for player in await caught_up(players):
        assert deadwood(player.pile(f"hand:{knocker.seat}")) == count
        assert player.pile("discard")[0] is None and all(player.pile("discard")[1:])
        assert player.view.shown == {"hand:0": 10, "hand:1": 10}
    assert sources == {True, False}


async def play_tricks(players, leader, suit_of=lambda card: card.suit, power=lambda card: card.rank):
    """Everyone follows suit if they can. A power above 20 marks a trump."""
    while leader.hand:
        played, led = {}, None
        for player in players[leader.seat :] + players[: leader.seat]:
            card = min([card for card in player.hand if suit_of(card) == led] or player.hand, key=orders.pack)
            await player.play(card, to="trick")
            played[card], led = player, led or suit_of(card)
        assert player.pile("trick") == list(played)[::-1]
        leader = winner = played[max((card for card in played if suit_of(card) == led or power(card) > 20), key=power)]
        await winner.move("trick", f"tricks:{winner.seat}", keep=0, face="down")


async def test_hearts(venue):
    dealer, *_ = players = await sit(venue, 4)
    await dealer.deal(13)
    passed = {}
    for player in await caught_up(players):
        three, left = sorted(player.hand)[-3:], (player.seat + 1) % 4
        assert not any(player.pile(f"pass:{player.seat}"))
        passed[left] = await player.discard(three, to=f"pass:{left}", face="down")
    for player in players:
        received = await player.draw(3, source=f"pass:{player.seat}")
        assert codes(received) == codes(passed[player.seat])
    await play_tricks(players, next(player for player in players if "2c" in codes(player.hand)))
    for player in await caught_up(players):
        if player.pile(tricks := f"tricks:{player.seat}"):
            assert not any(player.pile(tricks))
            await player.move(tricks, tricks, keep=0, face="up")
    taken = [code for seat in range(4) for code in codes(player.pile(f"tricks:{seat}"))]
    assert (len(taken), sum(13 if code == "Qs" else code[1] == "h" for code in taken)) == (52, 26)


async def test_euchre(venue):
    dealer, player, *_ = players = await sit(venue, 4, pack=24)
    await dealer.deal(5, packet=3)
    await dealer.deal(1, to="upcard", face="up")
    await caught_up(players)
    (upcard,) = player.pile("upcard")
    trump = upcard.code[1]
    await player.note("trump", trump)
    await dealer.draw(source="upcard")
    card = min(dealer.hand[:5])
    await dealer.discard(card, to="muck")
    assert upcard in dealer.hand and dealer.view.notes == {"trump": trump}
    bowers = {"J" + trump: 40, "J" + dict(zip("cdhs", "shdc", strict=True))[trump]: 39}

    def suit_of(card):
        return trump if card.code in bowers else card.code[1]

    await play_tricks(
        players, player, suit_of, lambda card: bowers.get(card.code, card.rank + 20 * (trump in card.code))
    )
    left = sizes((await caught_up(players))[1])
    assert (left.pop("deck"), left.pop("muck"), sum(left.values())) == (3, 1, 20)
    assert all(name.startswith("tricks:") and size % 4 == 0 for name, size in left.items())


async def test_cribbage(venue):
    dealer, pone = players = await sit(venue, 2)
    crib, laid_away = f"crib:{dealer.seat}", set()
    await dealer.deal(6)
    for player in await caught_up(players):
        two = player.hand[:2]
        laid_away |= codes(await player.discard(two, to=crib, face="down"))
    kept = [codes(player.hand) for player in players]
    await pone.move("deck", "deck", count=17, at="bottom")
    await dealer.deal(1, to="starter", face="up")
    count = 0
    while dealer.hand or pone.hand:
        before = count
        for player in (pone, dealer):
            if card := next((card for card in player.hand if count + pips(card) <= 31), None):
                await player.play(card, to=f"played:{player.seat}")
                count += pips(card)
        count = 0 if count == before else count
    assert dealer.pile(crib) == [None] * 4
    await dealer.move(crib, crib, keep=0, face="up")
    scores = {}
    for player, piles in ((pone, ["played:1"]), (dealer, ["played:0", crib])):
        shows = [dealer.pile(name) + dealer.pile("starter") for name in piles]
        groups = [group for show in shows for size in range(2, 6) for group in combinations(show, size)]
        points = scores[f"score {player.seat}"] = 2 * sum(sum(map(pips, group)) == 15 for group in groups)
        await dealer.note(f"score {player.seat}", points)
    await pone.look()
    assert [codes(pone.pile(name)) for name in ("played:0", "played:1", crib)] == [*kept, laid_away]
    assert (pone.view.notes, sizes(pone)["deck"]) == (scores, 39)


async def test_old_maid(venue):
    dealer, *_ = players = await sit(venue, 3, pack=[card for card in Deck() if card.code != "Qc"])
    await dealer.deal(all=True)

    async def lay_down_pairs(player):
        await player.look()
        while pair := next((pair for pair in combinations(player.hand, 2) if pair[0].rank == pair[1].rank), None):
            await player.discard(pair, face="up")

    for player in players:
        await lay_down_pairs(player)
    for player in cycle(players):
        others = [other for other in players[player.seat + 1 :] + players[: player.seat] if other.hand]
        if player.hand and not others:
            break
        if player.hand:
            hand, neighbour = f"hand:{player.seat}", others[0]
            await player.move(hand, f"hand:{neighbour.seat}", count=1)
            await lay_down_pairs(neighbour)
    await player.look()
    assert [card.rank for card in player.hand] == [Rank.QUEEN]
    assert sizes(player) == {f"hand:{player.seat}": 1, "discard": 50}


async def test_crazy_eights(venue):
    dealer, *_ = players = await sit(venue, 7, seed=2)
    await dealer.deal(5)
    await dealer.deal(1, to="discard", face="up")
    new_stocks = 0
    for player in cycle(players[1:] + players[:1]):
        await player.look()
        top = player.pile("discard")[0].code
        suit = player.view.notes.get("suit", top[1]) if top[0] == "8" else top[1]
        while not (fits := [card for card in player.hand if card.code[0] in ("8", top[0]) or card.code[1] == suit]):
            if not player.pile("deck"):
                await player.move("discard", "deck", keep=1, shuffle=True)
                assert codes(player.pile("discard")) == {top} and not any(player.pile("deck"))
                new_stocks += 1
            await player.draw()
        card = fits[0]
        await player.discard(card, face="up")
        if not player.hand:
            break
        if card.rank == 8:
            suit = player.hand[0].code[1]
            await player.note("suit", suit)
    assert new_stocks and "suit" in player.view.notes
    assert sum(sizes(player).values()) == 52 and all(player.pile("discard"))


async def test_seven_card_stud(venue):
    dealer, player, rival = players = await sit(venue, 3)
    await dealer.deal(2)
    await dealer.deal(1, face="up")
    await player.look()
    hand, folded, live = "hand:1", codes(player.hand[1:]), ["hand:2", "hand:0"]
    await player.move(hand, "muck", keep=0)
    for street in (4, 5, 6, 7):
        await dealer.deal(1, to="muck")
        if street < 7:
            await dealer.deal(1, to=live, face="up")
        else:
            await dealer.deal(1, to=live)
    await caught_up(players)
    assert dealer.pile("hand:2") == [*rival.hand[:4], None, None, None]
    for player in (rival, dealer):
        await player.show()
    await caught_up(players)
    assert (dealer.pile("hand:2"), rival.pile("hand:0")) == (rival.hand, dealer.hand)
    assert sizes(dealer) == {"deck": 31, "muck": 7, "hand:0": 7, "hand:2": 7}
    assert not [code for code in folded if repr(code) in repr(await dealer.record())]


async def test_war(venue):
    dealer, _ = players = await sit(venue, 2)
    await dealer.deal(all=True, to=["stock:1", "stock:0"], face="down")
    held, wars, turned = [26, 26], 0, 0
    while turned < 26:
        ranks = []
        for player in players:
            stock = f"stock:{player.seat}"
            (card,) = await player.move(stock, "battle", count=1, face="up")
            ranks.append(card.rank)
        turned += 1
        if ranks[0] == ranks[1]:
            for player in players:
                stock = f"stock:{player.seat}"
                assert not await player.move(stock, "battle", count=3, face="down")
            wars, turned = wars + 1, turned + 3
            continue
        winner, stake = players[ranks[1] > ranks[0]], len(player.pile("battle")) // 2
        await winner.move("battle", f"stock:{winner.seat}", keep=0, face="down", at="bottom")
        held[winner.seat] += stake
        held[1 - winner.seat] -= stake
    for player in await caught_up(players):
        assert [player.pile(f"stock:{seat}") for seat in (0, 1)] == [[None] * count for count in held]
    assert wars and sum(held) == 52


def test_every_call_in_the_recipes_is_made_by_that_games_test():
    page = (Path(__file__).parents[2] / "docs" / "free-table.md").read_text(encoding="utf-8")
    recipes = re.findall(r"^## ([^\n]+)\n[^#]*?```python\n(.*?)```", page, re.DOTALL | re.MULTILINE)
    assert len(recipes) == 8
    for game, recipe in recipes:
        source = inspect.getsource(globals()["test_" + re.sub(r"\W", "_", game.lower())])
        source += inspect.getsource(play_tricks) if "play_tricks" in source else ""
        for line in recipe.splitlines():
            assert line.partition("#")[0].strip() in source, game
