"""Plays an evening of hold'em on six phones, and prints the share of their rounds that were verified.

Each phone is the page's own client in a Node process, at a real dealer. Time runs `SPEED` times as fast as life.
Run it with `python -m tests.evening [SEED]`.
"""

import asyncio
import random
import signal
import sys
from collections import Counter
from contextlib import AsyncExitStack

import cutcard_server
from cutcard_server.store.memory import MemoryStore
from tests.support.node import javascript

SPEED = 40
EVENING_S = 3 * 3600
# What happens to a phone: the mean seconds between two times, and the mean seconds that it lasts.
HABITS = {"lock": (600, 90), "lose_signal": (3600, 60), "close_tab": (7200, 120), "leave": (20_000, 600)}
HABITS["change_device"] = 20_000, 20
# A network round trip is not made quicker, so `cut_s` cannot shrink as much as the rest.
LIMITS = {"ping_s": 15 / SPEED, "grace_s": 15 / SPEED, "cut_s": 0.25}
OPTIONS = {"top_up": True, "clock_s": 30 / SPEED, "pause_s": 6 / SPEED, "sit_out_after": 0, "bot_s": 0}

SIT = """
globalThis.verdicts ??= [];
const client = (globalThis.phone = open(url));
client.addEventListener("verdict", ({ detail }) => verdicts.push(detail));
client.addEventListener("last_verdict", ({ detail }) => verdicts.push(detail.verdict));
client.addEventListener("event", ({ detail: { state } }) => {
  if (!state?.legal.length) return;
  const action = ["check", "call"].find((name) => state.legal.some((each) => each.action === name));
  const act = { type: "act", action: action === "call" && Math.random() < 0.6 ? "fold" : action, turn: state.turn };
  setTimeout(() => client.send(act).catch(() => {}), think_ms * (0.5 + Math.random()));
});
return client.send(command);
"""
HIDE = """
document.hidden = hidden;
document.dispatchEvent(new Event("visibilitychange"));
await new Promise((resolve) => setTimeout(resolve, 5));
"""


class Phone:
    def __init__(self, js, url, name):
        self._js, self._url, self._who = js, url, {"name": name, "player": name * 22}

    async def sit(self, **command):
        command = {"type": "join"} | self._who | command
        reply = await self._js(SIT, url=self._url, command=command, think_ms=4000 / SPEED)
        self.table, self._token = reply["table"], reply["token"]

    async def live(self, rng, seconds, happened):
        clock = asyncio.get_running_loop().time
        ends = clock() + seconds / SPEED
        while True:
            wait, habit = min((rng.expovariate(1 / every), name) for name, (every, _) in HABITS.items())
            await asyncio.sleep(min(wait / SPEED, ends - clock()))
            if clock() >= ends:
                break
            happened[habit] += 1
            await getattr(self, habit)(rng.expovariate(SPEED / HABITS[habit][1]))
        await self._js("await phone.send({ type: 'leave' })")

    async def lose_signal(self, seconds):
        """The dealer finds out only when its ping goes unanswered."""
        self._js.process.send_signal(signal.SIGSTOP)
        await asyncio.sleep(seconds)
        self._js.process.send_signal(signal.SIGCONT)
        await self._js(HIDE, hidden=False)

    async def lock(self, seconds):
        await self._js(HIDE, hidden=True)
        await self.lose_signal(seconds)

    async def close_tab(self, seconds, forget=""):
        await self._js(f"dispatchEvent(new Event('pagehide')); phone.close(); {forget}")
        await asyncio.sleep(seconds)
        await self.sit(token=self._token, new_token=random.randbytes(16).hex())

    async def change_device(self, seconds):
        await self.close_tab(seconds, "stored.clear()")

    async def leave(self, seconds):
        await self._js("await phone.send({ type: 'leave' })")
        await asyncio.sleep(seconds)
        await self.sit(table=self.table)

    async def verdicts(self):
        return await self._js("return verdicts.filter((each) => !each.bystander)")


async def evening(seed):
    happened = Counter()
    async with AsyncExitStack() as stack:
        server = await stack.enter_async_context(cutcard_server.serve(port=0, store=MemoryStore(), limits=LIMITS))
        phones = [Phone(await stack.enter_async_context(javascript()), server.url, name) for name in "abcdef"]
        await phones[0].sit(type="create", game="holdem", seats=6, options=OPTIONS)

        async def come(number, late_s):
            await asyncio.sleep(late_s / SPEED)
            if number:
                await phones[number].sit(table=phones[0].table)
            await phones[number].live(random.Random(f"{seed} {number}"), EVENING_S - late_s, happened)

        await asyncio.gather(*(come(number, late_s) for number, late_s in enumerate([0, 5, 20, 60, 600, 1800])))
        await asyncio.sleep(4)
        verdicts = [verdict for phone in phones for verdict in await phone.verdicts()]
    print(f"{max(verdict['round'] for verdict in verdicts)} hands; {dict(happened)}")
    for status, count in Counter(verdict["status"] for verdict in verdicts).most_common():
        print(f"{status}: {count} of {len(verdicts)} ({count / len(verdicts):.1%})")
    for reason, count in Counter(verdict["reasons"][0] for verdict in verdicts if verdict["reasons"]).most_common():
        print(f"  {count}: {reason}")


if __name__ == "__main__":
    asyncio.run(evening(sys.argv[1:]))
