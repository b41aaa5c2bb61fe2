"""Announcements of our own games, in the third person for the table and in the second for the seat itself."""

from cutcard_server.games.interface import Felt

_IRREGULAR = {"have": "has", "be": "is"}


def announce(felt: Felt, seat: int, verb: str, rest: str = "", *, result: bool = False) -> None:
    """Announce what a seat does. With the verb "win" and the rest "30", that is "wins 30" and "You win 30"."""
    third, second = _IRREGULAR.get(verb, f"{verb}s"), "are" if verb == "be" else verb
    felt.announce(f"{third} {rest}".rstrip(), seat, you=f"You {second} {rest}".rstrip(), result=result)
