"""Finding the maximum, and how unsure it is."""
