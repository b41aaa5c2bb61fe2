"""The processes in which matches and bots run, and the sandbox that keeps a contest's entrants apart."""
