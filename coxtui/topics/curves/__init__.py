"""What was observed, with no model."""
