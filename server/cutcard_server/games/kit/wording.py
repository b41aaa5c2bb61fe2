"""Words for announcements, in the third person for the table and in the second for the seat itself."""

from cutcard_server.engine.plugin.interface import Felt

_IRREGULAR = {"have": "has", "be": "is"}


def announce(felt: Felt, seat: int, verb: str, rest: str = "", *, result: bool = False, pause_s: float = 0) -> None:
    """Announce what a seat does. With the verb "win" and the rest "30", that is "wins 30" and "You win 30"."""
    third = _IRREGULAR.get(verb) or (f"{verb}es" if verb.endswith(("s", "sh", "ch", "x", "o")) else f"{verb}s")
    you = f"You {'are' if verb == 'be' else verb} {rest}".rstrip()
    felt.announce(f"{third} {rest}".rstrip(), seat, you=you, result=result, pause_s=pause_s)
