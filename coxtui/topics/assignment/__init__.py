"""Check: an attribute that arrived later cannot be copied back to time zero."""
