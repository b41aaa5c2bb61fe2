"""The operator's side of `cutcard admin`."""
