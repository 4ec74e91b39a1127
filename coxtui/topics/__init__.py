"""A folder for each subject: its findings, its words, and its page with that page's keys and view."""
