"""What a family sees of a hand and its score, on a phone."""

import re

import pytest
from playwright.async_api import expect

from cutcard.turns import Action
from tests.support.party import until
from tests.web.tables import family, play_default, seed_where
from tests.web.visitor import TOUCH

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.slow]

PAUSES = {"bot_s": 0.01}
"""The table stands still for people only if its bots wait at all."""


async def play_cards(visitor, action):
    await visitor.page.locator(".action-bar.mine").wait_for()
    await visitor.touch(*action.cards)
    await visitor.finger.tap(visitor.controls.locator(".primary"))


async def test_the_sheet_has_each_hands_working_and_a_result_can_be_held_or_skipped(seated):
    ada, bo = await seated(**family("spades", 4, others=1, pause_s=6, lose_at=0))
    await until(bo, lambda state: state["legal"])
    await bo.ok("act", action="nil")
    await ada.tap("Menu", "Let a bot play for me")
    while (state := await until(bo, lambda state: state["legal"] or state["winnings"]))["legal"]:
        await bo.ok("act", action="play", cards=state["legal"][0]["cards"][-1:])
    await bo.ok("hold")
    await expect(ada.page.locator(".display")).to_contain_text("player 1's failed nil −100")
    await ada.tap("Play on myself", "Hold")
    await expect(ada.controls).to_contain_text("The next hand waits for you and player 1")
    assert await ada.serious_faults() == []
    await bo.ok("skip")
    assert (await until(bo))["holding"] == [0]
    await ada.tap("Continue")
    await ada.cards(13)

    await bo.ok("bot", seat=1)
    await ada.tap("Menu", "Let a bot play for me")
    await until(bo, lambda state: state["hand"] == 2 and state["winnings"])
    await ada.page.reload()
    await ada.finger.tap(ada.page.locator(".score-bar"))
    rows = ada.dialog.get_by_role("group", name="Every hand").locator("tbody tr")
    await expect(rows.locator("th")).to_have_text(["2", "1"])
    await expect(rows.last).to_contain_text("player 1's failed nil −100")
    totals = [str(side["total"]).replace("-", "−") for side in (await bo.view())["sheet"][1]["sides"]]
    await expect(rows.first.locator("p b")).to_have_text(totals)
    assert await ada.serious_faults() == []


@pytest.mark.parametrize("ending", ["thirty-one", "the go"])
async def test_at_cribbage_the_count_agrees_with_the_pegging_and_the_pegs_move(seated, ending):
    played = []

    def ends_so(table):
        played.clear()
        while table.game.to_act is not None and len(played) < 7:
            played.append((table.game.to_act, table.act(table.turn().default)))
            if any(ending in getattr(fact, "text", "") for fact in table.felt.facts):
                return True
        return False

    ada, bo = await seated(**family("cribbage", 2, others=1, seed=seed_where("cribbage", 2, ends_so), **PAUSES))
    await ada.page.evaluate(
        """(ending) => {
      const text = (selector) => document.querySelector(selector)?.textContent;
      const note = () => text(".prompt").includes(ending) && (window.counts ??= new Set()).add(text(".status"));
      new MutationObserver(note).observe(document.body, { subtree: true, childList: true, characterData: true });
    }""",
        ending,
    )
    for seat, action in played:
        await (play_default(bo) if seat else play_cards(ada, action))
    await ada.page.wait_for_function("() => window.counts")
    pegs = (await until(bo))["display"]["pegs"]
    assert pegs["front"] != pegs["back"]
    await expect(ada.page.get_by_role("img", name=f"You: {pegs['front'][0]} of 121")).to_be_visible()
    await expect(ada.page.get_by_role("img", name=f"player 1: {pegs['front'][1]} of 121")).to_be_visible()
    ranks = [action.cards[0][0] for _, action in played if action.action == "play"]
    count = 31 if ending == "thirty-one" else sum(min(10, "A23456789TJQK".index(rank) + 1) for rank in ranks)
    assert await ada.page.evaluate("[...counts]") == [f"Count {count}"]


async def test_at_euchre_the_left_bower_is_marked_and_a_dealer_who_sits_out_discards_nothing(seated):
    def dealer_has_left_bower(table):
        left = "J" + {"c": "s", "s": "c", "d": "h", "h": "d"}[table.game.upcard[1]]
        return left in [card.code for card in table.view(0).hand]

    seed = seed_where("euchre", 4, dealer_has_left_bower)
    ada, bo, *_ = await seated(**family("euchre", 4, others=3, seed=seed))
    await until(bo, lambda state: state["legal"])
    await bo.ok("act", action="order")
    await expect(ada.hand.and_(ada.page.get_by_label(re.compile("^jack of .*, trump$")))).to_have_count(1)
    await expect(ada.page.locator(".hand .counts-as")).to_be_visible()

    ada, bo, partner, _ = await seated(**family("euchre", 4, others=3))
    await play_default(bo)
    await partner.ok("act", action="alone")
    assert (await until(bo))["legal"][0]["action"] == "play"
    await expect(ada.seat(0)).to_contain_text("Sits out")


