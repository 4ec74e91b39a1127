"""What several topics say or draw in the same way."""
