"""`cutcard match`: bots against each other on duplicate deals. Keep this empty, as every bot's process imports it."""
