"""Timings of the app and the commands, as ratios from one run. Start them with `python -m benchmarks`."""
