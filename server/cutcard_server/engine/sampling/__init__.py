"""Makes a table that agrees with all that one seat has seen of a hand, and is random in the rest.

`deals.py` guesses an order of the deck, `replay.py` plays the hand again on it with the game's own rules, and `bans.py`
learns from a guess that fails. `sampler.py` repeats those until a guess holds.
"""
