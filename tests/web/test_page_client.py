"""The page's client against the real dealer: through breaks, restarts and reloads, and against one that cheats."""

import pytest

from tests.client.test_cheating_dealer import CHEATS, reshuffle
from tests.client.test_steering import call_for_cuts, pretend_a_restart
from tests.support.games import AT_ONCE
from tests.support.node import javascript
from tests.support.party import until

SIT = "globalThis.ada = open(url); await ada.send(command); return ada.session"
VERDICTS = "return (await ada.until(({ verdict }) => verdict.length)).verdict"
ENDING = "await ada.until(({ ended }) => ended.length); return [ada.told.ended, ada.session]"
RELOAD = "dispatchEvent(new Event('pagehide')); ada.close()"


class Page:
    def __init__(self, js, venue):
        self.js, self.venue = js, venue

    async def sit(self, type="create", **fields):
        self.place = await self.js(SIT, url=self.venue.url, command={"type": type, "name": "ada"} | fields)
        return self.place

    async def send(self, type, **fields):
        code = "return ada.send(command).catch((e) => e instanceof Refusal && { code: e.code, message: e.message })"
        return await self.js(code, command={"type": type} | fields)

    async def beside(self, **create):
        """Sit down in seat 1, and give the host's wire."""
        (host,) = await self.venue.seated(1, **create)
        await self.sit("join", table=host.table)
        return host

    async def is_current(self):
        look = await self.send("look")
        place = await self.js("return ada.session")
        return (place["seq"], place["view"]) == (look["seq"], look["view"])

    async def statuses(self):
        return [verdict["status"] for verdict in await self.js(VERDICTS)]


@pytest.fixture
async def page(open_venue):
    async with javascript() as js:
        yield Page(js, await open_venue(limits={"resume_events": 8}))


async def test_the_view_follows_the_table_whatever_its_notes_and_piles_are_called(page):
    host = await page.beside()
    await host.ok("deal", count=3)
    for key in ("__proto__", "constructor", "gone"):
        await host.ok("note", key=key, value="x")
    await host.ok("note", key="gone", value=None)
    await page.send("move", **{"from": "hand:1", "to": "constructor", "count": 1})
    await page.send("move", **{"from": "hand:1", "to": "hand:1", "keep": 0, "face": "up"})
    await page.send("undo")
    await host.ok("button")
    assert await page.is_current()
    await host.ok("leave")
    await page.send("gather")
    assert await page.is_current()
    assert await page.js("return Object.keys(ada.session.view.notes)") == ["__proto__", "constructor"]
    assert (await page.send("deal", count=53))["code"] == "not_enough_cards"
    assert (await page.send("say", text="x" * 70_000))["code"] == "limit_reached"


async def test_commands_happen_once_through_lost_replies_and_a_restart(page):
    await page.sit()
    await page.js("""
        const socket = sockets.at(-1), draw = () => ada.send({ type: "move", from: "deck", to: "hand:0", count: 1 });
        globalThis.drawing = [draw(), draw()];
        await new Promise((resolve) => (socket.onmessage = resolve));
        drawing.push(...Array.from({ length: 70 }, (_, value) => ada.send({ type: "note", key: "n", value })), draw());
    """)
    await page.venue.restart()
    told = await page.js("await Promise.all(drawing); return ada.told")
    assert told["connection"][:2] == [True, False] and told["connection"][-1] and await page.is_current()
    view = await page.js("return ada.session.view")
    assert (len(view["piles"]["hand:0"]), view["notes"]) == (3, {"n": 69})


async def test_a_round_is_verified_across_a_restart_and_a_reload(page):
    host = await page.beside()
    await host.ok("deal", count=2)
    await page.venue.restart()
    assert await page.is_current()
    await page.js(RELOAD)
    host, token = await page.venue.wire(), host.token
    await host.ok("join", token=token)
    await host.ok("deal", count=1)
    hand = (await page.sit("join", token=page.place["token"]))["view"]["piles"]["hand:1"]
    await host.ok("gather")
    (verdict,) = await page.js(VERDICTS)
    assert (verdict["status"], verdict["proved"], verdict["shuffles"][0]["own_cut"]) == ("verified", hand, True)
    assert "dealt" not in [event["type"] for event in await page.js("return ada.told.event")]


async def test_a_hand_changed_behind_a_reload_is_caught(page):
    host = await page.beside()
    await host.ok("deal", count=2)
    await page.send("look")
    await page.js(RELOAD)
    piles = page.venue.server._dealer.tables.by_code[host.table].table.piles
    piles["hand:1"][0], piles["deck"][0] = piles["deck"][0], piles["hand:1"][0]
    await page.sit("join", token=page.place["token"])
    assert await page.statuses() == ["failed"]


