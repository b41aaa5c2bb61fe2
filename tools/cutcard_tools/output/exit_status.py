"""The exit status between success and failure."""

INCOMPLETE = 3
"""The command ran to its end and its output stands, but some of what was asked for is missing from it."""
