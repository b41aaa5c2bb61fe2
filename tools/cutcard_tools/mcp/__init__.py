"""A seat for a language model, served to an MCP host. Only `server` imports the SDK."""
