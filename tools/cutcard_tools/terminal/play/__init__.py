"""The interactive table of `cutcard play`."""
