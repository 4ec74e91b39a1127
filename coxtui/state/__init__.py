"""What the learner is looking at: a frozen state, pure actions on it, and cached results."""
