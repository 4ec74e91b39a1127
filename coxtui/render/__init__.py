"""A document as terminal lines, or as Markdown."""
