"""From a state to sentences, tables and plots, as plain values."""
