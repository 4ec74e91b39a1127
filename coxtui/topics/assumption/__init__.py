"""What the ratio would be if censored cases were not like the rest."""
