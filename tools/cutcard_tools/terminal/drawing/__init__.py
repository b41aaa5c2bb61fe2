"""Turns tables, events and verdicts into text for a terminal."""
