"""The list of checks, with what each found."""
