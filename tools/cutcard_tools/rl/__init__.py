"""Every game as a PettingZoo environment, and a trained policy as a bot. See docs/training.md."""

from importlib.util import find_spec

if _missing := [name for name in ("numpy", "gymnasium", "pettingzoo") if not find_spec(name)]:
    raise ModuleNotFoundError(
        f"cutcard_tools.rl needs the extra rl, and {_missing[0]} is not installed; "
        'in the clone, run: pip install ".[rl]"',
        name=_missing[0],
    )

from cutcard_tools.rl.encoding import Encoding, Observation
from cutcard_tools.rl.environment import CardEnv

env = CardEnv

__all__ = ["CardEnv", "Encoding", "Observation", "env"]
