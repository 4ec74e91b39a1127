"""The commands and their output. Textual is imported only to open the app."""
