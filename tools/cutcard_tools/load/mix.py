"""Which game each table has, and so how many people sit at so many tables."""

from bisect import bisect_left
from itertools import accumulate

from cutcard_tools.load.plan import LoadPlan


class Mix:
    """The kinds of table follow each other in a cycle, in which each comes as often as its weight.

    The cycle begins with one of each kind and spreads the rest evenly, so a crowd of any size has about the right mix.
    """

    def __init__(self, plan: LoadPlan) -> None:
        kinds = plan.kinds
        turns = ((turn / kind.weight, index) for index, kind in enumerate(kinds) for turn in range(kind.weight))
        self._cycle = [index for _, index in sorted(turns)]
        self._people = [0, *accumulate(kinds[index].seats for index in self._cycle)]
        self._watchers, self._fewest, self._most = plan.watchers, len(kinds), plan.tables

    def kind_of(self, table: int) -> int:
        """The table's index in the plan's `kinds`."""
        return self._cycle[table % len(self._cycle)]

    def people(self, tables: int) -> int:
        cycles, rest = divmod(tables, len(self._cycle))
        return cycles * self._people[-1] + self._people[rest]

    def connections(self, tables: int) -> int:
        return self.people(tables) + tables * self._watchers

    def tables_for(self, people: float) -> int:
        """The fewest tables that seat so many people."""
        cycles, rest = divmod(round(people), self._people[-1])
        return cycles * len(self._cycle) + bisect_left(self._people, rest)

    def tables_within_plan(self, people: float) -> int:
        """Every game gets a table, so that one that the dealer refuses is found before anything is measured."""
        return min(max(self.tables_for(people), self._fewest), self._most)
