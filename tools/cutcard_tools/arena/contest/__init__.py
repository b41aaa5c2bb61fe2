"""`cutcard contest`: many matches among many bots, and a ranking. Start at `execute`, and for an entrant `entering`."""
