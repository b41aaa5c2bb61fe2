"""A table's past as stored bytes: entries and snapshots, how they are written and trimmed, and how they are read."""
