"""Reads the hands out of a table's record, for each format of hand history to write."""
