"""Statistical tests, each held to its share of the error budget."""
