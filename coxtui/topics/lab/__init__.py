"""Studies drawn from a truth that the learner sets."""
