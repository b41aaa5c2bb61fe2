from pathlib import Path

from cutcard_tools.rl import Encoding


def policy(seen):
    return seen["action_mask"].argmax()


bot = Encoding.from_json(Path(__file__).with_name("encoding.json").read_text()).bot(policy)
