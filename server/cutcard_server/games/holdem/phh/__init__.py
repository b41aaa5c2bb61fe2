"""No-limit hold'em in the Poker Hand History format (PHH): read, played through our referee, and written."""

from cutcard_server.games.holdem.phh.writing import HistoryWriter

WRITER = HistoryWriter
