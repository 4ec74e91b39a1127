"""Adding and removing terms."""
