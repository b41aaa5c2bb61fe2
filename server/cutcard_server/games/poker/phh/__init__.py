"""The Poker Hand History format (PHH): read, played through our referee, and written."""

from cutcard_server.games.poker.phh.writing import PhhWriter

WRITER = PhhWriter
