"""What a guest should know before playing at a table: who can see or choose the cards."""

from cutcard.replies import Listing
from cutcard.view import View


def cautions(table: View | Listing) -> list[str]:
    """A clause for each. An ordinary table has none."""
    found = []
    if table.seeded:
        found.append("the host chose the seed, and can know every card")
    elif table.practice:
        found.append("no shuffle is proved" if table.game else "the deck can be stacked")
    if table.referee:
        found.append("the referee sees every hand")
    if isinstance(table, View) and table.audit == "full":
        found.append("every card is shown after its round, even a folded hand")
    return found
