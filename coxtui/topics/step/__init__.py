"""One event time, with everything that goes into its chance."""
