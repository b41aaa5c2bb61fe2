"""Bots against each other: one `match`, or a `contest` of many."""
