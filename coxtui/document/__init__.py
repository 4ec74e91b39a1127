"""What a topic has to say, with no width: sentences, figures, tables and pictures."""
