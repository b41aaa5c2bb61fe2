"""The `cutcard` command: one module for each subcommand, with its flags.

Slow imports are delayed so that the command starts quickly.
"""
