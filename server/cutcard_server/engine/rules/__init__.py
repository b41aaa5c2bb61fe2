"""The rule for each command. A rule reads the table and returns facts, or raises a refusal. It changes nothing."""
