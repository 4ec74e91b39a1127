"""One case's part in the sums."""
