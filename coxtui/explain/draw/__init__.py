"""Lines of toned text, and the tables and plots that are built from them."""
