"""The policy that train.py saved, as an ordinary bot: cutcard play LINK --bot trained_bot.py"""

import numpy as np
from train import POLICY_FILE, forward

from cutcard_tools.rl import Encoding, Observation

weights = dict(np.load(POLICY_FILE))


def likeliest(seen: Observation) -> int:
    _, odds = forward(weights, seen["observation"], seen["action_mask"])
    return int(odds.argmax())


bot = Encoding.from_json(str(weights["encoding"])).bot(likeliest)
