"""Whether the ratio is the same in each group."""
