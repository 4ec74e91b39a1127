"""Bytes → table. Each format's library is imported on use."""
