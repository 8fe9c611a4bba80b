"""Everything that is about one paper."""
