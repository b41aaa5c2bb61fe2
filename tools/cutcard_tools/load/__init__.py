"""The load test of `cutcard load`. `run` coordinates it, and the processes in `generator` make the load."""
