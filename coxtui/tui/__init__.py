"""The Textual app. It shows frames and passes on keys; it does no arithmetic."""
