"""The baseline hazard: it moves every probability, and cancels from every chance."""