async def test_an_event_that_cannot_be_true_fails_the_round_and_leaves_the_view_right(page):
    host = await page.beside()
    await host.ok("deal", count=2)
    seq = (await page.send("look"))["seq"]
    forged = {"type": "moved", "seq": seq + 1, "by": 0, "steps": [{"from": "muck", "to": "hand:1", "cards": ["As"]}]}
    await page.js("console.warn = () => {}; sockets.at(-1).onmessage({ data: JSON.stringify(forged) })", forged=forged)
    assert await page.statuses() == ["failed"] and await page.is_current()


async def test_after_too_long_a_gap_the_view_is_fresh_and_the_round_unchecked(page):
    host = await page.beside()
    await page.js("sockets.at(-1).onmessage = null")
    for _ in range(9):
        await host.ok("deal", count=1)
    await page.js("sockets.at(-1).close(); await ada.until(({ view }) => view.length === 2)")
    await host.ok("gather")
    assert await page.is_current() and await page.statuses() == ["unchecked"]


async def test_a_socket_that_died_in_a_locked_phone_is_replaced_on_waking(page):
    host = await page.beside()
    await page.js("sockets.at(-1).onmessage = sockets.at(-1).onclose = null")
    await host.ok("deal", count=1)
    await page.js("""
        const { setTimeout } = globalThis;
        globalThis.setTimeout = (action, ms) => setTimeout(action, ms <= 3000 ? 0 : ms);
        document.dispatchEvent(new Event("visibilitychange"));
        globalThis.setTimeout = setTimeout;
        await ada.until(({ event }) => event.some(({ type }) => type === "dealt"));
    """)
    assert await page.js("return ada.told.connection") == [True, False, True] and await page.is_current()


NO_LOG_IS_KEPT = 'return ![...stored.keys()].some((key) => key.includes("round_log."))'


async def test_each_way_that_a_place_ends_is_named_and_the_client_goes_on(page):
    await page.sit()
    await page.js("sockets.at(-1).onmessage = () => sockets.at(-1).close()")
    assert (await page.send("leave"))["type"] == "ok" and await page.js(ENDING) == [["left"], None]

    await (await page.beside()).ok("kick", seat=1)
    assert await page.js(ENDING) == [["kicked"], None] and await page.js(NO_LOG_IS_KEPT)

    host = await page.beside()
    await page.js("sockets.at(-1).onmessage = () => sockets.at(-1).close()")
    await host.ok("kick", seat=1)
    assert await page.js(ENDING) == [["revoked"], None]

    token = (await page.sit())["token"]
    await (await page.venue.wire()).ok("join", token=token)
    assert await page.js(ENDING) == [["taken_over"], None]
    assert (await page.send("join", token=token))["seat"] == 0 and await page.is_current()

    await page.js("ada.told.ended.length = 0")
    page.venue.folder = page.venue.folder.with_name("empty")
    await page.venue.restart()
    assert await page.js(ENDING) == [["gone"], None]


async def test_a_turn_has_a_due_time_that_a_reload_keeps(page):
    left = "return ada.session.dueAt && ada.session.dueAt - performance.now()"
    await page.sit(game="holdem", seats=2, options={"pause_s": 0, "bot_s": 0, "clock_s": 600})
    assert await page.js(left) is None
    await page.send("bot")
    await page.js("await ada.until(() => ada.session.view.state.to_act === 0)")
    assert 500_000 < await page.js(left) <= 600_000
    page.venue.server._dealer.tables.by_code[page.place["table"]].due -= 300
    await page.sit("join", token=page.place["token"])
    assert 200_000 < await page.js(left) <= 300_000
    await page.send("act", action="fold")
    assert await page.statuses() == ["verified"]


async def test_whoever_joins_under_a_called_clock_learns_the_turns_time_once_the_call_is_lifted(page, open_venue):
    left = "return ada.session.dueAt - performance.now()"
    page.venue = venue = await open_venue({"grace_s": 0.05})
    host, bo = await venue.seated(2, game="holdem", options=AT_ONCE | {"clock_s": 600})
    await until(host, lambda state: state["to_act"] == 0)
    await host.ok("act", action="call")
    bo.drop()
    await until(host, lambda state: state.get("replaceable") == [1])
    await host.ok("bot", seat=1)
    await page.sit("join", table=host.table, watch=True)
    assert 20_000 < await page.js(left) <= 30_000
    await (await venue.wire()).ok("join", token=bo.token)
    await page.js("await ada.until(() => !ada.session.view.state.called_s)")
    await page.send("look")
    assert 580_000 < await page.js(left) <= 600_000


