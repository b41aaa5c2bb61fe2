"""The pieces that games share. Authors import them from `cutcard_server.games`."""
