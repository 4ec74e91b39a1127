"""Whether each covariate helps."""
