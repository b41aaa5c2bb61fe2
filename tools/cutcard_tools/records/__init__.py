"""A table's record outside the dealer: fetching it, reading its file, and poker hand histories."""
