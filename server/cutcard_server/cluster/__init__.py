"""Many nodes on one database. A table lives at its owner, and any other node relays its clients there."""
