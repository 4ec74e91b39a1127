"""Log-minus-log curves."""
