"""Scripts that fit the same model from the same file in an established program."""
