"""The bot `search`, and the processes in which a dealer's strong bots run it. See docs/search.md."""

from cutcard_server.search.bot import Search

__all__ = ["Search"]
