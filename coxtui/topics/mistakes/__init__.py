"""The two usual ways to mishandle censored cases."""
