"""What each connection, table and address may use, and who is served next."""
