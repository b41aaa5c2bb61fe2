"""The checkable shuffle: how the dealer commits to an order, and how a client checks a finished round."""
