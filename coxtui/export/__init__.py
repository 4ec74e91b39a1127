"""Files that coxtui writes for others: worksheets and scripts."""
