"""The file's own cells, to browse and edit."""
