"""The terminal client: `play` runs it, and `drawing` turns tables and events into text."""
