"""A document as terminal lines, as Markdown, or as HTML."""
