"""The Step screen in parts, for a course to add one at a time."""
