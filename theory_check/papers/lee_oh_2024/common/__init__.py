"""What several claims share: the problems of each profile, and ways to sample and search."""
