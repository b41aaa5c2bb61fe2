"""Whether this dealer may change a table. It always may, unless it shares its store."""

from collections.abc import Collection, Iterable


class Ownership:
    """A dealer that is alone on its store owns every table, always. `cluster.Lease` is the other case."""

    @property
    def certain(self) -> bool:
        """Whether the tables in memory are certainly still this dealer's, and can be written."""
        return True

    async def claim(self, code: str) -> None:
        """Make the table this dealer's before reading or deleting it, or raise `Elsewhere`."""

    def lost(self, loaded: Iterable[str]) -> Collection[str]:
        """Which of the tables in memory have to be given up."""
        return ()
