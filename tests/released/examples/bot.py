"""A bot that deals itself five cards and plays them, lowest first: python bot.py [ADDRESS]"""

import sys

from cutcard_client.sync import connect

with connect(sys.argv[1] if len(sys.argv) > 1 else "ws://127.0.0.1:8765") as client:
    table = client.create(name="bot")
    table.deal(5)
    print("dealt", table.hand)
    while table.hand:
        print("played", table.play(min(table.hand)))
    table.gather()
    print(*table.verify())
    table.leave()
