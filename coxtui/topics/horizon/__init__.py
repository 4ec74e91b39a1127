"""The hazard ratio beside what it is mistaken for: probabilities by a horizon, and time gained or lost."""
