"""What coxtui writes for others: worksheets, printed workings, reports and scripts."""
