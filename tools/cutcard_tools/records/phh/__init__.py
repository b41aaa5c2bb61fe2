"""No-limit hold'em in the Poker Hand History format (PHH): read, played through our referee, and written."""
