"""The client's part in the checkable shuffle. Start at `shuffle_check`. A client can play without this package."""