async def test_a_root_replaced_while_the_tab_is_closed_taints_the_shuffle_that_follows(page, open_venue):
    page.venue = venue = await open_venue({"cut_s": 600, "resume_events": 8})
    host = await page.beside()
    await call_for_cuts(host)
    await page.js("await ada.until(() => ada.session.view.call)")
    await page.send("look")
    await page.js(RELOAD)
    await host.wait_for("went_away")
    await pretend_a_restart(venue, host)
    await page.sit("join", token=page.place["token"])
    await host.ok("deal", count=1)
    await host.ok("gather")
    told = await page.js("return ada.until(({ verdict }) => verdict.some(({ round }) => round === 2))")
    verdict = told["verdict"][-1]
    assert (verdict["status"], verdict["shuffles"][0]["withholders"]) == ("withheld", ["the dealer"])


async def test_every_cheat_that_the_reference_client_catches_is_caught(page, monkeypatch):
    for name, (cheat, reason, _) in {"honest": (lambda _: None, None, None), **CHEATS}.items():
        with monkeypatch.context() as patch:
            cheat(patch)
            host = await page.beside()
            await host.ok("deal", count=2)
            await page.send("move", **{"from": "deck", "to": "hand:1", "count": 1, "at": "bottom"})
            await host.ok("move", **{"from": "hand:0", "to": "hand:0", "keep": 0, "face": "up", "at": "bottom"})
            await host.ok("note", key="winner", value="ada")
            await host.ok("gather")
            verdict = (await page.js(VERDICTS))[0]
            await page.js("ada.close()")
        assert verdict["status"] == ("failed" if reason else "verified"), name
        assert reason is None or reason in verdict["reasons"][0], name


@pytest.mark.parametrize("cheats", [False, True])
async def test_only_a_shuffle_that_the_page_asked_for_may_bear_its_name(page, monkeypatch, cheats):
    if cheats:
        reshuffle("asked", 0)(monkeypatch)
    await page.sit()
    if not cheats:
        await page.send("shuffle")
    await page.send("deal", count=2)
    await page.send("gather")
    (verdict,) = await page.js(VERDICTS)
    assert "in your name" in verdict["reasons"][0] if cheats else verdict["status"] == "verified"


@pytest.mark.parametrize("ending", ["leave", "kick", "takeover"])
async def test_queued_commands_never_reach_the_next_table(page, open_venue, ending):
    page.venue = await open_venue({"command_burst": 100, "commands_per_s": 1000})
    (other,), host = await page.venue.seated(1), await page.beside()
    await page.js(
        """
        const say = () => ada.send({ type: "say", text: "hello" }).then(() => "ok", (error) => error.code);
        globalThis.saying = Array.from({ length: 400 }, say);
        globalThis.moving = ada.until(({ ended }) => ended.length).then(() => ada.send({ type: "join", table }));
        if (ending === "leave") ada.send({ type: "leave" });
        saying.push(say());
        """,
        table=other.table,
        ending=ending,
    )
    if ending == "kick":
        await host.ok("kick", seat=1)
    elif ending == "takeover":
        await (await page.venue.wire()).ok("join", token=page.place["token"])
    outcomes = await page.js("await moving; return Promise.all(saying)")
    await other.ok("look")
    assert [event["type"] for event in other.events] == ["joined"]
    assert set(outcomes) <= {"ok", "not_seated", "disconnected"}


async def test_commands_keep_their_order_past_the_rate_limit(page, open_venue):
    page.venue = await open_venue({"command_burst": 20, "commands_per_s": 300})
    await page.sit()
    await page.js("await Promise.all(Array.from({ length: 150 }, (_, n) => ada.send({ type: 'say', text: `${n}` })))")
    assert await page.js("return ada.told.event.map(({ text }) => Number(text))") == list(range(150))


async def test_a_dealer_that_is_slow_to_answer_is_given_longer_each_time(page):
    await page.sit()
    hand = await page.js("""
        // Each frame is held back for 20 s, and long waits pass a hundred times as fast.
        const { setTimeout } = globalThis, { send } = WebSocket.prototype;
        globalThis.setTimeout = (action, ms) => setTimeout(action, ms > 10_000 ? ms / 100 : ms);
        WebSocket.prototype.send = function (frame) {
            if (sockets.length > 6) ada.close();
            globalThis.setTimeout(() => this.readyState === WebSocket.OPEN && send.call(this, frame), 20_000);
        };
        await ada.send({ type: "move", from: "deck", to: "hand:0", count: 1 });
        return ada.session.view.piles["hand:0"];
    """)
    assert len(hand) == 1
