"""Whether a number acts as a straight line."""
