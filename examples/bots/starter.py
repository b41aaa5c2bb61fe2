"""A bot for any game, as a program that reads and writes JSON lines. It needs nothing from cutcard.

cutcard match holdem "python starter.py" random
"""

import json
import random
import sys

won = 0


def choose(turn):
    """Pick one of the legal actions, with the least amount, the first cards or set, and the first choice."""
    legal = random.choice(turn["legal"])
    action = {"action": legal["action"]}
    if "min" in legal:
        action["amount"] = legal["min"]
    if "cards" in legal:
        action["cards"] = legal["cards"][: legal.get("count", 1)]
    if "sets" in legal:
        action["cards"] = legal["sets"][0]
    if "choices" in legal:
        action["choice"] = legal["choices"][0]
    return action


def hand_over(result):
    """Learn from a finished hand. It has everyone's `actions`, the `shown` cards and the `winnings`."""
    global won
    won += result["winnings"][result["seat"]]


for line in sys.stdin:
    message, answer = json.loads(line), {}
    try:
        if message["type"] == "start":
            random.seed(message["seed"])
        elif message["type"] == "turn":
            answer = choose(message)
        elif message["type"] == "hand_over":
            hand_over(message)
    except Exception as error:
        answer = {"error": repr(error)}
    print(json.dumps(answer), flush=True)  # Every line gets one answer.
