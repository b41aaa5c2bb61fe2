"""What a game is, how one is found, and the limits under which its code runs."""
