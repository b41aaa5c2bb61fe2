"""Runs a game plug-in at a real table, and turns what it does into facts."""
