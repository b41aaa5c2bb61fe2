"""The shuffle check."""
