"""Opens the real websocket for a `Channel`, with proxies, keepalive and readable errors."""
