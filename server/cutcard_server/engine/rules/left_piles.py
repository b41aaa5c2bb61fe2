"""What becomes of a seat's own piles, such as its tricks, when its player leaves a free table."""

import re
import unicodedata
from itertools import chain, count

from cutcard.limits import Limits
from cutcard_server.engine.facts import CardMove, Moved
from cutcard_server.engine.piles import BUILT_IN, HOLDER, MUCK, owner
from cutcard_server.engine.state import Table

# With "-of-" and a number, these keep a pile's name within its 32 characters.
_KIND_CHARS, _NAME_CHARS = 12, 12


def set_piles_aside(table: Table, seat: int, limits: Limits) -> list[Moved]:
    """Move `tricks:2` to `tricks-of-ada`, as it lies, so that it can be scored and the next occupant does not get it.

    A pile for which the table has no room goes to the muck. These are moves of their own and not part of `Left`,
    because the shuffle's checkers allow that event to move only a hand.
    """
    own = [name for name, cards in table.piles.items() if cards and owner(name) == seat and name not in HOLDER]
    taken = set(table.piles)
    moves: list[Moved] = []
    for source in own:
        target = _new_name(source, table.members[seat].name, taken) if len(taken - BUILT_IN) < limits.piles else MUCK
        taken.add(target)
        cards = table.piles[source].copy()
        positions, up = list(range(len(cards))), [card for card in cards if card in table.up]
        card_move = CardMove(source, target, cards, positions, positions, up, [] if target == MUCK else up, 0, 0)
        moves.append(Moved(seat, False, [card_move]))
    return moves


def _new_name(pile: str, person: str, taken: set[str]) -> str:
    plain = unicodedata.normalize("NFKD", person).encode("ascii", "ignore").decode().lower()
    who = "_".join(re.findall("[a-z0-9]+", plain))[:_NAME_CHARS] or "a_leaver"
    name = f"{pile.partition(':')[0][:_KIND_CHARS]}-of-{who}"
    return next(each for each in chain([name], (f"{name}_{number}" for number in count(2))) if each not in taken)
