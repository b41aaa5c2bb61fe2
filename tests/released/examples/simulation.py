from cutcard_server.games import LocalTable
from cutcard_tools.bots import load_bot

table = LocalTable("holdem", 2, {"top_up": True}, seed=1)
bots = [load_bot("pairs.py", "holdem"), load_bot("random", "holdem")]
print("won", sum(table.play(bots)[0] for _ in range(100)))
