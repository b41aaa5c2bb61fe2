"""A client that does the heaviest things that a dealer's limits allow, while other tables are measured."""
