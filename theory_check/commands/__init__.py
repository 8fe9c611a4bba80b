"""A module for each command. Its `run(options)` returns the exit status."""
