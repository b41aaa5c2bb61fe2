"""The table: a state machine with no I/O.

`rules.dispatch.decide` turns a command into facts, `state.Table.apply` applies them, and `visibility` turns them into
the events that each viewer may see.
"""
