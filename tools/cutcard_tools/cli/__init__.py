"""The `cutcard` command: its subcommands, with their flags.

Slow imports are delayed so that the command starts quickly.
"""
