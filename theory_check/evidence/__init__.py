"""Verdicts, and the statistical tests and provers that reach them. Knows no bandits."""
