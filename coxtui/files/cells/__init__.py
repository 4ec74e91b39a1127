"""What a column's cells mean: missing values, numbers, levels, lengths of time and dates."""
