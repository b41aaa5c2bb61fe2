"""`python -m cutcard_tools` is the `cutcard` command."""

from cutcard_tools.cli.app import main

main()
