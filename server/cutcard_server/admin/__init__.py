"""An operator's requests to a running dealer."""
