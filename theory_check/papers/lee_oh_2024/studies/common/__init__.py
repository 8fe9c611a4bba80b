"""What the studies share, and the larger parts of each."""
