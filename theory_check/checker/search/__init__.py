"""Searching for a counterexample."""