async def test_the_ring_goes_to_whoever_takes_the_trick_and_the_last_trick_has_names(seated):
    def leader_wins(table):
        while not table.game.played:
            table.act(table.turn().default)
        return table.game.played[0].winner == 1

    ada, *others = await seated(**family("spades", 4, others=3, seed=seed_where("spades", 4, leader_wins), **PAUSES))
    await ada.page.evaluate("""() => {
      const rings = () => [...document.querySelectorAll(".acting .name")].map((name) => name.textContent).join();
      const note = () => document.querySelector(".card.taking") && (window.rings ??= new Set()).add(rings());
      new MutationObserver(note).observe(document.body, { subtree: true, attributes: true });
    }""")
    for wire in others:
        await play_default(wire)
    await ada.tap("Bid 1")
    for wire in others:
        await play_default(wire)
    await ada.page.locator(".action-bar.mine").wait_for()
    lowest = await ada.page.locator('.hand [aria-disabled="false"]').last.get_attribute("data-card")
    await play_cards(ada, Action("play", cards=[lowest]))
    corner = ada.page.locator(".corner-detail")
    await expect(corner).to_contain_text("player 1 took it")
    await expect(corner.locator(".clipped")).to_have_text(["player 1", "player 2", "player 3", "You"])
    assert await ada.page.evaluate("[...rings]") == ["player 1"]


async def test_at_gin_melds_are_grouped_and_a_second_tap_asks_whether_to_knock(seated):
    knock = []

    def can_knock_at_once(table):
        table.act("pass")
        table.act("take")
        knock[:] = legal.cards if (legal := table.turn().can("knock")) else []
        return knock and "is gin" not in table.game.prompt(table.felt)

    ada, bo = await seated(**family("gin", 2, others=1, seed=seed_where("gin", 2, can_knock_at_once)))
    await play_default(bo)
    await ada.tap("Take the discard")
    await ada.cards(11)
    groups = await ada.hand.evaluate_all("cards => cards.map(card => card.dataset.group ?? 'z')")
    assert groups == sorted(groups) and groups.count("z") <= 5
    assert not set(await ada.cards(11)).intersection(*(await until(bo)).get("groups", [[]]))

    await ada.touch(knock[0], knock[0])
    await ada.tap("Knock")
    laid = ada.page.locator(".display .card-row").first.locator(".group")
    await expect(laid.last).to_have_class(re.compile("loose"))
    await expect(laid.locator(".caption")).to_have_text(
        [re.compile("Run|Set")] * (await laid.count() - 1) + [re.compile(r"Deadwood \d+")]
    )
    overlaps = await ada.page.locator(".display .group").evaluate_all("""groups => {
      const cards = groups.map((group) => [...group.querySelectorAll(".card")]);
      const boxes = cards.map((group) => group.map((card) => card.getBoundingClientRect()));
      const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
      return boxes.some((own, at) => boxes.slice(0, at).flat().some((other) => own.some((box) => meet(box, other))));
    }""")
    assert not overlaps


async def test_at_blackjack_a_natural_is_called_one_and_each_split_hand_has_its_amount(seated):
    def natural(table):
        table.act(Action("bet", 10))
        table.act(Action("bet", 10))
        return table.game.spots[0].natural and table.game.phase == "playing"

    def split(table):
        table.act(Action("bet", 10))
        if table.game.phase != "playing" or not table.turn().can("split"):
            return False
        table.act("split")
        while table.game.to_act is not None:
            table.act("stand")
        return sorted(spot.won for spot in table.game.spots if spot.total < 20) == [-10, 10]

    create = {"game": "blackjack", "practice": True, "browser": TOUCH}
    options = {"pause_s": 60, "players": 2}
    ada, bo = await seated(others=1, seats=2, seed=seed_where("blackjack", 2, natural), options=options, **create)
    await ada.tap("Bet 10")
    await play_default(bo)
    await expect(ada.page.locator(".hand .spot")).to_contain_text("Blackjack")
    await play_default(bo)
    await expect(ada.prompt).to_contain_text("You win 15 with blackjack")

    ada, *_ = await seated(seats=1, seed=seed_where("blackjack", 1, split), options={"pause_s": 60}, **create)
    await ada.tap("Bet 10", "Split", "Stand")
    await expect(ada.log).to_contain_text("You stand")
    await ada.tap("Stand")
    await expect(ada.prompt).to_contain_text(re.compile(r"You break even: [+−]10 and [+−]10"))
    await expect(ada.page.locator(".hand .outcome")).to_have_text([re.compile("[+−]10")] * 2)
